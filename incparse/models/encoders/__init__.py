"""Word encoders: networks that read the words from left to right."""
