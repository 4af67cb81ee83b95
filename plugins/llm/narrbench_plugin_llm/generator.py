"""Any task, put to a model."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from narrbench_core import (
    BoundProvider,
    Case,
    Context,
    InputError,
    Json,
    JsonObject,
    Prompt,
    PromptTooLong,
    Request,
    Template,
    dump_json,
    fingerprint,
    read_json,
    read_text,
    within,
)
from narrbench_plugin_llm.calling import complete_all
from narrbench_plugin_llm.note_taking import NoteTaking
from narrbench_plugin_llm.reply import Reader, ReplyCutOff, read_any_json, read_output, read_prose

#: About 15,000 English words: the findings of so much text fit a reply of the default length.
WINDOW_CHARS = 90_000
#: Below this, it is the instructions or the bible that do not fit, and halving cannot help.
SMALLEST_WINDOW = 500
_PACKAGE, _SYSTEM = "narrbench_plugin_llm", "system.txt"
_WHOLE_INPUT = Template("{input}", "the default prompt")
_INSTRUCTIONS_ALONE = Template("{instructions}", "the default prompt")


@frozen(slots=False)
class LlmGenerator:
    """Asks an LLM, with the task's own instructions and schema or with your prompt."""

    provider: str | None = None
    model: str | None = None
    #: Templates. With neither, the task's instructions and schema are the system message.
    prompt: str | None = None
    prompt_file: Path | None = None
    system: str | None = None
    system_file: Path | None = None
    #: A JSON Schema to send in place of the task's. Outputs are still held to the task's.
    schema_file: Path | None = None
    temperature: float | None = field(default=None, validator=within(0, 2))
    max_tokens: int = field(default=8192, validator=within(1))
    #: The largest input for one call. A longer book goes in windows, if its task allows.
    max_chars: int | None = field(default=None, validator=within(SMALLEST_WINDOW))
    #: Whether windows are checked against notes on the rest of the book, if the task takes notes.
    notes: bool = True

    def __attrs_post_init__(self) -> None:
        for name in ("prompt", "system"):
            if getattr(self, name) is not None and getattr(self, f"{name}_file") is not None:
                raise ValueError(f"give `{name}` or `{name}_file`, not both")

    def model_name(self, context: Context) -> str:
        return str(self._llm(context))

    def fingerprint(self, context: Context) -> str:
        texts = [template.text for template in self._templates("en", context)]
        return fingerprint(texts, self._schema)

    def check_cases(self, cases: Sequence[Case[Any]]) -> None:
        for template in filter(None, (self._system, self._prompt)):
            template.check(cases)

    def planned_calls(
        self, request: Request, context: Context
    ) -> list[tuple[BoundProvider, Prompt]]:
        limit = self._first_limit(request, context)
        if limit is None:
            requests = [request]
        elif notes := self._note_taking(request, limit, context):
            context.warn("the notes are not written yet: each window is counted with a full page")
            windows = notes.windows(request.input, limit)
            # A page of notes has as much room as the text, which therefore stands in for it.
            requests = [
                *notes.requests(request, limit),
                *(evolve(request, input=window | {"notes": window}) for window in windows),
            ]
        else:
            requests = [evolve(request, input=w) for w in _windows(request, limit, context)]
        return [(self._llm(context), self._write(asked, context)) for asked in requests]

    async def generate(self, request: Request, context: Context) -> Json:
        limit = self._first_limit(request, context)
        while True:
            try:
                if limit is None:
                    return (await self._ask([request], context, "reading"))[0]
                return await self._in_windows(request, limit, context)
            except PromptTooLong as error:
                limit = (limit or _size(request.input)) // 2
                if limit < SMALLEST_WINDOW or not _can_split(request, limit, context):
                    raise _too_long(request, str(error)) from None
            except ReplyCutOff:
                # Only an input that went whole for the sake of its cross-references is cut up.
                chosen = limit is not None or self.max_chars is not None
                if chosen or _size(request.input) <= WINDOW_CHARS or not _note_taking(context):
                    raise
                limit = min(2 * WINDOW_CHARS, _size(request.input) - 1)
                context.warn(
                    "the findings of the whole book did not fit one reply, so it was read again "
                    "in windows. Raise the generator's `max_tokens` to spare that"
                )

    async def _in_windows(self, request: Request, limit: int, context: Context) -> Json:
        if notes := self._note_taking(request, limit, context):
            windows = notes.windows(request.input, limit)
            asked = notes.requests(request, limit)
            answers = zip(asked, await self._ask(asked, context, "taking notes"), strict=True)
            requests = notes.inform(request, windows, list(answers), limit, context)
        else:
            requests = [evolve(request, input=w) for w in _windows(request, limit, context)]
        outputs = await self._ask(requests, context, "reading")
        return context.merge_windows(request, [asked.input for asked in requests], outputs)

    async def _ask(self, requests: Sequence[Request], context: Context, step: str) -> list[Json]:
        prompts = [self._write(request, context) for request in requests]
        replies = await complete_all(self._llm(context), prompts, context, step)
        return [_reader(context)(reply, self.max_tokens) for reply in replies]

    def _first_limit(self, request: Request, context: Context) -> int | None:
        """The largest input for one call. None when the input goes whole."""
        size = _size(request.input)
        if self.max_chars is None:
            if size <= WINDOW_CHARS or _note_taking(context):
                return None
            # A large bible may leave no room in our window, but the model may have it.
            return WINDOW_CHARS if _can_split(request, WINDOW_CHARS, context) else None
        if size <= self.max_chars:
            return None
        if not _windows(request, self.max_chars, context):
            raise _too_long(request, f"the generator's max_chars is {self.max_chars:,}")
        return self.max_chars

    def _note_taking(self, request: Request, limit: int, context: Context) -> NoteTaking | None:
        """None for a user's own prompt, schema or mapping, which know nothing of notes."""
        own = self._system or self._prompt or self._schema or context.mapping
        if own or not self.notes or (notes := _note_taking(context)) is None:
            return None
        try:
            notes.windows(request.input, limit)
        except PromptTooLong:
            context.warn(f"{limit:,} characters leave no room for notes, so windows carry nothing")
            return None
        return notes

    def _llm(self, context: Context) -> BoundProvider:
        return context.provider(self.provider, self.model)

    def _write(self, request: Request, context: Context) -> Prompt:
        request = evolve(request, output_schema=self._schema or request.output_schema)
        system, user = (t.fill(request) for t in self._templates(request.language, context))
        model = self._llm(context).model
        schema = request.output_schema if context.mapping is None else self._schema
        return Prompt(model, system, user, schema, self.max_tokens, self.temperature)

    def _templates(self, language: str, context: Context) -> tuple[Template, Template]:
        """The system and user templates. Nothing is added to a user's own, which is under test."""
        if self._system is not None or self._prompt is not None:
            return self._system or Template("", "system"), self._prompt or _WHOLE_INPUT
        if context.mapping is not None and self._schema is None:
            return _INSTRUCTIONS_ALONE, _WHOLE_INPUT
        if language not in self._default_systems:
            files = context.data_files(_PACKAGE, language, _SYSTEM)
            path = (files or context.data_files(_PACKAGE, "en", _SYSTEM))[-1]
            self._default_systems[language] = _read_template(path)
        return self._default_systems[language], _WHOLE_INPUT

    @cached_property
    def _default_systems(self) -> dict[str, Template]:
        return {}

    @cached_property
    def _system(self) -> Template | None:
        return _template(self.system, self.system_file, "system")

    @cached_property
    def _prompt(self) -> Template | None:
        template = _template(self.prompt, self.prompt_file, "prompt")
        if template is not None and not template.text.strip():
            raise InputError(f"{template.source} is empty. Write the prompt, or leave it out.")
        return template

    @cached_property
    def _schema(self) -> JsonObject | None:
        if self.schema_file is None:
            return None
        if not isinstance(schema := read_json(self.schema_file), dict):
            raise InputError(f"{self.schema_file}: a JSON Schema is an object. Mend the file.")
        return schema


