"""Sentences and tokens with character offsets."""
