"""Names in scripts without spaces or capitals, such as Chinese."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from narrbench_core import LanguageModule, Span, parse_json
from narrbench_plugin_personalization.page import Mention, Page, is_unspaced
from narrbench_plugin_personalization.vocabulary import Vocabulary
from narrbench_plugin_story import UNSPACED

_TONES = re.compile("[\u0300\u0301\u0304\u030c]")
#: From this Zipf frequency up, a segmenter's word is a real one and not its guess at a name.
_REAL_WORD = 2.5
#: From here up, a word is too common to be taken for somebody's name.
_COMMON = 3.3
#: "好朋友，名叫" ends this many characters before the name at most.
_CUE_REACH = 6
_DOUBLED = rf"(?<!\w)([{UNSPACED}])\1(?=\w)(?!\1|(.)\2)"


class UnspacedName:
    def __init__(self, name: str, vocabulary: Vocabulary, language: LanguageModule) -> None:
        self._vocabulary, self._language = vocabulary, language
        whole = language.fold(name)
        self._forms = ["".join(whole.split())]
        pieces = re.split(r"[·\s]+", whole)
        surnames = [whole[:n] for n in (2, 1) if whole[:n] in vocabulary.surnames and whole[n:]]
        given = whole[len(surnames[0]) :] if surnames else whole[1:] if len(whole) == 3 else ""
        self._pet_forms: list[str] = []
        if pieces[1:]:
            self._forms += [whole, *(piece for piece in pieces if piece[1:])]
        elif given[1:]:
            self._forms.append(given)
        elif given:
            self._pet_forms = [given * 2, *(prefix + given for prefix in vocabulary.name_prefixes)]

    def mentions(self, page: Page) -> Iterator[Mention]:
        return page.find("|".join(map(re.escape, self._forms + self._pet_forms)))

    def is_whole(self, mention: Mention) -> bool:
        """小雨 is not in 小雨伞, nor 天天 in 今天天气."""
        return not any(
            (start < mention.start or end > mention.end)
            and self._is_word(mention.page.folded[start:end])
            for start, end in _words_under(mention)
        )

    def _is_word(self, text: str) -> bool:
        return text not in self._forms and self._language.frequency(text) >= _REAL_WORD

    def other_names(self, pages: Sequence[Page]) -> Iterator[Mention]:
        for page in pages:
            seen: set[int] = set()
            for mention in (*self._one_character_off(page), *self._name_shaped(page)):
                places = range(mention.start, mention.end)
                if seen.isdisjoint(places) and self.is_whole(mention):
                    seen.update(places)
                    yield mention

    def _one_character_off(self, page: Page) -> Iterator[Mention]:
        for form in self._forms:
            for at in range(len(form) if form[1:] else 0):
                other = f"(?!{re.escape(form[at])})[{UNSPACED}]"
                pattern = re.escape(form[:at]) + other + re.escape(form[at + 1 :])
                for mention in page.find(pattern):
                    if self._is_rare(mention) and self.is_misspelling(mention):
                        yield mention
            if len(form) == 2 and form[0] == form[1]:
                doubled = page.find(rf"([{UNSPACED}])\1")
                yield from (m for m in doubled if self._is_rare(m) and self.is_misspelling(m))

    def _name_shaped(self, page: Page) -> Iterator[Mention]:
        yield from filter(self._is_rare, page.find(_name_shape(self._vocabulary)))
        # 妙妙 is a name, and 慢慢 or 哈哈 is not: a name is rare, and opens a clause.
        for mention in page.find(_DOUBLED):
            if self._language.frequency(mention.folded) < _COMMON and not mention.after.startswith(
                tuple(self._vocabulary.particles)
            ):
                yield mention

    def _is_rare(self, mention: Mention) -> bool:
        if (
            mention.folded in self._vocabulary.given_names
            or mention.folded in self._vocabulary.pet_names
        ):
            return True
        is_one_word = len(_words_under(mention)) == 1
        return not is_one_word or self._language.frequency(mention.folded) < _COMMON

    def is_misspelling(self, mention: Mention) -> bool:
        """It sounds the same, or differs in one of three characters that names are made of."""
        for form in self._forms:
            if len(form) == len(mention.folded):
                changed = [(a, b) for a, b in zip(form, mention.folded, strict=True) if a != b]
                if all(_reading(a) == _reading(b) for a, b in changed):
                    return True
                usual = self._vocabulary.name_characters | self._vocabulary.surnames
                if len(form) > 2 and len(changed) == 1 and changed[0][1] in usual:
                    return True
        return False

    def is_plain_name(self, mention: Mention) -> bool:
        return bool(re.fullmatch(_name_shape(self._vocabulary), mention.folded))

    def is_introduced(self, mention: Mention) -> bool:
        vocabulary = self._vocabulary
        cues = tuple(vocabulary.introductions | vocabulary.roles)
        if mention.before[-_CUE_REACH:].rstrip("—“ ").endswith(cues):
            return True
        after = mention.after[: 2 * _CUE_REACH]
        if after.startswith(tuple(vocabulary.roles)):
            return True
        explains = after.startswith(tuple(vocabulary.copulas))
        return explains and any(role in after for role in vocabulary.roles)


def _words_under(mention: Mention) -> list[Span]:
    words = mention.page.words
    first = max(bisect_left(words, (mention.start, 0)) - 1, 0)
    nearby = words[first : bisect_left(words, (mention.end, 0))]
    return [(start, end) for start, end in nearby if end > mention.start]


@lru_cache(8)
def _name_shape(vocabulary: Vocabulary) -> str:
    def any_of(words: frozenset[str]) -> str:
        return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True))) or '(?!)'})"

    listed = frozenset(filter(is_unspaced, vocabulary.given_names | vocabulary.pet_names))
    given = any_of(vocabulary.name_characters)
    return (
        f"{any_of(vocabulary.surnames)}(?:{any_of(vocabulary.name_prefixes)}|{given})?{given}"
        f"|{any_of(listed)}"
        f"|(?:{any_of(vocabulary.name_prefixes)}|{given}){given}"
    )


@lru_cache(1 << 13)
def _reading(character: str) -> str:
    """Without tones, and with -n and -ng as one, as a pinyin keyboard confuses them."""
    reading = _pinyin().get(str(ord(character)), character).partition(",")[0]
    toneless = _TONES.sub("", unicodedata.normalize("NFD", reading))
    return toneless.removesuffix("g")


@cache
def _pinyin() -> dict[str, str]:
    """pypinyin's readings by code point. Importing it would also load 60 MB of phrases."""
    spec = find_spec("pypinyin")
    assert spec and spec.origin
    return dict(parse_json(Path(spec.origin).with_name("pinyin_dict.json").read_bytes()))
