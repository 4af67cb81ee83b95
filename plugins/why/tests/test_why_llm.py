import json
import re
from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given, strategies as st

from narrbench_core import CaseError, Completion, Price, PromptTooLong, open_session
from narrbench_plugin_why import command
from narrbench_plugin_why.reading.parts import divide, size

FILLER = "The morning was warm and still on the river. "
ASK = "--model", "fake:quill"


def book(chapters=4, length=5):
    texts = (f"Ida lit lamp {n} at dusk. " + FILLER * length for n in range(1, chapters + 1))
    parts = [{"id": f"c{n}", "content": text} for n, text in enumerate(texts, 1)]
    return {"id": "ferry", "locale": "en", "chapters": parts}


def cited(n, **more):
    return {"chapterId": f"c{n}", "quote": f"Ida lit lamp {n}"} | more


def claim(*citations):
    return {"head": "rhythm", "text": "A lamp is lit.", "citations": list(citations)}


def data_of(user):
    return json.loads(user.splitlines()[1])


def sound(data):
    """A true reply to either prompt. It rates chapter n at n, up to 5."""
    entries = data.get("chapters", [])
    quotes = [{"chapterId": c["chapterId"], "quote": c["content"][:14]} for c in entries]
    tension = [q | {"value": min(5, int(q["chapterId"][1:]))} for q in quotes]
    if "part" not in data:
        return {"claims": [claim(cited(1))], "tension": tension}
    notes = [{"text": f"Note on {q['chapterId']}.", "citations": [q]} for q in quotes]
    return {"notes": notes or data["notes"][: data["mostNotes"]], "tension": tension}


class Model:
    endpoint, default_model = "scripted", "quill"

    def __init__(self):
        self.reply, self.asked = sound, []

    def price(self, model):
        return Price(1, 2)

    def complete(self, prompt):
        self.asked.append(data_of(prompt.user))
        reply = self.reply(self.asked[-1]) if callable(self.reply) else self.reply
        if isinstance(reply, Exception):
            raise reply
        return (
            reply if isinstance(reply, Completion) else Completion(json.dumps(reply), "stop", 9, 9)
        )


@pytest.fixture
def model(monkeypatch):
    scripted = Model()
    monkeypatch.setattr(
        command, "open_session", partial(open_session, providers={"fake": scripted})
    )
    return scripted


@pytest.fixture
def why(cli, project, model):
    def explain(data, *flags):
        ran = cli("why", project.write("book.json", data), "--json", "why.json", *flags)
        assert ran.code == 0, ran.err
        return project.json("why.json"), ran

    return explain


def text_sent(asked):
    parts = sorted(
        (d for d in asked if "chapters" in d), key=lambda d: int(d["part"].split("/")[0])
    )
    return "".join(entry["content"] for part in parts for entry in part["chapters"])


def test_nothing_is_sent_offline_or_in_a_dry_run(cli, project, why, model):
    why(book())
    ran = cli("why", "book.json", *ASK, "--dry-run", "--html", "a.html")
    assert (ran.code, ran.out, model.asked) == (0, "", [])
    assert "Would send the whole text to fake:quill" in ran.err
    assert not (project.folder / "a.html").exists()


def test_only_claims_with_true_quotes_are_kept(why, model):
    true, false = cited(1), cited(1, quote="Bram drew his sword")
    wrong = [[false], [true, false], [cited(1, chapterId="c2")], [], [cited(1, quote="a")]]
    model.reply = {"claims": [claim(true), *(claim(*c) for c in wrong), {"head": "plot"}]}
    report, ran = why(book() | {"expectedAbsentFlaws": ["Secret label"]}, *ASK)
    assert [len(section["claims"]) for section in report["sections"]] == [1, 0, 0, 0, 0, 0]
    assert report["llm"] == {"model": "fake:quill", "dropped": 6, "readWhole": True, "parts": 1}
    assert report["tensionSource"] == "words"
    assert re.match(r".*fake:quill.*estimated cost \$0\.01\d\d\.\n", ran.err)
    assert "Secret label" not in str(model.asked)


def test_the_charts_come_from_the_reading(why, model):
    def arc(name, last):
        beats = [last | {"fortune": -1, "label": "Lost"}, cited(1, fortune=0.5, label="Safe")]
        return {"entity": name, "arcType": "fall", "beats": beats}

    def thread(opens, closes):
        return {"kind": "main", "label": "Who?", "opens": cited(opens), "closes": closes}

    model.reply = lambda data: (
        sound(data)
        | {
            "turningPoints": [
                cited(4, kind="second-turn", label="Dark"),
                cited(2, kind="first-turn", label="Light"),
                cited(3, kind="climax", label="False", quote="never written"),
            ],
            "arcs": [arc("Ida", cited(3)), arc("Bram", cited(3, quote="never written"))],
            "threads": [thread(1, cited(3)), thread(2, None), thread(3, cited(1))],
        }
    )
    report, ran = why(book(), *ASK)
    assert [t["value"] for t in report["tension"]] == [1, 2, 3, 4]
    assert report["tensionSource"] == "model"
    assert [(a["at"], a["until"]) for a in report["acts"]] == [(0, 0.25), (0.25, 0.75), (0.75, 1)]
    assert [(a["entity"], a["fortunes"]) for a in report["arcs"]] == [
        ("Ida", [[0, 0.5], [0.5, -1]])
    ]
    assert [(t["at"], t["until"]) for t in report["threads"]] == [(0, 0.5), (0.25, 1)]
    assert report["llm"]["dropped"] == 3
    assert "first turn: Light (Chapter 2)" in ran.out


