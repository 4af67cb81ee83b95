from narrbench_plugin_audit import ladder_markdown, measure_ladder


def test_the_reader_tops_every_evaluator_and_the_published_ladder_is_current(repository):
    ladder = measure_ladder(config={})
    assert ladder.exit_code == 0
    assert len(ladder.rows) >= 7
    assert ladder["continuity"].one_chapter.value < 30
    for row in ladder.rows:
        assert row.reader.value >= 70 and row.reader.value > row.system.value, row.evaluator
    page = (repository / "docs/validity.md").read_text("utf-8")
    assert ladder_markdown(ladder) in page, "stale: run `python scripts/audit_table.py`"


def test_a_system_is_scored_on_the_gold_that_it_does_not_claim_too():
    row = measure_ladder(evaluators="guardian", tags="pov-leak", config={})["guardian"]
    assert (row.system.value, row.system.n) == (0, 2)


def test_your_system_takes_the_place_of_local_and_its_crash_leaves_no_answer(cli, project):
    project.write("app.py", "def read(request): raise RuntimeError('out of ink')")
    chosen = "--evaluator", "analysis", "--tags", "hamlet", "--markdown", "ladder.md"
    ran = cli("ladder", "--generator", "app.py:read", *chosen)
    assert ran.code == 3
    assert "app.py:read" in ran.out.splitlines()[0]
    assert "out of ink" in ran.out
    assert "out of ink" in (project.folder / "ladder.md").read_text("utf-8")
