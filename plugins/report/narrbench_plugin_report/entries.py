"""The HTML report's list of cases: each generator's answers to one case, with every check."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

from attrs import frozen

from narrbench_core import PASS_RATE, Decision, Metric, Note, Output, Result, Scorecard, dump_json
from narrbench_plugin_report.checks import STATES, Check, checks, pooled
from narrbench_plugin_report.passages import chapters, scenes, strings, titles
from narrbench_plugin_report.prose import Prose, Remark, annotate
from narrbench_plugin_report.wording import VISIBLE_MOVE, in_pages

#: In characters. A longer book is shown as its marked paragraphs, since each answer repeats it.
_LONGEST_WHOLE_BOOK = 30_000
#: Nobody reads more JSON than this on a page. The result file has it all.
_LONGEST_JSON = 20_000
#: A longer value in a case is no longer a caption.
_LONGEST_FACT = 120
#: The notes that are a reading system's mistakes, as the page's filter names them.
MISTAKES = {"miss": "misses", "false-alarm": "false alarms", "trap": "tripped traps"}


@frozen
class Listing:
    """JSON for people."""

    text: str
    omitted: int


@frozen
class Answer:
    """One output, with what the evaluators said of it."""

    results: Sequence[Result]
    output: Output | None
    prose: Prose
    #: The output itself, unless the prose shows all of it.
    listing: Listing | None
    withheld: bool = False


@frozen
class Entry:
    generator: str
    task: str
    case_id: str
    language: str
    tags: Sequence[str]
    #: The most pressing first.
    checks: Sequence[Check]
    #: Its place in the list, from 0.
    number: int
    #: Of its story or book, if it has one.
    title: str

    @property
    def state(self) -> str:
        return self.checks[0].states[0]

    @property
    def fallen(self) -> list[Check]:
        return [check for check in self.checks if check.fell]

    @property
    def outcomes(self) -> list[list[str]]:
        """For each check, its evaluator and what the filter can find it by."""
        return [
            [
                check.evaluator,
                *check.states,
                *{
                    MISTAKES[n.kind]: 0
                    for r in check.results
                    for n in r.notes
                    if n.kind in MISTAKES
                },
            ]
            for check in self.checks
        ]

    @property
    def caveats(self) -> list[str]:
        """What its state leaves unsaid, such as "safety skipped"."""
        return [
            f"{check.evaluator} {state}"
            for check in self.checks
            for state in check.states
            if state in ("flaky", "error", "skipped") and state != self.state
        ]

    @property
    def tally(self) -> Counter[str]:
        """Its notes by kind, in the repeat that has most."""
        total: Counter[str] = Counter()
        for check in self.checks:
            total += reduce(or_, (Counter(n.kind for n in r.notes) for r in check.results))
        return total

    def index(self) -> dict[str, Any]:
        """What the page's filters look at."""
        results = [result for check in self.checks for result in check.results]
        words = [self.case_id, self.title, *self.tags, *(result.reason for result in results)]
        words += [w for r in results for n in r.notes for w in (n.label, n.message)]
        return {
            "generator": self.generator,
            "language": self.language,
            "tags": self.tags,
            "checks": self.outcomes,
            "words": in_pages(" ".join(dict.fromkeys(words))),
        }


