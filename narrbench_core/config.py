"""`bench.toml`."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from attrs import evolve, field, frozen

from narrbench_core.errors import InputError
from narrbench_core.formats.convert import SPARSE, ShapeError, from_options
from narrbench_core.formats.files import read_toml
from narrbench_core.names import canonical

CONFIG_NAME = "bench.toml"
BUILTIN = "builtin"
_NO_FILE = "config"

Tables = Mapping[str, Mapping[str, Any]]


def within(low: float, high: float = float("inf")) -> Callable[[Any, Any, Any], None]:
    """An attrs validator for a number, with a message fit for users. None passes."""

    def check(_instance: Any, attribute: Any, value: Any) -> None:
        if value is not None and not low <= value <= high:
            bounds = f"at least {low:g}" if high == float("inf") else f"from {low:g} to {high:g}"
            raise ValueError(f"{attribute.name} must be {bounds}, not {value:g}")

    return check


@frozen
class RunSettings:
    #: Default: every installed evaluator of the generators' tasks.
    evaluators: tuple[str, ...] = ()
    #: Default: every table under [generators], or else `local`.
    generators: tuple[str, ...] = ()
    #: Default: the built-in ones, and those in the project's `fixtures/<evaluator>/` folders.
    fixtures: tuple[str, ...] = (BUILTIN,)
    tags: tuple[str, ...] = ()
    repeat: int = field(default=1, validator=within(1, 10_000))
    concurrency: int = field(default=8, validator=within(1, 10_000))
    #: Seconds for one answer from a generator, or from an evaluator.
    timeout: float = field(default=300, validator=within(0.001))
    cache: bool = True
    llm: bool = False
    #: Leave inputs, outputs and quotes out of result files and baselines.
    private: bool = False
    #: By default a large offline batch uses every core. "in-process" keeps it on one.
    executor: str | None = None
    #: A folder of word lists and prompts, as <plugin>/<language>/<file>.
    data: Path | None = None
    #: Patterns of further files that the system depends on. After a change, `resume` starts anew.
    watch: tuple[str, ...] = ()


@frozen
class JudgeSettings:
    provider: str | None = None
    model: str | None = None
    votes: int = field(default=1, validator=within(1, 99))
    temperature: float | None = field(default=None, validator=within(0, 2))
    max_tokens: int = field(default=2048, validator=within(1))


@frozen
class Limits:
    max_cost: float | None = field(default=None, validator=within(0))
    max_tokens: int | None = field(default=None, validator=within(0))
    requests_per_minute: float | None = field(default=None, validator=within(0.01))
    retries: int = field(default=6, validator=within(0, 100))
    #: Seconds before one try counts as stalled. Default: the case's own time-out.
    call_timeout: float | None = field(default=None, validator=within(0.001))


@frozen
class Gate:
    max_drop: float = field(default=10, validator=within(0, 100))
    fail_on: Literal["failure", "regression"] = "failure"
    #: Against a baseline, fail only on a drop that is statistically significant.
    significant: bool = False
    #: The percentage of its repeats that a case must pass.
    pass_threshold: float = field(default=100, validator=within(1, 100))
    #: A floor under every check's pass rate. It replaces the rule that any failure fails the run.
    min_pass_rate: float | None = field(default=None, validator=within(0, 100))
    #: A floor under the win rate that `--prefer` measures against a baseline.
    min_win_rate: float | None = field(
        default=None, validator=within(0, 100), metadata=SPARSE, kw_only=True
    )
    #: The worst accepted value, by "evaluator.metric".
    floors: Mapping[str, float] = field(factory=dict)
    #: The tolerated wrong-way move, by "evaluator.metric".
    tolerances: Mapping[str, float] = field(factory=dict)


def _is_jmespath(_instance: Any, attribute: Any, expression: str | None) -> None:
    if expression is None:
        return
    import jmespath

    try:
        jmespath.search(expression, {})  # An unknown function shows only in a search.
    except (jmespath.exceptions.JMESPathTypeError, TypeError):
        pass
    except jmespath.exceptions.JMESPathError as error:
        raise ValueError(
            f"{attribute.name} is not a JMESPath expression (a key that is not ASCII letters, "
            f"digits and _ needs double quotes). {error}"
        ) from None


@frozen
class SystemSettings:
    """The keys that any table under [generators] may have, beside its plugin's options."""

    plugin: str | None = None
    tasks: tuple[str, ...] | None = None
    detectors: tuple[str, ...] | None = None
    #: From the system's own detector ids to narrbench's.
    detector_map: Mapping[str, str] = field(factory=dict)
    timeout: float | None = field(default=None, validator=within(0.001))
    #: A JMESPath expression, from the system's own output to the task's.
    output_map: str | None = field(default=None, validator=_is_jmespath)
    #: "text" is plain text or Markdown, and "markdown" is another name for it.
    output_format: Literal["json", "text", "markdown"] | None = None


