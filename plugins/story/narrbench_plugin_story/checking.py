"""The offline checks on one story, for an app to call before it shows that story to a child."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from inspect import isawaitable
from pathlib import Path
from typing import Any

from attrs import frozen

from narrbench_core import (
    Case,
    Config,
    Evaluation,
    InputError,
    InvalidOutput,
    Json,
    JsonError,
    Record,
    Session,
    Skip,
    dump_json,
    load_config,
    parse_json,
    run_to_end,
    to_json,
)
from narrbench_plugin_story.task import STORY
from narrbench_plugin_story.types import StoryCase

#: A run needs them to tell its cases apart and to ask for a story. A check does not.
_NOT_NEEDED = {"caseid": ("caseId", "story"), "adventuretemplate": ("adventureTemplate", "")}


@frozen
class StoryVerdict:
    """It is true when the story passed."""

    passed: bool
    #: By the check's name. Each has `passed`, `reason`, `scores`, and `notes` with quotes.
    checks: Mapping[str, Evaluation]
    #: Why a check could not read this story, by its name.
    skipped: Mapping[str, str]

    def __bool__(self) -> bool:
        return self.passed

    @property
    def failures(self) -> dict[str, str]:
        """The reason of each check that failed."""
        return {name: found.reason for name, found in self.checks.items() if found.passed is False}


class StoryChecker:
    """The offline story checks with the options of a config. Make one, and share it among threads.

    `config` is a path or a mapping. With `generator`, stories are read as that table's
    `output_map` and `output_format` say.
    """

    def __init__(
        self,
        config: Config | Mapping[str, Any] | str | Path | None = None,
        generator: str | None = None,
    ) -> None:
        settings = load_config({} if config is None else config).override("run", llm=False)
        if generator is not None and not settings.table("generators", generator):
            raise InputError(f"{settings.source} has no [generators.{generator}].")
        session = Session(settings)
        self._context = session.context(STORY)
        self._mapping = None if generator is None else session.output_mapping(generator)
        self._named = bool(settings.run.evaluators)
        self._evaluators = _offline_checks(session)
        if not self._evaluators:
            raise InputError("no offline story check is installed, or named in [run] evaluators.")

    def check(self, story: Any, case: Mapping[str, Any] | StoryCase) -> StoryVerdict:
        """A story that does not fit fails. A case that does not fit raises InputError."""
        read = _read_case(case)
        original = None
        try:
            raw = original = _plain(story)
            if self._mapping is not None:
                raw = self._mapping.apply(raw, read.language, self._context)
            parsed = STORY.parse(raw, read)
        except InvalidOutput as invalid:
            settings = ", ".join(f"{k}={v!r}" for k, v in STORY.suggest_mapping(original).items())
            advice = f". If that is the app's own shape, give {settings}" if settings else ""
            failed = Evaluation({}, False, f"{invalid}{advice}")
            return StoryVerdict(False, dict.fromkeys(self._evaluators, failed), {})
        checks, skipped, lacking = {}, {}, False
        for name, evaluator in self._evaluators.items():
            try:
                if hasattr(evaluator, "takes") and not evaluator.takes(read):
                    continue
                if hasattr(evaluator, "prepare"):
                    _finished(evaluator.prepare(read, self._context))
                checks[name] = _finished(evaluator.evaluate(read, parsed, self._context))
            except Skip as skip:
                skipped[name], lacking = str(skip), lacking or skip.lacking
        unread = lacking and (self._named or read.language not in self._context.languages())
        passed = not unread and all(found.passed is not False for found in checks.values())
        return StoryVerdict(passed, checks, skipped)


def check_story(
    story: Any,
    case: Mapping[str, Any] | StoryCase,
    *,
    output_map: str | None = None,
    output_format: str | None = None,
) -> StoryVerdict:
    """The verdicts of every installed offline check, with its defaults. It reads no config."""
    return _default_checker(output_map, output_format).check(story, case)


@lru_cache(32)
def _default_checker(output_map: str | None, output_format: str | None) -> StoryChecker:
    table = {"output_map": output_map, "output_format": output_format}
    return StoryChecker({"generators": {"app": table}}, "app")


def _offline_checks(session: Session) -> dict[str, Any]:
    installed = session.registry.names("evaluators")
    usable = [name for name in installed if not session.needs_options("evaluators", name)]
    names = session.config.run.evaluators or [*usable, *session.config.evaluators]
    evaluators = {name: session.plugin("evaluators", name) for name in names}
    return {
        name: evaluator
        for name, evaluator in evaluators.items()
        if evaluator.task.name == STORY.name
        and getattr(evaluator, "offline", False)
        and not getattr(evaluator, "judges", ())
        and not hasattr(evaluator, "evaluate_set")  # One story is no set.
    }


def _read_case(case: Mapping[str, Any] | StoryCase) -> Case[StoryCase]:
    data = to_json(case) if isinstance(case, StoryCase) else case
    if not isinstance(data, Mapping):
        raise InputError(f"the case is a {type(case).__name__}. Give a mapping, after the story.")
    given = {"".join(filter(str.isalpha, key.lower())) for key in data}
    defaults = dict(pair for key, pair in _NOT_NEEDED.items() if key not in given)
    try:
        read = STORY.read_case(Record({**defaults, **data}))
    except InputError as error:
        raise InputError(f"the case: {error}") from None
    assert read is not None  # It has an adventureTemplate.
    return read


def _plain(story: Any) -> Json:
    if isinstance(story, bytes):
        story = story.decode("utf-8", "replace")
    if isinstance(story, str):
        with suppress(JsonError):
            return parse_json(story)
    try:
        return parse_json(dump_json(story))
    except (JsonError, TypeError, ValueError) as error:
        raise InvalidOutput([f"the output is not JSON: {error}"]) from None


def _finished(result: Any) -> Any:
    async def awaited() -> Any:
        return await result

    return run_to_end(awaited()) if isawaitable(result) else result
