"""narrbench's version, and the one spelling of a plugin's name."""

__version__ = "0.1.0"


def canonical(name: str) -> str:
    """Names ignore case, and accept `_` for `-`."""
    return name.strip().lower().replace("_", "-")


def is_language_code(locale: str) -> bool:
    """True of "en", "zh-Hant" and "pt_BR", and false of "Englsh"."""
    return 2 <= len(code := canonical(locale).partition("-")[0]) <= 3 and code.isascii()
