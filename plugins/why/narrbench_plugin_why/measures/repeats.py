"""Text that a manuscript holds twice, as after a slip in pasting."""

from collections.abc import Iterator

from narrbench_plugin_signals import Narrative, Sentence
from narrbench_plugin_why.report import Claim
from narrbench_plugin_why.study import Study

#: A refrain or a song may come back whole, but seldom this many words of prose in a row.
_PASTED_WORDS = 150


def repeat_claims(study: Study) -> Iterator[Claim]:
    pairs = _pasted(study.story)
    for original, copy in [pair for pair in pairs if pair[0].quotable][:1]:
        places = {"first": study.place(original), "last": study.place(copy)}
        yield study.claim("check-pasted", original, copy, count=len(pairs), **places)


def _pasted(story: Narrative) -> list[tuple[Sentence, Sentence]]:
    """Each sentence of every long run that stands twice, with its copy."""
    first: dict[str, Sentence] = {}
    runs: list[list[tuple[Sentence, Sentence]]] = [[]]
    for copy in story.sentences:
        run, original = runs[-1], first.setdefault(copy.key, copy)
        if run and (following := story.sentences[run[-1][0].index + 1]).key == copy.key:
            run.append((following, copy))
        elif original is not copy:
            runs.append([(original, copy)])
        elif run:
            runs.append([])
    long = (run for run in runs if sum(copy.length for _, copy in run) >= _PASTED_WORDS)
    return [pair for run in long for pair in run]
