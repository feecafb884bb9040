"""The `pcfg` model: a head-lexicalised chart parser."""
