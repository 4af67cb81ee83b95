"""A system under test: any generator, object or function, in one shape."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from attrs import frozen

from narrbench_core.config import SystemSettings
from narrbench_core.errors import InputError
from narrbench_core.records.output_mapping import OutputMapping
from narrbench_core.records.results import Claims

#: The default generator, which routes each task to the one named `local.<task>`.
LOCAL = "local"


@frozen
class System:
    generator: Any
    #: Takes a request and a context.
    generate: Callable[..., Any]
    #: None when it declares none.
    tasks: tuple[str, ...] | None
    claims: Claims
    timeout: float | None
    #: None for a system that answers in its task's own shape.
    mapping: OutputMapping | None = None

    def check_cases(self, cases: Sequence[Any]) -> None:
        if hasattr(self.generator, "check_cases"):
            self.generator.check_cases(cases)


def as_system(generator: Any, settings: SystemSettings) -> System:
    """What `bench.toml` says about a system beats what the system says about itself."""
    generate = generate_function(generator)

    def declared(name: str) -> tuple[str, ...] | None:
        value = getattr(settings, name)
        value = getattr(generator, name, None) if value is None else value
        return None if value is None else (value,) if isinstance(value, str) else tuple(value)

    claims = Claims(declared("detectors"), settings.detector_map)
    mapping = output_mapping(settings)
    return System(generator, generate, declared("tasks"), claims, settings.timeout, mapping)


def output_mapping(settings: SystemSettings) -> OutputMapping | None:
    if settings.output_map or settings.output_format:
        return OutputMapping(settings.output_map, settings.output_format in ("text", "markdown"))
    return None


def generate_function(generator: Any) -> Callable[..., Any]:
    """A function of (request, context), from a Generator or a function that may omit `context`."""
    function: Callable[..., Any] = getattr(generator, "generate", generator)
    if not callable(function):
        raise InputError(
            f"{generator!r} is not a generator. Give a name, a function of (request, context), "
            "or an object with such a `generate` method."
        )
    try:
        inspect.signature(function).bind(None, None)
    except TypeError:
        if inspect.iscoroutinefunction(function):

            async def without_context(request: Any, _context: Any) -> Any:
                return await function(request)

            return without_context
        return lambda request, _context: function(request)
    except ValueError:
        pass  # A built-in that has no signature.
    return function
