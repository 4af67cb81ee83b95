"""Finding plugins, fixtures and users' code, and building them from the config."""
