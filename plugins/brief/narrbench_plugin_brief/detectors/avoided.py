"""Something that the case asks the story to leave out."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, partial

from narrbench_core import LanguageModule, Note, Segmented, Span, span_at
from narrbench_plugin_brief.names import mentions
from narrbench_plugin_brief.vocabulary import Vocabulary, entries, is_unspaced
from narrbench_plugin_story import Story, StoryCase, plain_text

#: Hyphens and apostrophes part words here, so that "spider-web" and "l'araignée" show theirs.
_WORD = re.compile(r"[^\W_]+")
#: With an ending, a shorter word is mostly another word: "bee" and "beer", "cat" and "catty".
_SHORTEST_STEM = 4
#: The Zipf frequency from which the first part of a compound counts as a word.
_KNOWN_WORD = 3


def avoided(
    case: StoryCase, story: Story, language: LanguageModule, vocabulary: Vocabulary
) -> Iterator[Note]:
    terms = {term: entry for entry in case.avoid for term in _terms(entry, language, vocabulary)}
    forms = cache(partial(_forms, language=language, vocabulary=vocabulary))
    lemma = cache(language.lemma)
    whole = language.fold(plain_text("\n".join(text for _, text in story.parts())).text)
    # Most stories have none of the terms, which one pass over their distinct words shows.
    distinct = [*{word[0]: word for word in _WORD.finditer(whole)}.values()]
    if not any(
        is_unspaced(term) or any(_uses(start, distinct, forms, lemma, language))
        for term in terms
        for start in {term.split()[0], term.replace(" ", "")}
    ):
        return
    for path, written in story.parts():
        plain = plain_text(written)
        text = Segmented(plain.text, language, case.cast)
        words = list(_WORD.finditer(text.folded))
        hits = {
            span: entry
            for term, entry in terms.items()
            for span in (
                _unspaced_uses(term, text, vocabulary)
                if is_unspaced(term)
                else _uses(term, words, forms, lemma, language)
            )
        }
        excused = _excused(case, path, text, terms, vocabulary) if hits else []
        taken = {at for span in excused for at in range(*span)}
        for span in sorted(hits, key=lambda span: (span[0], -span[1])):
            if taken.isdisjoint(range(*span)):
                taken.update(range(*span))
                start, end = plain.original(span)
                message = f'the case avoids "{hits[span]}"'
                yield Note("fault", message, written[start:end], path, start, end, "avoid")


def _terms(entry: str, language: LanguageModule, vocabulary: Vocabulary) -> Iterator[str]:
    """ "No spiders or snakes" is two terms. Each brings the other words of its family."""
    for piece in vocabulary.pattern("between-terms").split(language.fold(plain_text(entry).text)):
        bare = vocabulary.pattern("not-of-the-term").sub("", piece.strip()) or piece
        if term := " ".join(_WORD.findall(bare)):
            yield term
            for family in map(entries, vocabulary.families):
                if term in family or language.lemma(term) in family:
                    yield from family


def _uses(
    term: str,
    words: Sequence[re.Match[str]],
    forms_of: Callable[[str], set[str]],
    lemma: Callable[[str], str],
    language: LanguageModule,
) -> Iterator[Span]:
    forms, joined = list(map(forms_of, term.split())), forms_of(term.replace(" ", ""))

    def fits(word: re.Match[str], wanted: set[str]) -> bool:
        return word[0] in wanted or lemma(word[0]) in wanted

    for index, word in enumerate(words):
        if fits(word, joined) or _is_kind_of(word[0], joined, language):
            yield word.span()
        elif forms[1:] and fits(word, forms[0]):
            run = words[index : index + len(forms)]
            if len(run) == len(forms) and all(map(fits, run, forms)):
                yield word.start(), run[-1].end()


def _is_kind_of(word: str, forms: set[str], language: LanguageModule) -> bool:
    """Whether the word is a compound that ends in one of the forms, as "rattlesnake" does.

    Both parts must be long, or a switch would be a witch.
    """
    for form in (word, language.lemma(word)) if len(word) > 2 * _SHORTEST_STEM else ():
        for at in range(_SHORTEST_STEM, len(form) - _SHORTEST_STEM):
            if form[at:] in forms and language.frequency(form[:at]) >= _KNOWN_WORD:
                return True
    return False


def _forms(word: str, language: LanguageModule, vocabulary: Vocabulary) -> set[str]:
    """The word, its dictionary form, and what is regularly made from either."""
    stems = {word, language.lemma(word)}
    for ending in vocabulary.listed("inflections"):
        # The dictionary has some of these, such as "fighting", as words of their own.
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= _SHORTEST_STEM:
            stems.add(stem[:-1] if stem[-1] == stem[-2] and stem[-1] not in "ls" else stem)
    long = {stem for stem in stems if len(stem) >= _SHORTEST_STEM}
    endings = vocabulary.listed("inflections") | vocabulary.listed("derivations")
    parts = vocabulary.listed("compounds")
    return {
        *stems,
        *(stem + ending for stem in long for ending in endings),
        *(stem + part for stem in stems for part in parts),
        *(part + stem for stem in long for part in parts),
    }


def _unspaced_uses(term: str, text: Segmented, vocabulary: Vocabulary) -> Iterator[Span]:
    """A term may lie inside a word, but may not join the halves of two."""
    infix = vocabulary.pattern("inside-a-verb").pattern
    split = f"|{re.escape(term[0])}(?:{infix}){re.escape(term[1])}" if len(term) == 2 else ""
    for found in re.finditer(re.escape(term) + split, text.folded):
        first, last = span_at(text.words, found.start()), span_at(text.words, found.end() - 1)
        if first == last or (first and first[0] == found.start()) or len(term) > 2:
            yield found.span()


def _excused(
    case: StoryCase, path: str, text: Segmented, terms: Collection[str], vocabulary: Vocabulary
) -> list[Span]:
    """The cast's names, words that only look like a term, and "no spiders" in an image prompt."""
    spans = [span for name in case.cast for span in mentions(name, text, vocabulary)]
    innocent = vocabulary.pattern("innocent").finditer(text.folded)
    spans += [m.span() for m in innocent if not any(m[0] in term for term in terms)]
    if path.endswith("Description"):
        spans += [m.span() for m in vocabulary.pattern("left-out").finditer(text.folded)]
    return spans
