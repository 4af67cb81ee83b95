"""What the second release added: its public names and flags, and a result with a preference."""

from pathlib import Path

from narrbench_core import load_scorecard, save_scorecard

from .test_released import contains, flags, public_names

HERE = Path(__file__).parent
ADDED = set((HERE / "public-names-2.txt").read_text("utf-8").splitlines())


def test_no_added_name_or_flag_is_lost(cli):
    commands = {line.split()[1] for line in ADDED if line.startswith("narrbench ")}
    packages = {line.split(".")[0] for line in ADDED if not line.startswith("narrbench ")}
    present = {flag for command in commands for flag in flags(cli, command)}
    present |= {line for package in packages for line in public_names(package)}
    present |= {line.replace("=)", ")") for line in present}
    assert sorted(ADDED - present) == []


def test_a_result_with_a_preference_opens_whole_and_keeps_its_verdict(project):
    stored = project.write("stored.json", (HERE / "preferred.json").read_bytes())
    scorecard = load_scorecard(stored)
    save_scorecard(scorecard, "again.json")
    assert contains(project.json("again.json"), project.json("stored.json"))
    assert scorecard.preference.matchups[0].count("first") == 2 and scorecard.label == "after"
