"""Every plugin of ours passes the suites, and each suite fails a plugin that breaks a rule."""

import json
import subprocess
import sys
from importlib.metadata import entry_points
from itertools import count
from typing import Any

import pytest
from attrs import evolve, field, frozen

from narrbench_core import (
    CaseError,
    Completion,
    Evaluation,
    Metric,
    Note,
    Prompt,
    Reading,
    Score,
    StopRun,
    TransientError,
    Verdict,
    Waiver,
    default_evaluators,
    open_session,
    run,
    run_to_end,
    within,
)
from narrbench_core.testing import (
    Nonconformance,
    ScriptedProvider,
    check_evaluator,
    check_generator,
    check_judge,
    check_language,
    check_provider,
    verdict_reply,
)
from narrbench_plugin_analysis import ANALYSIS
from narrbench_plugin_en import English
from narrbench_plugin_judging import places
from narrbench_plugin_rubric.judge import RubricQuestion
from narrbench_plugin_story import STORY

from .llm.loopback import Loopback, Raw, Reply, story

CASE = {"caseId": "a", "childName": "Mia", "childAge": 6, "adventureTemplate": "kite"}
CASES = [CASE | {"language": "en"}]
TEXTS = {
    "en": "“Where is it?” asked Dr. Renée Hart. Nobody knew, and the café was shut.",
    "es": "—¿Dónde está? —preguntó Inés. Nadie lo sabía.",
    "fr": "« Où est-il ? » demanda Zoé. Personne ne le savait.",
    "de": "„Wo ist er?“, fragte Jörg. Niemand wusste es.",
    "zh": "“它在哪儿？”米娅·霜河问。谁也不知道。",
}
NAMES = {"en": ["Renée Hart"], "zh": ["米娅·霜河"]}


def ours(kind):
    found = entry_points(group=f"narrbench.{kind}")
    return sorted({entry.name for entry in found if entry.dist.name.startswith("narrbench")})


@pytest.fixture
def server():
    with Loopback() as loopback:
        yield loopback


@pytest.mark.parametrize("name", ours("evaluators"))
def test_our_evaluators_conform(name):
    check_evaluator(name, {"question": "Is it kind?"} if name == "rubric" else {}, cases=2)


def test_the_reference_reader_conforms_on_a_book_that_it_read(repository):
    check_generator("reference", task=ANALYSIS, fixtures=[repository / "fixtures/analysis"])


@pytest.mark.parametrize("name", [n for n in ours("generators") if not n.startswith("reference")])
def test_our_generators_conform(name, server, project):
    project.write("app.py", f"def write(request): return {story()!r}")
    project.write("saved.jsonl", [{"input": CASES[0], "output": json.loads(story())}])
    options = {
        "command": {"argv": [sys.executable, "-c", f"print({story()!r})"]},
        "http": {"url": f"{server.url}/story"},
        "python": {"target": "app.py:write"},
        "replay": {"path": "saved.jsonl"},
    }.get(name)
    fixtures = CASES if options else None
    check_generator(name, options, fixtures=fixtures, provider=ScriptedProvider(story()), cases=2)


@pytest.mark.parametrize("name", [name for name in ours("judges") if name != "preference"])
def test_our_judges_conform(name, repository):
    prompts = repository.glob("plugins/*/*/data/en/**/*.txt")
    fields = {place: "6" for path in prompts for place in places(path.read_text("utf-8"))}
    question = RubricQuestion("Noor let the cat out.", "en", fields, rubric="Is it kind?")
    check_judge(name, question=question)


@pytest.mark.parametrize("code", ours("languages"))
def test_our_language_packs_conform(code):
    check_language(code, TEXTS[code], names=NAMES.get(code, ()))


@pytest.mark.parametrize("name", [name for name in ours("providers") if name != "batch"])
def test_our_providers_conform(name, server):
    cut_off = {"openai": "length", "anthropic": "max_tokens"}[name]

    def serve(answer):
        if isinstance(answer, int):
            return server.script(Raw(answer, {"error": {"message": "No."}}))
        tokens = answer.input_tokens, answer.output_tokens
        return server.script(Reply(answer.text, cut_off * (answer.finish == "length"), tokens))

    check_provider(name, {"base_url": server.url}, serve=serve)


def variant(parent, **members):
    return type("Variant", (parent,), members)


def broken(check, *arguments, **options):
    """The rules that the suite finds broken."""
    try:
        check(*arguments, **options)
    except Nonconformance as error:
        return set(error.broken)
    return set()


def gives(value):
    return lambda *_: value


def crash(*_):
    raise KeyError("oops")


TICKS = count()


@frozen
class Titled:
    task, version, metrics = STORY, "1", (Metric("titled"),)
    controls = gives([Waiver("empty", "A toy.")])
    least: int = field(default=1, validator=within(0))

    def evaluate(self, case, output, context):
        note = Note("info", "The title.", output.title, "title", 0, len(output.title))
        return Evaluation({"titled": Score(bool(output.title))}, True, notes=[note])


