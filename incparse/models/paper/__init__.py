"""The `paper` model: the network of Costa, Lombardo, Frasconi and Soda (2001)."""
