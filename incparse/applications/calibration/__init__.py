"""The weights that were tuned for each model and task, and the test scores that they gave."""
