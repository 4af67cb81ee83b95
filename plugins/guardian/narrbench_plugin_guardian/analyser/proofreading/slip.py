"""One proofreading error, before it becomes a finding."""

from attrs import frozen

from narrbench_core import Span
from narrbench_plugin_guardian.analyser.manuscript import REACH, Manuscript, Page

#: The words that bring in a quoted note may stand just before its sentence.
_LEAD_IN = 60


@frozen
class Slip:
    page: Page
    span: Span
    message: str
    #: Set for usage that was once correct. A book full of it is told so once, under this name.
    habit: str | None = None
    #: False for a guess, and for usage that edited books allow. Those are only suggestions.
    sure: bool = True


def is_deliberate(manuscript: Manuscript, page: Page, span: Span) -> bool:
    """Whether the place is in dialect, an old quotation, or wording that the text remarks on."""
    patterns, text = manuscript.patterns, page.folded
    speech = page.speech(span[0])
    sentence = page.sentence(span[0])
    start, end = speech or sentence
    start, end = max(start, span[0] - REACH), min(end, span[1] + REACH)
    if patterns.cue("dialect" if speech else "archaic").search(text, start, end):
        return True
    return bool(
        patterns.cue("quoted_spelling").search(text, *sentence)
        or patterns.behind("{quotes_writing}").match(text, max(sentence[0] - _LEAD_IN, 0), span[0])
    )
