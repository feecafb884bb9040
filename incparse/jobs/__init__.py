"""Workers, clusters, resuming and safe output. Nothing here knows of parsing."""
