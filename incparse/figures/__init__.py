"""Tree layout; SVG, DOT and TikZ; the player as plain HTML."""
