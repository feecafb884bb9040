"""Applications of a parser: as the language model of a noisy channel, and for its trees."""
