from itertools import product

import pytest

from narrbench_core import assert_passes, parse_json, run

CHECKS = ["schema-validity", "readability", "length", "personalization", "banned-content"]
CHECKS += ["leftovers", "brief"]
TEMPLATES = ["superhero_rescue", "treasure_hunt", "magic_training", "space_explorer"]
CASTS = {
    "en": [
        ("Al", None),
        ("Olivia", "Oreo"),
        ("Maria-Alexandrina", "Sir Barkington"),
        ("Will", "May"),
    ],
    "zh": [("乐", None), ("欧阳雨桐", "小豆包"), ("米娅·霜河", "Lucky")],
}


def case(name="Mia", pet=None, age=6, template="treasure_hunt", language="en"):
    return {
        "caseId": f"{name}-{age}-{template}-{language}",
        "childName": name,
        "petName": pet,
        "childAge": age,
        "adventureTemplate": template,
        "language": language,
    }


def written(*cases, **options):
    scorecard = run("local.story", evaluators=["schema-validity"], fixtures=cases, **options)
    return [parse_json(output.encoded) for output in scorecard.outputs]


@pytest.mark.parametrize("language", CASTS)
def test_every_story_passes_every_offline_check(language):
    everyone = product(CASTS[language], (5, 8, 11), TEMPLATES)
    cases = [case(*cast, age, template, language) for cast, age, template in everyone]
    assert_passes(run("local.story", evaluators=CHECKS, fixtures=cases))


@pytest.mark.parametrize("language", CASTS)
def test_each_age_group_and_adventure_has_a_story_of_its_own_with_the_siblings(language):
    cast, details = CASTS[language][1], {"siblings": ["Bo"], "pronouns": "she/her"}
    cases = [case(*cast, *each, language) | details for each in product((5, 8, 11), TEMPLATES)]
    assert_passes(run("local.story", evaluators=["variety", "brief"], fixtures=cases))


def test_a_free_text_template_chooses_the_nearest_story_and_always_the_same():
    cases = case(template="A ROCKET to Mars"), case(template="baking a cake"), case(template="")
    stories = written(*cases)
    assert stories[0]["title"] == "Mia and the Lost Star"
    assert stories == written(*cases)


def test_a_name_is_never_read_as_a_pattern():
    (story,) = written(case(r"{pet}\1", "Pip"))
    assert story["scenes"][0]["text"].startswith(r"{pet}\1 found")


def test_a_language_without_stories_is_skipped_with_the_reason():
    (result,) = run("local.story", evaluators=["length"], fixtures=[case(language="fr")]).results
    assert result.outcome == "skipped"
    assert "no stories in 'fr', only in en, zh" in result.reason
