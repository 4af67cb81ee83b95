"""A dead character who acts or speaks in the present scene."""

from __future__ import annotations

from collections.abc import Iterator

from narrbench_core import Span
from narrbench_plugin_book import Finding
from narrbench_plugin_guardian.analyser.cast import Cast, Mention, Person
from narrbench_plugin_guardian.analyser.frames import Frames
from narrbench_plugin_guardian.analyser.manuscript import Manuscript, Page

ID = "l1.dead-character"


def detect(manuscript: Manuscript, cast: Cast) -> Iterator[Finding]:
    deaths = {p: death for p in cast.people if (death := _death(manuscript, p)) is not None}
    if not deaths:
        return
    patterns = manuscript.patterns
    # In a book told in the past, the present tense belongs to anecdotes, letters and pictures.
    action = "{acts_in_present}" if manuscript.in_present_tense else "{acts}"
    for page in manuscript.pages:
        died_here: set[Person] = set()
        frames = Frames(patterns, cast, page, {p for p in deaths if deaths[p] <= page.index})
        for mention in cast.mentions(page):
            person = mention.person
            if person is None or page.index < deaths.get(person, len(manuscript.pages)):
                continue
            if page.speech(mention.start):
                continue
            if page.index == deaths[person] and person not in died_here:
                if patterns.ahead("{dies}").match(page.folded, mention.end):
                    died_here.add(person)
                continue
            span = _action(manuscript, page, mention, action)
            if span is None or cast.is_someone_else(page, mention):
                continue
            speaks = bool(patterns.cue("speaks").search(page.folded, *span))
            if not frames.hold(mention, speaks):
                yield page.finding(ID, span, _message(manuscript, person, deaths[person], speaks))


def _death(manuscript: Manuscript, person: Person) -> int | None:
    """The index of the chapter of the death: -1 if before the book, None if not in this text."""
    if person.entry.dead_from_start:
        return -1
    return manuscript.book.order.get(person.entry.dies_in or "")


def _action(manuscript: Manuscript, page: Page, mention: Mention, action: str) -> Span | None:
    """The name with its verb, if it is the subject of something done in the scene."""
    patterns, text = manuscript.patterns, page.folded
    start, end = page.sentence(mention.start)
    if patterns.cue("is_ghost").search(text, mention.start, mention.end):
        return None
    if tag := patterns.behind("{speech_tag}").match(text, start, mention.start):
        return tag.start("verb"), mention.end
    seen = patterns.behind("{sees}").match(text, start, mention.start)
    if seen and (doing := patterns.ahead("{seen_doing}").match(text, mention.end, end)):
        return mention.start, doing.end()
    met = patterns.behind("{met}").match(text, start, mention.start)
    if met and (doing := patterns.ahead("{then_acts}").match(text, mention.end, end)):
        return mention.start, doing.end()
    if patterns.behind("{not_subject}").match(text, start, mention.start):
        return None
    if patterns.ahead("{not_acting}").match(text, mention.end, end):
        return None
    if verb := patterns.ahead(action).match(text, mention.end, end):
        return mention.start, verb.end()
    return None


def _message(manuscript: Manuscript, person: Person, death: int, speaks: bool) -> str:
    say = manuscript.say
    if death < 0:
        fact = say("is dead before the story begins")
    else:
        book = manuscript.book
        fact = say("dies in {chapter}", chapter=book.cite(book.chapters[death].id))
    return say(
        "{name} {death}, yet {deed} here, and nothing marks this as a memory, dream, letter or "
        "ghost.",
        name=person.entry.title,
        death=fact,
        deed=say("speaks" if speaks else "acts"),
    )
