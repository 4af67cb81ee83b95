"""How far the local turning points are from those that people marked in TRIPOD.

Usage: python benchmarks/tripod.py [DATA] [--fit]. Weights and median positions are fitted on nine
tenths of the films and tested on the rest. With --fit it writes the weights that the analyser
ships, from all of the films. Distances count TRIPOD's own sentences.
"""

from __future__ import annotations

import argparse
import json
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from narrbench_core import Context, open_session
from narrbench_plugin_book import Book, Chapter
from narrbench_plugin_datasets import Tripod
from narrbench_plugin_datasets.tripod import Synopsis
from narrbench_plugin_plot_structure import POINT_KINDS
from narrbench_plugin_plot_structure.analyser.detectors.features import (
    content,
    event_cues,
    position,
)
from narrbench_plugin_plot_structure.analyser.detectors.turning_points import (
    WEIGHTS_FILE,
    Weights,
    turning_points,
)
from narrbench_plugin_signals import Narrative, read_narrative

Array = NDArray[np.float64]
FOLDS = 10
#: How hard each weight is pulled to 0: content most, plain position hardly at all.
CONTENT, CLOCK = 150.0, 5.0
RIDGES = dict.fromkeys(("early", "late", "far", "first", "last"), 0.3)
NEWTON_STEPS = 8
RESAMPLES = 5000


@frozen
class Row:
    synopsis: Synopsis
    narrative: Narrative
    #: For each kind, the features of each sentence by name.
    columns: Sequence[dict[str, Sequence[float]]]
    #: For each kind, the labelled sentence as the language pack cuts them.
    targets: Sequence[int]


def read(synopsis: Synopsis, context: Context) -> Row:
    narrative = read_narrative(Book((Chapter("ch1", synopsis.text),)), "en", context)
    sentences = narrative.sentences
    passages = [[sentence] for sentence in sentences]
    said = content(narrative, passages, event_cues(narrative, context))
    columns = [{**said, **position(kind, passages)} for kind in POINT_KINDS]
    starts = [sentence.start for sentence in sentences]
    middles = (sum(synopsis.sentences[point]) // 2 for point in synopsis.points)
    return Row(synopsis, narrative, columns, [bisect_right(starts, at) - 1 for at in middles])


def fit(rows: Sequence[Row]) -> Weights:
    """For each kind, a softmax over the sentences, by Newton's method."""
    weights: dict[str, dict[str, float]] = {}
    for k, kind in enumerate(POINT_KINDS):
        names = list(rows[0].columns[k])
        placing = position(kind, [rows[0].narrative.sentences])
        ridge = np.diag([RIDGES.get(name, CLOCK if name in placing else CONTENT) for name in names])
        tables = [np.array(list(row.columns[k].values()), dtype=float).T for row in rows]
        w = np.zeros(len(names))
        for _ in range(NEWTON_STEPS):
            gradient, curvature = -ridge @ w, ridge.copy()
            for x, row in zip(tables, rows, strict=True):
                p = np.exp(x @ w - (x @ w).max())
                p /= p.sum()
                mean = p @ x
                # Labellers often differ by a sentence, so the neighbours share the label.
                label = np.exp(-np.abs(np.arange(len(x)) - row.targets[k]))
                gradient += label @ x / label.sum() - mean
                curvature += (x.T * p) @ x - np.outer(mean, mean)
            w += np.linalg.solve(curvature, gradient)
        weights[kind] = {name: round(float(value), 3) for name, value in zip(names, w, strict=True)}
    return weights


def medians(rows: Sequence[Row]) -> list[float]:
    shares = ([p / len(row.synopsis.sentences) for p in row.synopsis.points] for row in rows)
    return [median(column) for column in zip(*shares, strict=True)]


def distance(synopsis: Synopsis, guesses: Sequence[int]) -> float:
    gaps = (abs(a - b) for a, b in zip(guesses, synopsis.points, strict=True))
    return 100 * fmean(gaps) / len(synopsis.sentences)


def cross_validate(rows: Sequence[Row], context: Context) -> Array:
    """For each film: the summed distances of the analyser and of position, and its rows."""
    films = sorted({row.synopsis.film for row in rows})
    totals = np.zeros((len(films), 3))
    for fold in range(FOLDS):
        held = films[fold::FOLDS]
        training = [row for row in rows if row.synopsis.film not in held]
        weights, usual = fit(training), medians(training)
        for row in (row for row in rows if row.synopsis.film in held):
            starts = [start for start, _ in row.synopsis.sentences]
            found = turning_points(row.narrative, context, weights).values()
            ours = [bisect_right(starts, (s.start + s.end) // 2) - 1 for s in found]
            guess = [min(len(starts) - 1, round(share * len(starts))) for share in usual]
            figures = distance(row.synopsis, ours), distance(row.synopsis, guess), 1
            totals[films.index(row.synopsis.film)] += figures
    return totals


def report(totals: Array) -> None:
    picks = np.random.default_rng(0).integers(len(totals), size=(RESAMPLES, len(totals)))
    # The first row is the data itself; the others are films drawn again.
    ours, guess, count = np.vstack([totals.sum(axis=0), totals[picks].sum(axis=1)]).T
    print(f"{count[0]:.0f} annotations of {len(totals)} films")
    for name, values in (
        ("local, held out", ours / count),
        ("median positions, held out", guess / count),
        ("local is closer by", 100 * (1 - ours / guess)),
    ):
        low, high = np.percentile(values[1:], [2.5, 97.5])
        print(f"{name}: {values[0]:.2f}% [{low:.2f}, {high:.2f}]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--fit", action="store_true")
    arguments, context = parser.parse_args(), open_session().context()
    rows = [read(synopsis, context) for synopsis in Tripod(arguments.data / "tripod").synopses()]
    if arguments.fit:
        WEIGHTS_FILE.write_text(json.dumps(fit(rows), indent=2) + "\n", "utf-8")
        print("median positions:", ", ".join(f"{share:.3f}" for share in medians(rows)))
    else:
        report(cross_validate(rows, context))


if __name__ == "__main__":
    main()
