"""The channel models of the tasks, and what the tasks share."""
