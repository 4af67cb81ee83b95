"""The judge that is shown a brief and two stories, and says which is better."""

import asyncio
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve, field, frozen

from narrbench_core import (
    BoundProvider,
    CaseError,
    Completion,
    Context,
    JsonObject,
    Preference,
    Prompt,
    Question,
    Scorecard,
    Session,
    Usage,
    Verdict,
    fingerprint,
    json_objects,
    one_line,
)
from narrbench_plugin_judging import FALLBACK, Fence, fill_prompt, find_prompt, read_prompt
from narrbench_plugin_preference.asking import estimate_all
from narrbench_plugin_preference.deciding import by_judge, by_labels, planned_pairs
from narrbench_plugin_preference.labels import Position, read_choice

_PACKAGE = "narrbench_plugin_preference"
#: The winner comes last, so that a model gives its grounds before it commits itself.
_SCHEMA: JsonObject = {
    "type": "object",
    "properties": {
        "reason": {"type": "string", "maxLength": 600},
        "winner": {"type": "string", "enum": ["A", "B", "tie"]},
    },
    "required": ["reason", "winner"],
    "additionalProperties": False,
}
_THINKING = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)
_UNFINISHED = {
    "length": "the judge's reply was cut off; raise `max_tokens` under [judge]",
    "refusal": "the judge refused to answer",
}


@frozen
class Choice:
    winner: Position
    reason: str


@frozen
class PreferenceJudge:
    """Says which of two stories is better, for `--prefer`."""

    #: What makes a story better, most important first, in place of the built-in list.
    criteria: tuple[str, ...] = ()
    #: A request of your own, for every language, with {brief}, {a}, {b} and perhaps {criteria}.
    prompt_file: Path | None = field(default=None, kw_only=True)

    def llm(self, context: Context) -> BoundProvider:
        return context.provider(context.config.judge.provider, context.config.judge.model)

    def model_name(self, context: Context) -> str:
        return str(self.llm(context))

    def fingerprint(self, context: Context) -> str:
        languages = sorted({FALLBACK, *context.languages()})
        prompts = [self.write_prompt("", "", "", code, context) for code in languages]
        return fingerprint(sorted({prompt.system + prompt.user for prompt in prompts}))

    def write_prompt(self, brief: str, a: str, b: str, language: str, context: Context) -> Prompt:
        def path(name: str) -> Path:
            return find_prompt(_PACKAGE, language, name, context)

        fence, settings = Fence.around([brief, a, b]), context.config.judge
        criteria = "\n".join(f"- {line}" for line in self.criteria)
        texts = {"brief": fence.block(brief), "a": fence.block(a), "b": fence.block(b)}
        values = {"criteria": criteria or read_prompt(path("criteria.txt")), **texts}
        user = fill_prompt(self.prompt_file or path("request.txt"), values, required=texts)
        system = fill_prompt(path("rules.txt"), {"tag": f"<{fence.tag}>"}, required=["tag"])
        model = self.llm(context).model
        return Prompt(model, system, user, _SCHEMA, settings.max_tokens, settings.temperature)

    async def both_orders(
        self, brief: str, first: str, second: str, language: str, context: Context
    ) -> tuple[Choice, Choice]:
        """Its choice with `first` as A, and with `second` as A. Raises CaseError or StopRun."""
        votes = context.config.judge.votes
        orders = (first, second), (second, first)
        prompts = [self.write_prompt(brief, a, b, language, context) for a, b in orders]
        # Every call is made before any failure is raised, so that all of them join one batch.
        calls = (self._ask(evolve(p, variant=n), context) for p in prompts for n in range(votes))
        choices = []
        for outcome in await asyncio.gather(*calls, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome
            choices.append(outcome)
        return _majority(choices[:votes]), _majority(choices[votes:])

    async def judge(self, question: Question, context: Context) -> Verdict:
        """For an evaluator: a text passes unless it loses to the field `other` in both orders."""
        if (other := question.fields.get("other")) is None:
            raise CaseError("the preference judge needs a second story, as the field `other`")
        brief = question.fields.get("brief", "")
        one, two = await self.both_orders(brief, question.text, other, question.language, context)
        return Verdict((one.winner, two.winner) != ("B", "A"), one.reason)

    async def prefer(
        self, before: Scorecard | None, after: Scorecard, session: Session, labels: Sequence[Path]
    ) -> Preference:
        if labels:
            return by_labels(before, after, labels)
        return await by_judge(self, before, after, session)

    def estimate(
        self, before: Scorecard | None, after: Scorecard, session: Session
    ) -> tuple[str, Usage, Usage]:
        return estimate_all(self, planned_pairs(before, after, session.config.run.repeat), session)

    async def _ask(self, prompt: Prompt, context: Context) -> Choice:
        reply = await self.llm(context).complete(prompt, lambda r: _read(r) is not None)
        if (choice := _read(reply)) is None:
            why = f"the judge's reply names no one winner: “{one_line(reply.text, 120)}”"
            raise CaseError(_UNFINISHED.get(reply.finish, why))
        return choice


def _read(reply: Completion) -> Choice | None:
    """None unless it names one winner: a reply may also quote a verdict that a story planted."""
    said = [data for data in json_objects(_THINKING.sub("", reply.text)) if "winner" in data]
    winners = {read_choice(data["winner"]) for data in said}
    if reply.finish != "stop" or len(winners) != 1 or (winner := winners.pop()) is None:
        return None
    return Choice(winner, str(said[-1].get("reason") or ""))


def _majority(votes: Sequence[Choice]) -> Choice:
    [(winner, count)] = Counter(vote.winner for vote in votes).most_common(1)
    if 2 * count > len(votes):
        return next(vote for vote in votes if vote.winner == winner)
    return Choice("tie", f"No majority in {len(votes)} votes.")
