import itertools

import pytest

from narrbench_core import InputError, Record, from_json, read_records
from narrbench_plugin_story import AGE_BANDS, STORY, Scene, Story, StoryCase, fault_at, verdict

MIA = {
    "caseId": "a",
    "childName": "Mia",
    "childAge": 7,
    "adventureTemplate": "treasure_hunt",
    "language": "en",
}
HEADER = "caseId,childName,childAge,petName,adventureTemplate,language"
ROW = "a,Mia,7,,treasure_hunt,en"


def read(**changes):
    return STORY.read_case(Record(MIA | changes))


@pytest.mark.parametrize(
    "changes",
    [
        *({"childAge": age} for age in ("7", "7.0", " 7 ", 7.0, "7,0", "7 years old", "７岁")),
        *(
            {"language": name}
            for name in ("English", "ENGLISH", "English (UK)", "inglés", "EN", "en.", "ｅｎ")
        ),
        *({"petName": none} for none in (None, "", " ", "N/A", "-", "none")),
        {"childName": " Mia "},
    ],
)
def test_other_ways_to_write_a_value_give_the_same_case(changes):
    assert read(**changes).fingerprint == read().fingerprint


@pytest.mark.parametrize(
    ("written", "sent", "code"),
    [
        ("zh-CN", "zh-CN", "zh"),
        ("Chinese (Traditional)", "zh-Hant", "zh"),
        ("中文", "zh", "zh"),
        ("Francais", "fr", "fr"),
    ],
)
def test_a_language_keeps_its_region_for_the_writer(written, sent, code):
    case = read(language=written)
    assert (case.input["language"], case.language) == (sent, code)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"childAge": 1}, "outside the age bands"),
        ({"childAge": "18"}, "outside the age bands"),
        ({"childAge": "7.5"}, "childAge: expected a whole number"),
        ({"childAge": "7-8"}, "childAge: expected a whole number"),
        ({"childAge": True}, "childAge: expected a whole number"),
        ({"childName": " "}, "childName: empty"),
        ({"petName": "Pip\nand Socks"}, "petName: .* holds a line break"),
        ({"tags": [1]}, "tags: expected a list"),
    ],
)
def test_a_doubtful_value_is_refused_by_name(changes, message):
    with pytest.raises(InputError, match=message):
        read(**changes)


@pytest.mark.parametrize(
    ("changes", "band", "aloud"),
    [
        ({"childAge": 2}, "2-4", True),
        ({"childAge": 4, "audience": "reads-alone"}, "2-4", False),
        ({"childAge": 5}, "5-7", False),
        ({"childAge": 17, "Audience": "Read aloud"}, "13-17", True),
    ],
)
def test_the_audience_defaults_by_age(changes, band, aloud):
    case = read(**changes)
    assert (case.facets["ageBand"], case.data.read_aloud) == (band, aloud)


def test_the_optional_keys_are_read_from_lists_and_from_cells():
    listed = read(petSpecies="dog", siblings=["Tom", "Ann"], avoid=["spiders", "the dark"])
    cells = read(**{"Pet Species": "dog", "siblings": "Tom and Ann", "avoid": "spiders; the dark"})
    assert cells.data == listed.data
    assert (cells.data.pet_species, cells.data.avoid) == ("dog", ("spiders", "the dark"))
    assert read(nickname="Mimi", siblings="Tom").data.cast == ("Mia", "Mimi", "Tom")
    assert cells.input["Pet Species"] == "dog"


@pytest.mark.parametrize(
    "own",
    [
        {"audience": "parents", "nickname": None, "pronouns": {"subject": "she"}},
        {"siblings": 2, "avoid": {"level": 3}, "allow": True, "petSpecies": 4},
        {"siblings": "one older brother", "allow": "yes", "nickname": "n/a"},
        {"siblings": [{"name": "Tom"}], "audience": ["kids"], "avoid": [1, 2]},
    ],
)
def test_an_optional_key_with_another_meaning_only_reaches_the_writer(own):
    case = read(**own)
    assert case.input == MIA | own
    assert case.data == read().data == from_json(StoryCase, case.input)


def test_an_apps_own_keys_reach_the_writer_and_tags_do_not():
    case = read(mood=" Calm ", tags="smoke; night")
    assert STORY.request(case).input == MIA | {"mood": " Calm "}
    assert case.tags == ("smoke", "night")


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff{HEADER}\r\n{ROW}\r\n",
        f"{HEADER}\n{ROW}".replace(",", ";"),
        f"```csv\n{HEADER}\n{ROW}\n```\n",
        f"{HEADER}\n{ROW}\0\n",
        f"sep=|\n{HEADER}\n{ROW}".replace(",", "|"),
        f"Our cases,,,,,\n\n{HEADER}\n,,,,,\n{ROW}\n\n",
        f"Case ID,Child Name,CHILD_AGE,pet name,Adventure Template,Language\n{ROW}",
        f"{HEADER}\n{ROW}".replace(",", "\t").encode("utf-16"),
    ],
)
def test_a_spreadsheet_gives_the_same_case(project, content):
    (record,) = read_records(project.write("cases.csv", content))
    assert STORY.read_case(record).fingerprint == read().fingerprint


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{HEADER}\n{ROW}\nb,Mia,7,,up, up,en", "line 3: 7 cells under 6 columns"),
        (f'{HEADER}\n{ROW}\nb,"Mia,7,,up,en', "unclosed quote"),
        (f"{HEADER},language\n{ROW},zh", "two columns are named 'language'"),
    ],
)
def test_a_broken_spreadsheet_is_refused_with_the_cause(project, content, message):
    with pytest.raises(InputError, match=message):
        list(read_records(project.write("cases.csv", content)))


def test_the_english_personas_span_bands_templates_and_pets(repository):
    records = read_records(repository / "fixtures/story/personas-en.jsonl")
    cases = [STORY.read_case(record).data for record in records]
    templates = {case.adventure_template for case in cases}
    assert len(cases) == 12
    assert {(c.band, c.adventure_template) for c in cases} == set(
        itertools.product(AGE_BANDS[1:-1], templates)
    )
    assert len({(case.band, case.pet_name is None) for case in cases}) == 6


def test_a_fault_is_placed_in_its_scene_and_quoted_in_the_reason():
    story = Story("T", (Scene(1, "One.", "d"), Scene(2, "Two cats. Three.", "d")), 0)
    start = story.text.index("cats")
    fault = fault_at(story, (start, start + 4), "a pet", "pet")
    assert (fault.part, fault.start, fault.end) == ("scenes[1].text", 4, 8)
    assert verdict([fault], {}, "fine").reason == "a pet: “cats”"
