"""From an alignment of the answer with the gold to scores and notes."""

from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from narrbench_core import Evaluation, Metric, Note, Score
from narrbench_plugin_analysis.matching import Alignment, ArcAlignment
from narrbench_plugin_signals import Matching, Tally, combined

#: In the headline, a beat of an arc that was given the wrong type earns this much. The type alone
#: earns nothing there, since it can be guessed from a list of names.
_MISTYPED = 0.5

METRICS = (
    Metric(
        "analysis",
        headline=True,
        description="The mean F1 of qualities, beats and, counted twice, links.",
    ),
    Metric("qualityRecall", description="Labelled qualities found, with their dimension."),
    Metric("qualityPrecision", description="Reported qualities that are labelled."),
    Metric("arcTypeRecall", description="Labelled arcs given their type."),
    Metric("arcTypePrecision", description="Reported arcs with a labelled character and type."),
    Metric("beatRecall", description="Labelled beats found, for their character and in order."),
    Metric("beatPrecision", description="Reported beats that are labelled, and in order."),
    Metric("causalCoverage", description="Labelled links found, in their direction."),
    Metric("causalPrecision", description="Reported links that are labelled."),
    Metric("noAbsentFlaws", description="Flaws that the book only seems to have, left unalleged."),
    Metric("lexicalF1", description="Gold without places, matched by shared words alone."),
    Metric("judgedF1", description="Gold without places, matched by the judges."),
)


def _tally(matchings: Sequence[Matching], placed: bool | None = None) -> Tally:
    """Hits and misses on the gold that has places, the gold that has none, or (None) all of it.

    Unmatched answers count against each.
    """
    kinds = [bool(claim.spots) for matching in matchings for claim in matching.gold]
    # Labels that say there is nothing to find need no places.
    if placed is not None and placed not in (kinds or [True]):
        return Tally()
    total = sum((matching.tally for matching in matchings), Tally())
    labels = [
        (claim.optional, i in matching.pairs)
        for matching in matchings
        for i, claim in enumerate(matching.gold)
        if placed in (None, bool(claim.spots))
    ]
    return evolve(
        total,
        required=sum(not optional for optional, _ in labels),
        hits=labels.count((False, True)),
        optional_hits=labels.count((True, True)),
    )


def _headline(alignment: Alignment, parts: Mapping[str, Sequence[Matching]], judged: bool) -> Score:
    """The `analysis` score. A label with no place in the text counts only under a judge.

    Without one it is matched by shared words, which miss a paraphrase.
    """
    placed = [bool(claim.spots) for part in parts.values() for m in part for claim in m.gold]
    if not judged and placed.count(False) > placed.count(True):
        return Score(0, 0)
    which = None if judged else True
    qualities, beats, links = (_tally(part, which) for part in parts.values())
    alleged = sum(judged or bool(alignment.absent_flaws[i].spots) for i in alignment.alleged)
    if qualities.required:
        qualities = evolve(qualities, wrong=qualities.wrong + alleged)
    arcs = [
        arc for arc in alignment.arcs or () if arc.gold and arc.gold.arc_type and _mistyped(arc)
    ]
    docked = _tally([arc.beats for arc in arcs], which)
    beats = evolve(
        beats,
        hits=beats.hits - (1 - _MISTYPED) * docked.hits,
        optional_hits=beats.optional_hits - (1 - _MISTYPED) * docked.optional_hits,
        wrong=beats.wrong + (1 - _MISTYPED) * docked.right,
    )
    # Links count twice. A search for names earns a third of the other two, and nothing of these.
    return combined(part.f1 for part in (qualities, beats, links, links))


