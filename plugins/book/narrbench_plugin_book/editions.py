"""From a forked book to an edition and its twin, as ordinary fixtures."""

import re
from collections.abc import Mapping

from attrs import evolve, frozen

from narrbench_core import HAN, WIDE, JsonObject, fingerprint, to_json
from narrbench_plugin_book.forks import MARKER, Fork, ForkedBook
from narrbench_plugin_book.gold import ContinuityTest, ExpectedAnswer, Place
from narrbench_plugin_book.quotes import locate
from narrbench_plugin_book.types import Chapter

#: A Chinese character counts as a word, as publishers count, so no language pack is needed.
_WORD = re.compile(rf"[{HAN}]|\w[^\s{WIDE}]*")
#: The upper ends of the bands of distance, in words.
_BANDS = (2_000, 5_000, 10_000, 30_000, 100_000)
_TAG = "forked"


def distance_band(words: int) -> str:
    """The slice that a distance falls in, such as "2k-5k"."""
    low = max((end for end in _BANDS if end <= words), default=0) // 1000
    high = min((end for end in _BANDS if end > words), default=0) // 1000
    return f"{low}k-{high}k" if high else f"{low}k+"


def make_editions(book: ForkedBook, data: JsonObject, seed: int = 0) -> list[JsonObject]:
    """An edition and its twin. They keep all keys of `data`, the book's record, but `forks`."""
    pair, positions = f"{book.id}-{seed}", _word_positions(book)
    first = _draw(book, seed)
    tests = {f"{fork.id}.test" for fork in book.forks if not fork.is_question}
    twin = {name: version if name in tests else 1 - version for name, version in first.items()}
    tags = list(dict.fromkeys([*book.tags, _TAG]))
    kept = {key: value for key, value in data.items() if key != "forks"}
    return [
        kept | {"id": pair + letter, "tags": tags, "pairId": pair} | _edition(book, own, positions)
        for letter, own in (("a", first), ("b", twin))
    ]


def _draw(book: ForkedBook, seed: int) -> dict[str, int]:
    """Each marker's version in the first edition. Half of each level's forks are broken.

    It goes by hashes of ids, so that editing the text leaves the draw as it was.
    """

    def lot(*words: str) -> int:
        return int(fingerprint(seed, book.id, *words), 16)

    versions: dict[str, int] = {}
    forks = sorted(book.forks, key=lambda f: (f.is_question, f.level or "", lot(f.id, "order")))
    for turn, fork in enumerate(forks, lot("first")):
        if fork.is_question:
            versions |= dict.fromkeys(fork.versions, turn % 2)
        else:
            test = lot(fork.id, "test") % 2
            versions |= {f"{fork.id}.test": test, f"{fork.id}.setup": (test + turn) % 2}
    return versions


@frozen
class _Positions:
    """Word offsets, counted once for both twins, so that a fork's distance is the same in both."""

    before: Mapping[str, int]
    total: int


def _word_positions(book: ForkedBook) -> _Positions:
    texts = {name: both[0] for fork in book.forks for name, both in fork.versions.items()}
    before, total = {}, 0
    for chapter in book.chapters:
        for number, piece in enumerate(MARKER.split(chapter.content)):
            if is_marker := number % 2:
                before[piece] = total
            total += len(_WORD.findall(texts[piece] if is_marker else piece))
    return _Positions(before, total)


def _edition(book: ForkedBook, versions: Mapping[str, int], words: _Positions) -> JsonObject:
    texts = {name: both[versions[name]] for f in book.forks for name, both in f.versions.items()}
    chapters, places = [], {}
    for chapter in book.chapters:
        pieces, length = MARKER.split(chapter.content), 0
        for number, piece in enumerate(pieces):
            if number % 2:
                pieces[number] = texts[piece]
                places[piece] = Place(chapter.id, texts[piece], length)
            length += len(pieces[number])
        chapters.append(evolve(chapter, content="".join(pieces)))

    def test(fork: Fork) -> ContinuityTest:
        setup, own = fork.versions
        assert fork.level is not None, "the book was checked"
        return ContinuityTest(
            id=fork.id,
            broken=versions[setup] != versions[own],
            test=places[own],
            setup=places[setup],
            level=fork.level,
            distance=abs(words.before[own] - words.before[setup]),
            kind=fork.kind,
            detector_id=fork.detector_id,
            bridges=tuple(filter(None, (_find(chapters, bridge) for bridge in fork.bridges))),
            why=fork.why,
        )

    def answer(fork: Fork) -> ExpectedAnswer:
        names = sorted(fork.versions, key=words.before.__getitem__)
        return ExpectedAnswer(
            id=fork.id,
            question=fork.question,
            options=fork.options,
            choice=versions[names[0]],
            kind=fork.kind,
            distance=words.total - words.before[names[0]],
            passages=tuple(places[name] for name in names if texts[name].strip()),
            why=fork.why,
        )

    return {
        "chapters": to_json(chapters),
        "continuityTests": to_json([test(fork) for fork in book.forks if not fork.is_question]),
        "expectedAnswers": to_json([answer(fork) for fork in book.forks if fork.is_question]),
    }


def _find(chapters: list[Chapter], quote: str) -> Place | None:
    # The loose search is slow, so it waits until no chapter has the very words.
    for chapter in [c for c in chapters if quote in c.content] or chapters:
        if span := locate(chapter.content, quote):
            return Place(chapter.id, chapter.content[span[0] : span[1]], span[0])
    return None
