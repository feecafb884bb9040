"""The `default` network, and `large`, which adds a pretrained language model to it."""
