"""Trees and treebanks."""
