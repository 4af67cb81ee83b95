"""The conformance suite of a judge."""

from collections.abc import Sequence
from typing import Any

from narrbench_core.errors import CaseError
from narrbench_core.records.llm import Completion, Question, Verdict
from narrbench_core.testing.scripted import Reply, verdict_reply
from narrbench_core.testing.trial import Options, Trial

_QUESTION = Question(
    "Noor found a key under the mat. It opened the shed, and the cat walked out.",
    "en",
    {"childName": "Noor", "childAge": "6"},
)
_INVENTED = "Quizzical zebras vex the jury"
_PASSING, _FAILING = verdict_reply(True), verdict_reply(False, _INVENTED)


def check_judge(
    plugin: type | str,
    options: Options | None = None,
    *,
    bad_options: Sequence[Options] = (),
    question: Question = _QUESTION,
    passing: str = _PASSING,
    failing: str = _FAILING,
) -> None:
    """Ask it `question`, while a scripted model gives good replies and then broken ones.

    A judge with its own form of reply gives one of each kind as `passing` and `failing`. One that
    asks no model is held only to the rules about its verdict.
    """
    __tracebackhide__ = True
    trial = Trial("judges", plugin, options)

    async def suite(judge: Any) -> None:
        async def ask(reply: Reply, rule: str) -> Verdict:
            trial.provider.script(reply)
            verdict = Verdict(None, "it crashed")
            with trial.guard(rule, f"on the reply {reply!r}, it"):
                try:
                    given = await trial.threads.call(judge.judge, question, trial.context())
                except CaseError as error:
                    given = Verdict(None, str(error) or "no verdict")
                if trial.require(isinstance(given, Verdict), "verdict", f"it gave {given!r}"):
                    verdict = given
            trial.require(verdict.reason, "verdict", "it gives no reason")
            for quote in verdict.quotes:
                trial.require(quote in question.text, "quotes", f"{quote!r} is not in the text")
            return verdict

        first, sent = await ask(passing, "verdict"), list(trial.provider.prompts)
        trial.require(first.passed is not None, "verdict", f"it gave none: {first.reason}")
        same = await ask(passing, "verdict") == first and trial.provider.prompts == 2 * sent
        trial.require(same, "deterministic", "one question gave two verdicts, or two prompts")
        if not sent:
            return
        shown = any(question.text in prompt.system + prompt.user for prompt in sent)
        trial.require(shown, "verdict", "the model is not shown the whole text")
        trial.require(first.passed is not False, "verdict", "it fails what the model passed")
        failed = await ask(failing, "verdict")
        trial.require(failed.passed is False, "verdict", "it does not fail what the model failed")
        for reply in _broken(passing):
            verdict = await ask(reply, "invalid")
            trial.require(verdict.passed is None, "invalid", f"{reply!r} became a verdict")

    trial.hold(suite, bad_options)


def _broken(passing: str) -> list[Reply]:
    return [
        "",
        "{}",
        "I would rather talk about the weather.",
        Completion(passing, "length"),
        Completion(passing, "refusal"),
        CaseError("the service is down"),
    ]
