"""The guide's way from two prompts to a decision, whose commands need a model and an editor."""

import json
import re
import shlex

PAGE = "Mia and her dog ran up the hill. The red kite flew over the trees."


def test_the_guide_reaches_a_decision_both_ways(server, cli, project, repository):
    guide = (repository / "docs/gating-a-story-app.md").read_text("utf-8")
    section = guide.partition("Choose between two prompts\n")[2].partition("\n## ")[0]
    project.write("prompts.toml", re.search(r"```toml.*?\n(.*?)```", section, re.DOTALL)[1])

    def answer(call):
        if call.user.startswith("Write a"):
            return f"# {call.user[8:].split()[0]}\n\n" + f"{PAGE}\n\n" * 6
        is_first = call.user.index("\nlively\n") < call.user.index("\ncosy\n")
        return json.dumps({"reason": "Livelier.", "winner": "A" if is_first else "B"})

    server.answer, decisions = answer, 0
    for command in re.findall(r"^narrbench (.*)$", section, re.MULTILINE):
        if "--labels" in command:
            page = (project.folder / "review.html").read_text("utf-8")
            pairs = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["items"]
            labels = [p | {"winner": "A" if p["a"]["title"] == "lively" else "B"} for p in pairs]
            project.write("labels.jsonl", labels)
        ran = cli(*shlex.split(command))
        # In this mock the livelier story is always the longer, which `calibrate` does not pass.
        assert ran.code == command.startswith("calibrate"), command + ran.out + ran.err
        decisions += "lively is preferred to cosy" in ran.out
    assert decisions == 2