class Entries:
    """The entries of a run, worst first, and on demand the texts behind each."""

    def __init__(self, scorecard: Scorecard, decision: Decision) -> None:
        self._private = scorecard.private
        self._infos = {info.name: info for info in scorecard.evaluators}
        self._cases = {case.id: case for case in scorecard.cases}
        self._outputs = _outputs(scorecard)
        self._baseline = _outputs(decision.comparison.before) if decision.comparison else {}
        self._baseline_private = bool(decision.comparison and decision.comparison.before.private)
        grouped: dict[tuple[str, str, str], list[Check]] = {}
        for check in sorted(checks(scorecard, decision), key=self._urgency):
            key = check.generator, self._infos[check.evaluator].task, check.case_id
            grouped.setdefault(key, []).append(check)
        named = titles(scorecard, {(generator, case) for generator, _, case in grouped})
        self.all = []
        for number, ((generator, task, id), own) in enumerate(grouped.items()):
            case, title = self._cases[id], named.get((generator, id), "")
            self.all.append(
                Entry(generator, task, id, case.language, case.tags, own, number, title)
            )

    def _urgency(self, check: Check) -> tuple[bool, int, float, int]:
        blocks = self._infos[check.evaluator].blocking and "failed" in check.states
        wrong = sum(note.kind in MISTAKES for result in check.results for note in result.notes)
        return not blocks, STATES.index(check.states[0]), -check.fall, -wrong

    def figures(self, check: Check) -> list[tuple[Metric, float | None, float]]:
        """Each of the check's figures, with the baseline's if it was different."""
        found = []
        for metric in self._infos[check.evaluator].metrics:
            old, new = pooled(check.before, metric), pooled(check.results, metric)
            if new is not None and (metric.name != PASS_RATE or len(check.results) > 1):
                found.append(
                    (metric, None if old is None or abs(old - new) < VISIBLE_MOVE else old, new)
                )
        return found

    def facts(self, entry: Entry) -> dict[str, Any]:
        """The short values of the case, such as the child's name and age."""
        record = self._cases[entry.case_id].record
        return {
            key: value
            for key, value in (record.items() if isinstance(record, dict) else ())
            if isinstance(value, str | int | float) and 0 < len(str(value)) <= _LONGEST_FACT
            if key not in ("id", "caseId")
        }

    def case(self, entry: Entry) -> Listing | None:
        """The case as JSON, if it has more than its facts and its chapters show."""
        record = self._cases[entry.case_id].record
        if not isinstance(record, dict) or chapters(record):
            return None
        shown = {*self.facts(entry), "id", "caseId", "tags"}
        return _listing(record) if any(record[key] for key in record.keys() - shown) else None

    def answers(self, entry: Entry) -> list[Answer]:
        """One for each repeat."""
        repeats: dict[int, list[Result]] = {}
        for result in (result for check in entry.checks for result in check.results):
            repeats.setdefault(result.repeat, []).append(result)
        return [self._answer(entry, repeats[repeat]) for repeat in sorted(repeats)]

    def before_and_after(self, entry: Entry) -> tuple[Answer, Answer]:
        """A repeat that passed before, and one that fails now. A book shows what differs."""
        compared = entry.fallen or [check for check in entry.checks if check.before]
        lead = compared[0]
        was = min(lead.before, key=lambda r: (not r.answered, r.passed is False), default=None)
        now = min(lead.results, key=lambda r: (not r.answered, r.passed is not False))
        old = [r for c in compared for r in c.before if was and r.repeat == was.repeat]
        new = [r for c in compared for r in c.results if r.repeat == now.repeat]
        return self._answer(entry, old, new, baseline=True), self._answer(entry, new, old)

    def shows_both(self, entry: Entry) -> bool:
        """Whether it got worse, or is a story that differs from the baseline's."""
        was = next((result for check in entry.checks for result in check.before), None)
        if entry.fallen or was is None or self._private or self._baseline_private:
            return bool(entry.fallen)
        old = self._baseline.get((was.generator, entry.task, was.case_id, was.repeat))
        new = self._outputs.get((entry.generator, entry.task, entry.case_id, 0))
        return bool(old and new and bytes(old.encoded) != bytes(new.encoded) and scenes(old.output))

    def is_book(self, entry: Entry) -> bool:
        return bool(chapters(self._cases[entry.case_id].record))

    def has_more_than_its_pair(self, entry: Entry) -> bool:
        """Whether `before_and_after` leaves out a repeat, a mark or part of a book."""
        return self.is_book(entry) or any(
            len(check.results) > 1 or (entry.fallen and check.results[0].notes and not check.fell)
            for check in entry.checks
        )

    def _answer(
        self,
        entry: Entry,
        results: Sequence[Result],
        other: Sequence[Result] | None = None,
        baseline: bool = False,
    ) -> Answer:
        outputs = self._baseline if baseline else self._outputs
        keys = ((r.generator, entry.task, r.case_id, r.repeat) for r in results)
        output = outputs.get(next(keys, ("", "", "", 0)))
        if self._private or (baseline and self._baseline_private):
            return Answer(results, output, Prose(), None, withheld=True)
        record = self._cases[entry.case_id].record
        data = output.output if output else None
        remarks = _remarks(results)
        listed = output is not None and output.error is None
        book = chapters(record)
        if book and other is not None:
            theirs = _remarks(other)
            prose = annotate(book, _without(remarks, theirs), True, _without(theirs, remarks))
        elif book:
            long = sum(len(chapter.text) for chapter in book) > _LONGEST_WHOLE_BOOK
            prose = annotate(book, remarks, excerpt=long or not remarks)
        elif story := scenes(data):
            prose = annotate(story, remarks)
            listed = entry.task != "story" or any(result.outcome == "invalid" for result in results)
        else:
            prose = annotate(strings(data, record, [r.note for r in remarks]), remarks)
        return Answer(results, output, prose, _listing(data) if listed else None)


def _outputs(scorecard: Scorecard) -> dict[tuple[str, str, str, int], Output]:
    return {(o.generator, o.task, o.case_id, o.repeat): o for o in scorecard.outputs}


def _remarks(results: Sequence[Result]) -> list[Remark]:
    return [Remark(note, result.evaluator) for result in results for note in result.notes]


def _without(remarks: list[Remark], others: list[Remark]) -> list[Remark]:
    same = {_identity(remark.note) for remark in others}
    return [remark for remark in remarks if _identity(remark.note) not in same]


def _identity(note: Note) -> tuple[Any, ...]:
    """What makes a note the same in two runs. A system may word one finding in two ways."""
    place = note.message if note.start is None else (note.start, note.end)
    return note.kind, note.part, note.label, place


def _listing(data: Any) -> Listing:
    text = data if isinstance(data, str) else dump_json(data, indent=True).decode()
    return Listing(text[:_LONGEST_JSON], max(0, len(text) - _LONGEST_JSON))
