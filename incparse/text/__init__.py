"""Sentences and tokens with character offsets, and stimulus tables."""
