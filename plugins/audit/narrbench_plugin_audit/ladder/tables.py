"""The ladder as a table, in Markdown and in the terminal."""

from rich.table import Table
from rich.text import Text

from narrbench_core import console, one_line
from narrbench_plugin_audit.figures import score
from narrbench_plugin_audit.ladder.api import Ladder
from narrbench_plugin_audit.markdown import escaped
from narrbench_plugin_audit.types import Trial


def ladder_markdown(ladder: Ladder) -> str:
    titles, *rows = _rows(ladder, " ")
    # Only the first two columns and the titles hold names that others chose.
    lines = [
        list(map(escaped, titles)),
        ["---", "--:", "---", "---", "---", "---"],
        *([escaped(row[0]), row[1], escaped(row[2]), *row[3:]] for row in rows),
    ]
    notes = ["", *(f"- {escaped(problem)}" for problem in ladder.problems)] * bool(ladder.problems)
    return "\n".join([*(f"| {' | '.join(line)} |" for line in lines), *notes]) + "\n"


def print_ladder(ladder: Ladder) -> None:
    titles, *rows = _rows(ladder, "\n")
    out, table = console(), Table(box=None, pad_edge=False)
    for title in titles:
        table.add_column(Text(title), overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    out.print(table)
    out.print(Text("\nIn brackets: the 95% interval. Each figure covers all of the gold.", "dim"))
    for problem in ladder.problems:
        out.print(Text(f"No answer: {one_line(problem, 600)}", "yellow"), soft_wrap=True)


def _rows(ladder: Ladder, gap: str) -> list[list[str]]:
    """The titles, and then the evaluators. `gap` parts a figure from what qualifies it."""
    system = one_line(ladder.generator)
    rows = [["evaluator", "n", "not reading", system, "reader, by chapter", "reader"]]
    for row in ladder.rows:
        guess, rungs = row.not_reading, (row.system, row.one_chapter, row.reader)
        n = next((trial.n for trial in (row.reader, row.system, guess) if trial), 0)
        metric = f"{gap}({one_line(row.metric)})" if row.metric != row.evaluator else ""
        rows.append(
            [
                one_line(row.evaluator) + metric,
                str(n),
                f"{score(guess)}{gap}({one_line(guess.name)})" if guess else "",
                *(_figure(trial, n, gap) if trial else "" for trial in rungs),
            ]
        )
    return rows


def _figure(trial: Trial, n: int, gap: str) -> str:
    if trial.low is None or trial.high is None:
        return score(trial)
    fewer = f" n={trial.n}" if trial.n != n else ""
    return f"{score(trial)}{gap}[{round(trial.low)}, {round(trial.high)}]{fewer}"
