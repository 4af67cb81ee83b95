import pytest

BIBLES = {
    "en": [
        {
            "title": "Ilse",
            "content": "She is thirty years old, left-handed, with green eyes. Sister of Piet.",
        },
        {
            "title": "Piet",
            "metadata": {"gender": "male", "hair": "black", "eyeColor": "blue", "age": 41},
        },
    ],
    "zh": [
        {"title": "沈知秋", "content": "女，三十岁，左撇子，一双绿色的眼睛。沈知夏的姐姐。"},
        {"title": "沈知夏", "metadata": {"hair": "黑色", "age": 24}},
    ],
}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Ilse's brown eyes narrowed."),
        ("en", "Ilse looked at Piet. Her eyes were pale blue."),
        ("en", "Piet sat down and pushed back his red hair."),
        ("en", "Piet was fifty-two years old."),
        ("en", "Ilse signed the form with her right hand."),
        ("en", "Ilse waved to her cousin Piet."),
        ("zh", "沈知秋眨了眨那双蓝色的眼睛。"),
        ("zh", "沈知夏坐下来。她的头发是金色的。"),
        ("zh", "沈知秋今年四十五岁。"),
        ("zh", "沈知夏的妹妹沈知秋来了。"),
        ("en", 'Ilse sat down. "They sent a woman," he said. Her brown eyes did not move.'),
        ("en", "Ilse, whose eyes were brown, dreamed of Piet."),
        ("en", '"They say I lie," said Ilse, whose own brown eyes were shut.'),
        ("zh", "沈知秋坐下。“听说你要走？”她褐色的眼睛眨了眨。"),
    ],
)
def test_narration_may_not_contradict_the_bible(check, language, text):
    found = check(text, language, BIBLES[language])
    assert [f.detector_id for f in found] == ["l1.entity-contradiction"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Ilse looked at Piet. His blue eyes were shut."),
        ("en", "In the firelight Ilse's eyes were amber."),
        ("en", "Piet had dyed it, and his red hair shocked them."),
        ("en", "People said Piet was sixty years old."),
        ("en", "Piet shook out his dark hair."),
        ("en", "Ilse met a woman at the gate. Her brown eyes were kind."),
        ("en", "Ilse waved to her brother Piet."),
        ("zh", "灯光下，沈知秋的眼睛是金色的。"),
        ("zh", "听说沈知秋今年四十五岁。"),
        ("en", "Ilse guessed that Piet was sixty years old."),
    ],
)
def test_light_dye_hearsay_and_other_people_are_left_alone(check, language, text):
    assert not check(text, language, BIBLES[language])


def test_each_chapter_is_judged_by_the_fact_of_its_time(check):
    changes = [{"chapterId": "ch2", "hair": "white"}]
    bible = [{"title": "Piet", "content": "He has black hair.", "metadata": {"changes": changes}}]
    found = check(["Piet's black hair shone. Piet's white hair shone."] * 3, "en", bible)
    assert [(f.chapter_id, f.quote) for f in found] == [
        ("ch1", "Piet's white hair"),
        ("ch3", "Piet's black hair"),
    ]


@pytest.mark.parametrize(
    ("language", "fact", "wrong", "right"),
    [
        ("en", "He lost his left arm.", "Piet took it in both hands.", "Piet took it."),
        ("en", "He cannot swim.", "Piet swam ashore.", "In the dream Piet swam ashore."),
        ("en", "He cannot read.", "Piet read the letter.", "Piet read her face."),
        ("en", "A tall man.", "Piet was short and stout.", "Piet was short of money."),
        ("en", "A scar on the left cheek.", "The scar on Piet's right cheek itched.", "Piet ran."),
        ("zh", "左眉有一道疤。", "Piet右眉上的疤红了。", "Piet左眉上的疤红了。"),
        ("zh", "留短发。", "Piet甩了甩长发。", "Piet戴上假发，甩了甩长发。"),
    ],
)
def test_the_body_and_its_skills_are_facts_too(check, language, fact, wrong, right):
    bible = [{"title": "Piet", "content": fact}]
    assert [f.detector_id for f in check(wrong, language, bible)] == ["l1.entity-contradiction"]
    assert not check(right, language, bible)


@pytest.mark.parametrize(
    ("language", "name", "fact", "text", "quoted"),
    [
        ("en", "Mara", "Has green eyes.", "Mara rubbed her blue eyes.", "“green”"),
        ("en", "Mara", "Has Sea-Green eyes.", "Mara rubbed her blue eyes.", "“Sea-Green”"),
        ("en", "Mara", "Has a black braid.", "Mara brushed her red hair.", "“black”"),
        ("zh", "林晚", "有一雙深綠色的眼睛。", "林晚揉了揉她的藍色眼睛。", "“深綠色”"),
    ],
)
def test_the_bibles_fact_is_quoted_whole_and_as_written(check, language, name, fact, text, quoted):
    (finding,) = check(text, language, [{"title": name, "content": fact}])
    assert quoted in finding.message
