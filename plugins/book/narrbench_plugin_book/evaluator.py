"""The evaluator of any task whose answer is a list of findings."""

from collections.abc import Sequence
from typing import ClassVar

from attrs import evolve, frozen

from narrbench_core import Case, Context, Control, Evaluation, Json, Metric, Score, Skip
from narrbench_plugin_book.answer_key import AnswerKey, answer_key, has_gold_for
from narrbench_plugin_book.controls import findings_controls
from narrbench_plugin_book.findings import Findings
from narrbench_plugin_book.findings_task import FindingsTask
from narrbench_plugin_book.gold import Fixture
from narrbench_plugin_book.marking import Marked, all_wrong, mark
from narrbench_plugin_book.notes import notes
from narrbench_plugin_book.scoring import METRICS, score


@frozen
class FindingsEvaluator:
    """Subclass it, and set `task`."""

    task: ClassVar[FindingsTask]
    version: ClassVar[str] = "1"
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = METRICS

    def takes(self, case: Case[Fixture]) -> bool:
        return has_gold_for(self.task, case)

    def prepare(self, case: Case[Fixture], context: Context) -> None:
        key = answer_key(self.task, case.data, context.claims)
        named = filter(None, (placed.trap.detector_id for placed in key.traps))
        tested = any(gold.claimed for gold in key.gold) or any(map(context.claims.cover, named))
        if key.gold and not tested:
            scores, _ = score(self.task, AnswerKey(key.gold, ()), Marked((), {}, (), {}))
            ids = sorted(
                {g.issue.detector_id or g.issue.description_pattern or "" for g in key.gold}
            )
            raise Skip(f"the system does not claim {', '.join(ids)}", lacking=False, scores=scores)
        context.language(case.language)

    def evaluate(self, case: Case[Fixture], output: Findings, context: Context) -> Evaluation:
        fixture, renamed = case.data, context.claims.detector_map
        key = answer_key(self.task, fixture, context.claims)
        findings = [
            evolve(f, detector_id=renamed[f.detector_id]) if f.detector_id in renamed else f
            for f in output.findings
        ]
        marked = mark(
            self.task,
            fixture,
            key,
            findings,
            lambda text: context.segment(text, case.language, fixture.names),
        )
        self._warn_of_unknown(key, marked, context)
        flagged = {marked.marks[n].finding.chapter_id for n in marked.false_alarms}
        return self._evaluation(fixture, key, marked, len(flagged))

    def evaluate_invalid(
        self, case: Case[Fixture], raw: Json, faults: Sequence[str], context: Context
    ) -> Evaluation:
        key = answer_key(self.task, case.data, context.claims)
        return self._evaluation(case.data, key, all_wrong(key), len(case.data.chapters))

    def controls(self, context: Context) -> Sequence[Control]:
        return findings_controls(self.task, context)

    def _warn_of_unknown(self, key: AnswerKey, marked: Marked, context: Context) -> None:
        """A forgotten `detector_map` scores 0, and would pass for a checker that finds nothing."""
        known = {*self.task.detector_ids, *(gold.issue.detector_id for gold in key.gold)}
        given = (marked.marks[n].finding.detector_id for n in marked.false_alarms)
        if unknown := [name for name in given if name and name not in known]:
            context.warn(
                f"{self.task.name} has no detector {min(unknown)[:60]!r}, so its findings count "
                "as false alarms. If it is your name for one of ours, add it to the generator's "
                "detector_map."
            )

    def _evaluation(
        self, fixture: Fixture, key: AnswerKey, marked: Marked, flagged_chapters: int
    ) -> Evaluation:
        scores, slices = score(self.task, key, marked)
        if not key.gold:
            chapters = len(fixture.chapters)
            scores["cleanChapters"] = Score(max(0, chapters - flagged_chapters), chapters)
        if fixture.background:
            scores["background"] = Score(marked.excused)
        return Evaluation(scores, notes=list(notes(fixture, key, marked)), slices=slices)
