"""Whether one cast member's name is there, rightly spelled, and kept to the end."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from attrs import frozen

from narrbench_core import LanguageModule, Note
from narrbench_plugin_personalization.page import LETTER, Mention, Page, is_unspaced
from narrbench_plugin_personalization.script import EitherName, Script
from narrbench_plugin_personalization.spaced import SpacedName
from narrbench_plugin_personalization.unspaced import UnspacedName
from narrbench_plugin_personalization.vocabulary import Vocabulary
from narrbench_plugin_story import StoryCase, plain_text

#: A closing scene may belong to somebody else, but a third of a story is no longer an ending.
_REPLACED_SHARE = 1 / 3
#: "The girl" is a way to vary the prose until it has taken over half of the story.
_STAND_IN_SHARE = 1 / 2
#: Enough of the opening for a reader to see who is there in place of the name.
_OPENING_CHARACTERS = 60
#: About two sentences, in characters.
_NEWCOMER_REACH = 120
#: From this Zipf frequency up, a word that is in no list of roles is not a title.
_NO_TITLE = 4.5
_CAPITALISED = re.compile(rf"([A-ZÀ-Þ]{LETTER}+) \Z")
_HELD = re.compile(r"(\w)\1{2,}")


@frozen
class Member:
    """The child or the pet, and where the story names them."""

    role: str
    name: str
    script: Script
    mentions: Sequence[Mention]

    @property
    def in_scenes(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.page.scene is not None]

    def __str__(self) -> str:
        return f'the {self.role}\'s name "{self.name}"'


def name_faults(
    pages: Sequence[Page], case: StoryCase, vocabulary: Vocabulary, language: LanguageModule
) -> Iterator[Note]:
    def member_for(role: str, *written: str | None) -> Member:
        names = [plain_text(name).text for name in written if name]
        scripts = [
            (UnspacedName if is_unspaced(name) else SpacedName)(name, vocabulary, language)
            for name in names
        ]
        script = scripts[0] if len(scripts) == 1 else EitherName(scripts)
        return Member(role, names[0], script, [m for p in pages for m in script.mentions(p)])

    checked = [member_for("child", case.child_name, case.nickname)]
    checked += [member_for("pet", case.pet_name)] if case.pet_name else []
    # `brief` checks that the siblings appear. Here their names only count as known.
    cast = [*checked, *(member_for("sibling", name) for name in case.siblings)]
    scenes = [page for page in pages if page.scene is not None]
    accounted_for: set[str] = set()
    for member in checked:
        strangers = [
            g for g in _strangers(member, cast, scenes) if g[0].folded not in accounted_for
        ]
        misspelled = [group for group in strangers if member.script.is_misspelling(group[0])]
        unlike = [g for g in strangers if not any(m.script.is_misspelling(g[0]) for m in checked)]
        for group in misspelled:
            accounted_for.add(group[0].folded)
            yield from (m.note("drift", f"{member} is spelled another way") for m in group)
        if not any(map(member.script.is_whole, member.in_scenes)):
            if not misspelled:
                yield _absent(member, pages)
            if member.role == "child" and strangers:
                accounted_for.add(max(strangers, key=len)[0].folded)
        elif not misspelled and (
            usurper := _replacement(member, unlike, scenes, vocabulary)
            or _one_scene_replacement(member, unlike, scenes, vocabulary)
        ):
            accounted_for.add(usurper.folded)
            yield usurper.note("replaced", f"{member} is replaced")
        yield from _misspelled_outside(member, cast, pages, misspelled)


def _others(member: Member, cast: Sequence[Member], pages: Sequence[Page]) -> list[list[Mention]]:
    """The mentions of each name that is not the cast's."""
    taken = {(m.page, at) for one in cast for m in one.mentions for at in range(m.start, m.end)}
    by_name: dict[str, list[Mention]] = defaultdict(list)
    for mention in member.script.other_names(pages):
        inside = [(mention.page, at) in taken for at in range(mention.start, mention.end)]
        if all(inside):
            continue
        is_piece = any(mention.folded in re.split(r"[\s-]", one.name.lower()) for one in cast)
        # A wrong surname before the right given name overlaps the cast's mention.
        is_longer = len(inside) == len(member.name) and not all(inside) and len(inside) > 2
        is_piece = is_piece or any(_is_called_out(mention.folded, one.name) for one in cast)
        if not is_piece and (not any(inside) or is_longer):
            by_name[mention.folded].append(mention)
    return list(by_name.values())


