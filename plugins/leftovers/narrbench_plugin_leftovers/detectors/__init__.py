"""Each module finds one family of leftovers."""
