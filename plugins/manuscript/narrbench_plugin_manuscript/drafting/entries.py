"""From a model's draft to bible entries: claims verified, and one entry for each person."""

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from narrbench_core import Context
from narrbench_plugin_book import Book
from narrbench_plugin_manuscript.drafting.task import Claim, Draft, Subject
from narrbench_plugin_manuscript.remarks import find_passage


def verified_entries(draft: Draft, book: Book, context: Context) -> list[Subject]:
    """Claims are in the book's order, with their quotes as the book has them."""
    text = "\n".join(chapter.content for chapter in book.chapters)
    entries, given, kept = [], 0, 0
    for entry in draft.entries:
        name, claims = " ".join(entry.name.split()), tuple(_verified(entry.claims, book, text))
        given, kept = given + len(entry.claims), kept + len(claims)
        if name and (claims or name in text):
            entries.append(Subject(name, entry.type, claims))
    if kept < given:
        context.warn(f"dropped {given - kept:,} of the model's {given:,} claims: not in the text")
    entries = _without_shared_aliases(_joined(entries))
    return [
        evolve(e, claims=tuple(sorted(e.claims, key=lambda claim: book.order[claim.chapter_id])))
        for e in entries
    ]


def _aliases(entry: Subject) -> list[str]:
    aliases = (claim.value for claim in entry.claims if claim.kind == "alias")
    return [alias for alias in dict.fromkeys(aliases) if alias != entry.name]


def _verified(claims: Sequence[Claim], book: Book, text: str) -> Iterator[Claim]:
    for claim in claims:
        value, found = (
            " ".join(claim.value.split()),
            find_passage(book, claim.chapter_id, claim.quote),
        )
        if found and (claim.kind != "alias" or (value and value in text)):
            yield Claim(claim.kind, found.chapter_id, found.quote, value)


def _joined(entries: Sequence[Subject]) -> list[Subject]:
    """Entries of one name are one person. So is one whose name is an alias of just one other."""
    named: dict[tuple[str, str], Subject] = {}
    for entry in entries:
        earlier = named.get((entry.type, entry.name), evolve(entry, claims=()))
        named[entry.type, entry.name] = evolve(entry, claims=earlier.claims + entry.claims)
    for key in sorted(named, key=lambda key: len(key[1])):
        owners = [k for k, other in named.items() if k[0] == key[0] and key[1] in _aliases(other)]
        if len(owners) == 1:
            owner = named[owners[0]]
            named[owners[0]] = evolve(owner, claims=owner.claims + named.pop(key).claims)
    return list(named.values())


def _without_shared_aliases(entries: Sequence[Subject]) -> list[Subject]:
    """Drop each alias that two entries share.

    A name like "Miss Hale" may be either sister, and would give one the other's death.
    """
    uses = Counter(name for entry in entries for name in (entry.name, *_aliases(entry)))
    return [
        evolve(e, claims=tuple(c for c in e.claims if c.kind != "alias" or uses[c.value] == 1))
        for e in entries
    ]
