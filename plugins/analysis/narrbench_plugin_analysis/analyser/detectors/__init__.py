"""What `local.analysis` looks for."""
