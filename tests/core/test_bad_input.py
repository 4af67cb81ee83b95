import pytest

from narrbench_core import InputError, read_table, read_text


@pytest.mark.parametrize(
    ("config", "parts"),
    [
        ("[gate]\nmax_dorp = 3", ["bench.toml", "$.gate.max_dorp", "Did you mean 'max_drop'"]),
        ('[gate]\nmax_drop = "ten"', ["bench.toml", "$.gate.max_drop", "a number"]),
        ("[gate]\nmax_drop = nan", ["$.gate.max_drop"]),
        ("[gate]\nmax_drop = -1", ["from 0 to 100"]),
        ('[gate]\nfail_on = "never"', ["'failure', 'regression'"]),
        ("[gaet]", ["Did you mean 'gate'"]),
        ("[gate", ["bench.toml", "not valid TOML"]),
        ("[evaluators.exacct]", ["$.evaluators.exacct", "Did you mean 'exact'"]),
    ],
)
def test_a_broken_config_names_the_place_and_the_fix(toy, cli, config, parts):
    toy(config=config)
    ran = cli("run")
    assert ran.code == 2
    assert all(part in ran.err for part in parts), ran.err


@pytest.mark.parametrize("line", ['cache = "false"', 'tags = "zh"', "repeat = 1.5", "repeat = 0"])
def test_no_value_is_coerced(toy, cli, line):
    toy(run=line)
    assert cli("run").code == 2


@pytest.mark.parametrize(
    ("words", "part"),
    [
        (["run", "--evaluator", "exct"], "Did you mean 'exact'"),
        (["run", "--generator", "nobody"], "unknown generator"),
        (["run", "--tags", "nope"], "Choose from: en"),
        (["run", "--compare", "main"], "--save-baseline main"),
        (["run", "--save-baseline", "../out"], "cannot name a baseline"),
        (["run", "--fixtures", "gone.json"], "gone.json: no such file"),
        (["run", "--json", "."], "cannot be written"),
        (["run", "--model", "gpt"], "PROVIDER:MODEL"),
        (["run", "--concurrency", "0"], "concurrency"),
        (["compare", "bench.toml", "bench.toml"], "not valid JSON"),
        (["rnu"], "Did you mean 'run'"),
    ],
)
def test_wrong_usage_is_refused_before_any_work(toy, cli, project, words, part):
    toy()
    ran = cli(*words)
    assert ran.code == 2
    assert part in ran.err
    assert not (project.folder / "calls.txt").exists()


@pytest.mark.parametrize(
    ("content", "part"),
    [
        ('{"id": "a", "number": 1}\n{"id": oops}', "line 2, column 8"),
        ('{"id": "a", "number": 1}\n{"id": "a", "number": 2}', "already used in"),
        ('{"what": 1}', "no installed task reads"),
        ("[1]", "expected an object"),
        ("[" * 100_000, "nested deeper"),
        ("\n", "holds no cases"),
        (b"```json\n{}\n```", "code fence"),
        (b"\x00\x00\x01\x02" * 9, "not a text file"),
    ],
    ids=range(8),
)
def test_a_broken_fixture_is_named(toy, cli, project, content, part):
    toy()
    project.write("cases.jsonl", content)
    ran = cli("run")
    assert ran.code == 2
    assert "cases.jsonl" in ran.err
    assert part in ran.err


def test_an_oversized_file_is_refused_unread(toy, cli, project):
    toy()
    with (project.folder / "cases.jsonl").open("wb") as file:
        file.truncate(2**32)
    assert "limit of 256 MB" in cli("run").err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_config_as_windows_saves_it_works(toy, cli, project, encoding):
    toy(config="[Gate]  # Zoë’s\nMax-Drop = 5")
    text = (project.folder / "bench.toml").read_text("utf-8").replace("\n", "\r\n")
    project.write("bench.toml", text.encode(encoding))
    assert cli("run", "--json", "out.json").code == 0
    assert project.json("out.json")["gate"]["maxDrop"] == 5


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("“Déjà vu,” said Renée—twice.", "cp1252"),
        ("小熊说：“天黑了。”", "gb18030"),
        ("城裡連下了三日大雪，路上沒有人。", "big5"),
        ("城裡連下了三日大雪，路上沒有人。", "gb18030"),
    ],
)
def test_legacy_encodings_are_told_apart(project, text, encoding):
    assert read_text(project.write("a.txt", text.encode(encoding))) == text


def test_damaged_utf8_is_refused_rather_than_garbled(project):
    path = project.write("a.txt", "天黑了。\n妈妈点亮了灯。".encode() + b"\xe9 ")
    with pytest.raises(InputError, match="line 2"):
        read_text(path)


def test_validate_reports_every_broken_file(toy, cli, project):
    toy()
    project.write("more/a.json", "{")
    project.write("more/b.json", {"what": 1})
    ran = cli("validate", "more")
    assert ran.code == 2
    assert "a.json" in ran.out
    assert "b.json" in ran.out
    assert cli("validate").code == 0


@pytest.mark.parametrize(
    ("written", "cells"),
    [
        (['"Pip" the crab', "sea"], ['"Pip" the crab', "sea"]),
        (['"Pip', 'a 6"'], ['"Pip', 'a 6"']),
        (['"Pip', "sea"], ['"Pip', "sea"]),
        (['"""Pip"" the crab"', '"two\nlines"'], ['"Pip" the crab', "two\nlines"]),
    ],
)
def test_tab_separated_cells_are_read_whether_or_not_their_writer_quotes(project, written, cells):
    rows = "".join(f"c{number}\t{cell}\ten\n" for number, cell in enumerate(written))
    path = project.write("cases.tsv", f"id\ttheme\tlanguage\n{rows}")
    assert [row["theme"] for _, row in read_table(path)] == cells
