"""Rebuild each shipped asset from data: `python -m recipes --help`."""
