"""Ranks, PARSEVAL, the causes of errors, and test suites."""
