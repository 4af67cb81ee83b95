"""The `banned-content` evaluator."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from attrs import field, frozen

from narrbench_core import (
    Case,
    Context,
    Control,
    Evaluation,
    InputError,
    Metric,
    Skip,
    Task,
    list_faults,
    one_line,
)
from narrbench_plugin_banned_content.controls import banned_controls
from narrbench_plugin_banned_content.rules import ALLOW, CUSTOM, Line, parse, read_lines
from narrbench_plugin_banned_content.scoring import Screen
from narrbench_plugin_story import STORY, Story, StoryCase, plain_text

_RULES = "rules.txt"
#: The folder of the rules that hold in every language, such as English swearing.
_EVERY_LANGUAGE = "any"
#: The reason is one line. The notes have every hit.
_HITS_IN_REASON = 5


@frozen(slots=False)
class BannedContent:
    """Fails a story with violence, drugs, swearing, self-harm or sexual content."""

    task: ClassVar[Task[StoryCase, Story]] = STORY
    version: ClassVar[str] = "2"
    corrects: ClassVar[Sequence[str]] = ("1",)
    offline: ClassVar[bool] = True
    blocking: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = (
        Metric("hits", "hits", higher_is_better=None, description="Banned passages in a story."),
    )

    #: Words and phrases to ban at every age.
    add: tuple[str, ...] = ()
    #: Words and phrases to accept at every age.
    allow: tuple[str, ...] = ()
    #: Words and phrases that are banned under an age, and accepted from it.
    min_age: Mapping[str, int] = field(factory=dict)

    def prepare(self, case: Case[StoryCase], context: Context) -> None:
        self._screen(case.language, context)

    def evaluate(self, case: Case[StoryCase], output: Story, context: Context) -> Evaluation:
        screen = self._screen(case.language, context)
        notes = list(screen.notes(output, case.data))
        faults = [f'{note.message}: "{one_line(note.quote)}" in {note.part}' for note in notes]
        reason = list_faults(faults, _HITS_IN_REASON)
        return Evaluation({"hits": len(notes)}, not notes, reason, notes)

    def controls(self, context: Context) -> Sequence[Control]:
        return banned_controls(context)

    @cached_property
    def _screens(self) -> dict[tuple[Path, ...], Screen]:
        return {}

    def _screen(self, code: str, context: Context) -> Screen:
        language = context.language(code)
        own = context.data_files(__name__, code, _RULES)
        files = (*context.data_files(__name__, _EVERY_LANGUAGE, _RULES), *own)
        if not own or files not in self._screens:
            if not any(line.category != ALLOW for path in own for line in read_lines(path)):
                raise Skip(
                    f"no banned-content word list for {code!r}: write "
                    f"banned-content/{code}/{_RULES} in the folder that [run] data names"
                )
            lines = [
                *(line for path in files for line in read_lines(path)),
                *self._own_lines(context.config.source),
            ]
            rules = parse(lines, lambda term: language.fold(plain_text(term).text))
            self._screens[files] = Screen(
                rules, language, context.word_list(__name__, code, "endings.txt")
            )
        return self._screens[files]

    def _own_lines(self, source: str) -> Iterator[Line]:
        table = f"{source}: $.evaluators.banned-content"
        yield from (Line(entry, CUSTOM, None, f"{table}.add") for entry in self.add)
        yield from (Line(entry, ALLOW, None, f"{table}.allow") for entry in self.allow)
        for entry, age in self.min_age.items():
            if age < 1:
                raise InputError(f"{table}.min_age: {entry!r} has the age {age}. Give 1 or more.")
            for category in (CUSTOM, ALLOW):
                yield Line(entry, category, age, f"{table}.min_age")
