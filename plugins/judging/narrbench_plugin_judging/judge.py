"""A judge that puts a prompt file to the model named under `[judge]`."""

from importlib import resources
from pathlib import Path
from typing import ClassVar

from attrs import evolve, field, frozen

from narrbench_core import (
    AnswerPending,
    CaseError,
    Completion,
    Context,
    Prompt,
    PromptTooLong,
    Question,
    Verdict,
    fingerprint,
)
from narrbench_plugin_judging.fence import Fence, fill, places
from narrbench_plugin_judging.prompt_files import (
    FALLBACK,
    checked_prompt,
    fill_prompt,
    find_prompt,
    read_prompt,
)
from narrbench_plugin_judging.reply import REPLY_SCHEMA, read_reply
from narrbench_plugin_judging.votes import majority

_OWN = "narrbench_plugin_judging"
_RULES, _REQUEST = "rules.txt", "request.txt"


@frozen
class PromptJudge:
    """Subclass it, and name a prompt that says when to pass a text and when to fail it.

    The prompt's `{field}` places are filled from `Question.fields`. The text, the rules about data
    and the form of the reply are added here.
    """

    #: The package that holds `data/<language>/<prompt>`.
    package: ClassVar[str]
    prompt: ClassVar[str]

    #: A prompt of your own, for every language.
    prompt_file: Path | None = field(default=None, kw_only=True)

    def model_name(self, context: Context) -> str:
        settings = context.config.judge
        return str(context.provider(settings.provider, settings.model))

    def fingerprint(self, context: Context) -> str:
        """Changes with any prompt, but not with a language pack that brings none."""
        usual = self._wording(FALLBACK, context)
        wordings = {code: self._wording(code, context) for code in self._languages(context)}
        return fingerprint(usual, {c: w for c, w in wordings.items() if w != usual}, REPLY_SCHEMA)

    def template(self, question: Question, context: Context) -> str:
        """The instructions, before their places are filled."""
        path = self.prompt_path(question.language, context)
        return checked_prompt(path, question.fields)

    def write_prompt(self, question: Question, context: Context) -> Prompt:
        """What the model is sent for the first vote."""
        settings, template = context.config.judge, self.template(question, context)
        values = {name: question.fields[name] for name in places(template)}
        fence = Fence.around([question.text, *values.values()])
        asked = fill(template, {name: fence.inline(value) for name, value in values.items()})
        rules = {"tag": f"<{fence.tag}>"}
        request = {"question": asked, "text": fence.block(question.text)}
        system, user = (
            fill_prompt(find_prompt(_OWN, question.language, name, context), parts, required=parts)
            for name, parts in ((_RULES, rules), (_REQUEST, request))
        )
        model = context.provider(settings.provider, settings.model).model
        return Prompt(model, system, user, REPLY_SCHEMA, settings.max_tokens, settings.temperature)

    async def judge(self, question: Question, context: Context) -> Verdict:
        prompt, votes, pending = self.write_prompt(question, context), [], None
        for number in range(context.config.judge.votes):
            context.keep_alive()
            try:
                votes.append(await _vote(evolve(prompt, variant=number), question, context))
            except AnswerPending as error:
                pending = Verdict(None, str(error))  # The other votes join the same batch.
        return pending or majority(votes)

    def prompt_path(self, language: str, context: Context) -> Path:
        return self.prompt_file or find_prompt(self.package, language, self.prompt, context)

    def _wording(self, language: str, context: Context) -> list[str]:
        frame = (find_prompt(_OWN, language, name, context) for name in (_RULES, _REQUEST))
        return [read_prompt(path) for path in (self.prompt_path(language, context), *frame)]

    def _languages(self, context: Context) -> set[str]:
        folders = [
            folder
            for package in (self.package, _OWN)
            for folder in Path(str(resources.files(package)), "data").glob("*")
        ]
        folders += context.config.run.data.glob("*/*") if context.config.run.data else []
        return {*context.languages(), *(folder.name for folder in folders if folder.is_dir())}


async def _vote(prompt: Prompt, question: Question, context: Context) -> Verdict:
    def usable(reply: Completion) -> bool:
        return read_reply(reply, question).passed is not None

    provider = context.provider(context.config.judge.provider, prompt.model)
    try:
        return read_reply(await provider.complete(prompt, usable), question)
    except AnswerPending:
        raise
    except PromptTooLong as error:
        size = f"{len(question.text):,} characters"
        raise PromptTooLong(f"the text ({size}) does not fit the judge: {error}") from None
    except CaseError as error:
        return Verdict(None, str(error))
