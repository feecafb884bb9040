"""Incremental trees, the steps that grow them, the oracle and the universe."""
