"""The networks, the interface that search uses, and model folders."""
