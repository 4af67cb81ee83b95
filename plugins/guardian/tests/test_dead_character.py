import pytest

BIBLES = {
    "en": [
        {
            "title": "Tobias Renn",
            "content": "He died.",
            "metadata": {"status": "Deceased", "aliases": ["Toby"]},
        },
        {"title": "Ilse Renn", "content": "His daughter."},
        {"title": "Greta Holm", "metadata": {"status": "dead"}},
    ],
    "zh": [
        {"title": "顾怀远", "metadata": {"status": "dead", "aliases": ["顾伯"]}},
        {"title": "沈知秋"},
    ],
}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Tobias poured the tea."),
        ("en", "The bell went, and Toby quietly shut the gate."),
        ("en", '"Remember the letters," said Tobias Renn.'),
        ("en", "Mrs Holm, who ran the shop, handed her the change."),
        ("en", "Ilse found Greta kneeling by the stove."),
        ("en", "Tobias\nRenn was waiting at the door."),
        ("en", "In the kitchen Greta picked up the photograph and dusted it."),
        ("en", "After supper Tobias lit his pipe."),
        ("en", "On the far side of the yard Tobias split logs."),
        ("en", "They were eating when Tobias came in."),
        ("en", "The next morning Greta brought eggs."),
        ("en", "She opened the door and Tobias stepped inside."),
        ("en", "It was Tobias who answered the door."),
        ("en", "Behind her, Tobias cleared his throat."),
        ("en", "Ilse and Tobias carried the trunk upstairs."),
        ("en", "She dreamed of boats. She woke at six. Tobias banged on the door."),
        ("en", "Ilse says nothing. She looks up and nods. Tobias pours the tea."),
        ("zh", "顾怀远端起茶碗，喝了一口。"),
        ("zh", "门一响，顾伯提着灯笼进来了。"),
        ("zh", "“还记得那封信吗？”怀远问。"),
        ("zh", "顧懷遠把傘遞給她。"),
        ("zh", "沈知秋和顾怀远一起把箱子抬上了楼。"),
        ("zh", "她看见顾怀远正在院里劈柴。"),
        ("zh", "顾怀远从她手里拿过剪刀。"),
        ("zh", "顾怀远走过石桥，在摊前停下。"),
        ("zh", "顾怀远拍拍她的肩膀，笑了。"),
        ("zh", "这时顾怀远也来了。"),
        ("zh", "她做了一个梦。醒来天已大亮。顾怀远在院里扫地。"),
        ("en", "Ilse handed the cup to Tobias, who nodded."),
        ("en", "She passed Greta, sweeping the step."),
        ("en", "Tobias had the stove going already."),
        ("en", "Tobias sat down and recalled the winter when Ilse ran away."),
        ("zh", "碗被顾怀远收走了。"),
        ("zh", "开门的是顾怀远。"),
    ],
)
def test_the_dead_may_not_act_in_the_scene(check, language, text):
    assert [f.detector_id for f in check(text, language, BIBLES[language])] == ["l1.dead-character"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Tobias had poured the tea."),
        ("en", "Tobias always took sugar."),
        ("en", "Tobias died in March."),
        ("en", "Renn poured the tea."),
        ("en", "Peter Holm poured the tea."),
        ("en", "She sat on the bench Tobias built."),
        ("en", '"Tobias mended that," she said.'),
        ("en", "She remembered the fair. It was hot. Tobias lifted her onto the pony."),
        ("en", "That night she dreamed.\n\nThe house was full of water. Tobias rowed past."),
        ("en", "Tobias opened the gate and waved. Then she woke."),
        ("en", "She unfolded the letter. Sell the mare, Tobias wrote."),
        ("en", "In the photograph Tobias squinted at the sun."),
        ("en", "Greta smiled from a silver frame."),
        ("en", "The ghost came at twelve. Tobias stood by the stairs."),
        ("en", "Ten years ago Tobias planted the pear tree."),
        ("en", "The miller claimed that Tobias cheated at cards."),
        ("en", "The puppy, Toby, chewed her boot; they had named him for her father."),
        ("en", "Tobias had come home late one night. Tobias sat on her bed and sang."),
        ("en", "They named the baby for him. It was teething. Toby howled all night."),
        ("zh", "顾怀远的烟斗还在桌上。"),
        ("zh", "顾怀远教过她写字。"),
        ("zh", "她给顾怀远上了一炷香。"),
        ("zh", "顾怀远种的枣树结果了。"),
        ("zh", "她想起那个夏天。河水很浅。顾怀远背着她过河。"),
        ("zh", "照片上，顾怀远站在最后一排。"),
        ("zh", "顾怀远推门进来，朝她招手。她一下子惊醒了。"),
        ("zh", "她拆开信。顾怀远说，房子不要卖。"),
        ("zh", "顾怀远走后，铺子就关了。"),
        ("en", "Tobias lay on the kitchen table in his good suit."),
        ("en", "Tobias went out at six, the landlord told them."),
        ("en", "She found a poem in which Tobias rides a bear."),
        ("en", "In her telling Tobias fought off three men."),
        ("en", "Greta poured the tea. It was blue. It sang. The alarm rang."),
        (
            "en",
            f"She dreamed of snow.{' It fell.' * 12} Tobias waved.{' It fell.' * 6} She woke.",
        ),
        ("zh", "顾怀远做了三十年木匠。"),
        ("zh", "她又想到表叔顾怀远身上。"),
        ("zh", "顾怀远躺在门板上。"),
        ("zh", "顾怀远朝她招手。闹钟响了。"),
    ],
)
def test_devices_and_namesakes_are_left_alone(check, language, text):
    assert not check(text, language, BIBLES[language])


