"""Which stories meet which."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from attrs import frozen

from narrbench_core import InputError, JudgedPair, Scorecard, Winner, fingerprint, pair_generators
from narrbench_plugin_preference.asking import Texts
from narrbench_plugin_preference.stories import Written, brief_of, stories_of
from narrbench_plugin_story import STORY

Stories = Mapping[str, Sequence[Written]]


@frozen
class Pair:
    first: Written
    second: Written

    @property
    def texts(self) -> Texts:
        case = self.second.case
        return Texts(brief_of(case.input), self.first.text, self.second.text, case.language)

    @property
    def id(self) -> str:
        """The same whichever story is first, so that it tells nothing of their source."""
        return fingerprint(self.second.case.id, sorted([self.first.text, self.second.text]))

    @property
    def second_is_a(self) -> bool:
        """How an editor is shown it: an order that is random, and follows from the texts alone."""
        return fingerprint(self.id, self.second.text) < fingerprint(self.id, self.first.text)

    def unjudged(self) -> JudgedPair:
        """With a `note` if nobody needs to read it, and then with its winner if it has one."""
        first, second, case = self.first, self.second, self.second.case
        note = ""
        winner: Winner | None = None
        if error := second.error or first.error:
            note = f"a story is missing: {error}"
        elif first.story is None or second.story is None:
            note = "an invalid output loses to any story"
            winner = "first" if first.story else "second" if second.story else "tie"
        elif first.text == second.text:
            note, winner = "the stories are the same", "tie"
        repeat = max(first.repeat, second.repeat)
        shown = case.language, self.texts.brief, first.text, second.text
        return JudgedPair(case.id, repeat, winner, (), note, *shown)

    @property
    def needs_reading(self) -> bool:
        return bool(self.first.story and self.second.story and self.first.text != self.second.text)


@frozen
class Sides:
    first: str
    second: str
    pairs: tuple[Pair, ...]
    #: The second's cases that the first does not have, or has with another brief.
    left_out: int


def generators_to_pair(before: Scorecard | None, after: Scorecard) -> list[tuple[str, str]]:
    """Each generator with its baseline or, if there is none, with each of the others."""
    writers = [info.name for info in after.generators if STORY.name in info.claims]
    if not writers:
        raise InputError(f"{after.path or 'this run'} has no stories to choose between.")
    if before is None:
        if len(writers) < 2:
            raise InputError("--prefer needs two sides. Add --compare NAME, or another generator.")
        return list(combinations(writers, 2))
    if pairs := [
        (old, new) for new, old in pair_generators(before, after).items() if new in writers
    ]:
        return pairs
    raise InputError("the two runs have no story generator of the same name. Run one in each.")


def pair_runs(before: Scorecard | None, after: Scorecard) -> Iterator[Sides]:
    for old, new in generators_to_pair(before, after):
        names = (old, new) if before is None else _side_names(before, old, after, new)
        yield _sides(*names, stories_of(before or after, old), stories_of(after, new))


def _side_names(before: Scorecard, old: str, after: Scorecard, new: str) -> tuple[str, str]:
    if len(after.generators) > 1:
        return f"{old} before", f"{new} after"
    choices = (before.label, after.label), (old, new), ("the baseline", "this run")
    return next(
        (first, second) for first, second in choices if first and second and first != second
    )


def _sides(first: str, second: str, old: Stories, new: Stories) -> Sides:
    """Each repeat meets one of the other side's, so no story is left unread."""
    shared = [c for c in new if c in old and old[c][0].case.input == new[c][0].case.input]
    pairs = (
        Pair(old[case][n % len(old[case])], new[case][n % len(new[case])])
        for case in shared
        for n in range(max(len(old[case]), len(new[case])))
    )
    return Sides(first, second, tuple(pairs), len(new) - len(shared))
