"""The claims that local signals support, one module for each head."""