def _is_called_out(word: str, name: str) -> bool:
    """Drawn out, as in "Miaaaa!". A letter that is only doubled is a misspelling."""
    if not _HELD.search(word):
        return False
    return re.fullmatch(_HELD.sub(r"\1{1,2}", re.escape(word)), name.lower()) is not None


def _strangers(
    member: Member, cast: Sequence[Member], scenes: Sequence[Page]
) -> list[list[Mention]]:
    """Other names, but for those that the story introduces or puts beside this member."""

    def is_beside(other: Mention) -> bool:
        return any(
            own.page is other.page
            and (own.end <= other.start or other.end <= own.start)
            and own.sentence == other.sentence
            for own in member.mentions
        )

    return [
        group
        for group in _others(member, cast, scenes)
        if not any(member.script.is_introduced(other) or is_beside(other) for other in group)
    ]


def _misspelled_outside(
    member: Member,
    cast: Sequence[Member],
    pages: Sequence[Page],
    misspelled: Sequence[Sequence[Mention]],
) -> Iterator[Note]:
    """In the title, where every word may have a capital, only a near name counts."""
    title, wrong = pages[0], {group[0].folded for group in misspelled}
    for mention, *_ in _others(member, cast, [title]):
        told = any(mention.folded in page.folded for page in pages if page.scene is not None)
        alone = not any(own.page is title for own in member.mentions)
        if (
            member.script.is_misspelling(mention)
            and alone
            and (not told or mention.folded in wrong)
        ):
            yield mention.note("drift", f"{member} is spelled another way")


def _absent(member: Member, pages: Sequence[Page]) -> Note:
    scenes = [page for page in pages if page.scene is not None]
    for scene in scenes:
        name = re.escape(scene.language.fold(member.name))
        for found in scene.find(rf"(?<!{LETTER}){LETTER}*?{name}{LETTER}*"):
            return found.note("absent", f"{member} occurs only in or as another word")
    page = next((page for page in (*scenes, *pages) if page.text.strip()), None)
    message = f"{member} is in no scene's text"
    if page is None:
        return Note("fault", message, "", "title", 0, 0, "absent")
    opening = page.text[:_OPENING_CHARACTERS]
    end = len(opening.rsplit(" ", 1)[0].rstrip()) if opening != page.text else len(opening)
    return page.note((0, end or len(opening)), "absent", f"{message}; the story begins")


def _replacement(
    member: Member,
    strangers: Sequence[Sequence[Mention]],
    scenes: Sequence[Page],
    vocabulary: Vocabulary,
) -> Mention | None:
    """An unexplained name that appears just while the member is missing."""
    first, last = member.in_scenes[0], member.in_scenes[-1]
    after = len(scenes) - 1 - last.scene
    for group in strangers:
        follows = (group[0].scene, group[0].start) > (last.scene, last.start)
        repeated = len(group) > 1
        # A pet may stay at home while the child meets somebody.
        fits = member.role == "child" or _is_pet_like(group, vocabulary)
        fits = fits and any(_is_subject(mention, vocabulary) for mention in group)
        long_gone = after >= _REPLACED_SHARE * len(scenes)
        if follows and group[-1].scene > last.scene and fits and (repeated or long_gone):
            return group[0]
        precedes = group[-1].scene < first.scene and group[0].scene == 0
        if precedes and fits and repeated and first.scene >= _REPLACED_SHARE * len(scenes):
            return group[0]
    if member.role == "child" and after >= _STAND_IN_SHARE * len(scenes) and vocabulary.stand_ins:
        words = "|".join(map(re.escape, sorted(vocabulary.stand_ins, key=len, reverse=True)))
        pattern = rf"(?<!{LETTER})(?:{words})(?!{LETTER})"
        found = [mention for page in scenes[last.scene + 1 :] for mention in page.find(pattern)]
        if len({mention.scene for mention in found}) > max(after / 2, 1):
            return found[0]
    return None


