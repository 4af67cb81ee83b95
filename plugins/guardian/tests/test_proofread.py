import pytest

WRONG = {
    "en": """
The lantren swung in the wind.|She was embarased by it.|He stoped at the gate.
It was a beautifull morning.|They crossed the brigde.|The dog wagged it's tail.
Its a long way home.|They left there coats in the hall.|Their was no answer.
"Your going to fall," she said.|He was taller then his brother.|She could of stayed.
It was to late to go back.|We went too the mill.|He did not want to loose his place.
The windows was open.|She were tired.|He had went home.|"Who's coat is this?"
She walked passed the church.|It had no affect on him.|He ate a orange.
She lead him to the door.|The room was very quite.|He could not bare the noise.|I new the way.
She opend the letter.|"I am definitley going," he said.|The kettle was allready boiling.
There was three cups on the tray.|She put it on on the shelf.|He shook his head in dispair.
The smell of the kitchen was familliar.|Each of the boys have a key.|She waited for a hour.
They lost there way in the fog.|I think its going to rain.|The horses was tired.|The said nothing.
""",
    "zh": """
他跑的很快。|她轻轻的关上门。|他高兴的跳了起来。|她认真的看着他。|这是我地书包。
我们明天在说吧。|他站再门口。|她在厨房里作饭。|他把把门关上了。|我们我们走吧。|他走头无路了。
大家都兴高彩烈。|她的脸色很苍百。|他一时不知所挫。|他己经走了。|她犹预了一下。|门口有一颗大树。
他带着一副眼镜。|你到底要去那里？|他們的關系很好，卻迫不急待地分開。|屋里一片寂净。
这件事让他很尴尬，只好摇摇头表示抱谦。|她终于明白了事情的真象。|他累的满头大汗。
她穿着朴索的衣裳。|孩子们在操场上追遂。|他的态度十分诚垦。|他突然想起了一件重要得事情。
他点点头，不在犹豫。|她出现再他的面前。|他笑着问到：“谁？”|这就想是一场梦。|我那里知道这些。
她做在沙发上。|这到底是怎么回是？|他看道了门口的灯。|屋里没又人。|他勉强辩认出了字迹。
""",
}
RIGHT = {
    "en": """
She gave her her coat.|What it was was a trap.|It's time we left.|It's way too cold.
He went there hours ago.|If he were here, he would know.|The box of nails was open.
I, too, the eldest, went.|"We was only lookin', mister."
The unsalted butter sat in the boatshed.|She was older then, and wiser.
A European met an heir and a ewe.|The news was bad.|Plan A is off.|He had his hair cut.
The sign read BEST PIZA and Fresh Tomatos.|They were there years before.
She had to bare her arm.|He gave in in the end.|The note said back soon, gon fishin, sory.
The man she spoke to to arrange it was out.|"Aye, it maks nae odds."
He turned the light on on his way out.|The guests filed in in silence.|When he got to it it sank.
Go north, for there lies the road home.|He ran here and there trying to find it.
She could feel its cold, wet nose.|It did its best to live.|"It's Father's friend," she said.
The summons was nailed to the door.|When the said ferryman came back, the boat was gone.
They had an entente cordiale.|He was a valet de chambre.|It gave a weak, thin cry.
""",
    "zh": """
他说的很对的话不多。|这的的确确是真的。|他慢慢地走了。|我们讨论讨论。|卖菜的走了。|她在看书。
他一一回答了。|我们的目的地到了。|红红的苹果挂在枝头。|他吃的是面。|你在那里等我。
他了了一桩心事。|她躺了一躺。|远远的山上有座庙。|他写的字很好。|店名叫“衣衣不舍”。
这块地的主人不在。|他一口喝干了酒。|帐下有三十五员大将。|我们四面埋伏，等他来。
门上有明显的划痕。|他能感知到危险。|孩子已经长高了。|半小时后他才回来。|她急切地问道。
陈默和刘芳都来了。|她已经不在人世了。|胜负不在人多，而在心齐。|等你回家再一起吃。|我们途经南京。
""",
}


def _cases(table):
    return [
        (code, text)
        for code, texts in table.items()
        for text in texts.strip().replace("\n", "|").split("|")
    ]


@pytest.mark.parametrize(("language", "text"), _cases(WRONG))
def test_a_slip_is_flagged_once(check, language, text):
    assert [f.detector_id for f in check(text, language)] == ["l2.proofread"]


@pytest.mark.parametrize(("language", "text"), _cases(RIGHT))
def test_correct_or_deliberate_wording_is_left_alone(check, language, text):
    assert not check(text, language)


@pytest.mark.parametrize(
    ("language", "text", "lane"),
    [
        ("en", "They crossed the brigde.", "issue"),
        ("en", "We all became courious.", "suggestion"),
        ("en", "She saw an dog.", "issue"),
        ("en", "She wanted an husband.", "suggestion"),
        ("zh", "他己经走了。", "issue"),
        ("zh", "她的脸色很苍百。", "suggestion"),
        ("zh", "他一时不知所挫。", "issue"),
        ("zh", "庙里阴气逼人。", "suggestion"),
        ("zh", "他站再门口。", "issue"),
        ("zh", "她轻轻的关上门。", "suggestion"),
    ],
)
def test_a_guess_or_a_tolerated_usage_is_only_a_suggestion(check, language, text, lane):
    assert [f.lane for f in check(text, language)] == [lane]


@pytest.mark.parametrize(
    ("voice", "quotes"),
    [
        ("It warn't far. ", ["the the"]),
        ('"It warn\'t far," he said. ', ["We was", "catched", "catched", "catched", "the the"]),
    ],
)
def test_a_narrator_in_dialect_is_not_held_to_standard_grammar(check, voice, quotes):
    text = "We was tired. " + "I catched a fish. " * 3 + "I shut the the door."
    assert [f.quote for f in check([voice * 5, text])] == quotes


def test_a_hard_wrap_hides_no_slip(check):
    assert [f.quote for f in check("She ate a\r\napple on the\r\nthe step.")] == [
        "a\r\napple",
        "the\r\nthe",
    ]


def test_a_habit_is_reported_once_with_its_count(check):
    (finding,) = check("他跑的很快。" * 9, "zh")
    assert (
        finding.message == "“的”应作“得”：动词后面是程度或结果补语。全书共有 9 处，只报告这一处。"
    )


@pytest.mark.parametrize(
    ("language", "older", "text", "slips"),
    [
        ("en", "He hath a garden. ", "A gadren. A gardin. A wierd one.", ["gadren", "wierd"]),
        ("zh", "你去罢。他的态度好。", "他的态渡变了，早已迫不急待。", ["态渡", "迫不急待"]),
    ],
)
def test_an_older_book_still_has_its_plain_slips_flagged(check, language, older, text, slips):
    assert [f.quote for f in check(older * 25 + text, language)] == slips
