"""Workers, Dask clusters, resuming, and safe output files. Nothing here is about parsing."""
