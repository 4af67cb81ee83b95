"""The public sets in which people marked errors, read as texts with marked spans."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby
from operator import itemgetter
from pathlib import Path
from random import Random
from typing import Any

from attrs import frozen

Row = dict[str, Any]


@frozen
class Mark:
    start: int
    end: int
    kind: str
    #: Who made it, where several people marked the text apart.
    rater: str = ""


@frozen
class Item:
    id: str
    group: str
    text: str
    marks: tuple[Mark, ...]


def _typos(row: Row) -> tuple[str, list[Mark]]:
    return row["text"], [Mark(e["start"], e["end"], e.get("kind", "word")) for e in row["errors"]]


def _inconsistent_sentences(row: Row) -> tuple[str, list[Mark]]:
    """The sentences that two or more raters call inconsistent."""
    votes = Counter(
        sentence
        for flags in row["flags"]
        for sentence in {flag["sentence"] for flag in flags if flag["kind"] == "consistency"}
    )
    starts = [0, *accumulate(len(sentence) + 1 for sentence in row["sentences"])]
    marks = [Mark(starts[n], starts[n + 1] - 1, "sentence") for n in sorted(votes) if votes[n] > 1]
    return " ".join(row["sentences"]), marks


def _edits(row: Row) -> tuple[str, list[Mark]]:
    return row["text"], [
        Mark(edit["start"], edit["end"], edit["category"], editor)
        for editor, edits in row["edits"].items()
        for edit in edits
    ]


@frozen
class LabelledSet:
    name: str
    task: str
    language: str
    #: How the ids of the detectors that it can judge begin.
    detectors: tuple[str, ...]
    read: Callable[[Row], tuple[str, list[Mark]]]
    sample_size: int
    #: Texts with a mark of this kind are so few that the sample takes them all.
    scarce: str | None = None
    #: The share of a right finding that one rater must have marked. With 0, any overlap will do.
    least_marked: float = 0

    def halves(self, data: Path) -> tuple[list[Item], list[Item]]:
        """The development half and the held-out half. No group is in both."""
        lines = (data / self.name / f"{self.name}.jsonl").read_text("utf-8").split("\n")
        rows = sorted(map(json.loads, filter(None, lines)), key=itemgetter("group", "id"))
        marked = (row for row in rows if "rankings" not in row)
        groups = [list(self._items(rows)) for _, rows in groupby(marked, itemgetter("group"))]
        Random(0).shuffle(groups)
        halves: tuple[list[Item], list[Item]] = [], []
        for group in sorted(groups, key=len, reverse=True):
            min(halves, key=len).extend(group)
        return halves

    def sample(self, held_out: list[Item]) -> list[Item]:
        """The texts that are put to a model."""
        random = Random(0)
        drawn = random.sample(held_out, len(held_out))
        drawn.sort(key=lambda item: all(mark.kind != self.scarce for mark in item.marks))
        drawn = drawn[: self.sample_size]
        return random.sample(drawn, len(drawn))

    def _items(self, rows: Iterator[Row]) -> Iterator[Item]:
        for row in rows:
            text, marks = self.read(row)
            yield Item(str(row["id"]), row["group"], text, tuple(marks))


_TYPOS = ("l2.proofread", "l1.name-typo")
SETS = {
    each.name: each
    for each in (
        LabelledSet("typos-zh", "guardian", "zh", _TYPOS, _typos, 300),
        LabelledSet("typos-en", "guardian", "en", _TYPOS, _typos, 80, scarce="word"),
        LabelledSet("cohesentia", "guardian", "en", ("l1.",), _inconsistent_sentences, 70),
        # The editors marked so much that nearly any quote overlaps a mark.
        LabelledSet("lamp", "style-prose", "en", ("l2.",), _edits, 30, least_marked=0.5),
    )
}
