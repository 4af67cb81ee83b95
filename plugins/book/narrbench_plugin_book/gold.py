"""A book fixture: a book with its labels. Any kind of label may be left out.

Readers differ over an open question. So a label may be `optional`, which is sound but not
required, and may name other values that are just as right under `also...`.
"""

from typing import Literal

from attrs import frozen

from narrbench_plugin_book.types import Book

#: How much it takes to get from a fork's setup to its test.
Level = Literal["stated", "implied", "two-step", "chain"]
QuestionKind = Literal["cause", "motive", "plant", "arc", "turning-point"]


@frozen
class Passage:
    """A stretch of one chapter, from the sentence of `substring` to that of `through`."""

    chapter_id: str
    substring: str
    #: Its last words. Without them, the passage is `substring` alone.
    through: str | None = None
    start: int | None = None


@frozen
class Place:
    chapter_id: str
    substring: str
    #: Which occurrence is meant, where the substring stands more than once.
    start: int | None = None
    #: Where the book tells this event. Any quote from one of these finds it.
    passages: tuple[Passage, ...] = ()
    #: For a beat: it is sound, but an answer need not have it.
    optional: bool = False


@frozen
class ExpectedIssue:
    """Located by `substring`, or else known only by `description_pattern`."""

    chapter_id: str | None = None
    detector_id: str | None = None
    substring: str | None = None
    start: int | None = None
    description_pattern: str | None = None
    category: str | None = None
    note: str = ""
    #: Other detectors under which a finding of this issue is just as right.
    also_detectors: tuple[str, ...] = ()
    #: A defensible finding: one that reports it is neither a hit nor a false alarm.
    optional: bool = False


@frozen
class Trap:
    """A literary device that must not be flagged."""

    chapter_id: str
    substring: str
    detector_id: str | None = None
    start: int | None = None
    device: str = "unnamed"
    note: str = ""


@frozen
class ExpectedQuality:
    dimension: str
    quality: str
    evidence: str = ""
    chapter_id: str | None = None
    #: Other places that show it.
    passages: tuple[Passage, ...] = ()
    also_dimensions: tuple[str, ...] = ()
    optional: bool = False


@frozen
class ExpectedArc:
    entity: str
    arc_type: str
    beats: tuple[str, ...] = ()
    beats_at: tuple[Place, ...] = ()
    also_types: tuple[str, ...] = ()
    optional: bool = False


@frozen
class ExpectedLink:
    event: str
    consequence: str
    event_at: Place | None = None
    consequence_at: Place | None = None
    chapter: str | None = None
    optional: bool = False


@frozen
class ExpectedChain:
    links: tuple[ExpectedLink, ...]
    label: str = ""


@frozen
class ExpectedChapter:
    chapter_id: str
    type: str | None = None
    tension: float | None = None
    also_types: tuple[str, ...] = ()


@frozen
class ExpectedThread:
    kind: str
    opens_at: Place
    label: str = ""
    closes_in: str | None = None
    also_kinds: tuple[str, ...] = ()
    optional: bool = False


@frozen
class KindAt:
    """A turning point, a cliffhanger warning, an opening error, or an absent flaw."""

    kind: str
    chapter_id: str
    substring: str
    start: int | None = None
    passages: tuple[Passage, ...] = ()
    also_kinds: tuple[str, ...] = ()
    #: A turning point that is optional is another defensible answer for its kind.
    optional: bool = False


@frozen
class ExpectedAct:
    act: int
    chapter_id: str
    #: Another defensible beginning for this act.
    optional: bool = False


@frozen
class ExpectedForeshadowing:
    plant: Place
    payoff: Place
    label: str = ""
    optional: bool = False


@frozen
class ContinuityTest:
    """A passage that contradicts its setup in one edition of a forked book, and not in the twin."""

    id: str
    broken: bool
    test: Place
    setup: Place
    level: Level
    #: Words from the setup to the test.
    distance: int
    kind: str = ""
    detector_id: str = "l1.entity-contradiction"
    bridges: tuple[Place, ...] = ()
    why: str = ""


@frozen
class ExpectedAnswer:
    """A question about one edition of a forked book. Its twin has the other answer."""

    id: str
    question: str
    options: tuple[str, ...]
    choice: int
    kind: str
    #: Words from its first passage to the end of the book.
    distance: int
    passages: tuple[Place, ...] = ()
    why: str = ""


@frozen(slots=False, kw_only=True)
class Fixture(Book):
    """A list that is None was not labelled. An empty one says that there is nothing to find."""

    id: str
    locale: str
    name: str = ""
    description: str = ""
    content_type: str = "novel"
    tags: tuple[str, ...] = ()
    expected_issues: tuple[ExpectedIssue, ...] | None = None
    traps: tuple[Trap, ...] = ()
    #: True when errors were planted in a book whose own text has no labels.
    background: bool = False
    expected_non_issues: tuple[str, ...] = ()
    expected_qualities: tuple[ExpectedQuality, ...] | None = None
    expected_absent_flaws: tuple[str, ...] | None = None
    expected_arcs: tuple[ExpectedArc, ...] | None = None
    expected_causal_chains: tuple[ExpectedChain, ...] | None = None
    #: Set where only the causes of these places are labelled: other links are not scored.
    causes_of: tuple[Place, ...] | None = None
    expected_chapters: tuple[ExpectedChapter, ...] | None = None
    expected_threads: tuple[ExpectedThread, ...] | None = None
    expected_cliffhanger_warnings: tuple[KindAt, ...] | None = None
    expected_opening_errors: tuple[KindAt, ...] | None = None
    expected_turning_points: tuple[KindAt, ...] | None = None
    expected_acts: tuple[ExpectedAct, ...] | None = None
    expected_foreshadowing: tuple[ExpectedForeshadowing, ...] | None = None
    #: What an edition shares with its twin. The two count as one in intervals.
    pair_id: str = ""
    continuity_tests: tuple[ContinuityTest, ...] = ()
    expected_answers: tuple[ExpectedAnswer, ...] = ()
    #: Where each of `expected_absent_flaws` seems to be, and the kind that it would be.
    absent_flaws_at: tuple[KindAt, ...] = ()
    #: Tempting answers that are wrong: mere sequence, and things that merely recur.
    wrong_links: tuple[ExpectedLink, ...] = ()
    wrong_foreshadowing: tuple[ExpectedForeshadowing, ...] = ()
