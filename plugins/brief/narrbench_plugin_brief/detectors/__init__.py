"""Each module checks one key of a case."""
