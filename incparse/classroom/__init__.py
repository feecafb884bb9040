"""Teaching with the parser: lessons, a game, and ways to name a reading."""