@frozen
class Untyped(Titled):
    anything: Any = None


@frozen
class Unbounded(Titled):
    least: int = 1


class Lenient(type(STORY)):
    def parse(self, raw, case):
        return super().parse(json.loads(story()), case)


HEADLINE = (Metric("titled", headline=True),)
MEASURING = variant(Titled, metrics=HEADLINE, evaluate=gives(Evaluation({"titled": 1})))


def noting(*place):
    return variant(Titled, evaluate=gives(Evaluation({}, True, notes=[Note("info", "", *place)])))


@pytest.mark.parametrize(
    ("plugin", "rule"),
    [
        (Titled, None),
        (MEASURING, None),
        (type("Bare", (), {}), "protocol"),
        (variant(Titled, version=1), "protocol"),
        (variant(Titled, task="story"), "protocol"),
        (Untyped, "options"),
        (Unbounded, "options"),
        (variant(Titled, metrics=("titled",)), "metrics"),
        (variant(Titled, metrics=Titled.metrics * 2), "metrics"),
        (variant(Titled, metrics=HEADLINE), "metrics"),
        (variant(MEASURING, metrics=(*HEADLINE, Metric("b", headline=True))), "metrics"),
        (variant(Titled, evaluate=gives(Evaluation({"titled": 50}, True))), "metrics"),
        (variant(Titled, metrics=()), "metrics scores"),
        (variant(Titled, evaluate=crash), "scores"),
        (variant(Titled, takes=gives(False)), "scores"),
        (variant(Titled, evaluate=gives(Evaluation({}, False))), "scores"),
        (variant(Titled, evaluate=lambda s, c, o, _: Evaluation({}, bool(o.scenes[0]))), "scores"),
        (
            variant(Titled, evaluate=lambda *_: Evaluation({}, True, f"{next(TICKS)}")),
            "deterministic",
        ),
        (noting("Mia", "title", 0, 3), "spans"),
        (noting("", "title", 0, 9999), "spans"),
        (variant(Titled, evaluate_invalid=crash), "invalid"),
        (variant(MEASURING, evaluate_invalid=MEASURING.evaluate), "invalid"),
        (
            variant(Titled, task=Lenient("story", "1", "", STORY.output_type, STORY.read_case)),
            "invalid spans",
        ),
        (variant(Titled, controls=gives([])), "controls"),
    ],
)
def test_the_evaluator_suite_names_the_broken_rule(plugin, rule):
    given = {"fixtures": CASES, "generator": gives(story()), "bad_options": [{"least": -1}]}
    assert broken(check_evaluator, plugin, **given) == set((rule or "").split())


@frozen
class Writer:
    generate = gives(story())


def quoting(start):
    quoted = {"quote": "kite", "start": start, "end": start + 4}
    return variant(Writer, generate=gives(json.loads(story()) | {"source": quoted}))


@pytest.mark.parametrize(
    ("plugin", "rule"),
    [
        (quoting(0), None),
        (quoting(1), "spans"),
        (type("Plain", (), {"generate": gives(story())}), "options"),
        (variant(Writer, generate=None), "protocol"),
        (variant(Writer, tasks=("sonnet",)), "protocol"),
        (variant(Writer, generate=gives({"title": 3})), "output"),
        (variant(Writer, generate=gives("Once upon a time")), "output"),
        (variant(Writer, generate=crash), "output"),
        (variant(Writer, generate=lambda *_: story(str(next(TICKS)))), "deterministic"),
    ],
)
def test_the_generator_suite_names_the_broken_rule(plugin, rule):
    assert broken(check_generator, plugin, fixtures=CASES) == {rule} - {None}


@frozen
class Asker:
    def shown(self, question):
        return question.text

    def read(self, reply):
        if reply.finish != "stop" or "verdict" not in reply.text:
            raise CaseError("no verdict")
        return Verdict('"pass"' in reply.text, "So it said.")

    async def judge(self, question, context):
        prompt = Prompt("m", "", self.shown(question))
        return self.read(await context.provider("openai").complete(prompt))


def altered(**changes):
    return variant(Asker, read=lambda self, reply: evolve(Asker.read(self, reply), **changes))


@pytest.mark.parametrize(
    ("plugin", "rule"),
    [
        (Asker, None),
        (variant(Asker, judge=gives(Verdict(False, "By rule.", ("a key",)))), None),
        (variant(Asker, judge=gives(True)), "verdict"),
        (altered(passed=True), "verdict"),
        (altered(passed=False), "verdict"),
        (altered(reason=""), "verdict"),
        (variant(Asker, shown=lambda _, question: question.text[:9]), "verdict"),
        (altered(quotes=("a dragon",)), "quotes"),
        (variant(Asker, shown=lambda _, asked: f"{asked.text}{next(TICKS)}"), "deterministic"),
        (variant(Asker, read=lambda _, r: Verdict("fail" not in r.text, "Fine.")), "invalid"),
        (variant(Asker, read=lambda s, r: Asker.read(s, Completion(r.text))), "invalid"),
    ],
)
def test_the_judge_suite_names_the_broken_rule(plugin, rule):
    assert broken(check_judge, plugin) == {rule} - {None}


