"""Reranking the k-best list of any parser."""
