"""A word list as one pattern."""

import re

from narrbench_core import Context, InputError

_NEVER = "(?!)"


def cues(context: Context, package: str, language: str, name: str) -> re.Pattern[str]:
    """A plugin's `data/<language>/<name>.txt`, a regular expression a line, as one pattern."""
    lines = context.word_list(package, language, f"{name}.txt")
    try:
        return re.compile("|".join(f"(?:{line})" for line in lines) or _NEVER)
    except re.error as error:
        file = context.data_files(package, language, f"{name}.txt")[-1]
        raise InputError(
            f"{file}: a line is not a regular expression ({error.msg}). Mend or escape it."
        ) from None
