"""The batched beam search, and the Timeline that it records."""
