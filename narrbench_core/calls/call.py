"""The path of one LLM call: the cache, then tries, each admitted by the caps and the rate limit."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from attrs import evolve

from narrbench_core.calls.budget import Admission, Budget
from narrbench_core.calls.cache import Cache, Replies, cache_key
from narrbench_core.calls.retries import unless_stalled, with_retries, without_timeout
from narrbench_core.errors import AnswerPending, InputError, NarrbenchError, StopRun
from narrbench_core.records.llm import (
    Completion,
    Price,
    Prompt,
    Usage,
    one_call,
    prompt_tokens,
    tokens_in,
)
from narrbench_core.redaction import redact, secrets, with_remembered

if TYPE_CHECKING:
    from narrbench_core.context import Context
    from narrbench_core.loading.session import Session

Accept = Callable[[Completion], bool]
_FROM_CACHE = Usage(cached=1)
_PENDING = Usage(pending=1)


class Calls:
    """Makes a session's LLM calls, through its cache, retries and budget."""

    def __init__(self, session: Session) -> None:
        self._session = session
        config = session.config
        self.budget = Budget(config.limits)
        #: An executor replaces it on its workers with a proxy for the coordinator's.
        self.admission: Admission = self.budget
        self._cache = Cache(config.folder, session.warnings.setdefault)
        #: The reply cache, for which an executor likewise sets a proxy on its workers.
        self.replies: Replies = self._cache
        self._secrets = secrets()
        self._connecting = asyncio.Lock()
        self._connected: set[str] = set()

    def price(self, name: str, model: str) -> Price | None:
        """The model's price, or None if it is unknown. Under a cost cap, that is an InputError."""
        price: Price | None = self._session.plugin("providers", name).price(model)
        if price is None and self._session.config.limits.max_cost is not None:
            raise InputError(
                f"a cost cap needs the price of {name}:{model}, which is unknown. In bench.toml, "
                f'write "{model}" = {{ input = 1.0, output = 5.0 }} under '
                f"[providers.{name}.prices], in dollars per million tokens; or cap `max_tokens` "
                "under [limits] instead."
            )
        return price

    def cached(self, name: str, prompt: Prompt, repeat: int) -> Completion | None:
        wanted = self._session.config.run.cache
        return self._cache.get(self._key(name, prompt, repeat)) if wanted else None

    async def complete(
        self, name: str, prompt: Prompt, context: Context, accept: Accept | None = None
    ) -> Completion:
        key = self._key(name, prompt, context.repeat) if self._session.config.run.cache else None
        reply = None if key is None else await self.replies.recall(key)
        if reply is not None and _usable(reply, accept):
            context.usage += _FROM_CACHE
            return reply
        if name not in self._connected:
            await without_timeout(self._connect(name), context)
        reply = await with_retries(partial(self._try, name, prompt, context), context)
        if (masked := redact(reply.text, with_remembered(self._secrets))) != reply.text:
            if context.under_test:
                return reply  # Not cached: it must be neither stored as it is, nor scored masked.
            reply = evolve(reply, text=masked)
        if key is not None and _usable(reply, accept):
            await self.replies.keep(key, reply)
        return reply

    def _key(self, name: str, prompt: Prompt, repeat: int) -> str:
        return cache_key(self._session.plugin("providers", name).endpoint, prompt, repeat)

    async def _connect(self, name: str) -> None:
        """Loading an SDK takes a second, which must not be mistaken for a stall."""
        provider = self._session.plugin("providers", name)
        async with self._connecting:
            if name not in self._connected and hasattr(provider, "connect"):
                await self._session.threads.call(provider.connect)
            self._connected.add(name)

    async def _try(self, name: str, prompt: Prompt, context: Context) -> Completion:
        provider, price = self._session.plugin("providers", name), self.price(name, prompt.model)
        most = one_call(prompt_tokens(prompt), prompt.max_tokens, price)
        ticket = await without_timeout(self.admission.admit(most), context)
        taken, stop = Usage(), None
        if context.repeat:
            prompt = evolve(prompt, repeat=context.repeat)
        try:
            call = self._session.threads.call(provider.complete, prompt)
            reply: Completion = await unless_stalled(call, context)
            if reply.input_tokens or reply.output_tokens:
                taken = one_call(reply.input_tokens, reply.output_tokens, price)
            else:
                context.warn(f"{name} reports no token counts, so tokens and cost are estimates")
                taken = one_call(most.input_tokens, tokens_in(reply.text), price)
            context.usage += taken
            if reply.warning:
                context.warn(reply.warning)
            return reply
        except NarrbenchError as error:
            stop = redact(str(error)) if isinstance(error, StopRun) else None
            if error.billed is None:
                taken = most
            elif any(error.billed):
                taken = one_call(*error.billed, price)
                context.usage += taken
            if isinstance(error, AnswerPending):
                context.usage += _PENDING
                taken += _PENDING
            raise
        finally:
            await self.admission.settle(ticket, taken, stop)


def _usable(reply: Completion, accept: Accept | None) -> bool:
    return reply.finish == "stop" and bool(reply.text.strip()) and (accept is None or accept(reply))
