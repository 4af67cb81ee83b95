"""An answer laid beside the gold, with every quote placed and matched."""

from collections.abc import Callable, Mapping, Sequence

from attrs import frozen

from narrbench_plugin_analysis.gold import ArcKey, Key, link_label
from narrbench_plugin_analysis.types import Analysis, Arc
from narrbench_plugin_analysis.wording import ALIKE, Wording
from narrbench_plugin_signals import Claim, Matching, Places, Spot

#: An event is often told over two sentences, so the next one counts too. In a story of fewer
#: sentences than this, a neighbour would be too large a share of the whole.
_FEWEST_FOR_NEIGHBOURS = 50

Fits = Callable[[Claim, Claim], bool]


@frozen
class ArcSheet:
    """A labelled arc, an answered one, or both for one character."""

    gold: ArcKey | None
    answer: Arc | None
    beats: Matching


@frozen
class Sheet:
    """A part that is None was not labelled."""

    qualities: Matching | None
    arcs: Sequence[ArcSheet] | None
    links: Matching | None
    absent_flaws: Sequence[str]
    flaws: Sequence[Claim]
    #: An index of `flaws` by the index of each absent flaw that is alleged.
    alleged: Mapping[int, int]


def match(key: Key, answer: Analysis, places: Places, wording: Wording) -> Sheet:
    reach = int(len(places) >= _FEWEST_FOR_NEIGHBOURS)

    def same(gold: Claim, found: Claim) -> bool:
        if not gold.spots:
            return wording.likeness(gold, found) >= ALIKE
        return gold.kind in ("", found.kind) and gold.near(found, reach) and _forwards(gold, found)

    qualities = [Claim.answered(places, q.dimension, q.label, q.at) for q in answer.qualities]
    links = [
        Claim.answered(
            places, "link", link_label(k.event, k.consequence), k.event_at, k.consequence_at
        )
        for k in answer.causal_links
    ]
    if (ends := key.causes_of) is not None:
        links = [k for k in links if not k.spots or any(k.spots[1].near(at, reach) for at in ends)]
    flaws = [Claim.answered(places, f.kind, f.label, f.at) for f in answer.flaws]
    return Sheet(
        None if key.qualities is None else Matching.of(key.qualities, qualities, same),
        None if key.arcs is None else _arcs(key.arcs, answer.arcs, places, wording, same),
        None if key.links is None else Matching.of(key.links, links, same),
        key.absent_flaws,
        flaws,
        {
            i: j
            for i, absent in enumerate(key.absent_flaws)
            for j, flaw in enumerate(flaws)
            if wording.alleges(absent, flaw)
        },
    )


def _forwards(gold: Claim, found: Claim) -> bool:
    """Where a cause stands next to its effect, nearness alone would pass a link turned round."""
    return len(gold.spots) == 1 or _order(*gold.spots) == _order(*found.spots)


def _order(a: Spot, b: Spot) -> int:
    here, there = ((spot.middle, spot.start + spot.end) for spot in (a, b))
    return (here < there) - (there < here)


def _arcs(
    gold: Sequence[ArcKey], answers: Sequence[Arc], places: Places, wording: Wording, same: Fits
) -> list[ArcSheet]:
    def sheet(key: ArcKey | None, arc: Arc | None) -> ArcSheet:
        wanted = key.beats if key else []
        found = [Claim.answered(places, "beat", b.label, b.at) for b in (arc.beats if arc else ())]
        return ArcSheet(key, arc, Matching(wanted, found, in_order(wanted, found, same)))

    # A character's first arc counts, so that offering every type for each cannot pay.
    spare, sheets = list(answers), []
    for key in gold:
        name = wording.character(key.entity)
        arc = next((arc for arc in spare if wording.character(arc.entity) == name), None)
        if arc is not None:
            spare.remove(arc)
        sheets.append(sheet(key, arc))
    return sheets + [sheet(None, arc) for arc in spare]


def in_order(gold: Sequence[Claim], found: Sequence[Claim], fits: Fits) -> dict[int, int]:
    """The most pairs that keep the order of both rows."""
    above: list[dict[int, int]] = [{}] * (len(found) + 1)
    for i, wanted in enumerate(gold):
        row: list[dict[int, int]] = [{}]
        for j, given in enumerate(found):
            paired = above[j] | {i: j} if fits(wanted, given) else {}
            row.append(max(row[j], above[j + 1], paired, key=len))
        above = row
    return above[-1]