def score(alignment: Alignment, judged: bool = False) -> Evaluation:
    arcs = alignment.arcs or ()
    has_beats = not any(arc.gold for arc in arcs) or any(arc.beats.gold for arc in arcs)
    parts = {
        "quality": [alignment.qualities] if alignment.qualities else [],
        "beat": [arc.beats for arc in arcs if has_beats],
        "link": [alignment.links] if alignment.links else [],
    }
    qualities, beats, links = (_tally(part, placed=True) for part in parts.values())
    unplaced = sum((_tally(part, placed=False) for part in parts.values()), Tally())
    typed = [arc for arc in arcs if arc.gold is None or arc.gold.arc_type]
    required = [not _mistyped(arc) for arc in typed if arc.gold and not arc.gold.optional]
    given = [not _mistyped(arc) for arc in typed if arc.answer]
    absent = len(alignment.absent_flaws)
    scores = {
        "analysis": _headline(alignment, parts, judged),
        "qualityRecall": Score(qualities.hits, qualities.required),
        "qualityPrecision": Score(qualities.right, qualities.answers),
        "arcTypeRecall": Score(sum(required), len(required)),
        "arcTypePrecision": Score(sum(given), len(given)),
        "beatRecall": Score(beats.hits, beats.required),
        "beatPrecision": Score(beats.right, beats.answers),
        "causalCoverage": Score(links.hits, links.required),
        "causalPrecision": Score(links.right, links.answers),
        "noAbsentFlaws": Score(absent - len(alignment.alleged), absent),
        "judgedF1" if judged else "lexicalF1": unplaced.f1,
    }
    notes = [note for noun, part in parts.items() for m in part for note in _notes(m, noun)]
    if unplaced.required:
        how = "the judges" if judged else "shared words, which miss a paraphrase"
        notes.append(Note("info", f"{unplaced.required} labels have no place: matched by {how}"))
    return Evaluation(scores, notes=[*notes, *_type_notes(typed), *_flaw_notes(alignment)])


def score_invalid(alignment: Alignment, judged: bool) -> Evaluation:
    """Scored as an empty answer: its gold is missed, and its absent flaws are alleged."""
    silent = score(alignment, judged)
    worst = {"noAbsentFlaws": Score(0, len(alignment.absent_flaws))}
    headline = silent.scores["analysis"]
    # Where the right answer is an empty list, a broken answer must not pass for it.
    if headline == Score(0, 0) and any(
        m and not m.gold for m in (alignment.qualities, alignment.links)
    ):
        worst["analysis"] = Score(0, 1)
    return evolve(silent, scores={**silent.scores, **worst})


def _mistyped(arc: ArcAlignment) -> bool:
    gold, answer = arc.gold, arc.answer
    return not (gold and answer and answer.arc_type in (gold.arc_type, *gold.also_types))


def _notes(matching: Matching, noun: str) -> Iterator[Note]:
    yield from matching.notes(noun)
    for i, claim in enumerate(matching.gold):
        if not claim.spots and i in matching.pairs:
            found = evolve(matching.found[matching.pairs[i]], label=claim.label)
            yield from found.notes("hit", f"found {noun}, by its wording")
        elif not claim.spots and not claim.optional:
            yield Note("miss", f"missed {noun}, by its wording: {claim.label}", label=claim.kind)


def _type_notes(arcs: Sequence[ArcAlignment]) -> Iterator[Note]:
    for arc in arcs:
        given = arc.answer.arc_type if arc.answer else "nothing"
        if arc.gold and (arc.answer or not arc.gold.optional):
            message = (
                f"the arc of {arc.gold.entity} is {arc.gold.arc_type}; the answer gave {given}"
            )
            yield Note("miss" if _mistyped(arc) else "hit", message, label="arc")
        elif arc.answer:
            yield Note("false-alarm", f"unlabelled arc: {arc.answer.entity}, {given}", label="arc")


def _flaw_notes(alignment: Alignment) -> Iterator[Note]:
    for i, j in alignment.alleged.items():
        absent = alignment.absent_flaws[i].label
        yield from alignment.flaws[j].notes("trap", f"alleged an absent flaw ({absent})")