def _reader(context: Context) -> Reader:
    if (mapping := context.mapping) is None:
        return read_output
    return read_prose if mapping.text and mapping.expression is None else read_any_json


def _template(text: str | None, path: Path | None, option: str) -> Template | None:
    if path is not None:
        return _read_template(path)
    return None if text is None else Template(text, f"the generator's `{option}`")


def _read_template(path: Path) -> Template:
    return Template(read_text(path).replace("\r\n", "\n").replace("\r", "\n").strip(), str(path))


def _size(input: JsonObject) -> int:
    return len(dump_json(input).decode())


def _note_taking(context: Context) -> NoteTaking | None:
    return getattr(context.task, "note_taking", None)


def _windows(request: Request, max_chars: int, context: Context) -> Sequence[JsonObject]:
    """Empty if the task needs its input whole."""
    return (context.task and context.task.windows(request.input, max_chars)) or ()


def _can_split(request: Request, max_chars: int, context: Context) -> bool:
    try:
        return bool(_windows(request, max_chars, context))
    except PromptTooLong:
        return False


def _too_long(request: Request, why: str) -> PromptTooLong:
    return PromptTooLong(
        f"an input of {_size(request.input):,} characters does not fit, and the task "
        f"{request.task} cannot take it in smaller parts: {why}"
    )
