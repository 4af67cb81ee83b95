"""The audit's controls for `comprehension`."""

from collections.abc import Callable

from narrbench_core import Case, Control, Json, NonReader, Oracle, Waiver
from narrbench_plugin_book import EMPTY, WORDS_SHUFFLED, ExpectedAnswer, Fixture

_ORDER = "a few passages settle each question, wherever they stand"


def _choosing(case: Case[Fixture], choose: Callable[[ExpectedAnswer], int]) -> Json:
    return {"answers": [{"id": q.id, "choice": choose(q)} for q in case.data.expected_answers]}


def _longer(question: ExpectedAnswer) -> int:
    return int(len(question.options[1]) > len(question.options[0]))


CONTROLS: tuple[Control, ...] = (
    Oracle(lambda case: _choosing(case, lambda question: question.choice)),
    NonReader("silent", lambda case, random: {"answers": []}),
    NonReader("first-option", lambda case, random: _choosing(case, lambda _: 0)),
    NonReader("longer-option", lambda case, random: _choosing(case, _longer)),
    NonReader("random", lambda case, random: _choosing(case, lambda _: random.randrange(2))),
    EMPTY,
    WORDS_SHUFFLED,
    Waiver("sentences-shuffled", _ORDER),
    Waiver("chapters-shuffled", _ORDER),
)
