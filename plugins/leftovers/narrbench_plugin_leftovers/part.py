"""The title, or one scene's text."""

import re
from functools import cached_property

from narrbench_core import LanguageModule, Note, Segmented, Span, span_at
from narrbench_plugin_leftovers.rules import KINDS

_REST_OF_SENTENCE = re.compile(r"[^.!?。！？\n\])）】]{0,120}[.!?。！？\])）】]?")
_NARROW = str.maketrans("，：；！？（）［］～／｜", ",:;!?()[]~/|")


class Part(Segmented):
    def __init__(self, path: str, text: str, language: LanguageModule) -> None:
        super().__init__(text, language)
        self.path = path

    @cached_property
    def folded(self) -> str:
        """With narrow marks, so that a pattern need not list both widths."""
        folded = self.language.fold(self.text)
        return folded if folded.isascii() else folded.translate(_NARROW)

    def is_spoken(self, position: int) -> bool:
        return span_at(self.dialogue, position) is not None

    def to_sentence_end(self, span: Span) -> Span:
        rest = _REST_OF_SENTENCE.match(self.text, max(span[1] - 1, span[0]))
        return span[0], max(rest.end() if rest else 0, span[1])

    def fault(self, kind: str, span: Span) -> Note:
        quote = self.text[span[0] : span[1]]
        start = span[0] + len(quote) - len(quote.lstrip())
        quote = quote.strip()
        message = f"{KINDS[kind]} in {self.path}"
        return Note("fault", message, quote, self.path, start, start + len(quote), kind)
