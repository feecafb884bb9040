"""Sharing one server among many visitors."""
