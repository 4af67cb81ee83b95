"""The plugins of one run or command, each built once from its table in the config."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs
from attrs import evolve

from narrbench_core.calls.call import Calls
from narrbench_core.concurrency.threads import Threads
from narrbench_core.config import (
    Config,
    SystemSettings,
    flatten,
    load_config,
    option_name,
    plugin_target,
    split_model,
)
from narrbench_core.context import Context
from narrbench_core.errors import InputError, NarrbenchError, PluginError, choices
from narrbench_core.formats.convert import ShapeError, fields_of, from_options
from narrbench_core.loading.generators import LOCAL, System, as_system, output_mapping
from narrbench_core.loading.languages import LanguageResources
from narrbench_core.loading.local_code import load_object
from narrbench_core.loading.registry import Registry
from narrbench_core.names import canonical
from narrbench_core.records.output_mapping import OutputMapping
from narrbench_core.records.task import Case, Request, Task

DEFAULT_PROVIDER = "openai"
_REQUIRED = {
    "evaluators": ("task", "version", "metrics", "evaluate"),
    "judges": ("judge",),
    "providers": ("complete",),
    "languages": ("sentences", "words"),
    "executors": ("start", "perform"),
    "fixtures": ("records",),
    "reports": ("render",),
}
_OUTPUT_KEYS = frozenset({"output_map", "output_format"})
ConfigRef = Config | Mapping[str, Any] | str | Path | None


class Session:
    """A config with its plugins. Use it in `async with`, so that the plugins are closed.

    `objects` holds ready-made plugins by kind and name, such as {"generators": {"mine": f}}.
    """

    def __init__(
        self, config: Config | None = None, objects: Mapping[str, Mapping[str, Any]] | None = None
    ) -> None:
        self.config = config or load_config()
        self.objects = objects or {}
        #: Where BENCH_PROVIDER and BENCH_MODEL are read.
        self.environment: Mapping[str, str] = os.environ
        self.registry = Registry()
        self.threads = Threads()
        self.texts = LanguageResources(
            self.registry, lambda code: self.plugin("languages", code), self.config.run.data
        )
        #: An ordered set.
        self.warnings: dict[str, None] = {}
        #: Called by `Context.report_progress` with the step, its finished parts and their total.
        self.on_progress: Callable[[str, int, int], None] | None = None
        if above := self.config.overlooked:
            self.warnings[f"{above} is not in the working folder, so it is not used: see -c"] = None
        self._built: dict[tuple[str, str], Any] = {}
        self._systems: dict[tuple[str, str], System] = {}
        self._task_options: dict[str, Any] = {}
        self._lock = threading.RLock()

    async def __aenter__(self) -> "Session":
        return self

    async def __aexit__(self, *_: object) -> None:
        for plugin in self._built.values():
            if hasattr(plugin, "close"):
                await self.threads.call(plugin.close)
        self.threads.close()

    @cached_property
    def calls(self) -> Calls:
        return Calls(self)

    def context(self, task: Task[Any, Any] | None = None) -> Context:
        """A context for work outside a run."""
        return Context(self, task)

    def plugin(self, kind: str, name: str) -> Any:
        """The plugin of this name, with its options from the config."""
        if name in self.objects.get(kind, ()):
            return self.objects[kind][name]
        key = kind, canonical(name)
        if key not in self._built:
            with self._lock:
                if key not in self._built:
                    self._built[key] = self.build(kind, name, self.config.table(kind, name))
        return self._built[key]

    def built(self) -> list[tuple[str, str]]:
        """The kind and name of each plugin that has been asked for."""
        return list(self._built)

    def build(self, kind: str, name: str, table: Mapping[str, Any]) -> Any:
        """A new instance of a plugin, from this table of options."""
        cls = self.plugin_class(kind, name, table)
        shared = _shared_keys(cls) if kind == "generators" else {"plugin"}
        options = {k: v for k, v in table.items() if option_name(k) not in shared}
        where = f"$.{kind}.{name}"
        try:
            if attrs.has(cls):
                plugin = from_options(cls, options, where, self.config.folder)
            elif options:
                raise ShapeError([f"{where}: takes no options, so remove {', '.join(options)}."])
            else:
                plugin = cls() if isinstance(cls, type) else cls
            missing = [member for member in _REQUIRED.get(kind, ()) if not hasattr(plugin, member)]
        except InputError as error:
            raise InputError(f"{self.config.source}: {error}") from None
        except NarrbenchError:
            raise
        except (Exception, SystemExit) as error:
            raise PluginError(f"{name} failed to start: {type(error).__name__}: {error}") from error
        if missing:
            raise PluginError(
                f"{name} cannot be one of the {kind}: it has no {', '.join(missing)}."
            )
        return plugin

    def plugin_class(self, kind: str, name: str, table: Mapping[str, Any]) -> Any:
        target = plugin_target(table, name)
        configured = getattr(self.config, kind, {})
        where = f"{self.config.source}: $.{kind}.{name}: "
        if name not in configured:
            where = self._named_at(kind, name)
        try:
            if not isinstance(target, str):
                raise InputError("`plugin` must be the name of a plugin.")
            if ":" in target:
                return load_object(target, self.config.folder)
            if not self.registry.has(kind, target):
                also = [key for key in configured if key != name]
                also += [LOCAL] if kind == "generators" and self.registry.names(kind) else []
                raise InputError(self.registry.unknown(kind, target, also))
        except InputError as error:
            raise InputError(f"{where}{error}") from None
        return self.registry.load(kind, target)

    def _named_at(self, kind: str, name: str) -> str:
        """How a message about a plugin with no table begins: with where its name came from."""
        config = self.config
        for its_kind, key, names in (
            ("evaluators", "run.evaluators", config.run.evaluators),
            ("generators", "run.generators", config.run.generators),
            ("executors", "run.executor", [config.run.executor]),
            ("providers", "judge.provider", [config.judge.provider]),
        ):
            if its_kind == kind and canonical(name) in map(canonical, filter(None, names)):
                return config.place(key)
        usual = self.environment.get("BENCH_PROVIDER", "")
        return "BENCH_PROVIDER: " if kind == "providers" and canonical(usual) == name else ""

    def needs_options(self, kind: str, name: str) -> bool:
        """Whether a plugin cannot be used until the user has configured it."""
        cls = self.registry.load(kind, name)
        fields = fields_of(cls).values() if attrs.has(cls) else ()
        return any(field.default is attrs.NOTHING for field in fields)

    def task(self, name: str) -> Task[Any, Any]:
        """A task of an installed evaluator."""
        tasks = {}
        for other in sorted(self.registry.names("evaluators"), key=lambda other: other != name):
            if not self.needs_options("evaluators", other):
                task: Task[Any, Any] = self.plugin("evaluators", other).task
                if task.name == canonical(name):
                    return task
                tasks[task.name] = task
        raise InputError(f"unknown task {name!r}. {choices(name, tasks)}")

    def task_options(self, task: Task[Any, Any]) -> Any:
        """Its table under [tasks], as its `options_type`."""
        if task.name not in self._task_options:
            table, where = self.config.table("tasks", task.name), f"$.tasks.{task.name}"
            try:
                if table and task.options_type is None:
                    raise ShapeError([f"{where}: takes no options, so remove the table."])
                self._task_options[task.name] = task.options_type and from_options(
                    task.options_type, table, where, self.config.folder
                )
            except ShapeError as error:
                raise InputError(f"{self.config.source}: {error}") from None
        return self._task_options[task.name]

    def request(self, case: Case[Any], context: Context) -> Request:
        """The request of the context's task, with instructions that follow the config."""
        task = context.task
        assert task is not None
        requirements: dict[str, str] = {}
        for evaluator in self._evaluators_with_requirements:
            if evaluator.task.name == task.name:
                requirements |= evaluator.requirements(case, context)
        request = task.request(case, context.repeat)
        instructions = task.instruct(case, requirements, context)
        if instructions is task.instructions:
            return request
        return evolve(request, instructions=instructions)

    @cached_property
    def _evaluators_with_requirements(self) -> list[Any]:
        """All configured ones, run or not, so that `--evaluator` changes no prompt or cache key."""
        names = [*self.config.evaluators, *self.objects.get("evaluators", ())]
        evaluators = (self.plugin("evaluators", name) for name in names)
        return [evaluator for evaluator in evaluators if hasattr(evaluator, "requirements")]

    def system_settings(self, name: str) -> SystemSettings:
        table = self.config.table("generators", name)
        shared = {option_name(k): v for k, v in table.items()}
        target = shared["plugin"] = plugin_target(table, "") or None
        if not self._is_local(name, target):
            loads = target is not None or self.registry.has("generators", name)
            loads = loads and name not in self.objects.get("generators", ())
            in_doubt = loads and not _OUTPUT_KEYS.isdisjoint(shared)
            keys = _shared_keys(self.plugin_class("generators", name, table) if in_doubt else None)
            shared = {k: v for k, v in shared.items() if k in keys}
        if isinstance(shared.get("detector_map"), Mapping):
            shared["detector_map"] = dict(flatten(shared["detector_map"]))
        try:
            return from_options(SystemSettings, shared, f"$.generators.{name}", self.config.folder)
        except ShapeError as error:
            raise InputError(f"{self.config.source}: {error}") from None

    def output_mapping(self, name: str) -> OutputMapping | None:
        """How a generator's outputs are read. The generator itself is not built."""
        return output_mapping(self.system_settings(name))

    def is_local(self, name: str) -> bool:
        return self._is_local(name, self.system_settings(name).plugin)

    def _is_local(self, name: str, plugin: object) -> bool:
        given = name in self.objects.get("generators", ())
        return not given and canonical(str(plugin or name)) == LOCAL

    def tasks_of(self, name: str) -> tuple[str, ...] | None:
        """The tasks that a generator declares, if it declares any."""
        declared = self.system_settings(name).tasks
        if declared is None and self.is_local(name):
            names = self.registry.names("generators")
            return tuple(n.removeprefix(f"{LOCAL}.") for n in names if n.startswith(f"{LOCAL}."))
        tasks = declared if declared is not None else self.system(name, "").tasks
        return None if tasks is None else tuple(map(canonical, tasks))

    def system(self, name: str, task: str) -> System:
        """The generator of this name, as it does this task."""
        if (name, task) not in self._systems:
            generator = self.plugin(
                "generators", f"{LOCAL}.{task}" if self.is_local(name) else name
            )
            settings = self.system_settings(name)
            try:
                self._systems[name, task] = as_system(generator, settings)
            except InputError as error:
                if not self.config.table("generators", name):
                    raise
                raise InputError(f"{self.config.source}: $.generators.{name}: {error}") from None
        return self._systems[name, task]

    def choose_model(self, provider: str | None, model: str | None) -> tuple[str, str]:
        usual = self.environment.get("BENCH_PROVIDER") or DEFAULT_PROVIDER
        if not (provider or self.environment.get("BENCH_PROVIDER")):
            named = model or self.environment.get("BENCH_MODEL")
            other = self.default_provider != usual
            if other and not (named and self.plugin("providers", usual).price(named)):
                usual = self.default_provider
        provider = canonical(provider or usual)
        default = self.plugin("providers", provider).default_model
        if provider == canonical(usual):
            model = model or self.environment.get("BENCH_MODEL")
        return provider, model or default

    @cached_property
    def default_provider(self) -> str:
        """`openai`, unless that has no key or options, and just one other provider has a key."""
        names = self.registry.names("providers")
        if self.config.table("providers", DEFAULT_PROVIDER) or DEFAULT_PROVIDER not in names:
            return DEFAULT_PROVIDER
        usual = self.plugin("providers", DEFAULT_PROVIDER)
        if getattr(usual, "has_key", True):
            return DEFAULT_PROVIDER
        ready = []
        for name in names:
            with suppress(NarrbenchError):  # One that nobody asked for may be broken.
                other = self.plugin("providers", name)
                # Text that was meant for the user's own server must not go to a public one.
                if getattr(other, "has_key", False) and other.has_address >= usual.has_address:
                    ready.append(name)
        return ready[0] if len(ready) == 1 else DEFAULT_PROVIDER


