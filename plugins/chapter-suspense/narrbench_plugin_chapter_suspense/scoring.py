"""From an alignment of the answer with the gold to scores and notes."""

from collections.abc import Iterator, Mapping

from attrs import evolve

from narrbench_core import Evaluation, Metric, Note, Score
from narrbench_plugin_book import Fixture
from narrbench_plugin_chapter_suspense.matching import Alignment, Faults
from narrbench_plugin_chapter_suspense.types import CHAPTER_TYPES, ChapterReading
from narrbench_plugin_signals import Claim, Matching, combined, over_chance, spearman

#: With two chapters, any answer correlates perfectly one way or the other.
FEWEST_RANKED = 3
#: Readers often differ by one step of tension; two is worth a note.
_TENSION_GAP = 2

METRICS = (
    Metric(
        "suspense",
        headline=True,
        chance_corrected=True,
        description="Types, tension, threads and faults together: 0 is a guess, 100 the gold.",
    ),
    Metric("typeAccuracy", description="Chapters given their labelled type."),
    Metric(
        "majorityTypeAccuracy",
        higher_is_better=None,
        description="What each book's commonest type gets.",
    ),
    Metric(
        "tensionCorrelation",
        chance_corrected=True,
        description="Spearman's correlation with the labelled tension, times 100.",
    ),
    Metric(
        "positionCorrelation",
        higher_is_better=None,
        chance_corrected=True,
        description="What tension that rises with each chapter gets.",
    ),
    Metric("threadCoverage", description="Labelled threads found where they open."),
    Metric("threadPrecision", description="Reported threads that are labelled."),
    Metric("threadKindAccuracy", description="Found threads given their labelled kind."),
    Metric("threadSpanOverlap", description="Agreement on the chapters in which they are open."),
    Metric("cliffhangerRecall", description="Planted cliffhanger faults found, with their kind."),
    Metric("cliffhangerPrecision", description="Cliffhanger warnings that are right."),
    Metric("noFalseCliffhangers", description="Sound chapters left without a warning."),
    Metric("openingRecall", description="Planted weak openings found, with their kind."),
    Metric("openingPrecision", description="Opening errors that are right."),
    Metric("noFalseOpeningErrors", description="Sound openings left without an error."),
    Metric("fpr", higher_is_better=False, description="Traps flagged."),
)


class _Tally:
    def __init__(self) -> None:
        self.scores: dict[str, Score] = {}
        #: The headline's parts, each a gain over chance out of at most 1.
        self.parts: list[Score] = []
        self.notes: list[Note] = []


def score(alignment: Alignment) -> Evaluation:
    tally = _Tally()
    # If a chapter is answered twice, its first answer counts.
    readings = {reading.chapter_id: reading for reading in reversed(alignment.answer.chapters)}
    _types(alignment.gold, readings, tally)
    _tension(alignment.gold, readings, tally)
    if alignment.threads is not None:
        _threads(alignment, alignment.threads, tally)
    both = [
        _faults(
            alignment.gold, alignment.cliffhangers, "cliffhanger", "noFalseCliffhangers", tally
        ),
        _faults(alignment.gold, alignment.openings, "opening", "noFalseOpeningErrors", tally),
    ]
    hits, size = combined(both)
    tally.parts += [Score(hits / size, 1)] if size else []
    scores = {"suspense": combined(tally.parts)} | tally.scores
    return Evaluation(scores, notes=tally.notes)


def score_invalid(alignment: Alignment) -> Evaluation:
    """Scored as an empty answer: its gold is missed, and its traps are tripped."""
    silent = score(alignment)
    scores = dict(silent.scores)
    for name, worst in (("noFalseCliffhangers", 0), ("noFalseOpeningErrors", 0), ("fpr", 1)):
        if isinstance(old := scores.get(name), Score):
            scores[name] = Score(worst * old.denominator, old.denominator)
    return evolve(silent, scores=scores)


