"""The frozen records that pass between the core and its plugins."""
