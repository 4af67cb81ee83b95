"""One module for each detector. `find(page)` gives the flaws of one chapter."""
