"""Whether a place lies outside the present scene: in a memory, a dream, a picture or a letter."""

from __future__ import annotations

from collections.abc import Mapping, Set
from functools import cached_property
from itertools import pairwise

from narrbench_core import Span, span_at
from narrbench_plugin_guardian.analyser.cast import Cast, Mention, Person, masked, narration
from narrbench_plugin_guardian.analyser.manuscript import REACH, Page
from narrbench_plugin_guardian.analyser.patterns import Patterns

#: Each kind of frame, with the sentences that it lasts for unless something closes it.
_LASTS = {
    "dream": 8,
    "flashback": 5,
    "namesake": 4,
    "memory": 2,
    "apparition": 2,
    "picture": 2,
    "remains": 1,
}
#: A letter or a recording excuses only the speaking of its words.
_MESSAGE_LASTS = {"message": 4}
#: A frame that names the person is surely about him, and lasts this many sentences more.
_LONGER_IF_NAMED = 2
#: How many sentences later a vanishing can still reveal what a scene was, and a waking.
_REVEALED_WITHIN, _WOKEN_WITHIN = 2, 4
#: In sentences, how far a ghost's name carries forward, and how far "his ghost" carries either way.
_NAMED_GHOST_LASTS, _GHOST_NEAR = 20, 4
#: In characters. A dream may fill most of a chapter, but hardly more.
_LONGEST_DREAM = 6000


class Frames:
    """The frames of one chapter."""

    def __init__(self, patterns: Patterns, cast: Cast, page: Page, dead: Set[Person]) -> None:
        self._patterns, self._cast, self._page, self._dead = patterns, cast, page, dead
        self._cue = patterns.cue

    def hold(self, mention: Mention, speaks: bool) -> bool:
        kinds = _LASTS | (_MESSAGE_LASTS if speaks else {})
        own = self._page.sentence(mention.start)
        sentence, at = self._read(own), mention.start - own[0]
        if thought := self._patterns.ahead("{own_thought}").search(sentence, at):
            # "Tom sat down and recalled the winter when Ann…" frames Ann, and not Tom.
            later = self._cast.within(self._page, (own[0] + thought.end(), own[1]))
            sentence = sentence[: thought.start()] if later else sentence
        closed = self._closed(sentence[:at])
        # After the name, a picture may be only something that he picks up.
        ends = dict.fromkeys((*kinds, "unreal"), len(sentence)) | {"picture": at}
        return bool(
            any(self._cue(kind).search(sentence, closed, end) for kind, end in ends.items())
            or self._cue("inside_picture").search(sentence, at)
            or self._is_revealed(mention)
            or (not closed and self._was_opened(mention, kinds))
            or span_at(self._long_dreams, mention.start)
            or self._is_called_a_ghost(mention)
        )

    def _is_called_a_ghost(self, mention: Mention) -> bool:
        """By the narrator or in speech, in this scene, before the place or just after it."""
        page, index = self._page, self._page.sentence_index(mention.start)
        sentences = page.spans.sentences
        earlier = range(index, max(index - _NAMED_GHOST_LASTS, 0) - 1, -1)
        # Further on than the first sentence of the next paragraph, it is another appearance.
        last = page.sentence_index(page.paragraph(mention.start)[1] - 1) + 1
        later = range(index + 1, min(index + _GHOST_NEAR, last, len(sentences) - 1) + 1)
        for numbers in (earlier, later):
            for number in numbers:
                span = page.sentence(mention.start if number == index else sentences[number][0])
                new_scene = self._cue("new_scene").search(self._read(span))
                if new_scene and number > index:
                    break
                named = self._cast.within(page, span)
                own = [other for other in named if other.person == mention.person]
                text = masked(page.folded, span, own)
                others = {other.person for other in named} & self._dead - {mention.person}
                near = abs(number - index) <= _GHOST_NEAR and not others
                if self._cue("named_ghost").search(text) or (
                    near and self._cue("called_ghost").search(text)
                ):
                    return True
                if new_scene:
                    break
        return False

    def _read(self, span: Span) -> str:
        return narration(self._cast, self._page, (span[0], min(span[1], span[0] + 2 * REACH)))

    def _closed(self, text: str) -> int:
        """Where the text last comes back to the present scene, or 0."""
        return max((match.end() for match in self._cue("back_in_scene").finditer(text)), default=0)

    def _is_revealed(self, mention: Mention) -> bool:
        page = self._page
        index, paragraph = page.sentence_index(mention.start), page.paragraph(mention.start)
        for ahead, span in enumerate(page.spans.sentences[index : index + 1 + _WOKEN_WITHIN]):
            later, inside = self._read((max(span[0], mention.end), span[1])), span[0] < paragraph[1]
            near = ahead <= _REVEALED_WITHIN
            if (inside or near) and self._cue("waking").search(later):
                return True
            if inside and near and self._cue("reveals").search(later):
                return True
            if self._cue("dream").search(later):
                break
        return False

    def _was_opened(self, mention: Mention, kinds: Mapping[str, int]) -> bool:
        page, sentences = self._page, self._page.spans.sentences
        index, paragraph = page.sentence_index(mention.start), page.paragraph(mention.start)
        for back in range(1, min(index, max(kinds.values())) + 1):
            span = sentences[index - back]
            earlier = self._read(span)
            named = {other.person for other in self._cast.within(page, span)}
            dead = named & self._dead
            closed = self._closed(earlier)
            # A frame that is about another of the dead has done its work.
            for kind, lasts in kinds.items() if not dead or mention.person in dead else ():
                # Past a paragraph break, a frame holds only if it was opened just before the break.
                near = span[0] >= paragraph[0] or (
                    lasts > _LASTS["memory"] and sentences[index - back + 1][0] >= paragraph[0]
                )
                reach = lasts + _LONGER_IF_NAMED * (mention.person in named)
                if back <= reach and near and self._cue(kind).search(earlier, closed):
                    return True
            if closed:
                break
            # One pluperfect takes the story back, and the simple past then carries on there.
            just_before = back == 1 and span[0] >= paragraph[0] and mention.person in named
            if just_before and self._cue("had_done").search(earlier):
                return True
        return False

    @cached_property
    def _long_dreams(self) -> list[Span]:
        """From each falling into a dream to the waking that follows it."""
        page = self._page
        cues = sorted(
            (match.start(), name)
            for name in ("long_dream", "waking")
            for match in self._cue(name).finditer(page.folded)
            if not page.speech(match.start())
        )
        return [
            (start, end)
            for (start, opens), (end, closes) in pairwise(cues)
            if (opens, closes) == ("long_dream", "waking") and end - start < _LONGEST_DREAM
        ]
