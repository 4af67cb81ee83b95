"""What holds for all five packs."""

import json
import subprocess
import sys
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings, strategies as st

from narrbench_core import Segmented
from narrbench_plugin_de import German
from narrbench_plugin_en import English
from narrbench_plugin_es import Spanish
from narrbench_plugin_fr import French
from narrbench_plugin_zh import Chinese

PACKS = {pack.code: pack for pack in (English(), Chinese(), Spanish(), French(), German())}
EASY = {
    "en": "The cat is on the bed. She has a red ball.",
    "zh": "小猫在床上。她有一个红球。",
    "es": "El gato está en la cama. Él tiene un balón.",
    "fr": "Le chat est sur le lit. Il a un ballon doré.",
    "de": "Die Katze liegt im Bett. Sie hat einen grünen Ball.",
}
HARD = {
    "en": "Notwithstanding considerable meteorological uncertainty, the expedition continued "
    "its systematic investigation of the archipelago.",
    "zh": "尽管气象条件存在相当大的不确定性，考察队仍然锲而不舍地对这片群岛"
    "错综复杂的地质构造展开了系统性的调查。",
    "es": "A pesar de la considerable incertidumbre meteorológica, la expedición continuó "
    "su investigación sistemática del archipiélago.",
    "fr": "Malgré une incertitude météorologique considérable, l'expédition poursuivit "
    "son exploration systématique de l'archipel.",
    "de": "Ungeachtet beträchtlicher meteorologischer Unsicherheiten setzte die Expedition "
    "ihre systematische Untersuchung der Inselgruppe fort.",
}
AWKWARD = st.lists(
    st.sampled_from(
        [*".!?…\"'“”‘’«»„「」《》。—-_ \n\rİß\u0301\ud800😀aI7猫著", "\n\n", "Mr", " said"]
    )
    | st.characters(),
    max_size=30,
).map("".join)
each_pack = pytest.mark.parametrize("pack", PACKS.values(), ids=PACKS)


def reading(pack, text):
    return pack.reading(Segmented(text, pack))


def test_the_reported_faults_are_counted_rightly(shared):
    lines = (shared / "cases/counts.jsonl").read_text("utf-8").splitlines()
    for case in map(json.loads, lines):
        found = reading(PACKS[case["language"]], case["text"])
        for count in {"sentences", "words", "syllables"} & set(case):
            assert getattr(found, count) == case[count], case["id"]


@each_pack
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(text=AWKWARD)
def test_spans_are_ordered_inside_any_text_and_folding_keeps_its_length(pack, text):
    assert len(pack.fold(text)) == len(text)
    for spans in (pack.sentences(text), pack.words(text), pack.dialogue(text)):
        assert all(0 <= start < end <= len(text) for start, end in spans)
        assert all(left[1] <= right[0] for left, right in pairwise(spans))
    assert bool(pack.words(text)) == bool(pack.sentences(text))


@each_pack
def test_the_same_age_limits_suit_each_language(pack):
    assert reading(pack, EASY[pack.code]).grade < 2.5
    assert reading(pack, HARD[pack.code]).grade > 7


@each_pack
def test_repetition_and_unicode_form_leave_the_grade_unchanged(pack):
    text = f"{EASY[pack.code]} {HARD[pack.code]}"
    grade = pytest.approx(reading(pack, text).grade)
    assert reading(pack, "\r\n\r\n".join([text] * 5)).grade == grade
    assert reading(pack, unicodedata.normalize("NFD", text)).grade == grade


@each_pack
def test_a_text_without_words_has_no_grade(pack):
    assert reading(pack, " … 🎈\n").grade is None


def test_packs_import_nothing_heavy_and_work_without_a_network():
    script = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "urllib.Request"):
        print("network")
        raise OSError(event)
sys.addaudithook(refuse)
from narrbench_core import Segmented
import narrbench_plugin_de as de, narrbench_plugin_en as en, narrbench_plugin_es as es
import narrbench_plugin_fr as fr, narrbench_plugin_zh as zh
packs = de.German(), en.English(), es.Spanish(), fr.French(), zh.Chinese()
print({"jieba", "rjieba", "simplemma", "textstat", "wordfreq"} & set(sys.modules))
print([pack.reading(Segmented("Banana.", pack)).words for pack in packs])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("set()\n[1, 1, 1, 1, 1]\n", "")


@pytest.mark.parametrize(
    ("code", "digits", "spoken"),
    [
        ("en", "7", "seven"),
        ("en", "0", "zero"),
        ("en", "77", "seventy-seven"),
        ("en", "111", "one hundred eleven"),
        ("en", "7,000,020", "seven million twenty"),
        ("en", "1984", "nineteen eighty-four"),
        ("en", "2.75", "two point seven five"),
        ("en", "7:30", "seven thirty"),
        ("en", "11:00", "eleven"),
        ("en", "7th", "seventh"),
        ("en", "7-year-old", "seven-year-old"),
        ("es", "42", "cuarenta i dos"),
        ("es", "200", "doscientos"),
        ("fr", "97", "quatre-vingt-dix-sept"),
        ("de", "1.027", "tausendsiebenundzwanzig"),
    ],
)
def test_a_number_has_the_syllables_of_its_spoken_form(code, digits, spoken):
    assert PACKS[code].syllables(digits) == PACKS[code].syllables(spoken)


@pytest.mark.parametrize("code", PACKS)
@pytest.mark.parametrize(
    "link",
    ["[{}](https://example.com/a_(b).html?c=d)", '[{}](img/a.png "A")', "{} www.example.com/a?b"],
)
def test_a_link_address_is_not_read(code, link):
    pack, plain = PACKS[code], EASY[code]
    linked = Segmented(link.format(plain[:-1]) + plain[-1], pack)
    assert pack.reading(linked) == pack.reading(Segmented(plain, pack))
    assert pack.length(linked) == pack.length(Segmented(plain, pack))
