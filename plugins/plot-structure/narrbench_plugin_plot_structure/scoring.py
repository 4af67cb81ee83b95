"""From an alignment of the answer with the gold to scores and notes."""

from collections.abc import Mapping

from attrs import evolve

from narrbench_core import Evaluation, Metric, Note, Score
from narrbench_plugin_plot_structure.matching import Alignment, usual_acts, usual_sentences
from narrbench_plugin_signals import combined, over_chance

#: A turning point earns nothing from this share of the book away: half the way to the next one.
_REACH = 0.1
_DISTANCE = "% of the text"

METRICS = (
    Metric(
        "structure",
        headline=True,
        chance_corrected=True,
        description="Turning points and foreshadowing: 0 is a guess from position, 100 the gold.",
    ),
    Metric(
        "turningPointDistance",
        _DISTANCE,
        higher_is_better=False,
        tolerance=2,
        description="Mean distance to the labelled turning points, in sentences per hundred.",
    ),
    Metric("positionDistance", _DISTANCE, None, description="What a guess from position gets."),
    Metric("turningPointRecall", description="Labelled turning points found within 5%."),
    Metric("turningPointPrecision", description="Reported turning points that are within 5%."),
    Metric("actAccuracy", description="Acts 2 and 3 begun in their labelled chapter."),
    Metric("positionActAccuracy", "rate", None, description="What a guess from position gets."),
    Metric("foreshadowingRecall", description="Labelled pairs of plant and payoff found."),
    Metric("foreshadowingPrecision", description="Reported pairs that are labelled."),
)


def score(alignment: Alignment) -> Evaluation:
    scores: dict[str, Score] = {}
    notes: list[Note] = []
    parts = [_turning_points(alignment, scores, notes)] if alignment.points.gold else []
    _acts(alignment, scores, notes)
    if (pairs := alignment.foreshadowing) is not None:
        scores["foreshadowingRecall"] = pairs.recall
        scores["foreshadowingPrecision"] = pairs.precision
        notes += pairs.notes("foreshadowing")
        parts.append(pairs.f1)
    return Evaluation({"structure": combined(parts)} | scores, notes=notes)


def score_invalid(alignment: Alignment) -> Evaluation:
    """Scored as an empty answer: its gold is missed, and only the rates are kept."""
    silent = score(alignment)
    rates = {metric.name for metric in METRICS if metric.unit == "rate"}
    return evolve(silent, scores={k: v for k, v in silent.scores.items() if k in rates})


def _turning_points(alignment: Alignment, scores: dict[str, Score], notes: list[Note]) -> Score:
    count, points = len(alignment.places), alignment.points
    usual = usual_sentences(count)
    distances, guesses, hits = [], [], set()
    for i, point in enumerate(points.gold):
        at, found = point.spots[0].middle, alignment.answer_to(point)
        guesses.append(alignment.distance(point, usual[point.kind]))
        if found is None or not found.spots:
            # Worse than any answer, so that leaving a point out never pays.
            distances.append((max(at, count - 1 - at) + 1) / count)
            notes += point.notes("miss", "no answer placed")
            continue
        retold = point.kind in alignment.retold
        distances.append(0 if retold else alignment.distance(point, found.spots[0].middle))
        hit = i in points.pairs or retold
        hits |= {id(found)} if hit else set()
        notes += point.notes("hit" if hit else "miss", f"answered {distances[-1]:.0%} away")
    for claim in points.found:
        notes += [] if id(claim) in hits else claim.notes("false-alarm", f"not the {claim.kind}")
    scores["turningPointDistance"] = Score(100 * sum(distances), len(distances))
    scores["positionDistance"] = Score(100 * sum(guesses), len(guesses))
    scores["turningPointRecall"] = Score(len(hits), len(points.gold))
    scores["turningPointPrecision"] = Score(len(hits), len(points.found))
    return over_chance(_credit(distances), _credit(guesses))


def _credit(distances: list[float]) -> float:
    return sum(max(0, 1 - distance / _REACH) for distance in distances) / len(distances)


def _acts(alignment: Alignment, scores: dict[str, Score], notes: list[Note]) -> None:
    book = alignment.places.book
    # The first act begins with the book, and in a book of one chapter so do the others.
    wanted = {
        act: at for act, at in alignment.gold_acts.items() if act > 1 and len(book.chapters) > 1
    }

    accepted = {*wanted.items(), *alignment.other_acts}

    def right(given: Mapping[int, int]) -> Score:
        return Score(sum((act, given.get(act)) in accepted for act in wanted), len(wanted))

    guess = {act: book.order[name] for act, name in usual_acts(alignment.places).items()}
    scores["actAccuracy"], scores["positionActAccuracy"] = right(alignment.acts), right(guess)
    for act, at in sorted(wanted.items()):
        if (act, given := alignment.acts.get(act)) not in accepted:
            said = "no chapter" if given is None else book.chapters[given].id
            message = f"act {act} begins here; the answer gave {said}"
            notes.append(Note("miss", message, part=book.chapters[at].id, label="act"))
