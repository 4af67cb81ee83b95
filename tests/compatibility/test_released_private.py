"""A private baseline has no outputs to score again, and must still gate after an upgrade."""

import lzma
from pathlib import Path

from narrbench_core import load_scorecard, save_scorecard

RELEASED = Path(__file__).with_name("released-default.json.xz")
CHECKS = "schema-validity,readability,length,personalization,banned-content"


def test_the_story_checks_of_a_private_baseline_still_compare(project, cli):
    whole = load_scorecard(project.write("whole.json", lzma.decompress(RELEASED.read_bytes())))
    save_scorecard(whole.without_text(), "private.json")
    words = "run", "--evaluator", CHECKS, "--tags", "en", "--compare", "private.json"
    ran = cli(*words)
    assert ran.code == 0 and "compared as they were saved" in " ".join(ran.out.split())
    worse = cli(*words, "--generator", "overwriter")
    assert worse.code == 1 and "12 stories and" in worse.out
