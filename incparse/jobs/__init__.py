"""Workers, progress and safe output. Nothing here knows of parsing."""
