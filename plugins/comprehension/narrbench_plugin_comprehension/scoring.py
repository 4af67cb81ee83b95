"""From a system's choices to the metrics of `comprehension`, with the evidence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from narrbench_core import Evaluation, Metric, Note, Score
from narrbench_plugin_book import ExpectedAnswer, distance_band
from narrbench_plugin_comprehension.types import Answer

METRICS = (
    Metric(
        "comprehension",
        headline=True,
        chance_corrected=True,
        description="Twice the share of questions answered rightly, minus 100.",
    ),
    Metric("answered", description="The share of questions that got exactly one of their options."),
)


def score(gold: Sequence[ExpectedAnswer], answers: Sequence[Answer]) -> Evaluation:
    given: dict[str, set[int]] = defaultdict(set)
    for answer in answers:
        given[answer.id].add(answer.choice)
    marks: dict[str, list[int]] = defaultdict(list)
    notes: list[Note] = []
    answered = 0
    for expected in gold:
        chosen = given.pop(expected.id, set())
        answered += chosen in ({0}, {1})
        for part in ("", f"kind={expected.kind}", f"distance={distance_band(expected.distance)}"):
            marks[part].append(1 if chosen == {expected.choice} else -1)
        notes += _notes(expected, chosen)
    if given:
        message = f"answers to no question: {len(given)}, such as the id {min(given)[:60]!r}"
        notes.append(Note("info", message))
    scores = {part: {"comprehension": Score(sum(own), len(own))} for part, own in marks.items()}
    whole = scores.pop("") | {"answered": Score(answered, len(gold))}
    return Evaluation(whole, notes=notes, slices=scores)


def _notes(expected: ExpectedAnswer, chosen: set[int]) -> Iterator[Note]:
    """The verdict stands at the question's last passage, and the others point to it."""
    right = chosen == {expected.choice}
    message = f"{expected.question} “{expected.options[expected.choice]}”"
    if not chosen:
        message += " (no answer was given)"
    elif chosen == {1 - expected.choice}:
        message += f", not “{expected.options[1 - expected.choice]}”"
    elif not right:
        message += f" (the answer was {' and '.join(map(str, sorted(chosen)[:3]))}: give 0 or 1)"
    kind, label = "hit" if right else "miss", f"{expected.id} ({expected.kind})"
    if not expected.passages:
        yield Note(kind, message, label=label)
    for number, place in enumerate(reversed(expected.passages)):
        end = None if place.start is None else place.start + len(place.substring)
        where = place.substring, place.chapter_id, place.start, end
        if number == 0:
            yield Note(kind, message, *where, label)
        else:
            outcome = "right" if right else "missed"
            yield Note("context", expected.question, *where, f"{label}, {outcome}")
