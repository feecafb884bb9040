"""An incremental parser of English."""
