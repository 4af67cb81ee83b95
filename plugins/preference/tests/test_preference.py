import json
from random import Random

import pytest

from narrbench_core import (
    Gate,
    InputError,
    JudgedPair,
    Preference,
    Price,
    Question,
    decide,
    diff_scorecards,
    load_scorecard,
    open_session,
    prefer,
    run_to_end,
    save_scorecard,
)
from narrbench_core.scoring.preference_gate import preference_losses
from narrbench_core.testing import ScriptedProvider
from narrbench_plugin_preference import scoring


def likes(*words):
    """A judge that prefers the earliest of these words."""

    def choose(a, b):
        place_a, place_b = (next((n for n, w in enumerate(words) if w in t), 99) for t in (a, b))
        return "A" if place_a < place_b else "B" if place_b < place_a else "tie"

    return choose


def prompts(options):
    return options["providers"]["fake"].prompts


def test_a_worse_run_fails_and_a_better_one_passes(written, judged_by):
    good, dull = written("good"), written("dull", "dull and very long")
    options = judged_by(likes("good"))
    worse = prefer(good, dull, **options)
    [matchup] = worse.preference.matchups
    assert worse.exit_code == 1 and matchup.win_rate.value == 0 and matchup.win_rate.high < 50
    assert (matchup.win_rate_by_length, matchup.longer_won) == (100, 0)
    assert prefer(dull, good, **options).exit_code == 0
    assert len(prompts(options)) == 24, "the second comparison comes from the cache"


def test_the_judge_sees_the_brief_and_no_source(written, judged_by):
    options = judged_by(likes(), judges={"preference": {"criteria": ["It rhymes."]}})
    prefer(written("old-prompt", "x", 1), written("new-prompt", "y", 1), **options)
    for prompt in prompts(options):
        assert "childAge: 6" in prompt.user and "- It rhymes." in prompt.user
        assert not any(hint in prompt.system + prompt.user for hint in ("-prompt", "caseId"))


def test_chinese_stories_get_the_chinese_prompt(written, judged_by):
    options = judged_by(likes())
    prefer(written("a", "甲", 1, language="zh"), written("b", "乙", 1, language="zh"), **options)
    assert "哪一篇更好" in prompts(options)[0].user


@pytest.mark.parametrize(("count", "position", "code"), [(10, "A", 3), (10, "B", 3), (9, "A", 0)])
def test_a_judge_that_follows_position_gives_no_answer(written, judged_by, count, position, code):
    before, after = written("a", count=count), written("b", count=count)
    card = prefer(before, after, **judged_by(lambda a, b: position))
    [matchup] = card.preference.matchups
    assert (card.exit_code, matchup.count("tie"), matchup.same_position) == (code, count, count)


def test_a_win_needs_both_orders(written, judged_by):
    options = judged_by(lambda a, b: "A" if "good" in a else "tie")
    [matchup] = prefer(written("good"), written("dull"), **options).preference.matchups
    assert (matchup.count("tie"), matchup.same_position) == (12, 0)


def test_identical_stories_tie_at_no_cost(written, judged_by):
    options = judged_by(likes())
    card = prefer(written("a", "same"), written("b", "same"), **options)
    assert card.exit_code == 0 and not prompts(options)
    assert card.preference.matchups[0].win_rate.value == 50


def test_repeats_do_not_narrow_the_interval(written, judged_by):
    options = judged_by(likes("good"))
    once = prefer(written("good", count=3), written("dull", count=3), **options)
    often = prefer(written("good", count=3), written("dull", count=3, repeat=9), **options)
    assert once.preference.matchups[0].win_rate == often.preference.matchups[0].win_rate
    assert often.exit_code == 0 and len(often.preference.matchups[0].pairs) == 27


def test_an_invalid_output_loses_and_an_error_has_no_verdict(written, judged_by):
    def broken(request):
        return 1 / 0 if request.input["caseId"] == "c0" else {"title": 3}

    after = written("broken", count=2, generator={"broken": broken})
    card = prefer(written("good", count=2), after, **judged_by(likes()))
    assert [pair.winner for pair in card.preference.matchups[0].pairs] == [None, "first"]


@pytest.mark.parametrize(
    "reply", ["Both are fine.", '{"winner": "C"}', '{"winner": "A"} or {"winner": "B"}']
)
def test_a_reply_in_doubt_is_no_verdict_and_is_not_cached(written, reply):
    before, after, fake = written("a", count=1), written("b", count=1), ScriptedProvider(reply)
    options = {"providers": {"fake": fake}, "config": {"judge": {"provider": "fake"}}}
    assert prefer(before, after, **options).exit_code == 3
    fake.script('<think>{"winner": "A"}?</think>```json\n{"reason": "", "winner": "Tie"}\n```')
    assert prefer(before, after, **options).exit_code == 0


def test_each_order_takes_the_majority_of_its_votes(written, judged_by):
    options = judged_by(likes("good"), judge={"votes": 3})
    card = prefer(written("dull", count=1), written("good", count=1), **options)
    assert len(prompts(options)) == 6 and card.preference.matchups[0].count("second") == 1


def test_a_cap_stops_the_judge_without_a_pass(written):
    fake = ScriptedProvider('{"reason": "", "winner": "tie"}', price=Price(100, 100))
    options = {"providers": {"fake": fake}, "config": {"judge": {"provider": "fake"}}}
    card = prefer(written("a"), written("b"), max_cost=0.5, **options)
    assert card.exit_code == 3 and 0 < len(fake.prompts) < 24


