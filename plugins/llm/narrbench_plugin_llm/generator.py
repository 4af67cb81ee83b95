"""Any task, put to a model."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from narrbench_core import (
    AnswerPending,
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
from narrbench_plugin_llm.reply import Reader, read_any_json, read_output, read_prose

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
        inputs = self._first_windows(request, context) or [request.input]
        return [(self._llm(context), self._write(request, input, context)) for input in inputs]

    async def generate(self, request: Request, context: Context) -> Json:
        windows, read = self._first_windows(request, context), _reader(context)
        while True:
            outputs, pending = [], None
            try:
                for input in windows or [request.input]:
                    prompt = self._write(request, input, context)
                    try:
                        # An invalid reply is cached too: asking again must not buy a pass.
                        reply = await self._llm(context).complete(prompt)
                    except AnswerPending as error:
                        pending = error  # The other windows join the same batch.
                        continue
                    outputs.append(read(reply, self.max_tokens))
            except PromptTooLong as error:
                half = _size(input) // 2
                windows = _windows(request, half, context) if half >= SMALLEST_WINDOW else None
                if not windows or max(map(_size, windows)) >= _size(input):
                    raise _too_long(request, str(error)) from None
                continue
            if pending:
                raise pending
            return context.merge_windows(request, windows, outputs) if windows else outputs[0]

    def _first_windows(self, request: Request, context: Context) -> Sequence[JsonObject] | None:
        """None when the input goes whole."""
        size, limit = _size(request.input), self.max_chars or WINDOW_CHARS
        if size <= limit:
            return None
        try:
            windows = _windows(request, limit, context)
        except PromptTooLong:
            if self.max_chars is not None:
                raise
            return None  # A large bible leaves no room in our window, but the model may have it.
        if windows is None and self.max_chars is not None:
            raise _too_long(request, f"the generator's max_chars is {limit:,}")
        return windows

    def _llm(self, context: Context) -> BoundProvider:
        return context.provider(self.provider, self.model)

    def _write(self, request: Request, input: JsonObject, context: Context) -> Prompt:
        request = evolve(request, input=input, output_schema=self._schema or request.output_schema)
        system, user = (t.fill(request) for t in self._templates(request.language, context))
        model = self._llm(context).model
        schema = request.output_schema if context.mapping is None else self._schema
        return Prompt(model, system, user, schema, self.max_tokens, self.temperature)

    def _templates(self, language: str, context: Context) -> tuple[Template, Template]:
        """A user's prompt is the thing under test, so nothing is added to it."""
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


def _windows(request: Request, max_chars: int, context: Context) -> Sequence[JsonObject] | None:
    return None if context.task is None else context.task.windows(request.input, max_chars)


def _too_long(request: Request, why: str) -> PromptTooLong:
    return PromptTooLong(
        f"an input of {_size(request.input):,} characters does not fit, and the task "
        f"{request.task} cannot take it in smaller parts: {why}"
    )
