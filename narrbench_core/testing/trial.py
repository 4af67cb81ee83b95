"""What every suite shares: the plugin in a session of its own, and the rules that it broke."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import attrs

from narrbench_core.concurrency.threads import run_to_end
from narrbench_core.config import load_config
from narrbench_core.errors import InputError, NarrbenchError
from narrbench_core.formats.convert import fields_of
from narrbench_core.loading.session import Session
from narrbench_core.redaction import redact
from narrbench_core.testing.scripted import ScriptedProvider, verdict_reply

Options = Mapping[str, Any]
#: The name of the plugin on trial, which no installed plugin can have.
SUBJECT = "<tested>"
SCRIPTED = "scripted"
#: Enough examples of a broken rule to see its pattern.
_SHOWN = 3


class Nonconformance(AssertionError):
    """A plugin breaks its protocol. `broken` has the faults under each rule's name."""

    def __init__(self, plugin: str, broken: Mapping[str, Sequence[str]]) -> None:
        lines = [f"{rule}: {fault}" for rule in broken for fault in broken[rule][:_SHOWN]]
        super().__init__("\n  ".join([f"{plugin} does not conform", *lines]))
        self.broken = broken


class Trial(Session):
    """The session of one conformance suite. Judges ask a scripted provider, uncached."""

    def __init__(
        self,
        kind: str,
        plugin: type | str,
        options: Options | None,
        provider: ScriptedProvider | None = None,
    ) -> None:
        self.provider = provider or ScriptedProvider(verdict_reply(True))
        settings = {
            "run": {"cache": False, "llm": True},
            "judge": {"provider": SCRIPTED},
            "limits": {"retries": 0},
        }
        super().__init__(load_config(settings), {"providers": {SCRIPTED: self.provider}})
        self._kind, self._options = kind, dict(options or {})
        self._class = self.registry.load(kind, plugin) if isinstance(plugin, str) else plugin
        if not isinstance(self._class, type):
            raise TypeError("give the plugin's class or its name, and its options as `options`")
        self._broken: dict[str, list[str]] = {}

    def plugin_class(self, kind: str, name: str, table: Mapping[str, Any]) -> Any:
        return self._class if name == SUBJECT else super().plugin_class(kind, name, table)

    def build(self, kind: str, name: str, table: Mapping[str, Any]) -> Any:
        return super().build(kind, name, {**self._options, **table} if name == SUBJECT else table)

    def choose_model(self, provider: str | None, model: str | None) -> tuple[str, str]:
        """Whichever provider a plugin asks for, it gets the scripted one."""
        return SCRIPTED, model or self.provider.default_model

    def require(self, holds: object, rule: str, fault: str) -> bool:
        if not holds and (fault := redact(fault)) not in self._broken.setdefault(rule, []):
            self._broken[rule].append(fault)
        return bool(holds)

    @contextmanager
    def guard(self, rule: str, doing: str) -> Iterator[None]:
        """A crash inside breaks the rule, and the trial goes on."""
        try:
            yield
        except Exception as error:
            self.require(False, rule, f"{doing} raised {type(error).__name__}: {error}")

    def hold(self, suite: Callable[[Any], Awaitable[None]], bad_options: Sequence[Options]) -> None:
        """Run the suite on the plugin, and raise Nonconformance if any rule was broken."""
        __tracebackhide__ = True
        run_to_end(self._hold(suite, bad_options))
        if self._broken:
            raise Nonconformance(self._class.__name__, self._broken)

    async def _hold(
        self, suite: Callable[[Any], Awaitable[None]], bad_options: Sequence[Options]
    ) -> None:
        async with self:
            try:
                subject = self.plugin(self._kind, SUBJECT)
            except NarrbenchError as error:
                self.require(False, "protocol", str(error))
                return
            self._check_options(bad_options)
            await suite(subject)

    def _check_options(self, bad_options: Sequence[Options]) -> None:
        fault = "it is not an attrs class, so bench.toml cannot give it options. Add @attrs.frozen"
        if not self.require(attrs.has(self._class), "options", fault):
            return
        for name in fields_of(self._class):
            fault = f"`{name}` takes a value of any type. Annotate it with the type that it needs"
            self.require(self._refuses({name: object()}), "options", fault)
        for table in bad_options:
            fault = f"{table} is not refused. Raise ValueError from a validator"
            self.require(self._refuses(table), "options", fault)

    def _refuses(self, table: Options) -> bool:
        try:
            self.build(self._kind, SUBJECT, table)
        except NarrbenchError as error:
            return isinstance(error, InputError)
        return False
