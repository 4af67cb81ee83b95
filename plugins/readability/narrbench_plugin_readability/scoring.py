"""A story's reading figures, and whether they suit the child."""

from attrs import frozen

from narrbench_core import Evaluation, Note, Segmented
from narrbench_plugin_readability.detectors.gibberish import gibberish
from narrbench_plugin_readability.detectors.repetition import repetition
from narrbench_plugin_readability.detectors.word_salad import word_salad
from narrbench_plugin_readability.detectors.wrong_language import wrong_language
from narrbench_plugin_readability.difficulty import difficulty, rarity, vocabulary
from narrbench_plugin_readability.rules import Rules
from narrbench_plugin_readability.verse import by_lines
from narrbench_plugin_story import AgeBand, Story, fault_at, verdict

#: In order of cause: another language also looks like gibberish, and only the first is reported.
_DETECTORS = (wrong_language, repetition, gibberish, word_salad)
#: Enough of the rarest words to show what to change.
_WORDS_SHOWN = 5


@frozen
class Limits:
    band: AgeBand
    grade: float
    difficulty: float
    read_aloud: bool = False


def score(story: Story, text: Segmented, rules: Rules, limits: Limits) -> Evaluation:
    lined = by_lines(text)
    reading = text.language.reading(lined)
    scores: dict[str, float] = {"sentences": reading.sentences, "words": reading.words}
    if reading.syllables is not None:
        scores["syllables"] = reading.syllables
    if reading.grade is None:
        empty = fault_at(story, (0, len(text.text)), "the scenes have no words", "empty")
        return verdict([empty], scores, "")
    grade, hardness = reading.grade, difficulty(lined, rules.scale)
    over = max(grade - limits.grade, hardness - limits.difficulty, 0)
    scores |= {"grade": grade, "difficulty": hardness, "overLimit": over}
    degenerate = next((f for detect in _DETECTORS for f in detect(story, text, rules)), None)
    faults = [degenerate] if degenerate else []
    if grade > limits.grade:
        longest = max(lined.sentences, key=lambda span: span[1] - span[0])
        message = f"{_over('grade', grade, limits.grade, limits)}; the longest sentence"
        faults.append(fault_at(story, longest, message, "grade"))
    foreign = degenerate is not None and degenerate.label == "wrong-language"
    if hardness > limits.difficulty and not foreign and vocabulary(text):
        message = _over("difficulty", hardness, limits.difficulty, limits)
        faults.append(_hard_words(story, text, message))
    fine = f"grade {grade:.1f} (limit {limits.grade:g}), difficulty {hardness:.1f}"
    return verdict(faults, scores, f"{fine} (limit {limits.difficulty:g})")


def _over(name: str, value: float, limit: float, limits: Limits) -> str:
    audience = ", read aloud" if limits.read_aloud else ""
    digits = 1 if round(value, 1) > limit else 3
    return f"{name} {value:.{digits}f} is over {limit:g} for ages {limits.band}{audience}"


def _hard_words(story: Story, text: Segmented, message: str) -> Note:
    ranked = sorted(vocabulary(text), key=lambda w: (-rarity(w, text.language), -len(w), w))
    rarest = ranked[:_WORDS_SHOWN]
    span = max(text.sentences, key=lambda s: sum(w in text.folded[s[0] : s[1]] for w in rarest))
    return fault_at(story, span, f"{message}, with words like {', '.join(rarest)}", "difficulty")
