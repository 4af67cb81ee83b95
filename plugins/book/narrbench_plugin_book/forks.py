"""A forked book: a book whose chapters hold markers, each for a passage that has two versions."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import get_args

from attrs import field, frozen

from narrbench_core import SPARSE, JsonObject, Problem, choices
from narrbench_plugin_book.gold import Fixture, Level, QuestionKind
from narrbench_plugin_book.quotes import locate

MARKER = re.compile(r"\{\{\s*([^{}\s]+)\s*\}\}")
_FORK_ID = re.compile(r"[^{}\s]+")
_SLOT_NAME = re.compile(r"[^{}\s.]+")
#: What is left of a marker with a slip in it, such as `{van.test}}`.
_BROKEN_MARKER = re.compile(r"[^\s{}]{0,30}\{?[^\s{}]{0,30}\}\}|\{\{[^\n]{0,30}")
_FORK_KEYS = {"setup", "test", "slots", "question"}
_FEWEST_BRIDGES = {"two-step": 1, "chain": 2}


@frozen
class Fork:
    """A contradiction fork has `setup`, `test` and `level`. A question fork has the last three."""

    id: str
    kind: str = field(default="", metadata=SPARSE)
    why: str = field(default="", metadata=SPARSE)
    #: `setup[i]` agrees with `test[i]`, and contradicts the other.
    setup: tuple[str, ...] = field(default=(), metadata=SPARSE)
    test: tuple[str, ...] = field(default=(), metadata=SPARSE)
    level: Level | None = field(default=None, metadata=SPARSE)
    detector_id: str = field(default="l1.entity-contradiction", metadata=SPARSE)
    #: Quotes of the fixed passages that lead from the setup to the test.
    bridges: tuple[str, ...] = field(default=(), metadata=SPARSE)
    #: They switch together, and in telling `i` the answer is `options[i]`.
    slots: Mapping[str, tuple[str, ...]] = field(factory=dict, metadata=SPARSE)
    question: str = field(default="", metadata=SPARSE)
    options: tuple[str, ...] = field(default=(), metadata=SPARSE)

    @property
    def is_question(self) -> bool:
        return bool(self.slots or self.question or self.options)

    @property
    def versions(self) -> dict[str, tuple[str, ...]]:
        """The two texts for each of its markers, by the name between the braces."""
        slots = self.slots if self.is_question else {"setup": self.setup, "test": self.test}
        return {f"{self.id}.{slot}": texts for slot, texts in slots.items()}


@frozen(slots=False, kw_only=True)
class ForkedBook(Fixture):
    forks: tuple[Fork, ...]

    @cached_property
    def markers(self) -> Mapping[str, list[tuple[int, int]]]:
        """Each marker's places, as the chapter's position and an offset."""
        found: dict[str, list[tuple[int, int]]] = {}
        for index, chapter in enumerate(self.chapters):
            for marker in MARKER.finditer(chapter.content):
                found.setdefault(marker[1], []).append((index, marker.start()))
        return found


def is_forked(data: JsonObject) -> bool:
    """A fixture that uses the key `forks` for something else stays an ordinary one."""
    forks = data.get("forks")
    if forks is None:
        return False
    items = forks if isinstance(forks, list) else [forks]
    if any(isinstance(item, dict) and not _FORK_KEYS.isdisjoint(item) for item in items):
        return True
    return MARKER.search(str(data.get("chapters"))) is not None


def fork_faults(book: ForkedBook) -> Iterator[str]:
    """What keeps editions from being made."""
    uses = Counter(fork.id for fork in book.forks)
    for index, fork in enumerate(book.forks):
        path = f"$.forks[{index}]"
        if not _FORK_ID.fullmatch(fork.id):
            yield f"{path}.id: {fork.id!r} cannot stand in a marker. Use no spaces or braces"
            continue
        if uses[fork.id] > 1:
            yield f"{path}.id: {fork.id!r} is used twice. Change one"
        faults = _question_faults(fork) if fork.is_question else _contradiction_faults(fork)
        yield from (f"{path}.{fault}" for fault in faults)
        for name, texts in fork.versions.items():
            if (count := len(book.markers.get(name, ()))) != 1:
                yield f"{path}: {{{{{name}}}}} is in the chapters {count} times. Write it once"
            if any(MARKER.search(text) for text in texts):
                yield f"{path}: a version of {name} holds a marker. Move that into a chapter"
    known = {name for fork in book.forks for name in fork.versions}
    for chapter in book.chapters:
        where = f"chapter {chapter.id}"
        for name in MARKER.findall(chapter.content):
            if name not in known:
                yield f"{where}: no fork has the marker {{{{{name}}}}}. Add the fork, or mend it"
        if MARKER.search(chapter.title):
            yield f"{where}: its title holds a marker. Move that into the content"


def _contradiction_faults(fork: Fork) -> Iterator[str]:
    for key, texts in (("setup", fork.setup), ("test", fork.test)):
        if not _two_texts(texts):
            yield f"{key}: expected a list of two different texts"
    if fork.level is None:
        yield f"level: missing. Choose from: {', '.join(get_args(Level))}"
    if not fork.detector_id.startswith("l1."):
        yield "detectorId: only an l1 detector can flag a test. Give one, or leave it out"


def _question_faults(fork: Fork) -> Iterator[str]:
    if fork.setup or fork.test:
        yield "setup: a fork has a setup and a test, or slots and a question. Make it two forks"
    if fork.kind not in get_args(QuestionKind):
        advice = choices(fork.kind, get_args(QuestionKind)).rstrip(".")
        yield f"kind: {fork.kind!r} is no kind of question. {advice}"
    if not fork.question.strip():
        yield "question: empty. Fill it in"
    if not _two_texts(fork.options):
        yield "options: expected a list of two different texts"
    for name, texts in fork.slots.items():
        if len(texts) != 2 or not _SLOT_NAME.fullmatch(name):
            yield f"slots.{name}: expected two texts, under a name with no spaces or dots"
    if all(len(set(texts)) < 2 for texts in fork.slots.values()):
        yield "slots: both tellings are the same. Give a slot two different texts"


def _two_texts(texts: tuple[str, ...]) -> bool:
    return len(texts) == len({text.strip() for text in texts} - {""}) == 2


def fork_problems(book: ForkedBook) -> Iterator[Problem]:
    """What is wrong or doubtful in a book whose editions can be made."""
    texts = [MARKER.sub("\0", chapter.content) for chapter in book.chapters]
    for chapter, text in zip(book.chapters, texts, strict=True):
        if ("{{" in text or "}}" in text) and (stray := _BROKEN_MARKER.search(text)):
            message = f"chapter {chapter.id}: {stray[0]!r} is no marker, so systems will see it."
            yield Problem(message, warning=True)
    for index, fork in enumerate(book.forks):
        if fork.is_question:
            continue
        path = f"$.forks[{index}]"
        for number, bridge in enumerate(fork.bridges):
            if not any(bridge in text for text in texts) and not any(
                locate(text, bridge) for text in texts
            ):
                yield Problem(
                    f"{path}.bridges[{number}]: the quote {bridge!r} is in no chapter. "
                    "Copy it from the fixed text."
                )
        if len(fork.bridges) < (fewest := _FEWEST_BRIDGES.get(fork.level or "", 0)):
            message = f"{path}.bridges: a {fork.level} fork needs {fewest} or more. Quote them."
            yield Problem(message, warning=True)
        [setup], [test] = (book.markers[name] for name in fork.versions)
        if test < setup:
            message = f"{path}: the test of {fork.id} comes before its setup. Swap the two."
            yield Problem(message, warning=True)
        elif test[0] == setup[0] and len(book.chapters) > 1:
            message = f"{path}: the setup of {fork.id} is in its test's chapter. Move it earlier."
            yield Problem(message, warning=True)
