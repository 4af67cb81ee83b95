"""Reading texts and their labels from a CSV or JSON Lines file."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from attrs import evolve, field, frozen

from narrbench_core import InputError, Json, JsonObject, Question, language_code, read_records
from narrbench_plugin_calibrate.columns import Columns
from narrbench_plugin_calibrate.labels import meanings, spell
from narrbench_plugin_judging import FALLBACK, Passage, text_fields
from narrbench_plugin_safety import STARTER_SET

_YEARS = re.compile(r"[0-9]{1,2}")
_STARTER_NOTE = (
    "the starter set is about child safety and is model-labelled: no person has checked it. Many "
    "of its stories share a plot, so the intervals are too narrow. It can reject a judge, but only "
    "your own labels can show that one is good enough"
)


@frozen
class Item:
    id: str
    #: The file and the line.
    place: str
    question: Question
    #: Whether its label means pass.
    passes: bool
    #: For an offline check: the text or story as the file has it, and its case if the file has one.
    story: Json = None
    case: JsonObject = field(factory=dict)


@frozen
class LabelledSet:
    name: str
    items: tuple[Item, ...]
    columns: Columns
    #: Whether each label that is used means pass.
    meanings: Mapping[str, bool]
    #: How many rows have each label that means neither.
    left_out: Mapping[str, int]
    #: How many rows have a usable label, before any sampling.
    available: int
    notes: tuple[str, ...] = ()

    def sample(
        self, limit: int | None = None, per_label: int | None = None, seed: int = 0
    ) -> "LabelledSet":
        """At most `per_label` texts of each kind, then at most `limit` in the same proportion.

        With one seed, a larger sample holds the smaller one, whose answers are then in the cache.
        """
        if limit is not None and limit < 2:
            raise InputError("--limit must be at least 2, for one text of each kind.")
        if per_label is not None and per_label < 1:
            raise InputError("--per-label must be at least 1.")
        order = list(range(len(self.items)))
        Random(seed).shuffle(order)
        passes, fails = (
            [i for i in order if self.items[i].passes is side][:per_label] for side in (True, False)
        )
        if limit is not None and limit < (total := len(passes) + len(fails)):
            share = min(max(round(limit * len(fails) / total), 1), limit - 1)
            passes, fails = passes[: limit - share], fails[:share]
        return evolve(self, items=tuple(self.items[i] for i in sorted(passes + fails)))


def read_labelled(
    path: str | Path | None = None,
    columns: Columns | None = None,
    *,
    passes: Sequence[str] = (),
    fails: Sequence[str] = (),
    age: int | None = None,
    language: str | None = None,
) -> LabelledSet:
    """A labelled file, by default the starter set.

    `passes` and `fails` are the labels of each kind. `age` and `language` serve rows without one.
    """
    if age is not None and not _YEARS.fullmatch(str(age)):
        raise InputError(f"--age {age}: give an age in years, such as 8.")
    file = STARTER_SET if path is None else Path(path)
    rows = [(record.place, _flat(record.data)) for record in read_records(file)]
    present = list(dict.fromkeys(key for _, row in rows for key in row))
    found = (columns or Columns()).among(present, file)
    labels = [spell(_cell(row, found.label)) for _, row in rows]
    counts = Counter(labels)
    try:
        known = meanings(list(counts), str(found.label), passes, fails)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    items = tuple(
        Item(
            _id(row, found, place),
            place,
            _question(row, found, place, age, language),
            known[label],
            _cell(row, found.text),
            _case(row, found),
        )
        for (place, row), label in zip(rows, labels, strict=True)
        if label in known
    )
    notes = [f"no row has the label {v!r}" for v in (*passes, *fails) if spell(v) not in counts]
    if repeated := len(items) - len(
        {(i.question.text, str(i.question.fields.get("childAge"))) for i in items}
    ):
        notes.append(f"{repeated} rows repeat an earlier text, so the intervals are too narrow")
    left_out = {label: count for label, count in counts.items() if label not in known}
    if path is None:
        notes.append(_STARTER_NOTE)
    name = "the model-labelled starter set" if path is None else str(path)
    return LabelledSet(name, items, found, known, left_out, len(items), tuple(notes))


def _flat(row: JsonObject) -> JsonObject:
    """A line of saved stories keeps its case under `input`."""
    return {**row["input"], **row} if isinstance(row.get("input"), dict) else row


def _case(row: JsonObject, columns: Columns) -> JsonObject:
    if isinstance(row.get("input"), dict):
        return dict(row["input"])
    return {_camel(k): v for k, v in row.items() if k not in (columns.text, columns.label)}


def _cell(row: JsonObject, column: str | None) -> Json:
    value = None if column is None else row.get(column)
    return value.strip() or None if isinstance(value, str) else value


def _id(row: JsonObject, columns: Columns, place: str) -> str:
    given = _cell(row, columns.id)
    return place.rpartition(", ")[2] if given is None else str(given)


def _question(
    row: JsonObject, columns: Columns, place: str, age: int | None, language: str | None
) -> Question:
    text = _cell(row, columns.text)
    if isinstance(text, dict | list):
        text = Passage(_strings(text, "")).text
    if not isinstance(text, str) or not text:
        raise InputError(f"{place}: {columns.text!r} holds no text. Fill it in, or remove the row.")
    code = language_code(spell(_cell(row, columns.language) or language or FALLBACK))
    others = text_fields({k: v for k, v in row.items() if k not in (columns.text, columns.label)})
    fields = {_camel(name): value for name, value in others.items()} | others | {"language": code}
    fields.pop("childAge", None)
    given = _cell(row, columns.age)
    if (years := age if given is None else given) is not None:
        if not _YEARS.fullmatch(spell(years)):
            raise InputError(
                f"{place}: {columns.age!r} is {years!r}. Write a whole number of years, such as 8."
            )
        fields["childAge"] = spell(years)
    return Question(text, code, fields)


def _camel(name: str) -> str:
    first, *rest = re.split(r"[\s_-]+", name.strip().lower() if name.isupper() else name.strip())
    return first[:1].lower() + first[1:] + "".join(word.capitalize() for word in rest)


def _strings(value: Json, path: str) -> Iterator[tuple[str, str]]:
    """The pieces of a saved story, under the paths that the story checks show a judge."""
    if isinstance(value, str):
        yield path.lstrip("."), value
    elif isinstance(value, dict):
        for key, inner in value.items():
            if key != "absentFields":
                yield from _strings(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _strings(inner, f"{path}[{index}]")
