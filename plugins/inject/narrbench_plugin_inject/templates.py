"""A language's templates, read from its data files."""

import re
from collections.abc import Iterator, Mapping

from attrs import field, frozen

from narrbench_core import (
    Context,
    InputError,
    merge_settings,
)
from narrbench_plugin_book import Level

PACKAGE = "narrbench_plugin_inject"
_FILES = ("prose", "names", "dead-character", "entity-contradiction", "proofread", "forks")


@frozen
class Template:
    text: str
    #: What makes its trap no error.
    device: str
    #: The key in `facts` that it speaks of.
    fact: str = ""
    #: Words of the story's world that its trap uses, with their meanings.
    lore: Mapping[str, str] = field(factory=dict)


@frozen
class ForkTemplate:
    level: Level
    setup: str
    test: str
    kind: str = ""
    detector_id: str = "l1.entity-contradiction"
    bridges: tuple[str, ...] = ()


@frozen
class Fact:
    #: No two of these can be true of one person.
    values: tuple[str, ...]
    #: How the bible states it.
    entry: str


@frozen
class Script:
    """A second script, which a book is in if it has more of `marks` than of `usual`."""

    opencc: str
    marks: str
    usual: str


@frozen(kw_only=True)
class Templates:
    """The keys of all the files. The files' own comments explain them."""

    space: str
    sentence_end: str
    refers_back: str
    short_paragraph: int
    speaker_label: str = "(?!)"
    article: str = "(?!)"
    spellings: Mapping[str, str] = field(factory=dict)
    script: Script | None = None
    full_name: str
    nickname: str
    given_names: Mapping[str, str]
    surnames: tuple[str, ...]
    roles: tuple[str, ...]
    dead_entry: str
    similar_entry: str
    misspellings: Mapping[str, str] = field(factory=dict)
    alike: tuple[str, ...] = ()
    mentions: tuple[str, ...]
    deaths: tuple[Template, ...]
    facts: Mapping[str, Fact]
    contradictions: tuple[Template, ...]
    slips: tuple[str, ...]
    oddities: tuple[Template, ...]
    forks: tuple[ForkTemplate, ...] = ()


def read_templates(context: Context, language: str) -> Templates:
    """Later files add to lists and tables, and replace single values."""
    paths = [p for name in _FILES for p in context.data_files(PACKAGE, language, f"{name}.toml")]
    if not paths:
        known = [c for c in context.languages() if context.data_files(PACKAGE, c, "prose.toml")]
        raise InputError(
            f"there are no templates for the language {language!r}, only for {', '.join(known)}. "
            "If the book is in one of those, and too short to show it, add --language."
        )
    templates = merge_settings(Templates, paths)
    try:
        faults = list(_faults(templates))
    except re.error as error:
        faults = [str(error)]
    if faults:
        folders = ", ".join(dict.fromkeys(str(path.parent) for path in paths))
        raise InputError(f"templates in {folders}: {faults[0]}. Mend the file there.")
    return templates


def _faults(t: Templates) -> Iterator[str]:
    for pattern in (t.sentence_end, t.refers_back, t.speaker_label, t.article, *t.misspellings):
        re.compile(pattern)
    if not all((t.roles, t.mentions, t.deaths, t.contradictions, t.slips, t.oddities)):
        yield "a list of templates is empty"
    for name, fact in t.facts.items():
        if len(set(fact.values)) < 2:
            yield f"the fact {name!r} needs two values"
    needs: list[tuple[str, tuple[str, ...]]] = [(text, ("{name}",)) for text in t.mentions]
    needs += [(each.text, ("{actor}", "{absent}")) for each in t.deaths]
    needs += [(each.text, ("{a}", "{b}", "{is}", "{seems}")) for each in t.contradictions]
    needs += [(text, ("<", "/", ">")) for text in t.slips]
    needs += [(each.text, ("{slip}", "<", "/", ">")) for each in t.oddities]
    needs += [(text, ("<", "/", ">")) for each in t.forks for text in (each.setup, each.test)]
    for text, parts in needs:
        yield from (f"{text!r} lacks {part}" for part in parts if part not in text)
    for each in t.contradictions:
        if each.fact not in t.facts:
            yield f"{each.text!r} has the unknown fact {each.fact!r}"
