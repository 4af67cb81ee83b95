"""A provider that sends nothing, and answers as a test tells it to."""

from collections.abc import Callable

from narrbench_core.formats.json_text import dump_json
from narrbench_core.records.llm import Completion, Price, Prompt

Answer = str | Completion | Exception
Reply = Answer | Callable[[Prompt], Answer]


class ScriptedProvider:
    """Gives these replies in turn, and then the last one for ever.

    A reply is text, a Completion, an exception to raise, or a function from the prompt to one of
    those. `prompts` keeps all that it was sent.
    """

    endpoint = "scripted"
    default_model = "scripted"

    def __init__(self, first: Reply, *later: Reply, price: Price | None = None) -> None:
        self.prompts: list[Prompt] = []
        self._price = price
        self.script(first, *later)

    def script(self, first: Reply, *later: Reply) -> None:
        """Give these replies from now on."""
        self._replies = [first, *later]

    def price(self, model: str) -> Price | None:
        return self._price

    async def complete(self, prompt: Prompt) -> Completion:
        self.prompts.append(prompt)
        reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        answer = reply(prompt) if callable(reply) else reply
        if isinstance(answer, Exception):
            raise answer
        return Completion(answer) if isinstance(answer, str) else answer


def verdict_reply(passed: bool, *quotes: str, reason: str = "As scripted.") -> str:
    """What a model answers to a pass-or-fail judge."""
    verdict = "pass" if passed else "fail"
    return dump_json({"reason": reason, "quotes": quotes, "verdict": verdict}).decode()
