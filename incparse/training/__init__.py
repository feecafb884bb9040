"""One loop that trains every network, and a course for each."""
