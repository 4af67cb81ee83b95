"""The conformance suite of a language pack."""

import math
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from narrbench_core.loading.languages import language_code
from narrbench_core.protocols import LanguageModule
from narrbench_core.records.spans import Segmented, span_at
from narrbench_core.testing.trial import Trial

#: Letters whose lower case or normal form has another length, and what shifts naive offsets.
_AWKWARD = "\ufeff  İß ﬁ 👩‍👩‍👧 𠮷\t\u00a0\r\n\r\n"
_BLANK = ("", " \n\t\r\n")


def check_language(plugin: type | str, text: str, *, names: Sequence[str] = ()) -> None:
    """Have it read `text`, a few whole sentences of its language, in several awkward forms.

    `names` are names in the text, which no word boundary may cut.
    """
    __tracebackhide__ = True
    trial = Trial("languages", plugin, None)

    async def suite(pack: Any) -> None:
        members = [name for name in vars(LanguageModule) if not name.startswith("_")]
        missing = ", ".join(name for name in members if not hasattr(pack, name))
        if not trial.require(not missing, "protocol", f"it has no {missing}"):
            return
        code, data = pack.code, getattr(pack, "data", None)
        trial.require(code == language_code(code), "protocol", f"{code!r} is not a code, as 'it'")
        trial.require(not data or Path(data).is_dir(), "protocol", f"{data} is not a folder")
        forms = (text, unicodedata.normalize("NFD", text), _AWKWARD + text, f"“{text}", *_BLANK)
        for form in forms:
            with trial.guard("spans", f"reading {form[:30]!r}"):
                _check_spans(trial, Segmented(form, pack, names))
        with trial.guard("words", "looking at words"):
            _check_words(trial, Segmented(text, pack, names))
        with trial.guard("reading", "measuring the text"):
            _check_reading(trial, pack, text)

    trial.hold(suite, ())


def _check_spans(trial: Trial, read: Segmented) -> None:
    text, again = read.text, Segmented(read.text, read.language, read.names)
    shown = repr(text[:30])
    for kind in ("sentences", "words", "dialogue"):
        spans, last = list(getattr(read, kind)), 0
        for start, end in spans:
            fault = f"{kind} of {shown}: {start}:{end} is empty, outside the text or out of order"
            trial.require(last <= start < end <= len(text), "spans", fault)
            last = end
        fault = f"{kind} of {shown} differ from one call to the next"
        trial.require(spans == list(getattr(again, kind)), "deterministic", fault)
        trial.require(text.strip() or not spans, "spans", f"blank text has {kind}")
    for (start, _), word in zip(read.words, read.tokens, strict=True):
        whole = word == word.strip() and any(map(str.isalnum, word))
        fault = f"{word!r} at {start} of {shown} is no word. Spans must index the original text"
        trial.require(whole, "spans", fault)
        fault = f"{word!r} at {start} of {shown} is in no sentence"
        trial.require(span_at(read.sentences, start), "spans", fault)
    lost = [c for at, c in enumerate(text) if c.isalpha() and not span_at(read.words, at)]
    fault = f"the letters {''.join(lost)[:20]!r} of {shown} are in no word"
    trial.require(not lost, "spans", fault)
    trial.require(len(read.folded) == len(text), "fold", f"it changes the length of {shown}")


def _check_words(trial: Trial, read: Segmented) -> None:
    pack = read.language
    for word in read.tokens:
        lemma, frequency = pack.lemma(word), pack.frequency(word)
        folded = lemma and lemma == pack.fold(lemma)
        trial.require(folded, "words", f"the lemma of {word!r}, {lemma!r}, is not folded")
        trial.require(0 <= frequency <= 9, "words", f"{frequency} for {word!r} is no Zipf value")
    for name in read.names:
        start = read.text.index(name)
        cuts = [end for _, end in read.words if start < end < start + len(name)]
        between_words = all(read.text[cut].isspace() for cut in cuts)
        trial.require(between_words, "words", f"the name {name!r} is cut")


def _check_reading(trial: Trial, pack: LanguageModule, text: str) -> None:
    texts = [Segmented(form, pack) for form in ("", text, f"{text}\n\n{text}")]
    blank, once, twice = map(pack.reading, texts)
    trial.require(blank.grade is None, "reading", "a text with no words has a grade")
    if once.grade is None or twice.grade is None or not math.isfinite(once.grade):
        trial.require(False, "reading", f"the text's grade is {once.grade}")
    else:
        fault = f"repeating the text moves its grade from {once.grade:g} to {twice.grade:g}"
        trial.require(math.isclose(once.grade, twice.grade, abs_tol=1e-6), "reading", fault)
    lengths = none, single, double = [pack.length(each) for each in texts]
    fault = f"no text, the text and the text twice have the lengths {lengths}"
    trial.require(none == 0 < single and double == 2 * single, "reading", fault)
