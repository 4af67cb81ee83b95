import json
import re

import pytest

from narrbench_core import run, save_scorecard
from narrbench_core.testing import ScriptedProvider

DATA = re.compile(r"<(data-\w+)>\n(.*?)\n</\1>", re.DOTALL)


def story(text):
    scenes = [{"sceneNumber": n, "text": text, "sceneDescription": "A hill."} for n in range(1, 7)]
    return {"title": "The Kite", "scenes": scenes, "wordCount": 6 * len(text.split())}


@pytest.fixture
def cases():
    def make(count, language="en"):
        case = {"childName": "Mia", "childAge": 6, "language": language}
        return [{"caseId": f"c{n}", "adventureTemplate": f"kite {n}", **case} for n in range(count)]

    return make


@pytest.fixture
def writer():
    """A generator whose pages hold these words, and its theme."""

    def make(words):
        async def write(request):
            return story(f"Mia flew {request.input['adventureTemplate']}. {words}")

        return write

    return make


@pytest.fixture
def written(project, cases, writer):
    """A run of such a generator, saved as NAME.json."""

    def make(name, words=None, count=12, generator=None, language="en", **options):
        generators = generator or {name: writer(words or name)}
        fixtures = cases(count, language)
        card = run(
            generators, fixtures=fixtures, evaluators="schema-validity", save=False, **options
        )
        save_scorecard(card, project.folder / f"{name}.json")
        return card

    return make


@pytest.fixture
def judged_by():
    """The options of `prefer` for a model that chooses by `choose(a, b)`."""

    def make(choose, **config):
        def reply(prompt):
            _, a, b = (match[2] for match in DATA.finditer(prompt.user))
            return json.dumps({"reason": "It is <b>better</b>.", "winner": choose(a, b)})

        judge = {"provider": "fake", **config.pop("judge", {})}
        return {
            "providers": {"fake": ScriptedProvider(reply)},
            "config": {"judge": judge, **config},
        }

    return make