def _types(gold: Fixture, readings: Mapping[str, ChapterReading], tally: _Tally) -> None:
    labels = [c for c in gold.expected_chapters or () if c.type in CHAPTER_TYPES]
    if not labels:
        return
    right = 0
    for label in labels:
        given = reading.type if (reading := readings.get(label.chapter_id)) else "nothing"
        if given in (label.type, *label.also_types):
            right += 1
        else:
            message = f"the type is {label.type}; the answer gave {given}"
            tally.notes.append(Note("miss", message, part=label.chapter_id, label="type"))
    majority = max(
        sum(kind in (label.type, *label.also_types) for label in labels) for kind in CHAPTER_TYPES
    )
    tally.scores["typeAccuracy"] = Score(right, len(labels))
    tally.scores["majorityTypeAccuracy"] = Score(majority, len(labels))
    tally.parts.append(over_chance(right / len(labels), majority / len(labels)))


def _tension(gold: Fixture, readings: Mapping[str, ChapterReading], tally: _Tally) -> None:
    labels = {
        c.chapter_id: c.tension
        for c in gold.expected_chapters or ()
        if c.tension is not None and c.chapter_id in gold.order
    }
    wanted = list(labels.values())
    if len(wanted) < FEWEST_RANKED or min(wanted) == max(wanted):
        return
    given = {name: readings[name].tension for name in labels if name in readings}
    # Scaled by the share answered, or leaving out the doubtful chapters would pay.
    got = spearman([labels[name] for name in given], list(given.values()))
    got *= len(given) / len(labels)
    rising = spearman(wanted, [gold.order[name] for name in labels])
    tally.scores["tensionCorrelation"] = Score(got, 1)
    tally.scores["positionCorrelation"] = Score(rising, 1)
    tally.parts.append(over_chance(got, max(0, rising)))
    for name, value in given.items():
        if abs(value - labels[name]) >= _TENSION_GAP:
            message = f"the tension is {labels[name]:.2g}; the answer gave {value:.2g}"
            tally.notes.append(Note("miss", message, part=name, label="tension"))


def _threads(alignment: Alignment, threads: Matching, tally: _Tally) -> None:
    order = alignment.gold.order

    def open_in(thread: Claim, closes_in: str | None) -> set[int]:
        first = order[thread.spots[0].chapter_id]
        return {first, *range(first, order.get(closes_in or "", len(order)))}

    same_kind, overlap = 0, 0.0
    for i, j in threads.pairs.items():
        same_kind += threads.gold[i].accepts(threads.found[j].kind)
        wanted = open_in(threads.gold[i], alignment.closings[i])
        given = open_in(threads.found[j], alignment.answer.threads[j].closes_in)
        overlap += len(wanted & given) / len(wanted | given)
    tally.scores["threadCoverage"] = threads.recall
    tally.scores["threadPrecision"] = threads.precision
    tally.scores["threadKindAccuracy"] = Score(same_kind, len(threads.pairs))
    tally.scores["threadSpanOverlap"] = Score(overlap, len(threads.pairs))
    tally.parts.append(threads.f1)
    tally.notes += threads.notes("thread")


def _faults(gold: Fixture, faults: Faults, noun: str, no_false: str, tally: _Tally) -> Score:
    """Returns twice the hits over the labels and the reports, which pools to F1."""
    matching = faults.matching
    wrong = [matching.found[j] for j in matching.spare if j not in faults.upheld]
    tripped = [trap for trap in faults.traps if trap in map(faults.trap_under, wrong)]
    old = tally.scores.get("fpr", Score(0, 0))
    tally.scores["fpr"] = combined([old, Score(len(tripped), len(faults.traps))])
    for trap in tripped:
        tally.notes += trap.notes("trap", f"flagged a sound {noun}")
    if not faults.labelled:
        return Score(0, 0)
    hits, upheld = len(matching.pairs), len(faults.upheld)
    sound = set(gold.order) - {c.spots[0].chapter_id for c in matching.gold if not c.optional}
    accused = set(_chapters(wrong))
    tally.scores[f"{noun}Recall"] = matching.recall
    tally.scores[f"{noun}Precision"] = Score(hits + upheld, len(matching.found))
    tally.scores[no_false] = Score(len(sound - accused), len(sound))
    tally.notes += matching.label_notes(f"{noun} fault")
    tally.notes += [note for claim in wrong for note in claim.notes("false-alarm", "no such fault")]
    found, planted = matching.recall
    return Score(2 * found, planted + found + len(wrong))


def _chapters(claims: list[Claim]) -> Iterator[str]:
    for claim in claims:
        yield claim.lost.chapter_id if claim.lost else claim.spots[0].chapter_id
