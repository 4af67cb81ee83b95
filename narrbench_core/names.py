"""narrbench's version, and the one spelling of a plugin's name."""

__version__ = "0.1.0"


def canonical(name: str) -> str:
    """Names ignore case, and accept `_` for `-`."""
    return name.strip().lower().replace("_", "-")
