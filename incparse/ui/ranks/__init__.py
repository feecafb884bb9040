"""The parts of the page Ranks."""
