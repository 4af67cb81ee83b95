"""A book that does not fit one call is checked against notes on the rest of it."""

import json
import re

import pytest

from narrbench_core import dry_run

from .loopback import Reply

GREY, BLUE = "The boat Tern was grey.", "The boat Tern was blue."
LIMIT = 6000


def book(chapters=4, lines=40):
    def chapter(n):
        text = [f"On day {n} the ferry made trip {trip} across the bay." for trip in range(lines)]
        text[5:5] = [GREY] * (n == 1) + [BLUE] * (n == chapters)
        return {"id": f"c{n}", "title": "Bay", "content": "\n\n".join(text)}

    gold = {"chapterId": f"c{chapters}", "detectorId": "l1.entity-contradiction", "substring": BLUE}
    parts = [chapter(n) for n in range(1, chapters + 1)]
    return {"id": "b", "name": "B", "locale": "en", "chapters": parts, "expectedIssues": [gold]}


def takes_notes(call):
    return "Other readers will check" in call.body["messages"][0]["content"]


def reader(call, noted=r"The boat Tern was \w+\."):
    """Knows only what the prompt shows it."""
    shown = json.loads(call.user)

    def find(pattern, texts):
        return [
            {"chapterId": chapter, "quote": quote}
            for chapter, text in texts
            for quote in re.findall(pattern, text)
        ]

    text = [(chapter["id"], chapter["content"]) for chapter in shown["chapters"]]
    if takes_notes(call):
        return json.dumps({"notes": [note | {"about": "it"} for note in find(noted, text)]})
    notes = [(chapter, " ".join(lines)) for chapter, lines in shown.get("notes", {}).items()]
    own, others = (find(r"The boat Tern was \w+\.", texts) for texts in (text, notes))
    findings = [
        later | {"detectorId": "l1.entity-contradiction", "against": other}
        for index, later in enumerate(own)
        for other in own[:index] + others
        if other["quote"] != later["quote"]
    ]
    return json.dumps({"findings": findings})


@pytest.fixture
def read(server, score):
    server.answer = reader
    return lambda text=None, **options: score(
        fixtures=[text or book()], evaluators="guardian", **options
    )


def halves(card):
    return [(f["quote"], f["against"]["quote"]) for f in card.outputs[0].output["findings"]]


def test_a_long_book_that_the_model_accepts_goes_whole(server, read):
    assert halves(read(book(lines=600))) == [(BLUE, GREY)]
    assert len(server.calls) == 1


def test_windows_find_a_distant_contradiction_once_and_only_with_notes(server, read):
    assert halves(read(max_chars=LIMIT)) == [(BLUE, GREY)]
    assert max(len(call.user) for call in server.calls) <= LIMIT
    assert halves(read(max_chars=LIMIT, notes=False)) == []


def test_one_noted_half_is_enough(server, read):
    server.answer = lambda call: reader(call, re.escape(BLUE))
    assert halves(read(max_chars=LIMIT)) == [(GREY, BLUE)]


def test_an_invented_note_reaches_no_window(server, read):
    invented = json.dumps({"notes": [{"chapterId": "c1", "quote": "was pink", "about": "Tern"}]})
    server.answer = lambda call: invented if takes_notes(call) else reader(call)
    card = read(max_chars=LIMIT)
    assert not any("pink" in call.user for call in server.calls)
    assert any("no such quote" in warning for warning in card.warnings)


def test_of_too_many_notes_a_window_gets_the_relevant_ones_and_a_warning(server, read):
    server.answer = lambda call: reader(call, r"[^\n]+")
    card = read(book(chapters=9), max_chars=LIMIT)
    assert halves(card) == [(BLUE, GREY)]
    assert any("too many" in warning for warning in card.warnings)
    assert max(len(call.user) for call in server.calls) <= LIMIT
    assert len(server.calls) <= 4 * sum(map(takes_notes, server.calls))


def test_a_users_own_prompt_gets_no_notes(server, read):
    read(max_chars=LIMIT, prompt="{input}")
    assert len(server.calls) > 1 and not any('"notes"' in call.user for call in server.calls)


def test_a_limit_with_no_room_for_notes_still_reads_the_book(server, read):
    card = read(book(chapters=2, lines=8), max_chars=500)
    assert card.results[0].outcome == "scored" and "no room for notes" in card.warnings[0]


def test_findings_that_overflow_the_reply_bring_windows(server, read):
    server.answer = lambda call: Reply("{", "length") if len(call.user) > 100_000 else reader(call)
    assert halves(read(book(lines=600))) == [(BLUE, GREY)]


def test_the_windows_of_a_round_are_asked_at_once(server, read):
    unanswered = []

    def answer(call):
        unanswered.append(len(server.calls) - len(server.paid))
        return reader(call)

    server.answer, server.latency = answer, 0.3
    read(max_chars=LIMIT, config={"run": {"concurrency": 3}})
    assert max(unanswered) == 3


def test_a_dry_run_counts_both_rounds(server, read):
    config = {"generators": {"mine": {"plugin": "llm", "model": "m", "max_chars": LIMIT}}}
    planned = dry_run(config=config, fixtures=[book()], evaluators="guardian").likely.calls
    assert not server.calls
    read(max_chars=LIMIT)
    assert planned == len(server.calls)
