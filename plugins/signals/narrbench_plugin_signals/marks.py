"""Marking placed answers against placed gold, and correcting for chance."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Mapping, Sequence

from attrs import evolve, field, frozen

from narrbench_core import Context, Note, Problem, Question, Score, choices
from narrbench_plugin_signals.claims import Claim
from narrbench_plugin_signals.credit import Tally
from narrbench_plugin_signals.places import Places, pair_up

#: A judge is paid by the question, so it sees only the nearest few answers for each label.
_MOST_ASKED = 3
#: Sums on a binary grid pool without rounding, so a perfect answer gets exactly 100.
_GRID = 2**30


@frozen
class Matching:
    gold: Sequence[Claim]
    found: Sequence[Claim]
    #: An index of `found` by an index of `gold`.
    pairs: Mapping[int, int]
    #: Why the gold rules an answer out, by its index. It holds only for one that is left spare.
    refuted: Mapping[int, str] = field(factory=dict)

    @classmethod
    def of(
        cls, gold: Sequence[Claim], found: Sequence[Claim], fits: Callable[[Claim, Claim], bool]
    ) -> "Matching":
        """The labels that are required get the first choice of answers."""
        gold = sorted(gold, key=lambda claim: claim.optional)
        return cls(gold, found, pair_up(gold, found, fits))

    @classmethod
    def of_pairs(
        cls, gold: Sequence[Claim], wrong: Sequence[Claim], found: Sequence[Claim], sentences: int
    ) -> "Matching":
        """For claims that lead from one place to another, as a cause does to its effect."""
        matching = cls.of(gold, found, lambda a, b: a.leads_like(b, sentences))
        return matching.refuting(wrong, sentences)

    def refuting(self, wrong: Sequence[Claim], sentences: int) -> "Matching":
        """With the answers marked that turn a label round, or that the gold lists as wrong."""
        reasons = [(claim.turned_round(), "it runs the other way") for claim in self.gold]
        reasons += [(claim, "the gold lists it as wrong") for claim in wrong]
        refuted = {
            j: reason
            for j in self.spare
            for claim, reason in reasons
            if claim.leads_like(self.found[j], sentences)
        }
        return evolve(self, refuted=refuted)

    @property
    def spare(self) -> list[int]:
        """The indexes of the answers that match nothing."""
        return sorted(set(range(len(self.found))).difference(self.pairs.values()))

    @property
    def recall(self) -> Score:
        return Score(self.tally.hits, self.tally.required)

    @property
    def precision(self) -> Score:
        return Score(len(self.pairs), len(self.found))

    @property
    def f1(self) -> Score:
        """Over 1, or unscored if there was nothing to find and nothing was reported."""
        return self.tally.f1

    @property
    def wrong(self) -> dict[int, str]:
        """The spare answers that are not merely unlabelled, each with the reason."""
        seen, wrong = {self.found[j].spots for j in self.pairs.values()}, {}
        for j in self.spare:
            spots = self.found[j].spots
            if not spots or spots in seen or j in self.refuted:
                wrong[j] = self.refuted.get(j, "it repeats another's quotes" if spots else "")
            seen.add(spots)
        return wrong

    @property
    def tally(self) -> Tally:
        optional_hits, wrong = sum(self.gold[i].optional for i in self.pairs), len(self.wrong)
        return Tally(
            required=sum(not claim.optional for claim in self.gold),
            hits=len(self.pairs) - optional_hits,
            optional_hits=optional_hits,
            unlabelled=len(self.spare) - wrong,
            wrong=wrong,
        )

    def label_notes(self, noun: str) -> Iterator[Note]:
        for i, claim in enumerate(self.gold):
            if i in self.pairs:
                yield from claim.notes("hit", f"found {'optional ' * claim.optional}{noun}")
            elif not claim.optional:
                yield from claim.notes("miss", f"missed {noun}")

    def notes(self, noun: str) -> Iterator[Note]:
        yield from self.label_notes(noun)
        wrong = self.wrong
        for j in self.spare:
            said = f"wrong {noun}, as {wrong[j]}" if wrong.get(j) else f"unlabelled {noun}"
            yield from self.found[j].notes("false-alarm", said)

    async def widened(self, same: Callable[[Claim, Claim], Awaitable[bool]]) -> "Matching":
        """With the pairs that a judge takes for one thing. An answer must still have its places."""
        pairs = dict(self.pairs)
        spare = [j for j in self.spare if self.found[j].spots and j not in self.refuted]
        for i, claim in enumerate(self.gold):
            settled = i in pairs or claim.optional
            gaps = [] if settled else sorted((claim.gap(self.found[j]), j) for j in spare)
            for _, j in gaps[:_MOST_ASKED]:
                if await same(claim, self.found[j]):
                    pairs[i] = j
                    spare.remove(j)
                    break
        return evolve(self, pairs=pairs)


def both_described(gold: Claim, found: Claim, places: Places) -> str:
    """For a judge: each one's label, and its places among their neighbouring sentences."""
    return "\n\n".join(
        "\n".join([f"{name}: {c.label}", *(f"> {places.around(spot, 1)}" for spot in c.spots)])
        for name, c in (("A", gold), ("B", found))
    )


async def ask_about(
    claim: Claim, context: Context, judge: str, question: Question, notes: list[Note]
) -> bool:
    """Whether a judge accepts an answer. Its reason is added to `notes`."""
    verdict = await context.judge(judge).ask(question)
    ruling = "accepted" if verdict.passed else "rejected"
    notes.append(claim.spots[0].note("judge", f"{ruling}: {verdict.reason}", claim.kind))
    return bool(verdict.passed)


def over_chance(got: float, chance: float) -> Score:
    """The gain over a guess, out of the most that could be gained. Both run up to 1."""
    return Score(got - chance, 1 - chance) if chance < 1 else Score(0, 0)


def combined(parts: Iterable[Score]) -> Score:
    pairs = list(parts)
    sums = sum(gain for gain, _ in pairs), sum(room for _, room in pairs)
    return Score(*(round(total * _GRID) / _GRID for total in sums))


def unknown_values(
    path: str, values: Iterable[object], known: Collection[object]
) -> Iterator[Problem]:
    """A warning for each gold value that no answer could give. `path` has {} for the index."""
    for index, value in enumerate(values):
        if value is not None and value not in known:
            advice = choices(str(value), map(str, known))
            where = path.format(index)
            yield Problem(f"{where}: {value!r} is unknown, so it is not scored. {advice}", True)
