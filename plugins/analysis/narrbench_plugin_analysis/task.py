"""What a system is asked. It needs the whole book, so the task has no windows."""

from collections.abc import Sequence

from attrs import frozen

from narrbench_core import Case, Problem
from narrbench_plugin_analysis.types import (
    ARC_TYPES,
    DIMENSIONS,
    FLAW_KINDS,
    Analysis,
    known_arc_type,
)
from narrbench_plugin_book import Fixture, ReadingTask
from narrbench_plugin_signals import unknown_values

INSTRUCTIONS = """\
Read the whole story in `chapters`, and report how it is made. `knowledgeBase` says who is who.
A place is a `chapterId` and a `quote`: one sentence or part of one, copied exactly from that \
chapter. A quote that is not there, or is over three sentences long, counts as wrong. `start` is \
optional, for a quote that stands twice. Write each label as one line, in the story's language. \
Report what matters most: a wrong answer costs as much as a missing one, and padding loses.

`qualities`: about six to twelve things that this story does well.
- `dimension`: character, plot, style, theme, structure or dialogue.
- `label`: what it does. `at`: the place that shows it best.

`arcs`: one for each of the three to five characters whose course matters most.
- `entity`: the name, as `knowledgeBase` gives it.
- `arcType`, by their fortunes or inner state: rise, fall, rise-fall, fall-rise, flat (they are \
tested and hold), or circular (they end where they began).
- `beats`: three to five steps in the order in which the character lives them, each a `label` \
and the place `at` which it happens.

`causalLinks`: the causes that drive the story, one link for each step of a chain. `event` and \
`eventAt` are the cause; `consequence` and `consequenceAt` are what it brings about. They may be \
chapters apart, and a cause may be told after its effect. Mere sequence is not a cause. In a story \
of a few sentences, give every cause of its last.

`flaws`: real faults only, each with a `label` and a place. A deliberate device is not one.
- `kind`: plot-hole, contrivance (a coincidence, or a rescue or twist that nothing prepared), \
inconsistency (a character acts against their nature or without motive), pacing (a passage drags, \
strays or is not needed), loose-end, telling (feeling is stated or missing, not shown), or other.

Leave a list empty if there is nothing to report.
"""


@frozen(slots=False, eq=False)
class AnalysisTask(ReadingTask[Analysis]):
    def problems(self, case: Case[Fixture]) -> Sequence[Problem]:
        gold, found = case.data, list(ReadingTask.problems(self, case))
        arcs = gold.expected_arcs or ()
        dimensions = (quality.dimension for quality in gold.expected_qualities or ())
        types = (known_arc_type(arc.arc_type) or arc.arc_type for arc in arcs)
        found += unknown_values("$.expectedQualities[{}].dimension", dimensions, DIMENSIONS)
        found += unknown_values("$.expectedArcs[{}].arcType", types, ARC_TYPES)
        for n, quality in enumerate(gold.expected_qualities or ()):
            where = f"$.expectedQualities[{n}].alsoDimensions[{{}}]"
            found += unknown_values(where, quality.also_dimensions, DIMENSIONS)
        for n, arc in enumerate(arcs):
            also = (known_arc_type(name) or name for name in arc.also_types)
            found += unknown_values(f"$.expectedArcs[{n}].alsoTypes[{{}}]", also, ARC_TYPES)
        found += [
            Problem(f"$.wrongLinks[{n}]: give `eventAt` and `consequenceAt`, or it cannot match.")
            for n, link in enumerate(gold.wrong_links)
            if not (link.event_at and link.consequence_at)
        ]
        absent, at = gold.expected_absent_flaws or (), gold.absent_flaws_at
        found += unknown_values("$.absentFlawsAt[{}].kind", (flaw.kind for flaw in at), FLAW_KINDS)
        if at and len(at) != len(absent):
            found.append(
                Problem("$.absentFlawsAt: give one place for each of `expectedAbsentFlaws`.")
            )
        return found + [
            Problem(f"$.expectedArcs[{n}].beatsAt: give one place for each of `beats`, or none.")
            for n, arc in enumerate(arcs)
            if arc.beats and arc.beats_at and len(arc.beats) != len(arc.beats_at)
        ]


ANALYSIS = AnalysisTask("analysis", "1", INSTRUCTIONS, Analysis)
