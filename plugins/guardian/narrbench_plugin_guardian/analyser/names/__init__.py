"""Near misses of names, for each kind of script. Each has `near_misses(manuscript, cast)`."""
