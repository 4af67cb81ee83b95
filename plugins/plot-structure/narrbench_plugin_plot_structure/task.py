"""What a system is asked. It needs the whole book, so it has no windows."""

from collections.abc import Sequence

from attrs import frozen

from narrbench_core import Case, Problem
from narrbench_plugin_book import Fixture, ReadingTask
from narrbench_plugin_plot_structure.types import ACTS, POINT_KINDS, Structure
from narrbench_plugin_signals import unknown_values

INSTRUCTIONS = """\
Read the whole story in `chapters`, and report how its plot is built. `knowledgeBase` says who is \
who. A place is a `chapterId` and a `quote`: one sentence or part of one, copied exactly from that \
chapter. A quote that is not there, or is over three sentences long, counts as wrong. `start` is \
optional, for a quote that stands twice. Write labels in the story's language.

`turningPoints`: each of these five once, at the sentence where it happens, with a one-line \
`label`. Go by the events: they need not stand where a textbook would put them.
- inciting: the event that upsets the opening situation and starts the story.
- first-turn: the main goal is set, or the plan changes; from here the action grows.
- midpoint: the point of no return, which commits the main character or changes what is at stake.
- second-turn: the major setback or discovery, after which everything seems to fall apart.
- climax: the event that decides the main conflict.

`acts`: the chapter in which each of acts 1 (setup), 2 (confrontation) and 3 (resolution) begins. \
Two acts may begin in one chapter.

`foreshadowing`: details that are planted early and matter later, each once. `plant` is where the \
detail is first given, `payoff` is the later place where it takes effect, and `label` names it. \
A word that merely recurs is not foreshadowing. Leave the list empty if there is none.
"""


@frozen(slots=False, eq=False)
class StructureTask(ReadingTask[Structure]):
    def problems(self, case: Case[Fixture]) -> Sequence[Problem]:
        points = case.data.expected_turning_points or ()
        kinds = [point.kind for point in points]
        required = [None if point.optional else point.kind for point in points]
        acts = [act.act for act in case.data.expected_acts or ()]
        return [
            *ReadingTask.problems(self, case),
            *unknown_values("$.expectedTurningPoints[{}].kind", kinds, POINT_KINDS),
            *unknown_values("$.expectedActs[{}].act", acts, ACTS),
            *(
                Problem(
                    f"$.expectedTurningPoints[{n}]: a second {kind}. The first is used. To accept "
                    'both, give this one "optional": true.',
                    warning=True,
                )
                for n, kind in enumerate(required)
                if kind and kind in required[:n]
            ),
            *(
                Problem(f"$.expectedTurningPoints[{n}]: every {kind} is optional. Require one.")
                for n, kind in enumerate(kinds)
                if kind not in required
            ),
        ]


PLOT_STRUCTURE = StructureTask("plot-structure", "1", INSTRUCTIONS, Structure)
