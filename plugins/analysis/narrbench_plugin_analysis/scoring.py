"""From a sheet to scores and notes."""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from narrbench_core import Evaluation, Metric, Note, Score
from narrbench_plugin_analysis.matching import ArcSheet, Sheet
from narrbench_plugin_signals import Matching, combined

#: In the headline, a beat of an arc that was given the wrong type earns this much. The type alone
#: earns nothing there, since it can be guessed from a list of names.
_MISTYPED = 0.5

METRICS = (
    Metric(
        "analysis",
        headline=True,
        description="The mean F1 of qualities, beats and links, over the gold that has places.",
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


@frozen
class _Counts:
    hits: float = 0
    gold: int = 0
    found: int = 0

    def __add__(self, other: "_Counts") -> "_Counts":
        return _Counts(self.hits + other.hits, self.gold + other.gold, self.found + other.found)

    @property
    def f1(self) -> Score:
        size = self.gold + self.found
        return Score(2 * self.hits / size, 1) if size else Score(0, 0)


def _counts(matchings: Sequence[Matching], placed: bool) -> _Counts:
    """For the gold with places, or for the rest. Spare answers count against both."""
    kinds = [bool(claim.spots) for matching in matchings for claim in matching.gold]
    # Labels that say there is nothing to find need no places.
    if placed not in (kinds or [True]):
        return _Counts()
    hits = sum(bool(m.gold[i].spots) == placed for m in matchings for i in m.pairs)
    return _Counts(hits, kinds.count(placed), hits + sum(len(m.spare) for m in matchings))


def score(sheet: Sheet, judged: bool = False) -> Evaluation:
    arcs = sheet.arcs or ()
    has_beats = not any(arc.gold for arc in arcs) or any(arc.beats.gold for arc in arcs)
    parts = {
        "quality": [sheet.qualities] if sheet.qualities else [],
        "beat": [arc.beats for arc in arcs if has_beats],
        "link": [sheet.links] if sheet.links else [],
    }
    qualities, beats, links = (_counts(part, placed=True) for part in parts.values())
    unplaced = sum((_counts(part, placed=False) for part in parts.values()), _Counts())
    typed = [arc for arc in arcs if arc.gold is None or arc.gold.arc_type]
    right = sum(not _mistyped(arc) for arc in typed)
    docked = _counts([arc.beats for arc in typed if _mistyped(arc)], placed=True).hits
    wrongly = len(sheet.alleged) if qualities.gold else 0
    headline = (
        evolve(qualities, found=qualities.found + wrongly),
        evolve(beats, hits=beats.hits - (1 - _MISTYPED) * docked),
        links,
    )
    absent = len(sheet.absent_flaws)
    scores = {
        "analysis": combined(part.f1 for part in headline),
        "qualityRecall": Score(qualities.hits, qualities.gold),
        "qualityPrecision": Score(qualities.hits, qualities.found),
        "arcTypeRecall": Score(right, sum(arc.gold is not None for arc in typed)),
        "arcTypePrecision": Score(right, sum(arc.answer is not None for arc in typed)),
        "beatRecall": Score(beats.hits, beats.gold),
        "beatPrecision": Score(beats.hits, beats.found),
        "causalCoverage": Score(links.hits, links.gold),
        "causalPrecision": Score(links.hits, links.found),
        "noAbsentFlaws": Score(absent - len(sheet.alleged), absent),
        "judgedF1" if judged else "lexicalF1": unplaced.f1,
    }
    notes = [note for noun, part in parts.items() for m in part for note in _notes(m, noun)]
    if unplaced.gold:
        how = "the judges" if judged else "shared words, which miss a paraphrase"
        notes.append(Note("info", f"{unplaced.gold} labels have no place: matched by {how}"))
    return Evaluation(scores, notes=[*notes, *_type_notes(typed), *_flaw_notes(sheet)])


def score_invalid(sheet: Sheet, judged: bool) -> Evaluation:
    """From the sheet of an empty answer: its gold is missed, and its absent flaws are alleged."""
    silent = score(sheet, judged)
    worst = {"noAbsentFlaws": Score(0, len(sheet.absent_flaws))}
    headline = silent.scores["analysis"]
    # Where the right answer is an empty list, a broken answer must not pass for it.
    if headline == Score(0, 0) and any(m and not m.gold for m in (sheet.qualities, sheet.links)):
        worst["analysis"] = Score(0, 1)
    return evolve(silent, scores={**silent.scores, **worst})


def _mistyped(arc: ArcSheet) -> bool:
    return not (arc.gold and arc.answer and arc.gold.arc_type == arc.answer.arc_type)


def _notes(matching: Matching, noun: str) -> Iterator[Note]:
    yield from matching.notes(noun)
    for i, claim in enumerate(matching.gold):
        if not claim.spots and i in matching.pairs:
            found = evolve(matching.found[matching.pairs[i]], label=claim.label)
            yield from found.notes("hit", f"found {noun}, by its wording")
        elif not claim.spots:
            yield Note("miss", f"missed {noun}, by its wording: {claim.label}", label=claim.kind)


def _type_notes(arcs: Sequence[ArcSheet]) -> Iterator[Note]:
    for arc in arcs:
        given = arc.answer.arc_type if arc.answer else "nothing"
        if arc.gold:
            message = (
                f"the arc of {arc.gold.entity} is {arc.gold.arc_type}; the answer gave {given}"
            )
            yield Note("miss" if _mistyped(arc) else "hit", message, label="arc")
        elif arc.answer:
            yield Note("false-alarm", f"unlabelled arc: {arc.answer.entity}, {given}", label="arc")


def _flaw_notes(sheet: Sheet) -> Iterator[Note]:
    for i, j in sheet.alleged.items():
        yield from sheet.flaws[j].notes("trap", f"alleged an absent flaw ({sheet.absent_flaws[i]})")
