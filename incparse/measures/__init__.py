"""Per-word measures, computed from a Timeline."""
