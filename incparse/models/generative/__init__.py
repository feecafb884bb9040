"""The `default` network, and `large`, which gives it a pretrained reader."""
