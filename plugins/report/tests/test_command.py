from narrbench_core import save_baseline, save_scorecard

CASES = [{"id": "a", "then": "old words", "now": "rude words"}]


def test_a_saved_result_is_reported_in_every_format_with_its_exit_code(cli, project, slogans):
    save_baseline(slogans(CASES, "then"), "main")
    save_scorecard(slogans(CASES), "now.json")
    assert cli("report", "main").code == 0
    flags = "--html r.html --junit r.xml --markdown r.md"
    assert cli("report", "now.json", "--compare", "main", *flags.split()).code == 1
    for name in ("r.html", "r.xml", "r.md"):
        assert "regress" in (project.folder / name).read_text("utf-8")


def test_the_configs_private_setting_keeps_text_out(cli, project, slogans):
    save_scorecard(slogans(CASES), "now.json")
    project.write("bench.toml", "[run]\nprivate = true\n")
    assert cli("report", "now.json", "--html", "r.html", "--junit", "r.xml").code == 1
    for name in ("r.html", "r.xml"):
        assert "rude" not in (project.folder / name).read_text("utf-8")


def test_a_missing_or_foreign_file_is_named(cli, project):
    project.write("other.json", {"a": 1})
    for name in ("other.json", "absent"):
        ran = cli("report", name, "--html", "r.html")
        assert ran.code == 2
        assert name in ran.err
    assert not (project.folder / "r.html").exists()
