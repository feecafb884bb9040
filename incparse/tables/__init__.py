"""One reader of tables, and the stimuli, suites and reading times that it reads."""
