"""The parts of `compress`: what may be deleted, and what is left."""
