"""Training models and rerankers: one loop for every network, and self-training."""
