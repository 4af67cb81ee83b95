"""The output of the `comprehension` task."""

from attrs import frozen


@frozen
class Answer:
    #: The question's.
    id: str
    #: An index into the question's options, from 0.
    choice: int


@frozen
class Answers:
    answers: tuple[Answer, ...]
