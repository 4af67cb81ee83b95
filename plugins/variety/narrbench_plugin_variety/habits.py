"""What a writer repeats over a set of stories. All of it informs, and none of it fails a story."""

from collections import Counter
from collections.abc import Iterator, Sequence

from narrbench_core import Evaluation, Note, Score
from narrbench_plugin_variety.wording import MASK, Conventions, Wording, longest_stretch

#: "Once upon a time" is this long.
_OPENING_WORDS = 4
#: Shorter runs, such as "at the end of", recur in any writer's stories.
_PHRASE_WORDS = 5
#: A habit shows in two stories at least, and in this share of a large set.
_LEAST_SHARE = 0.05


class Habits:
    def __init__(self, stories: Sequence[Wording], conventions: Conventions) -> None:
        self._conventions, self._count = conventions, len(stories)
        self._least = max(2, _LEAST_SHARE * len(stories))
        self._openings = Counter(map(_opening, stories))
        self._names = Counter(name for story in stories for name in story.invented)
        # Hashes take a fifth of the memory of the runs themselves.
        self._phrases = Counter(
            run for story in stories for run in set(map(hash, story.runs(_PHRASE_WORDS)))
        )

    def of(self, story: Wording) -> Evaluation:
        counts = [self._phrases[hash(run)] for run in story.runs(_PHRASE_WORDS)]
        repeated = [count >= self._least for count in counts]
        opening, names = [*self._shared_opening(story)], [*self._reused_names(story)]
        stock = stock_phrases(story, self._conventions)
        notes = [*opening, *names, *stock]
        if any(repeated):
            first, length = longest_stretch(repeated)
            span = story.span(first, length + story.size(_PHRASE_WORDS) - 1)
            seen = self._share(min(counts[first : first + length]))
            notes.append(story.note("info", span, f"{seen} have this phrase", "repeated-phrase"))
        scores = {
            "sharedOpenings": Score(len(opening)),
            "repeatedPhrases": Score(sum(repeated), len(repeated)),
            "reusedNames": Score(bool(names)),
            "stockPhrases": Score(len(stock)),
        }
        return Evaluation(scores, notes=notes)

    def _shared_opening(self, story: Wording) -> Iterator[Note]:
        opening = _opening(story)
        if set(opening) - {MASK} and (count := self._openings[opening]) >= self._least:
            message = f"{self._share(count)} open like this"
            yield story.note("info", story.span(0, len(opening)), message, "shared-opening")

    def _reused_names(self, story: Wording) -> Iterator[Note]:
        for name, span in story.invented.items():
            if (count := self._names[name]) >= self._least:
                message = f"{self._share(count)} invent this name"
                yield story.note("info", span, message, "reused-name")

    def _share(self, count: int) -> str:
        return f"{count} of {self._count} stories"


def stock_phrases(story: Wording, conventions: Conventions) -> list[Note]:
    first_uses = {
        found[0]: found.span()
        for found in reversed(list(conventions.stock_phrases.finditer(story.folded)))
    }
    spans = sorted(first_uses.values())
    return [story.note("info", span, "a stock phrase", "stock-phrase") for span in spans]


def _opening(story: Wording) -> tuple[str, ...]:
    return tuple(story.units[: story.size(_OPENING_WORDS)])
