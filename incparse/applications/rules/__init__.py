"""Rules that read subjects, predicates and arguments off a tree."""
