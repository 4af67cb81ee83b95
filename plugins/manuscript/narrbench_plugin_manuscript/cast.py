"""A starter bible, from the cast that the text suggests."""

from narrbench_core import Context, dump_json
from narrbench_plugin_book import Book, guess_cast
from narrbench_plugin_manuscript.conventions import PACKAGE

_PREFACE = """\
# A story bible, for `narrbench check BOOK --bible THIS_FILE`.
# The cast is a guess: delete what is wrong, and add what you know. A character may have:
#
#   aliases = ["Nell"]
#   status = "dead"        # before the story begins
#   dies_in = 12           # the chapter's own number, or its title
#   eyes = "grey"          # also hair, age, handedness, gender and notes
#   kin = { sister = "Ada" }
#   changes = [{ chapter = 7, hair = "white" }]

# Words, ids of findings, and detectors to leave alone.
ignore = []
"""


def infer_cast(book: Book, language: str, context: Context) -> dict[str, list[str]]:
    """`guess_cast`, with any `cast.toml` that a user keeps under this plugin's name."""
    return guess_cast(book, language, context, context.data_files(PACKAGE, language, "cast.toml"))


def starter_bible(cast: dict[str, list[str]]) -> str:
    tables = [_PREFACE]
    for name, aliases in cast.items():
        # JSON's strings are also TOML's.
        quoted = [dump_json(each).decode() for each in (name, *aliases)]
        tables.append(f"[[characters]]\nname = {quoted[0]}\naliases = [{', '.join(quoted[1:])}]\n")
    return "\n".join(tables)