def test_the_gate_can_set_a_floor(written, judged_by):
    before, after, gate = written("a"), written("b"), Gate(min_win_rate=55)
    comparison = diff_scorecards(before, after, gate)
    assert decide(after, comparison).exit_code == 3, "a floor that was not measured"
    assert decide(prefer(before, after, **judged_by(likes())), comparison).exit_code == 1
    assert (
        decide(prefer(before, after, cache=False, **judged_by(likes(". b"))), comparison).exit_code
        == 0
    )


def test_a_private_baseline_is_refused(written, judged_by):
    with pytest.raises(InputError, match="--private"):
        prefer(written("a").without_text(), written("b"), **judged_by(likes()))


def test_the_result_file_carries_it_and_a_private_one_has_no_text(written, judged_by, project):
    card = prefer(written("good"), written("dull"), **judged_by(likes("good")))
    save_scorecard(card, "all.json")
    assert load_scorecard("all.json").preference == card.preference
    save_scorecard(card.without_text(), "private.json")
    assert load_scorecard("private.json").exit_code == 1
    text = (project.folder / "private.json").read_text()
    assert not any(word in text for word in ("Mia", "kite", "better"))


def test_three_generators_are_ranked_and_equals_are_not_told_apart(written, writer, judged_by):
    generators = {name: writer(name) for name in ("worst", "best", "even", "level")}
    order = likes("best", "eve", "worst")
    card = prefer(None, written("all", generator=generators), **judged_by(order))
    ranks = card.preference.ranking
    assert card.exit_code == 0 and (ranks[0].generator, ranks[-1].generator) == ("best", "worst")
    level = {rank.generator: rank.level_with for rank in ranks}
    assert level == {"best": (), "even": ("level",), "level": ("even",), "worst": ()}
    assert all(r.strength.low <= r.strength.value <= r.strength.high for r in ranks)


def test_three_cases_tell_no_generators_apart(written, writer, judged_by):
    run = written("all", count=3, generator={name: writer(name) for name in ("one", "two", "six")})
    ranks = prefer(None, run, **judged_by(likes("one", "two"))).preference.ranking
    assert "two" in ranks[0].level_with


@pytest.mark.parametrize(("cases", "repeats", "ties"), [(8, 1, 0), (30, 1, 0.3), (10, 4, 0.2)])
def test_equal_systems_seldom_raise_an_alarm(cases, repeats, ties):
    random, alarms = Random(0), 0
    for _ in range(400):
        pairs = []
        for case in range(cases):
            lean = random.betavariate(0.5, 0.5)
            weights = ties, (1 - ties) * lean, (1 - ties) * (1 - lean)
            winners = random.choices(["tie", "first", "second"], weights, k=repeats)
            pairs += [JudgedPair(str(case), n, winner) for n, winner in enumerate(winners)]
        preference = Preference("", "a", (scoring.matchup("a", "b", pairs, True),))
        alarms += any(preference_losses(preference, Gate()))
    assert alarms <= 20


def test_an_evaluator_can_ask_whether_a_text_loses_to_another(judged_by):
    session = open_session(llm=True, **judged_by(likes("good")))

    def passes(text, other):
        judge = session.context().judge("preference")
        return run_to_end(judge.ask(Question(text, "en", {"other": other}))).passed

    assert passes("good", "dull") and passes("dull", "dim") and not passes("dull", "good")


def answer_batch(project, choose):
    requests = (project.folder / "batch/requests.jsonl").read_text().splitlines()
    lines = []
    for request in map(json.loads, requests):
        a, b = request["body"]["messages"][1]["content"].split("Story B:")
        content = json.dumps({"reason": "<script>x</script>", "winner": choose(a, b)})
        body = {"choices": [{"message": {"content": content}}]}
        lines.append({"custom_id": request["custom_id"], "response": {"body": body}})
    project.write("batch/answers.jsonl", lines)


def test_compare_goes_through_a_batch_into_every_report(written, cli, project):
    written("good"), written("dull")
    words = "compare", "good.json", "dull.json", "--prefer", "--model", "batch:m"
    assert "24 LLM calls" in cli(*words, "--dry-run").out
    assert cli(*words).code == 3
    answer_batch(project, likes("good"))
    files = "--json", "r.json", "--html", "r.html", "--junit", "r.xml", "--markdown", "r.md"
    ran = cli(*words, *files)
    assert ran.code == 1 and "good is preferred to dull" in ran.out
    for name in ("r.html", "r.xml", "r.md"):
        report = (project.folder / name).read_text()
        assert "won 0, lost 12, tied 0" in report and "<script>x" not in report
    assert 'type="preference"' in (project.folder / "r.xml").read_text()
    assert "0 LLM calls, 24 cached" in cli(*words, "--dry-run").out
    assert cli("report", "r.json").code == cli("compare", "good.json", "r.json").code == 1
    assert cli("compare", "dull.json", "r.json").code == 0, "it was judged against another run"


def test_run_judges_against_a_baseline_or_ranks(cli, project):
    project.write("bench.toml", '[judge]\nprovider = "batch"')
    run = "run", "--evaluator", "schema-validity", "--tags", "en"
    assert "two sides" in cli(*run, "--prefer").err
    cli(*run, "--save-baseline", "main")
    cli(*run, "--save-baseline", "secret", "--private")
    assert "--private" in cli(*run, "--compare", "secret", "--prefer").err
    against = *run, "--generator", "overwriter", "--compare", "main", "--prefer"
    ran = cli(*against)
    assert ran.code == 3 and "narrbench compare main" in ran.err
    answer_batch(project, lambda a, b: "A" if "Extraordinary" in b else "B")
    assert cli(*against).code == 1
    ranked = cli(*run, "--generator", "local", "--generator", "overwriter", "--prefer")
    assert ranked.code == 0 and "local is preferred to overwriter" in ranked.out
