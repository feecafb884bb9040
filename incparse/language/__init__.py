"""Probabilities of strings: from a parser, a trigram, or a mixture."""
