"""Parsing with hindsight: a head-lexicalised PCFG, k-best lists and a reranker."""
