"""The command line: one file a command. Commands import what is heavy only when they run."""
