"""A pet that the story makes another kind of animal."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from narrbench_core import Note, Segmented, Span, span_at
from narrbench_plugin_brief.names import mentions
from narrbench_plugin_brief.vocabulary import Vocabulary, entries
from narrbench_plugin_story import Story, StoryCase, fault_at

#: No phrase that says what a pet is lies further from its name, in characters.
_REACH = 48


def species_asked(case: StoryCase, text: Segmented, vocabulary: Vocabulary) -> set[str]:
    """Empty for one that is not listed: it may be a breed of any that is."""
    asked = text.language.fold(case.pet_species or "")
    singular = " ".join(map(text.language.lemma, asked.split()))
    names = vocabulary.animals.findall(asked) or vocabulary.animals.findall(singular)
    return {vocabulary.species_of[name] for name in names}


def wrong_species(
    case: StoryCase, story: Story, text: Segmented, vocabulary: Vocabulary
) -> Iterator[Note]:
    asked = species_asked(case, text, vocabulary)
    pet = mentions(case.pet_name, text, vocabulary) if case.pet_name else []
    named = sorted(span for name in case.cast for span in mentions(name, text, vocabulary))
    animals = [
        (found.span(), vocabulary.species_of[found[0]])
        for found in vocabulary.animals.finditer(text.folded)
        if span_at(named, found.start()) is None
    ]
    others = [(span, species) for span, species in animals if species not in asked]
    claims = [
        (span, species)
        for animal, species in others
        if (span := _said_of(animal, pet, text.folded, vocabulary))
    ]
    if len(others) == len(animals) and not claims:
        child = mentions(case.child_name, text, vocabulary)
        owned = ((_owned_by(child, animal, text.folded, vocabulary), s) for animal, s in others)
        # A named pet's species need not be told, so the child may have a second animal.
        claims += [(span, species) for span, species in owned if span and not pet]
        claims += _called(pet, others, text, vocabulary)
    if asked.isdisjoint(vocabulary.listed("mimics")):
        claims += _sounds(pet, asked, text, vocabulary)
    for span, species in sorted(claims):
        if not _is_make_believe(span, text, vocabulary):
            message = f'the pet is a "{case.pet_species}", but here a "{species}"'
            yield fault_at(story, span, message, "species")


def _near(names: Sequence[Span], animal: Span) -> Sequence[Span]:
    """The mentions of a name just before and just after."""
    index = bisect_left(names, animal)
    return names[max(index - 1, 0) : index + 1]


def _said_of(animal: Span, pet: Sequence[Span], folded: str, vocabulary: Vocabulary) -> Span | None:
    """The span that says the pet is this animal, as in "her cat, Max" or "Max the cat"."""
    for start, end in _near(pet, animal):
        if 0 <= start - animal[1] < _REACH:
            lead = folded[max(animal[0] - _REACH, 0) : animal[0]]
            around = f"{lead}<animal>{folded[animal[1] : start]}<pet>{folded[end : end + _REACH]}"
        elif 0 <= animal[0] - end < _REACH:
            lead, rest = (
                folded[max(start - _REACH, 0) : start],
                folded[animal[1] : animal[1] + _REACH],
            )
            around = f"{lead}<pet>{folded[end : animal[0]]}<animal>{rest}"
        else:
            continue
        if vocabulary.pattern("pet-is").search(around):
            return min(start, animal[0]), max(end, animal[1])
    return None


def _owned_by(
    child: Sequence[Span], animal: Span, folded: str, vocabulary: Vocabulary
) -> Span | None:
    for start, end in _near(child, animal):
        if 0 <= animal[0] - end < _REACH:
            around = (
                f"<child>{folded[end : animal[0]]}<animal>{folded[animal[1] : animal[1] + _REACH]}"
            )
            if vocabulary.pattern("child-owns").search(around):
                return start, animal[1]
    return None


def _called(
    pet: Sequence[Span], others: Sequence[tuple[Span, str]], text: Segmented, vocabulary: Vocabulary
) -> Iterator[tuple[Span, str]]:
    """Where an animal's first mention stands for the pet: "Mia called Max. The kitten came"."""
    first_of_kind = {species: span for span, species in reversed(others)}
    for species, (start, end) in first_of_kind.items():
        for name in (name for name in pet if 0 < start - name[1] < 2 * _REACH):
            if vocabulary.pattern("pet-again").search(text.folded, name[1], start):
                if species in vocabulary.listed("usual-pets"):
                    yield (name[0], end), species
                break


def _sounds(
    pet: Sequence[Span], asked: set[str], text: Segmented, vocabulary: Vocabulary
) -> Iterator[tuple[Span, str]]:
    makers = {
        sound: key for key, each in vocabulary.species.items() for sound in entries(each.sounds)
    }
    own = {sound for key in asked for sound in entries(vocabulary.species[key].sounds)}
    if not (others := sorted(makers.keys() - own, key=len, reverse=True)):
        return
    lead = vocabulary.pattern("before-sound").pattern
    pattern = re.compile(f"(?:{lead})(?P<sound>{'|'.join(map(re.escape, others))})(?![a-z])")
    for start, end in pet:
        if found := pattern.match(text.folded, end):
            yield (start, found.end()), makers[found["sound"]]


def _is_make_believe(span: Span, text: Segmented, vocabulary: Vocabulary) -> bool:
    """Whether the span is in speech or in play, where the pet may be called anything."""
    start, end = span_at(text.sentences, span[0]) or span
    pretends = vocabulary.pattern("make-believe").search(text.folded, start, end)
    introduces = vocabulary.pattern("introduces-pet").search(text.folded, start, span[0] + 1)
    return bool(pretends or (span_at(text.dialogue, span[0]) and not introduces))
