"""The parts of the page Applications."""
