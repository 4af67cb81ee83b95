"""Writing drafted entries as a story bible, with each claim's quote in a comment beside it."""

import re
from collections.abc import Iterator, Sequence

from narrbench_core import dump_json, one_line
from narrbench_plugin_manuscript.chapter_names import ChapterNames
from narrbench_plugin_manuscript.drafting.task import Claim, Subject

_PREFACE = """\
# A story bible, for `narrbench check BOOK --bible THIS_FILE`.
# A model drafted it. Each quote is in the book, but may not mean what the model took it to:
# read it through, since `check` takes every line as true.

# Words, ids of findings, and detectors to leave alone.
ignore = []
"""
_TRAITS = ("eyes", "hair", "age", "handedness")
_KIN = re.compile(r"([^:：]+?)\s*[:：]\s*(.+)")
_LONGEST_QUOTE = 300


def bible_text(entries: Sequence[Subject], names: ChapterNames) -> str:
    ordered = sorted(entries, key=lambda entry: entry.type)
    return "\n".join([_PREFACE, *("".join(_lines(entry, names)) for entry in ordered)])


def _lines(entry: Subject, names: ChapterNames) -> Iterator[str]:
    def claimed(*kinds: str) -> list[Claim]:
        return [claim for claim in entry.claims if claim.kind in kinds]

    def quoted(claim: Claim) -> str:
        where = names.short[claim.chapter_id]
        return f"  # {one_line(f'{where}: {claim.quote}', _LONGEST_QUOTE)}\n"

    def listed(key: str, items: Sequence[tuple[str, Claim]]) -> str:
        lines = (f"  {_string(value)},{quoted(claim)}" for value, claim in items)
        return f"{key} = [\n{''.join(lines)}]\n"

    yield f"[[{entry.type}s]]\nname = {_string(entry.name)}\n"
    if aliases := [claim for claim in _distinct(claimed("alias")) if claim.value != entry.name]:
        yield listed("aliases", [(claim.value, claim) for claim in aliases])
    facts = claimed("fact")
    if entry.type == "character":
        if narrates := claimed("narrator"):
            yield f"narrator = true{quoted(narrates[0])}"
        # A later window knows only that someone is dead, and not that the book showed the death.
        if deaths := claimed("dies"):
            yield f"dies_in = {_string(names.full[deaths[0].chapter_id])}{quoted(deaths[0])}"
        elif dead := claimed("dead"):
            yield f'status = "dead"{quoted(dead[0])}'
        for trait in _TRAITS:
            # A second value is a change or a slip, and only the author knows which.
            for index, claim in enumerate(_distinct(claimed(trait))):
                yield f"{'# ' if index else ''}{trait} = {_string(claim.value)}{quoted(claim)}"
        kin: dict[str, list[tuple[str, Claim]]] = {}
        for claim in _distinct(claimed("kin")):
            if match := _KIN.fullmatch(claim.value):
                kin.setdefault(match[1], []).append((match[2], claim))
            else:
                facts.append(claim)
        yield from (listed(f"kin.{_string(name)}", relatives) for name, relatives in kin.items())
    if facts := _distinct(facts):
        yield listed("notes", [(claim.value, claim) for claim in facts])


def _string(text: str) -> str:
    """JSON's strings are also TOML's, but for DEL."""
    return dump_json(text.replace("\x7f", "")).decode()


def _distinct(claims: Sequence[Claim]) -> list[Claim]:
    """The first claim of each value."""
    first: dict[str, Claim] = {}
    for claim in claims:
        if claim.value:
            first.setdefault(claim.value.casefold(), claim)
    return list(first.values())
