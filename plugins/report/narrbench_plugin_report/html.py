"""One page that opens offline: of a run, or of a manuscript with its findings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from attrs import frozen

from narrbench_core import Decision, JsonObject, Note, Scorecard
from narrbench_plugin_report.book_page import render_book
from narrbench_plugin_report.checks import STATES
from narrbench_plugin_report.entries import MISTAKES, Entries, Entry
from narrbench_plugin_report.figures import digest, overall, slices
from narrbench_plugin_report.page import render_page
from narrbench_plugin_report.spending import COLUMNS, spending
from narrbench_plugin_report.wording import moved, summary

#: Cases that are part of the page from the start. The script adds the others as they are asked for.
_FIRST_CASES = 100
#: Cases shown before and after, under the figures that regressed.
_FIRST_REGRESSIONS = 5


@frozen
class HtmlReport:
    def render(self, scorecard: Scorecard, decision: Decision) -> str:
        entries, comparison = Entries(scorecard, decision), decision.comparison
        groups = overall(scorecard)
        checks = [(entry, check) for entry in entries.all for check in entry.checks]
        return render_page(
            "run.html",
            "run.js",
            card=scorecard,
            decision=decision,
            comparison=comparison,
            summary=summary(scorecard, decision),
            moved=moved(comparison) if comparison else [],
            fallen=[entry for entry in entries.all if entry.fallen],
            rewritten=sum(map(entries.shows_both, entries.all)),
            first_regressions=_FIRST_REGRESSIONS,
            failed=[(entry, check) for entry, check in checks if "failed" in check.states],
            looks={note.kind for result in scorecard.results for note in result.notes},
            groups=groups,
            digest=digest(groups),
            slices=slices(scorecard),
            repeated=[c for _, c in checks if c.verdict and len(c.verdict.results) > 1],
            unscored=Counter(
                (r.outcome, r.evaluator, r.generator, r.reason)
                for r in scorecard.results
                if not r.answered
            ),
            spending_columns=COLUMNS,
            spending=list(spending(scorecard)),
            entries=entries,
            first_cases=_FIRST_CASES,
            index=[entry.index() for entry in entries.all],
            choices=_choices(entries.all),
        )

    def render_book(
        self, title: str, language: str, chapters: Iterable[JsonObject], notes: Iterable[Note]
    ) -> str:
        """A whole manuscript, from `{id, title, content}` chapters. A note's `part` is an id.

        A note of the kind "context" is the other half of the note before it.
        """
        return render_book(title, language, chapters, notes)


def _choices(entries: Sequence[Entry]) -> dict[str, list[Any]]:
    """The values of each filter."""
    checks = [check for entry in entries for check in entry.checks]
    states = {state for entry in entries for _, *own in entry.outcomes for state in own}
    return {
        "outcome": [state for state in (*STATES, *MISTAKES.values()) if state in states],
        "generator": sorted({entry.generator for entry in entries}),
        "evaluator": sorted({check.evaluator for check in checks}),
        "language": sorted({entry.language for entry in entries}),
        "tag": sorted({tag for entry in entries for tag in entry.tags}),
    }
