"""What a list of answers to an open question earns. No gold lists every sound answer."""

from attrs import astuple, frozen

from narrbench_core import Score

#: An optional label stands in for a missed one at this rate: it is sound, but matters less.
OPTIONAL_CREDIT = 0.5
#: What an answer costs, against a wrong one, when the gold neither has it nor rules it out.
UNLABELLED_COST = 0.25


@frozen
class Tally:
    #: The labels that are not optional, and those of them that were found.
    required: int = 0
    hits: float = 0
    optional_hits: float = 0
    #: Answers on which the gold is silent.
    unlabelled: int = 0
    wrong: float = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def right(self) -> float:
        return self.hits + self.optional_hits

    @property
    def answers(self) -> float:
        return self.right + self.unlabelled + self.wrong

    @property
    def f1(self) -> Score:
        """Over 1, or unscored if there was nothing to find and nothing stray was reported."""
        if not self.required or not self.right:
            return Score(0, int(bool(self.required or self.unlabelled or self.wrong)))
        recall = min(1, (self.hits + OPTIONAL_CREDIT * self.optional_hits) / self.required)
        # The benefit of the doubt is earned, once for each required label found: guessing loses.
        doubted = min(self.unlabelled, self.hits)
        precision = self.right / (self.answers - (1 - UNLABELLED_COST) * doubted)
        return Score(2 * precision * recall / (precision + recall), 1)
