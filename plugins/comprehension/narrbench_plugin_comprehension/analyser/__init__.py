"""`local.comprehension`: word matching, as the baseline that a reading system should beat."""

import math
from collections import Counter
from functools import cache
from typing import ClassVar

from attrs import frozen

from narrbench_core import Context, Request, from_json
from narrbench_plugin_book import Book
from narrbench_plugin_comprehension.types import Answer, Answers


@frozen
class LocalComprehension:
    """Chooses the option whose own words stand in a paragraph with most of the question's."""

    tasks: ClassVar[tuple[str, ...]] = ("comprehension",)
    offline: ClassVar[bool] = True

    def generate(self, request: Request, context: Context) -> Answers:
        language = context.language(request.language)
        lemma = cache(language.lemma)

        def terms(text: str) -> set[str]:
            return {lemma(text[start:end]) for start, end in language.words(text)}

        paragraphs = [
            terms(chapter.content[start:end])
            for chapter in from_json(Book, request.input).chapters
            for start, end in context.segment(chapter.content, request.language).paragraphs
        ]
        uses = Counter(term for paragraph in paragraphs for term in paragraph)

        def weight(shared: set[str]) -> float:
            """A word that few paragraphs have counts for more."""
            return math.fsum(math.log(len(paragraphs) / uses[term]) for term in shared)

        def support(asked: set[str], own: set[str]) -> float:
            scores = (weight(own & words) * weight(asked & words) for words in paragraphs)
            return max(scores, default=0)

        answers = []
        for question in request.input["questions"]:
            asked, (first, second) = terms(question["question"]), map(terms, question["options"])
            choice = support(asked, second - first - asked) > support(asked, first - second - asked)
            answers.append(Answer(question["id"], int(choice)))
        return Answers(tuple(answers))