def _one_scene_replacement(
    member: Member,
    strangers: Sequence[Sequence[Mention]],
    scenes: Sequence[Page],
    vocabulary: Vocabulary,
) -> Mention | None:
    """Somebody who comes from nowhere, acts in a scene or two without the member, and is gone."""
    own_scenes = {mention.scene for mention in member.in_scenes}
    for group in strangers:
        where = {mention.scene for mention in group}
        comes_back = max(where) - min(where) >= len(where)
        if where & own_scenes or len(where) >= len(own_scenes) or comes_back:
            continue
        if any(map(_has_title, group)):
            continue
        if any(group[0].text in scenes[scene].text for scene in own_scenes):
            continue  # It is the short form of somebody who is there with the member.
        acting = [m for m in group if _is_subject(m, vocabulary) and not m.is_spoken]
        # A listed name that ends a clause may be a word: 小雨 is also light rain.
        acting = [m for m in acting if m.after[:1].isalpha() or m.next_word or m.after[:1] == "'"]
        known = vocabulary.given_names if member.role == "child" else vocabulary.pet_names
        if member.role == "child":
            fits = group[0].folded not in vocabulary.pet_names or is_unspaced(member.name)
        else:
            fits = _is_near_pet_word(group, vocabulary)
        # One use of a word in no list of names may be a noise, or a toy that needs no introduction.
        is_name = (
            group[0].folded in known or len(group) > 1 or member.script.is_plain_name(group[0])
        )
        if acting and fits and is_name and not _follows_newcomer(group[0], scenes, vocabulary):
            return acting[0]
    return None


def _has_title(mention: Mention) -> bool:
    """Whether a title stands before the name: "Skipper Tom", but not "Then Tom"."""
    before = _CAPITALISED.search(mention.page.text, max(mention.start - 20, 0), mention.start)
    return bool(before and mention.page.language.frequency(before[1]) < _NO_TITLE)


def _follows_newcomer(mention: Mention, scenes: Sequence[Page], vocabulary: Vocabulary) -> bool:
    """Whether a nameless person has just appeared: "A girl sat down. Priya had a kite"."""
    earlier = scenes[mention.scene - 1].folded if mention.scene else ""
    lead = f"{earlier} {mention.page.folded[: mention.start]}"[-_NEWCOMER_REACH:]
    return bool(vocabulary.newcomer.search(lead))


def _is_subject(mention: Mention, vocabulary: Vocabulary) -> bool:
    """Whether the word is a known name or does something, unlike a place, a day or a noise."""
    if mention.folded in vocabulary.given_names or mention.folded in vocabulary.pet_names:
        return True
    if is_unspaced(mention.text):
        return not mention.before[-1:].isalpha() and mention.after[:1].isalpha()
    leads_clause = len(mention.before.rpartition(",")[2].split()) <= 1
    following = mention.next_word
    if following in vocabulary.subjects or following in vocabulary.determiners:
        return False
    return leads_clause and mention.page.language.lemma(following) != following


def _is_pet_like(group: Sequence[Mention], vocabulary: Vocabulary) -> bool:
    if group[0].folded in vocabulary.pet_names or _is_near_pet_word(group, vocabulary):
        return True
    return len(group) > 1 and group[0].folded not in vocabulary.given_names


def _is_near_pet_word(group: Sequence[Mention], vocabulary: Vocabulary) -> bool:
    for mention in group:
        around = mention.before + " " + mention.after
        if is_unspaced(mention.text):
            if any(word in around for word in vocabulary.pets):
                return True
        elif not vocabulary.pets.isdisjoint(mention.words_before + mention.words_after):
            return True
    return False
