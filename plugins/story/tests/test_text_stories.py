import pytest

from narrbench_core import Config, Session
from narrbench_plugin_story import STORY

PAGES = ["Noor ran to the sea.", "She met a crab.", "They went home."]
A, B, C = PAGES


def cut(text, language="en"):
    story = STORY.adapt(text, language, Session(Config()).context(STORY))
    return story["title"], [scene["text"] for scene in story["scenes"]]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        f"# The Crab\n\n{A}\n\n{B}\n\n{C}\n",
        f"\ufeffThe Crab\n\n{A}\n\n{B}\n\n{C}",
        f"The Crab\n{A}\n{B}\n{C}",
        f"The Crab\n========\n\n{A}\n\n{B}\n\n{C}",
        f'**Title: "The Crab"**\n\n{A}\n\n{B}\n\n{C}',
        f"**Title:** The Crab\n\n**Page 1:** {A}\n**Page 2:** {B}\n**Page 3:** {C}",
        f"## The Crab\n## Page 1\n{A}\n## Page 2\n{B}\n## Page 3\n{C}",
        f"The Crab\n\nChapter One\n\n{A}\n\nChapter Two\n\n{B}\n\nCHAPTER III.\n\n{C}",
        f"**The Crab**\n---\n[Scene 1] {A}\n---\n[Scene 2] {B}\n---\n--- Scene 3 ---\n{C}",
        f"The Crab\n\nI.\n\n{A}\n\nII.\n\n{B}\n\nIII.\n\n{C}",
        f"【The Crab】\n\n📖 **Page 1**\n{A}\n\n📖 **Page 2**\n{B}\n\n📖 **Page 3**\n{C}",
        f"# The Crab\n\n1. {A}\n2. {B}\n3. {C}",
        f"# The Crab\n\n{A}\n\n* * *\n\n{B}\n\n* * *\n\n{C}",
        f"# The Crab\n\nPart 1\nPage 1 of 3\n{A}\n\nPage 2 of 3\n{B}\n\nPart 2\nPage 3 of 3\n{C}",
        f"# **The Crab**\n\nNoor *ran* to the [sea](https://example.com/sea).\n\n> {B}\n\n{C}",
    ],
)
def test_a_story_is_cut_the_same_however_it_is_laid_out(text, newline):
    assert cut(text.replace("\n", newline)) == ("The Crab", PAGES)


@pytest.mark.parametrize(
    "text",
    [
        "《小螃蟹》\n第一页：朵朵去海边。\n第二页：她看见螃蟹。\n第三页 他们回家了。",
        "标题：小螃蟹\n\n【第1页】朵朵去海边。\n\n【第2页】她看见螃蟹。\n\n【第3页】他们回家了。",
        "#小螃蟹\n### Page 1\n朵朵去海边。\n### Page 2\n她看见螃蟹。\n### Page 3\n他们回家了。",
        "小螃蟹\n\u3000\u3000朵朵去海边。\n\u3000\u3000她看见螃蟹。\n\u3000\u3000他们回家了。",
    ],
)
def test_a_chinese_story(text):
    assert cut(text, "zh") == ("小螃蟹", ["朵朵去海边。", "她看见螃蟹。", "他们回家了。"])


@pytest.mark.parametrize("title", ["# The Crab", "**The Crab**", "The Crab"])
def test_chat_around_the_story_stays_for_the_checks_and_adds_no_scene(title):
    text = f"Sure! Here it is:\n\n---\n\n{title}\n\n{A}\n\n{B}\n\n{C}\n\n---\n\nWant another?"
    assert cut(text) == ("The Crab", [f"Sure! Here it is:\n\n{A}", B, f"{C}\n\nWant another?"])


@pytest.mark.parametrize("title", ["🦀 The Crab 🦀", "🦀 **The Crab**", "Where Is My Shell?"])
def test_a_title_may_have_emoji_or_ask_a_question(title):
    assert cut("\n\n".join([title, *PAGES])) == (title.replace("*", ""), PAGES)


def test_a_line_that_announces_the_story_joins_its_first_scene():
    assert cut("\n\n".join(["Here it is:", *PAGES])) == ("", [f"Here it is:\n\n{A}", B, C])


def test_a_heading_keeps_its_words_and_its_paragraphs_together():
    text = f"# The Crab\n## Chapter 1: Sand\n{A}\n\n{B}\n## Chapter 2: Home\n{C}\n## The End"
    assert cut(text)[1] == [f"Sand\n\n{A}\n\n{B}", f"Home\n\n{C}\n\nThe End"]
    assert cut(f"## Sand\n{A}\n## Home\n{C}") == ("", [f"Sand\n\n{A}", f"Home\n\n{C}"])


@pytest.mark.parametrize(
    "pages",
    [
        PAGES,
        ["Splash!", B, C],
        ["Splish! Splash! Splosh!", B, C],
        ["Where is my shell?", B, C],
        ["Rain, rain, on my hat\nRain, rain, on the cat", "Drip, drop\nPlease stop"],
        ["Page two was torn, said Noor.", "Part one of the plan was easy.", C],
        [A, B, "She packed:\n1. a hat\n2. a map\n3. a bun", C],
        ['She said \\"hi\\" to <b>him</b> &amp; **left.', B],
    ],
)
def test_a_story_with_no_title_or_labels_keeps_every_word(pages):
    assert cut("\n\n".join(pages)) == ("", pages)


def test_the_end_is_no_scene_and_a_page_without_text_is_an_empty_one():
    assert cut(f"{A}\n\n{B}\n\n**The End.**")[1] == [A, f"{B}\n\nThe End."]
    assert cut(f"Page 1\n{A}\nPage 2\nPage 3\n{C}")[1] == [A, "", C]
    assert cut(" \n") == ("", [])


@pytest.mark.parametrize("page", ["![{0}]({0}.png)\n\n{1}", "{1}\n\n![{0}]({0}.png)"])
def test_a_picture_describes_its_scene(page):
    text = "# The Crab\n\n" + "\n\n".join(map(page.format, "abc", PAGES))
    scenes = STORY.adapt(text, "en", Session(Config()).context(STORY))["scenes"]
    assert [(s["sceneDescription"], s["text"]) for s in scenes] == [*zip("abc", PAGES, strict=True)]
