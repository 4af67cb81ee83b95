"""The conformance suite of a provider."""

from collections.abc import Callable, Sequence
from typing import Any

from narrbench_core.errors import CaseError, StopRun, TransientError
from narrbench_core.records.llm import Completion, Price, Prompt
from narrbench_core.redaction import redact
from narrbench_core.testing.trial import SUBJECT, Options, Trial

_REPLIES = (
    Completion(" Il était une fois 一只猫 🐈\n", "stop", 11, 7),
    Completion("Once upon a", "length", 11, 3),
)
#: The harness retries the first kind, stops at the second, and gives up one case for the third.
_STATUSES = {429: TransientError, 500: TransientError, 401: StopRun, 400: CaseError}


def check_provider(
    plugin: type | str,
    options: Options | None = None,
    *,
    serve: Callable[[Completion | int], object],
    bad_options: Sequence[Options] = (),
) -> None:
    """Have it call a stand-in for its service, at which `options` must point it.

    `serve` makes the stand-in give this completion from now on, in the service's own form, or
    fail with this HTTP status.
    """
    __tracebackhide__ = True
    trial = Trial("providers", plugin, options)

    async def suite(provider: Any) -> None:
        prompt = None
        with trial.guard("protocol", "reading its endpoint, default model and price"):
            _check_declarations(trial, provider)
            if hasattr(provider, "connect"):
                await trial.threads.call(provider.connect)
            prompt = Prompt(provider.default_model, "Tell stories.", "A cat.", max_tokens=16)
        if prompt is None:
            return
        for reply in _REPLIES:
            serve(reply)
            with trial.guard("completion", "complete(prompt)"):
                got = await trial.threads.call(provider.complete, prompt)
                trial.require(got == reply, "completion", f"{reply} came back as {got}")
        for status, wanted in _STATUSES.items():
            serve(status)
            try:
                outcome = await trial.threads.call(provider.complete, prompt)
            except Exception as error:
                outcome = error
            retried = isinstance(outcome, TransientError)
            right = isinstance(outcome, wanted) and retried == (wanted is TransientError)
            fault = f"status {status} must raise {wanted.__name__}, but gave {outcome!r}"
            trial.require(right, "faults", fault)

    trial.hold(suite, bad_options)


def _check_declarations(trial: Trial, provider: Any) -> None:
    endpoint, model = provider.endpoint, provider.default_model
    named = all(isinstance(text, str) and text for text in (endpoint, model))
    trial.require(named, "protocol", "`endpoint` and `default_model` must be text")
    trial.require(redact(endpoint) == endpoint, "secrets", "`endpoint` holds a key")
    same = trial.build("providers", SUBJECT, {}).endpoint == endpoint
    trial.require(
        same, "deterministic", "`endpoint` varies, so no reply would be found in the cache"
    )
    for name in (model, "a-model-that-nobody-offers"):
        price = provider.price(name)
        fault = f"the price of {name} is {price!r}. Give a Price, or None if it is unknown"
        trial.require(price is None or isinstance(price, Price), "protocol", fault)