def words(change):
    return {"words": lambda self, text, names=(): change(English.words(self, text), text)}


@pytest.mark.parametrize(
    ("members", "rule"),
    [
        ({"code": "en-GB"}, "protocol"),
        ({"data": "nowhere"}, "protocol"),
        ({"lemma": property(lambda self: self.absent)}, "protocol"),
        (words(lambda _, text: English().words(" ".join(text.split()))), "spans"),
        (words(lambda spans, _: spans[::-1]), "spans"),
        (words(lambda spans, _: spans[1:]), "spans"),
        ({"sentences": lambda _, text: [(0, len(text))]}, "spans"),
        ({"dialogue": lambda _, text: [(0, 1)] * (next(TICKS) % 2)}, "deterministic"),
        ({"fold": lambda _, text: text.lower()}, "fold"),
        ({"lemma": lambda _, word: word}, "words"),
        ({"frequency": gives(1500)}, "words"),
        (words(lambda spans, _: [(n, n + 1) for a, b in spans for n in range(a, b)]), "words"),
        ({"reading": gives(Reading(3, 1, 1))}, "reading"),
        ({"reading": lambda _, text: Reading(len(text.words) or None, 1, 1)}, "reading"),
        ({"length": gives(5)}, "reading"),
    ],
)
def test_the_language_suite_names_the_broken_rule(members, rule):
    pack = variant(English, **members)
    assert rule in broken(check_language, pack, TEXTS["en"], names=NAMES["en"])


KEY = "sk-made-up-for-this-test"
SERVED = []


@frozen
class Mocked:
    endpoint, default_model, price = "mock", "m", gives(None)

    def fault(self, status):
        return {401: StopRun, 400: CaseError}.get(status, TransientError)("No.")

    def read(self, reply):
        return reply

    def complete(self, prompt):
        if isinstance(SERVED[-1], int):
            raise self.fault(SERVED[-1])
        return self.read(SERVED[-1])


@pytest.mark.parametrize(
    ("members", "rule"),
    [
        ({}, None),
        ({"default_model": ""}, "protocol"),
        ({"price": gives(0.5)}, "protocol"),
        ({"endpoint": f"mock?key={KEY}"}, "secrets"),
        ({"endpoint": property(lambda _: str(next(TICKS)))}, "deterministic"),
        ({"read": lambda _, reply: evolve(reply, finish="stop")}, "completion"),
        ({"read": lambda _, reply: reply.text}, "completion"),
        ({"fault": gives(TransientError("No."))}, "faults"),
        ({"fault": gives(OSError("No."))}, "faults"),
    ],
)
def test_the_provider_suite_names_the_broken_rule(members, rule, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert broken(check_provider, variant(Mocked, **members), serve=SERVED.append) == {rule} - {
        None
    }


def test_a_scripted_provider_replies_in_turn_and_then_repeats_itself():
    provider = ScriptedProvider(CaseError("down"), "one", lambda prompt: prompt.user)
    with pytest.raises(CaseError, match="down"):
        run_to_end(provider.complete(Prompt("m", "", "a")))
    replies = [run_to_end(provider.complete(Prompt("m", "", user))).text for user in "bcd"]
    assert replies == ["one", "c", "d"]
    assert [prompt.user for prompt in provider.prompts] == list("abcd")


def test_a_scripted_verdict_decides_a_run():
    providers = {"scripted": ScriptedProvider(verdict_reply(False, reason="Too grim."))}
    config = {"judge": {"provider": "scripted"}}
    scorecard = run(
        evaluators="safety", fixtures=CASES, llm=True, config=config, providers=providers
    )
    assert [(r.passed, r.reason[:9]) for r in scorecard.results] == [(False, "Too grim.")]


def test_the_suites_need_no_test_framework():
    code = "import sys, narrbench_core.testing; sys.exit('pytest' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_evaluator_that_lists_its_task_lists_the_right_one():
    session = open_session()
    listed = session.registry.evaluator_tasks
    tasks = {
        name: evaluator.task.name for name, evaluator in default_evaluators(session, []).items()
    }
    assert listed == {name: task for name, task in tasks.items() if task != "story"}


def test_an_english_story_gate_imports_no_reader_and_nothing_for_chinese(project):
    case = {"childName": "Mia", "childAge": 6, "adventureTemplate": "kite", "language": "en"}
    project.write("saved.jsonl", [{"input": case, "output": json.loads(story())}])
    script = (
        "import sys, narrbench_core.cli as c; c.main(['score', 'saved.jsonl']); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "narrbench_plugin_variety" in loaded
    assert not loaded & {"narrbench_plugin_book", "jieba", "rjieba", "opencc", "openai"}