def _shared_keys(generator: Any) -> set[str]:
    """The keys of a generator's table that the harness reads, and does not pass on as options.

    A plugin that has its own `output_map` or `output_format` option still receives it.
    """
    own = fields_of(generator) if isinstance(generator, type) and attrs.has(generator) else ()
    return fields_of(SystemSettings).keys() - _OUTPUT_KEYS.intersection(own)


def open_session(
    generator: Any = None,
    *,
    evaluators: Any = None,
    config: ConfigRef = None,
    models: Sequence[str] | str | None = None,
    tags: Sequence[str] | str | None = None,
    llm: bool | None = None,
    repeat: int | None = None,
    concurrency: int | None = None,
    timeout: float | None = None,
    cache: bool | None = None,
    private: bool | None = None,
    max_cost: float | None = None,
    providers: Mapping[str, Any] | None = None,
) -> Session:
    """A session on the config, with these arguments laid over it. See `arun`.

    `providers` are ready-made ones by name, such as a test's ScriptedProvider.
    """
    settings = load_config(config).override("limits", max_cost=max_cost)
    generator_names, generator_objects = _named(generator)
    evaluator_names, evaluator_objects = _named(evaluators)
    added = {model: _llm_table(model) for model in listed(models)}
    if added and not generator_names and not generator_objects:
        generator_names = list(settings.run.generators or settings.generators)
    generator_names += added
    settings = evolve(settings, generators={**settings.generators, **added}).override(
        "run",
        generators=tuple(generator_names) if generator_names or generator_objects else None,
        evaluators=(*evaluator_names, *evaluator_objects) or None,
        tags=tuple(listed(tags)) or None,
        llm=llm,
        repeat=repeat,
        concurrency=concurrency,
        timeout=timeout,
        cache=cache,
        private=private,
    )
    objects = {"generators": generator_objects, "evaluators": evaluator_objects}
    return Session(settings, {**objects, "providers": providers or {}})


def listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple | set) else [value]


def _named(value: Any) -> tuple[list[str], dict[str, Any]]:
    """The names of plugins among these, and the ready-made objects under names of their own."""
    if isinstance(value, Mapping):
        return [], {name: _instance(item) for name, item in value.items()}
    names: list[str] = []
    objects: dict[str, Any] = {}
    for item in map(_instance, listed(value)):
        if isinstance(item, str):
            names.append(item)
            continue
        name = getattr(item, "name", None) or getattr(item, "__name__", type(item).__name__)
        objects[f"{name}-{len(objects) + 1}" if name in objects else str(name)] = item
    return names, objects


def _instance(item: Any) -> Any:
    return item() if isinstance(item, type) else item


def _llm_table(model: str) -> dict[str, str]:
    provider, name = split_model(model)
    return {"plugin": "llm", "provider": provider, "model": name}
