"""Each task's tuned weights and measured results."""
