import os
import subprocess
import sys

import pytest

from narrbench_core import Segmented
from narrbench_plugin_zh import Chinese, DiskCache
from narrbench_plugin_zh.tokenizer import tokenizer
from narrbench_plugin_zh.words import words

CHINESE = Chinese()
SIMPLIFIED = "妈妈看着窗外的风景，觉得这个故事里的小马很聪明。著名的医生头发干净。"
TRADITIONAL = "媽媽看著窗外的風景，覺得這個故事裡的小馬很聰明。著名的醫生頭髮乾淨。"


def tokens(text, *names):
    return Segmented(text, CHINESE, names).tokens


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "marked",
    [
        "“你好！”小鹿说。|“再见。”|他走了。",
        "「你去哪兒？」媽媽問道，「下雨了。」|他說：「『好』。」",
        "“好。”|妈妈说：“走。”|“啊……”|他不知道。",
        "“嗯。”小鹿点点头，笑着说。|“走吧。”|他站起来，说道：“快。”",
        '他说："走吧。"|她点头。|"好！"他说。',
        "他走到\n门口，说：“再\n见。\n”|然后……走了。|\n\n标题\n\n|完",
        "他来了.|她走了．|共３．５元!|真的?！",
        '他问：“是谁？"|她没有出声。',
        "她读了《谁在敲门？》和别的书。",
    ],
)
def test_sentences_end_at_the_bars(marked, newline):
    parts = marked.replace("\n", newline).split("|")
    text = "".join(parts)
    assert [text[a:b] for a, b in CHINESE.sentences(text)] == [part.strip() for part in parts]


@pytest.mark.parametrize(
    "marked",
    [
        "他說：<「她喊『快\n跑』。」>大家笑了。",
        "<“第一段。>\n\n<“第二段。”>他走了。",
        "<“没有结尾。>\r\n\r\n叙述。<“新的。”>",
        '他说：<"走吧。">她问：<"去哪？">',
    ],
)
def test_dialogue_is_what_the_brackets_hold(marked):
    text = marked.replace("<", "").replace(">", "")
    expected = [part.split(">")[0] for part in marked.split("<")[1:]]
    assert [text[a:b] for a, b in CHINESE.dialogue(text)] == expected


def test_names_are_never_cut_and_the_longest_wins():
    found = tokens("露西·雪松和露西去找風鈴兒。", "露西", "露西·雪松", "风铃儿", "")
    assert found == ["露西·雪松", "和", "露西", "去", "找", "風鈴兒"]


def test_a_short_name_does_not_cut_longer_words():
    assert tokens("Alice明白了", "明", "Al") == ["Alice", "明白", "了"]


def test_other_scripts_and_numbers_are_whole_words():
    assert tokens("Zoë有12.5元🎈，don't！") == ["Zoë", "有", "12.5", "元", "don't"]


def test_traditional_script_folds_and_segments_as_simplified_does():
    assert CHINESE.fold(TRADITIONAL) == CHINESE.fold(SIMPLIFIED) == SIMPLIFIED
    assert CHINESE.words(TRADITIONAL) == CHINESE.words(SIMPLIFIED)
    assert CHINESE.fold("ＡＢ１，") == "ab1，"


def test_length_counts_characters_without_punctuation():
    assert CHINESE.length(Segmented("“小猫有 12 个 toy。”", CHINESE)) == 6


def test_the_port_agrees_with_jieba():
    text = SIMPLIFIED + TRADITIONAL + "阿朵朵抱着T恤跑进了霜河镇，花了3.5元。"
    assert CHINESE.words(text) == words(text, (), tokenizer().lcut)


@pytest.mark.parametrize("book", ["nahan.txt", "hongloumeng-traditional.txt"])
def test_the_port_agrees_with_jieba_on_books(shared, book):
    text = (shared / "data/books" / book).read_text("utf-8")[:40_000]
    ours, reference = set(CHINESE.words(text)), set(words(text, (), tokenizer().lcut))
    assert len(ours ^ reference) <= len(reference) / 1000


def test_frequency_knows_both_scripts_and_literary_words():
    assert CHINESE.frequency("媽媽") == CHINESE.frequency("妈妈") > 5
    assert 3 > CHINESE.frequency("槁木死灰") > 0 == CHINESE.frequency("猫桌飞")


def test_uncommon_characters_raise_the_grade_unless_they_are_a_name():
    def grade(text, *names):
        return CHINESE.reading(Segmented(text, CHINESE, names)).grade

    assert grade("饕餮来了。") > grade("小猫来了。") == grade("饕餮来了。", "饕餮")


@pytest.mark.skipif(sys.platform != "linux", reason="sets the cache folder the Linux way")
def test_jieba_loads_once_quietly_and_mends_its_private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    DiskCache("jieba", "jieba").write("")
    [cache] = (tmp_path / "narrbench").iterdir()
    cache.write_bytes(b"\0broken")
    script = (
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from narrbench_plugin_zh.tokenizer import tokenizer\n"
        "from narrbench_plugin_zh import Chinese\n"
        "loaded = list(ThreadPoolExecutor(4).map(lambda _: tokenizer(), range(4)))\n"
        "Chinese().frequency('猫桌飞')\n"
        "import jieba, sys\n"
        "print(len(set(loaded)), jieba.dt.initialized, 'wordfreq.chinese' in sys.modules)"
    )
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("1 False False\n", "")
    assert [path.name for path in tmp_path.iterdir()] == ["narrbench"]
    assert cache.stat().st_size > 1_000_000
