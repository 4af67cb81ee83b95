"""Scoring one language's stories together."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from zlib import crc32

from attrs import evolve

from narrbench_core import Evaluation, Note
from narrbench_plugin_story import Story, StoryCase, verdict
from narrbench_plugin_variety.habits import Habits
from narrbench_plugin_variety.wording import Conventions, Wording, longest_stretch

#: Runs this short outlast a change to every fifth word, yet two plots share few of them.
_RUN_WORDS = 3
#: Habits are shares of the set, which this many stories give to within five points.
_SAMPLED = 400
#: A quote of this many words shows which passage was copied.
_QUOTED_WORDS = 30
OWN_STORY = Evaluation({}, True, "no other case has this story")

Reader = Callable[[int], tuple[StoryCase, Story]]


def score_stories(
    read: Reader, count: int, conventions: Conventions, max_overlap: float
) -> Sequence[Evaluation]:
    """`read` gives the story at an index. No more than a sample of them is held at once."""
    found = [OWN_STORY] * count
    if count > 1:
        for index, fault in _copies(read, count, conventions, max_overlap):
            found[index] = verdict([fault], {}, "")
    sample = sorted({step * count // _SAMPLED for step in range(_SAMPLED)})
    stories = [Wording(*read(index), conventions) for index in sample]
    habits = Habits(stories, conventions)
    for index, story in zip(sample, stories, strict=True):
        report = habits.of(story)
        # Whatever a copy shares with the other stories goes without saying.
        notes = found[index].notes or report.notes
        found[index] = evolve(found[index], scores=report.scores, notes=notes)
    return found


def _copies(
    read: Reader, count: int, conventions: Conventions, max_overlap: float
) -> Iterator[tuple[int, Note]]:
    # NumPy is slow to import, and every run loads every evaluator.
    from narrbench_plugin_variety.neighbours import nearest, signature

    ids: list[str] = []

    def sketch(index: int) -> tuple[bytes, int]:
        case, story = read(index)
        wording = Wording(case, story, conventions)
        ids.append(case.case_id)
        request = crc32(ascii((case.child_name, case.adventure_template)).encode())
        return signature(wording.units, wording.size(_RUN_WORDS)), request

    @lru_cache(16)
    def runs_of(index: int) -> tuple[Wording, list[tuple[str, ...]], set[tuple[str, ...]]]:
        wording = Wording(*read(index), conventions)
        runs = wording.runs(_RUN_WORDS) or [tuple(wording.units)]
        return wording, runs, set(runs)

    # By twin, so that a story that many others copy is read once.
    for index, twin in sorted(nearest(map(sketch, range(count)), count), key=lambda p: p[1]):
        theirs = runs_of(twin)[2]
        wording, runs, own = runs_of(index)
        overlap = 100 * len(own & theirs) / len(own)
        if overlap > max_overlap and wording.units:
            first, length = longest_stretch([run in theirs for run in runs])
            span = wording.span(first, min(length + len(runs[0]) - 1, wording.size(_QUOTED_WORDS)))
            message = f"a near copy of {ids[twin]}, which has {overlap:.0f}% of its wording"
            yield index, wording.note("fault", span, message, "near-copy")
