"""The parts of the page Be the parser."""