@pytest.mark.parametrize(("chapters", "length"), [(12, 30), (3, 250), (1, 400)])
def test_a_long_book_is_read_in_parts_that_hold_every_character_once(why, model, chapters, length):
    data = book(chapters, length)
    report, ran = why(data, *ASK, "--max-chars", "5000")
    *parts, last = model.asked
    assert text_sent(parts) == "".join(chapter["content"] for chapter in data["chapters"])
    assert max(size(part["chapters"]) for part in parts) <= 5000
    assert {note["text"] for note in last["notes"]} == {
        f"Note on c{n + 1}." for n in range(chapters)
    }
    assert (report["llm"]["readWhole"], report["llm"]["parts"]) == (False, len(parts))
    assert f"in {len(parts)} parts" in ran.err


def test_a_book_that_the_model_refuses_is_read_in_smaller_parts(why, model):
    answered = []

    def reply(data):
        if size(data.get("chapters", [])) > 9000:
            return PromptTooLong("too long")
        answered.append(data)
        return sound(data)

    model.reply, data = reply, book(12, 50)
    report, _ = why(data, *ASK)
    assert text_sent(answered).endswith("".join(c["content"] for c in data["chapters"]))
    assert [t["value"] for t in report["tension"]] == [1, 2, 3, 4] + [5] * 8


def test_notes_that_do_not_fit_are_shortened_and_not_cut(why, model):
    report, _ = why(book(90, 5), *ASK, "--max-chars", "4000")
    shortened = [note for data in model.asked[:-1] for note in data.get("notes", ())]
    assert len(shortened) == len(report["tension"]) == 90
    assert size(model.asked[-1]["notes"]) <= 4000


def test_a_part_without_notes_stops_the_report_and_alone_is_asked_again(cli, project, model):
    words = "why", project.write("b.json", book(12, 30)), *ASK, "--max-chars", "5000"
    model.reply = lambda data: {"notes": []} if data["part"].startswith("2/") else sound(data)
    ran = cli(*words)
    assert (ran.code, ran.out) == (3, "") and "no notes on part 2 of 4" in ran.err
    model.reply, model.asked = sound, []
    assert cli(*words).code == 0
    assert [data.get("part") for data in model.asked] == ["2/4", None]


@pytest.mark.parametrize(
    "reply",
    [
        Completion("Sorry."),
        Completion(json.dumps({"claims": [claim(cited(1))]}), "length"),
        {"claims": [claim(cited(1, quote="never written"))]},
        CaseError("down"),
        PromptTooLong("too long"),
    ],
)
def test_a_failed_model_is_exit_3_after_the_cost_line(cli, project, model, reply):
    model.reply = reply
    ran = cli("why", project.write("book.json", book()), *ASK)
    assert (ran.code, ran.out) == (3, "")
    assert "estimated cost" in ran.err.splitlines()[0]


def test_through_a_batch_a_long_book_takes_two_rounds(cli, project):
    words = (
        "why",
        project.write("b.json", book(12, 30)),
        "--model",
        "batch:m",
        "--max-chars",
        "5000",
    )
    for waiting in (4, 1):
        assert cli(*words).code == 3
        answers = []
        for line in (project.folder / "batch/requests.jsonl").read_bytes().splitlines():
            request = json.loads(line)
            reply = json.dumps(sound(data_of(request["body"]["messages"][-1]["content"])))
            body = {"choices": [{"message": {"content": reply}}]}
            answers.append({"custom_id": request["custom_id"], "response": {"body": body}})
        assert len(answers) == waiting
        project.write(f"batch/answers{waiting}.jsonl", answers)
    assert cli(*words).code == 0


def test_both_default_books_wait_in_one_batch(cli):
    assert "2 prompts wait" in cli("why", "--model", "batch:m").err


@given(st.lists(st.integers(0, 80), min_size=1, max_size=30))
def test_parts_keep_the_order_and_the_limit(lengths):
    entries = [{"text": "x" * length} for length in lengths]
    parts = divide(entries, 100)
    assert [entry for part in parts for entry in part] == entries
    assert all(0 < size(part) <= 100 for part in parts)


@pytest.mark.browser
@pytest.mark.parametrize("width", [360, 1100])
def test_on_a_novel_every_mark_leads_to_its_passage(why, model, project, browse, width):
    def reply(data):
        beats = [cited(n, fortune=0, label="<b>Lit</b>") for n in (9, 44)]
        return sound(data) | {
            "turningPoints": [cited(52, kind="climax", label="The last lamp")],
            "arcs": [{"entity": "Ida", "arcType": "flat", "beats": beats}],
            "threads": [{"kind": "main", "label": "Why?", "opens": cited(3), "closes": cited(58)}],
        }

    model.reply = reply
    why(book(60, 180), *ASK, "--html", "a.html")
    html = (project.folder / "a.html").read_text("utf-8")
    page = browse(html, viewport={"width": width, "height": 700})
    links = [("a.level", 36, 37), ("a.marker", 0, 52), ("a.beat", 1, 44), ("a.end", 1, 58)]
    for selector, index, chapter in [*links, ("cite a", 0, 1), (".axis a:visible", 0, 1)]:
        page.locator(selector).nth(index).click()
        assert page.inner_text(":target h3").startswith(f"Chapter {chapter}")
        assert page.inner_text(":target mark").startswith(f"Ida lit lamp {chapter}"[:14])
        assert 0 <= page.locator(":target mark").bounding_box()["y"] < 700
        page.click(":target h3 a")
    names = [name.bounding_box() for name in page.locator(".axis:visible").first.locator("a").all()]
    assert len(names) >= (12 if width < 700 else 30)
    assert all(a["x"] + a["width"] <= b["x"] for a, b in pairwise(names))
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not page.locator(".excerpt b").count()