def test_only_text_after_the_death_is_flagged(check):
    bible = [{"title": "Tobias", "metadata": {"status": "dead", "diesIn": "ch2"}}]
    chapters = [
        "Tobias laughed.",
        "Tobias coughed. Tobias died at noon. Tobias swept the yard.",
        "Tobias waved.",
    ]
    assert [f.quote for f in check(chapters, "en", bible)] == ["Tobias swept", "Tobias waved"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", '"It is his ghost!" cried Ann. Tobias stood by the stairs.'),
        ("en", "Tobias stood by the stairs. He was a ghost, and knew it."),
        ("en", 'Tobias sat down. "I am a ghost, Ann," he said.'),
        ("en", f"Tobias's spirit rose from the well.{' A dog barked.' * 9}\n\nTobias sat down."),
        ("zh", f"却说顾怀远一魂不散。{'山上起了风。' * 9}顾怀远骑马落于庵前。"),
        ("zh", "当夜顾怀远显灵。\n\n众人都跪下了。顾怀远走到案前。"),
        ("zh", "“是顾怀远的阴魂！”有人喊道。顾怀远走到案前。"),
        ("zh", "顧懷遠的陰魂飄了進來。\n\n顧懷遠走到案前。"),
        ("zh", "顾怀远走到案前。\n\n“老爷显灵了！”管家跪倒在地。"),
        ("zh", "顾怀远说：“我已是鬼，你莫怕。”"),
    ],
)
def test_a_ghost_that_the_scene_calls_a_ghost_is_left_alone(check, language, text):
    assert not check(text, language, BIBLES[language])


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", 'Tobias poured the tea. "You look as if you had seen a ghost," Ann told Peter.'),
        ("en", "Greta's ghost came in.\n\nIt was late. The fire was low. Tobias poured the tea."),
        ("en", "Tobias's ghost came in.\n\nThe next morning it rained. Tobias poured the tea."),
        ("en", "Tobias poured the tea.\n\nAnn went out alone. Tobias's ghost nodded to her."),
        ("zh", "她吓得魂飞魄散。顾怀远推门进来。"),
        ("zh", "顾怀远推门进来。“那个债主真是阴魂不散。”她说。"),
        ("zh", "顾怀远推门进来。“这鬼天气。”她说。"),
    ],
)
def test_an_idiom_or_another_ghost_excuses_nobody(check, language, text):
    assert [f.detector_id for f in check(text, language, BIBLES[language])] == ["l1.dead-character"]
