"""Build the prose for self-training from its public sources."""
