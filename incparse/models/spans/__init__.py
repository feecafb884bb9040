"""The teacher: a span classifier that sees the whole sentence."""
