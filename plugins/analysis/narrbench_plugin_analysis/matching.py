"""An answer laid beside the gold, with every quote placed and matched."""

from collections.abc import Callable, Mapping, Sequence

from attrs import evolve, frozen

from narrbench_plugin_analysis.gold import Gold, GoldArc, link_label
from narrbench_plugin_analysis.types import Analysis, Arc
from narrbench_plugin_analysis.wording import ALIKE, Wording
from narrbench_plugin_signals import Claim, Matching, Places

#: An event is often told over two sentences, so the next one counts too. In a story of fewer
#: sentences than this, a neighbour would be too large a share of the whole.
_FEWEST_FOR_NEIGHBOURS = 50

Fits = Callable[[Claim, Claim], bool]


@frozen
class ArcAlignment:
    """A labelled arc, an answered one, or both for one character."""

    gold: GoldArc | None
    answer: Arc | None
    beats: Matching


@frozen
class Alignment:
    """An answer matched with the gold. A part that is None was not labelled."""

    qualities: Matching | None
    arcs: Sequence[ArcAlignment] | None
    links: Matching | None
    absent_flaws: Sequence[Claim]
    flaws: Sequence[Claim]
    #: An index of `flaws` by the index of each absent flaw that is alleged.
    alleged: Mapping[int, int]


def match(key: Gold, answer: Analysis, places: Places, wording: Wording) -> Alignment:
    reach = int(len(places) >= _FEWEST_FOR_NEIGHBOURS)

    def same(gold: Claim, found: Claim) -> bool:
        if not gold.spots:
            return wording.likeness(gold, found) >= ALIKE
        if len(gold.spots) > 1:
            return gold.leads_like(found, reach)
        return (not gold.kind or gold.accepts(found.kind)) and gold.near(found, reach)

    def alleges(absent: Claim, flaw: Claim) -> bool:
        if not absent.spots:
            return wording.alleges(absent.label, flaw)
        return absent.accepts(flaw.kind) and absent.near(flaw, reach)

    qualities = [Claim.answered(places, q.dimension, q.label, q.at) for q in answer.qualities]
    links = [
        Claim.answered(
            places, "link", link_label(k.event, k.consequence), k.event_at, k.consequence_at
        )
        for k in answer.causal_links
    ]
    if (ends := key.causes_of) is not None:
        links = [k for k in links if not k.spots or any(k.spots[1].near(at, reach) for at in ends)]
    linked = Matching.of(key.links or (), links, same).refuting(key.wrong_links, reach)
    if ends is not None:
        linked = evolve(linked, refuted=dict.fromkeys(linked.spare, "it is not a labelled cause"))
    flaws = [Claim.answered(places, f.kind, f.label, f.at) for f in answer.flaws]
    return Alignment(
        None if key.qualities is None else Matching.of(key.qualities, qualities, same),
        None if key.arcs is None else _arcs(key.arcs, answer.arcs, places, wording, same),
        None if key.links is None else linked,
        key.absent_flaws,
        flaws,
        {
            i: j
            for i, absent in enumerate(key.absent_flaws)
            for j, flaw in enumerate(flaws)
            if alleges(absent, flaw)
        },
    )


def _arcs(
    gold: Sequence[GoldArc], answers: Sequence[Arc], places: Places, wording: Wording, same: Fits
) -> list[ArcAlignment]:
    def alignment(key: GoldArc | None, arc: Arc | None) -> ArcAlignment:
        wanted = key.beats if key else []
        found = [Claim.answered(places, "beat", b.label, b.at) for b in (arc.beats if arc else ())]
        pairs = in_order(wanted, found, same)
        # A beat that matches the gold only out of order is wrong, and not merely unlabelled.
        refuted = {
            j: "it is out of order"
            for j, beat in enumerate(found)
            if (fitting := [i for i, label in enumerate(wanted) if same(label, beat)])
            and all(any((i - k) * (j - n) < 0 for k, n in pairs.items()) for i in fitting)
        }
        return ArcAlignment(key, arc, Matching(wanted, found, pairs, refuted))

    # A character's first arc counts, so that offering every type for each cannot pay.
    spare, alignments = list(answers), []
    for key in gold:
        name = wording.character(key.entity)
        arc = next((arc for arc in spare if wording.character(arc.entity) == name), None)
        if arc is not None:
            spare.remove(arc)
        alignments.append(alignment(key, arc))
    return alignments + [alignment(None, arc) for arc in spare]


def in_order(gold: Sequence[Claim], found: Sequence[Claim], fits: Fits) -> dict[int, int]:
    """The most pairs that keep the order of both rows, and of those the most that are required."""

    def worth(pairs: dict[int, int]) -> tuple[int, int]:
        return len(pairs), sum(not gold[i].optional for i in pairs)

    above: list[dict[int, int]] = [{}] * (len(found) + 1)
    for i, wanted in enumerate(gold):
        row: list[dict[int, int]] = [{}]
        for j, given in enumerate(found):
            paired = above[j] | {i: j} if fits(wanted, given) else {}
            row.append(max(row[j], above[j + 1], paired, key=worth))
        above = row
    return above[-1]
