"""`output_map` and `output_format`: from an app's own output to the shape of a task."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from attrs import frozen

from narrbench_core.errors import InvalidOutput
from narrbench_core.formats.json_text import Json, JsonError, dump_json, parse_json

if TYPE_CHECKING:
    from narrbench_core.context import Context
    from narrbench_core.records.task import Task

#: Enough of an output to recognise its shape.
_SHOWN = 120


@frozen
class MappedOutput:
    """An answer that is already in its task's shape, with what the app itself gave."""

    output: Json
    original: Json


@frozen
class OutputMapping:
    #: JMESPath.
    expression: str | None = None
    #: Whether the output, or the part that the expression selects, is plain text or Markdown.
    text: bool = False

    def apply(self, original: Json, language: str, context: Context) -> Json:
        """The output in the shape of the context's task, or InvalidOutput."""
        assert context.task is not None
        value = original if self.expression is None else self._select(original)
        if not self.text:
            value = _decoded(value)
        elif not (isinstance(value, str) or self.expression):
            raise InvalidOutput(['the output is JSON, where output_format is "text"'])
        if isinstance(value, str) and not self.text:
            raise InvalidOutput(["the output is text, not JSON"])
        return context.task.adapt(value, language, context)

    def _select(self, original: Json) -> Json:
        import jmespath

        if isinstance(original, str):
            raise InvalidOutput(["the output is not JSON, so output_map cannot read it"])
        try:
            selected = jmespath.search(self.expression or "", original)
        except (jmespath.exceptions.JMESPathError, TypeError) as error:
            raise InvalidOutput([f"output_map failed: {str(error)[-_SHOWN:]}"]) from None
        if selected is None:
            raise InvalidOutput([f"output_map selects nothing with {self.expression!r}"])
        return selected


def plain_answer(answer: Any) -> Json:
    """What a generator returned, as JSON data or as text."""
    if isinstance(answer, bytes):
        answer = answer.decode("utf-8", "replace")
    return _decoded(answer) if isinstance(answer, str) else parse_json(dump_json(answer))


def _decoded(value: Json) -> Json:
    """The object, list or string that a text holds as JSON. Anything else stays as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[", '"')):
        with suppress(JsonError):
            return parse_json(value)
    return value


def wrong_shape_advice(task: Task[Any, Any], original: Json, tried: Json, table: str | None) -> str:
    """What came back and the settings that would read it, or "" if its shape is not the fault.

    `tried` is what the task was given, and `table` the generator's name in the config.
    """
    settings = task.suggest_mapping(original)
    if not settings:
        required = task.output_schema.get("required", ())
        if isinstance(tried, dict) and all(tried.get(key) is not None for key in required):
            return ""
    text = original if isinstance(original, str) else dump_json(original).decode()
    shown = " ".join(text[: 2 * _SHOWN].split())
    came = f"got “{shown[:_SHOWN]}{'…' * (len(shown) > _SHOWN)}”"
    if not settings:
        return came + ("" if isinstance(original, str) else ". An `output_map` can reshape it")
    if table is None:
        flags = " ".join(f"--{key.replace('_', '-')} '{value}'" for key, value in settings.items())
        also = f"in its generator's table, or give `narrbench score` {flags}"
    else:
        also = f"under [generators.{table}]"
    lines = " and ".join(f"{key} = {dump_json(value).decode()}" for key, value in settings.items())
    return f"{came}. If that is the app's own shape, set {lines} {also}"
