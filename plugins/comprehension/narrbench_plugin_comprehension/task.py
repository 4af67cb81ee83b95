"""The `comprehension` task: read a book, and choose between two answers to each question."""

from attrs import frozen

from narrbench_core import Case, JsonObject
from narrbench_plugin_book import Fixture, ReadingTask
from narrbench_plugin_comprehension.types import Answers


@frozen(slots=False, eq=False)
class _QuestionsTask(ReadingTask[Answers]):
    def disguise(self, case: Case[Fixture]) -> JsonObject:
        return super().disguise(case) | {"questions": case.input.get("questions", [])}


COMPREHENSION = _QuestionsTask(
    name="comprehension",
    version="1",
    instructions="""\
Read this book, and answer the questions about it. `chapters` holds the text. Each of `questions` \
has an `id`, a `question` and two `options`, of which the book bears out exactly one. Both may be \
mentioned in it, so go by what happens and why, and not by matching words.

Answer every question once, with its `id` and your `choice`: 0 for the first option, or 1 for the \
second. A question that is left out counts as wrong.\
""",
    output_type=Answers,
)
