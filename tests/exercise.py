"""Put one plugin's entry points to work, in an environment that has only its dependencies."""

import sys
from importlib.metadata import distribution

import narrbench_core as core
from narrbench_core.cli import main

SAVED = {
    core.request_key(output.task, output.case_id): output
    for output in core.load_baseline("default").outputs
}


def saved_answer(request):
    if request.key not in SAVED:
        raise core.Skip("local does not claim this case", lacking=False)
    return SAVED[request.key].output


def silent(request):
    return {"findings": [], "answers": []}


def evaluator(name):
    if not session.needs_options("evaluators", name):
        # The default run, and so its baseline, leaves the long books out.
        is_long = getattr(session.plugin("evaluators", name), "takes_long", False)
        card = core.run(
            silent if is_long else saved_answer, evaluators=[name], tags="en", save=False
        )
        outcomes = {result.outcome for result in card.results}
        assert outcomes <= {"scored", "skipped"}, card.results
        assert "scored" in outcomes or "--llm" in card.results[0].reason, card.results


def generator(name):
    if name.startswith("local.") or name == "overwriter":
        task = session.tasks_of(name)[0]
        card = core.run(name, evaluators=[AnyStory() if task == "story" else task], save=False)
        assert card.exit_code == 0, core.decide(card).reasons()


def language(name):
    pack = session.context().language(name)
    text = session.context().segment("Ana ran. 小熊跑了。", name)
    assert pack.reading(text).grade is not None
    assert all(pack.lemma(word) and pack.frequency(word) >= 0 for word in text.tokens)


def command(name):
    assert main([name, "--help"]) == 0


class AnyStory:
    version, metrics = "1", ()

    def __init__(self):
        self.task = sys.modules["narrbench_plugin_story"].STORY

    def evaluate(self, case, output, context):
        return core.Evaluation(passed=bool(output.text))


session = core.open_session()
for entry in distribution(sys.argv[1]).entry_points:
    if exercise := globals().get(entry.group.removeprefix("narrbench.").removesuffix("s")):
        exercise(entry.name)
