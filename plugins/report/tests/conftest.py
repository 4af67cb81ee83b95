"""A task that no plugin knows, whose system and check do what each case tells them."""

import pytest
from attrs import frozen

from narrbench_core import Case, Evaluation, Metric, Note, Score, Skip, Task, run


@frozen
class Slogan:
    text: str


def read_case(record):
    data = record.data
    return Case(data["id"], data.get("language", "en"), data, data, data, {}, data.get("tags", ()))


@frozen
class Polite:
    name: str = "polite"
    blocking: bool = False
    task = Task("slogan", "1", "Write a slogan.", Slogan, read_case)
    version = "1"
    metrics = (Metric("kindness"),)

    def evaluate(self, case, output, context):
        if case.data.get("do") == "skip":
            raise Skip("nothing to go by", lacking=False)
        start = output.text.find("rude")
        if start < 0:
            return Evaluation({"kindness": Score(1)}, True)
        note = Note("fault", output.text, "rude", "text", start, start + 4, "manners")
        return Evaluation({"kindness": Score(0)}, False, f"said {output.text}", [note])


@frozen
class Writer:
    name: str
    #: The key of a case that holds its answer, or its answers in turn.
    key: str
    turns: dict
    tasks = ("slogan",)

    async def generate(self, request, context):
        case = request.input
        answers = case.get(self.key, "a kind word")
        answers = answers if isinstance(answers, list) else [answers]
        turn = self.turns[case["id"]] = self.turns.get(case["id"], -1) + 1
        answer = answers[turn % len(answers)]
        if answer == "crash":
            raise ValueError("boom")
        return "Sure!" if answer == "rubbish" else {"text": answer}


@pytest.fixture
def slogans():
    """Scores cases that hold their own answers, under "now" or another key."""

    def score(cases, key="now", name="writer", evaluator="polite", gate=None, **options):
        return run(
            {name: Writer(name, key, {})},
            evaluators=[Polite(evaluator)],
            fixtures=cases,
            config={"gate": gate or {}},
            save=False,
            **options,
        )

    return score


@pytest.fixture(scope="session")
def hostile():
    """Text that would do something in a page, an XML file, Markdown or a terminal."""
    return (
        '</script><img src=x onerror="document.title=1"> <!-- ]]> &amp; @octocat #12 a|b\\|c '
        "`x` **bold** [link](x) $x$ :tada: \x1b[31m\x00\x07\u202e\u200f\uffff\n# rude"
    )