@frozen
class Settings:
    """The contents of `bench.toml`."""

    run: RunSettings = RunSettings()
    gate: Gate = Gate()
    judge: JudgeSettings = JudgeSettings()
    limits: Limits = Limits()
    generators: Tables = field(factory=dict)
    evaluators: Tables = field(factory=dict)
    judges: Tables = field(factory=dict)
    providers: Tables = field(factory=dict)
    executors: Tables = field(factory=dict)
    #: Options that all of a task's evaluators share. Keyword-only, to leave Config's order alone.
    tasks: Tables = field(factory=dict, kw_only=True)


@frozen
class Config(Settings):
    """Settings, and where they came from."""

    #: Relative paths start here, and reports/ and baselines/ lie here.
    folder: Path = field(factory=Path.cwd)
    #: How messages name the file.
    source: str = _NO_FILE
    #: The keys, as "section.key", that a flag or an argument has replaced.
    overridden: tuple[str, ...] = field(default=(), eq=False)
    #: Whether the file sets `run.fixtures`, even if only to "builtin".
    names_fixtures: bool = field(default=False, eq=False)
    #: With no file in the working folder: one in a folder above it, which was not read.
    overlooked: Path | None = field(default=None, eq=False)

    @property
    def is_file(self) -> bool:
        return self.source != _NO_FILE

    def place(self, key: str) -> str:
        """How a message about "section.key" begins: with its place, if the file set it."""
        return f"{self.source}: $.{key}: " if self.is_file and key not in self.overridden else ""

    def table(self, kind: str, name: str) -> Mapping[str, Any]:
        tables: Tables = getattr(self, kind, {}) if kind != "fixtures" else {}
        return next((t for key, t in tables.items() if canonical(key) == canonical(name)), {})

    def override(self, section: str, **values: Any) -> "Config":
        """A copy with these keys of one section replaced. None leaves a key as it is."""
        given = {key: value for key, value in values.items() if value is not None}
        overridden = (*self.overridden, *(f"{section}.{key}" for key in given))
        try:
            changed = {section: evolve(getattr(self, section), **given)}
            return evolve(self, overridden=overridden, **changed)
        except ValueError as error:
            raise InputError(f"{error}.") from None


def with_judge_model(config: Config, model: str | None) -> Config:
    """The config with `--model PROVIDER:MODEL` in place of the one under [judge]."""
    if model is None:
        return config
    provider, name = split_model(model)
    return config.override("judge", provider=provider, model=name)


def split_model(model: str) -> tuple[str, str]:
    """The two halves of `--model PROVIDER:MODEL`."""
    provider, _, name = model.partition(":")
    if not (provider and name):
        raise InputError(f"--model {model}: write PROVIDER:MODEL, as in openai:{model.strip(':')}.")
    return provider, name


def option_name(key: str) -> str:
    """Keys in a plugin's table ignore case, and accept `-` for `_`."""
    return key.lower().replace("-", "_")


def plugin_target(table: Mapping[str, Any], name: str) -> Any:
    """What the table called `name` loads: its `plugin` key, however spelt, or else that name."""
    return next((value for key, value in table.items() if option_name(key) == "plugin"), name)


def load_config(source: "Config | Mapping[str, Any] | str | Path | None" = None) -> Config:
    """The config in a file or a mapping. By default, `bench.toml` if the working folder has one."""
    if isinstance(source, Config):
        return source
    if isinstance(source, Mapping):
        return _build(source, Path.cwd(), _NO_FILE)
    path = Path(source or CONFIG_NAME)
    if source is None and not path.exists():
        above = (folder / CONFIG_NAME for folder in Path.cwd().parents)
        return Config(overlooked=next(filter(os.path.isfile, above), None))
    return _build(read_toml(path), path.absolute().parent, str(path))


def _build(data: Mapping[str, Any], folder: Path, source: str) -> Config:
    try:
        settings = from_options(Settings, _with_flat_metrics(data), "$", folder)
    except ShapeError as error:
        raise InputError(f"{source}: {error}") from None
    sections = {name: getattr(settings, name) for name in Settings.__annotations__}
    for kind, tables in sections.items():
        spelt: dict[str, str] = {}
        for name in tables if isinstance(tables, Mapping) else ():
            if (first := spelt.setdefault(canonical(name), name)) != name:
                raise InputError(
                    f"{source}: $.{kind}.{name}: [{kind}.{first}] has the same name. "
                    "Merge the two tables, or rename one."
                )
    if settings.run.data is not None and not settings.run.data.is_dir():
        raise InputError(f"{source}: $.run.data: {settings.run.data} is not a folder.")
    names_fixtures = "run.fixtures" in (key.lower() for key, _ in flatten(data))
    return Config(**sections, folder=folder, source=source, names_fixtures=names_fixtures)


def _with_flat_metrics(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """TOML reads an unquoted `guardian.f1 = 70` as a nested table."""
    gate = data.get("gate")
    if not isinstance(gate, Mapping):
        return data
    flat = {
        key: dict(flatten(gate[key]))
        for key in ("floors", "tolerances")
        if isinstance(gate.get(key), Mapping)
    }
    return {**data, "gate": {**gate, **flat}}


def flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The leaves of nested tables, under dotted keys."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
