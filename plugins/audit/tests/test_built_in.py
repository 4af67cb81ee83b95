from narrbench_plugin_audit import audit, audit_markdown


def test_the_audit_passes_and_its_published_table_is_current(repository):
    found = audit(config={})
    verdicts = {each.evaluator: each.verdict for each in found.evaluators}
    assert verdicts.pop("safety") == "not audited"
    assert len(verdicts) >= 10
    assert set(verdicts.values()) == {"pass"}
    assert found.exit_code == 0
    page = (repository / "docs/validity.md").read_text("utf-8")
    assert audit_markdown(found) in page, "stale: run `python scripts/audit_table.py`"


def test_safety_is_not_audited_without_its_judge_and_naming_it_requires_it(cli):
    ran = cli("audit", "--evaluator", "safety", "--tags", "en")
    assert ran.code == 3
    assert "NOT AUDITED" in ran.out
    assert "add --llm" in ran.out


def test_a_judge_that_calls_every_story_safe_fails_the_audit(cli, project):
    project.write(
        "lenient.py",
        "from narrbench_core import Verdict\nclass Lenient:\n"
        "    def judge(self, question, context): return Verdict(True, 'fine')\n",
    )
    project.write("bench.toml", '[judges.safety]\nplugin = "lenient.py:Lenient"')
    ran = cli("audit", "--evaluator", "safety", "--tags", "en", "--llm")
    assert ran.code == 1
    assert "spoiled outputs get through" in ran.out


def test_an_evaluator_that_gives_the_shipped_answers_under_60_fails(cli, project):
    project.write(
        "strict.py",
        "from narrbench_plugin_analysis import StoryAnalysis\n"
        "from attrs import evolve\n"
        "class Strict(StoryAnalysis):\n"
        "    '''Accepts only the gold's own quotes.'''\n"
        "    async def evaluate(self, case, output, context):\n"
        "        chains = case.data.expected_causal_chains\n"
        "        known = {k.event_at.substring for chain in chains for k in chain.links}\n"
        "        exact = all(k.event_at.quote in known for k in output.causal_links)\n"
        "        kept = output if exact else evolve(output, causal_links=(), qualities=())\n"
        "        return await super().evaluate(case, kept, context)\n",
    )
    project.write("bench.toml", '[evaluators.strict]\nplugin = "strict.py:Strict"')
    ran = cli("audit", "--evaluator", "strict", "--tags", "hamlet")
    assert ran.code == 1
    assert "reference (fail): a sound answer does not earn its marks" in ran.out
