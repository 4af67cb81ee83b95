"""Saving and opening scorecards, as result files and as named baselines."""

from collections.abc import Iterator
from contextlib import suppress
from math import isclose
from pathlib import Path
from typing import Any

import orjson
from attrs import evolve

from narrbench_core.concurrency.gc_pause import seldom_collecting
from narrbench_core.errors import InputError, tell
from narrbench_core.formats.convert import ShapeError, fields_of, from_json, to_json
from narrbench_core.formats.files import read_json, write_atomically
from narrbench_core.formats.json_text import MAX_DEPTH, JsonObject, dump_json
from narrbench_core.formats.overwrite_guard import note_input
from narrbench_core.records.results import Output, Result
from narrbench_core.records.scores import Metric
from narrbench_core.scoring.scorecard import FORMAT, CaseVerdict, Scorecard
from narrbench_core.storage.streaming_reader import read_by_line, with_encoded_output

#: 100,000 stories with six checks each take about 500 MB.
MAX_RESULT_BYTES = 2 * 2**30
#: An output at the depth limit lies a few levels down in the file.
_MAX_RESULT_DEPTH = MAX_DEPTH + 8
#: Few writes, none of them large.
_LINES_AT_ONCE = 32
_ONLY_IF_SET = ("label", "commit", "uncommitted", "demo", "preference")


#: Another program may have rounded the figures to one decimal.
_ROUNDING = 0.051


def output_to_json(output: Output) -> JsonObject:
    """An output as it stands in a file, for `dump_json`."""
    data: JsonObject = {
        "generator": output.generator,
        "task": output.task,
        "caseId": output.case_id,
        "repeat": output.repeat,
        "output": orjson.Fragment(bytes(output.encoded)),
        "seconds": output.seconds,
    }
    if output.encoded_original is not None:
        data["original"] = orjson.Fragment(bytes(output.encoded_original))
    if output.usage or output.faults or output.error:
        data |= {k: getattr(output, k) for k in ("usage", "faults", "error") if getattr(output, k)}
    return data


def outputs_from_json(items: Any) -> Any:
    """Outputs as they stand in a file, made ready for `from_json`."""
    if not isinstance(items, list):
        return items
    return [with_encoded_output(item) if isinstance(item, dict) else item for item in items]


def _over_repeats(case: CaseVerdict) -> JsonObject:
    """For other programs to read. narrbench works it out again from the results."""
    return {
        "generator": case.generator,
        "evaluator": case.evaluator,
        "caseId": case.case_id,
        "passes": case.passes,
        "n": len(case.results),
        "passRate": 100 * case.passes / len(case.results),
        "flaky": case.flaky,
        "passed": case.passed,
    }


def _chunks(scorecard: Scorecard) -> Iterator[bytes]:
    """One line for each result and output, so that a baseline's diff can be read."""
    separator = b"{\n"
    parts = {name: getattr(scorecard, name) for name in fields_of(Scorecard) if name != "path"}
    parts = {name: value for name, value in parts.items() if value or name not in _ONLY_IF_SET}
    if any(result.repeat for result in scorecard.results):
        parts["repeats"] = tuple(map(_over_repeats, scorecard.verdicts()))
    for name, value in parts.items():
        yield separator + dump_json(name) + b": "
        separator = b",\n"
        if not (isinstance(value, tuple) and value):
            yield dump_json(value)
            continue
        encode = output_to_json if name == "outputs" else to_json
        for first in range(0, len(value), _LINES_AT_ONCE):
            yield b",\n  " if first else b"[\n  "
            items = value[first : first + _LINES_AT_ONCE]
            yield b",\n  ".join(map(dump_json, map(encode, items)))
        yield b"\n]"
    yield b"\n}\n"


def save_scorecard(scorecard: Scorecard, path: str | Path) -> None:
    write_atomically(Path(path), _chunks(scorecard))


@seldom_collecting()
def load_scorecard(path: str | Path) -> Scorecard:
    note_input(path := Path(path))
    data, lists = None, dict[str, Any]()
    with suppress(OSError, ValueError, LookupError, TypeError, ShapeError):
        if path.is_file() and path.stat().st_size <= MAX_RESULT_BYTES:
            data, lists = read_by_line(path, _MAX_RESULT_DEPTH)
    data = data or read_json(path, MAX_RESULT_BYTES, _MAX_RESULT_DEPTH)
    if not isinstance(data, dict) or not {"format", "results"} <= data.keys():
        raise InputError(f"{path}: not a result file. Make one with `narrbench run --json FILE`.")
    if (found := data["format"]) != FORMAT:
        newer = isinstance(found, int) and found > FORMAT
        fix = "Upgrade narrbench." if newer else "The file is damaged: save the run again."
        raise InputError(
            f"{path}: $.format is {found!r}, and this narrbench reads the number {FORMAT}. {fix}"
        )
    data["outputs"] = outputs_from_json(data.get("outputs", []))
    try:
        scorecard = evolve(from_json(Scorecard, data), **lists)
        check_references(scorecard)
    except ShapeError as error:
        raise InputError(f"{path}: {error}. The file is damaged: save the run again.") from None
    if place := edited_figure(scorecard):
        tell(
            f"warning: {path}: {place} does not follow from the `counts` beside it, and those are "
            "what is compared. To demand a figure, set it under [gate.floors]."
        )
    return evolve(scorecard, path=path)


def check_references(scorecard: Scorecard) -> None:
    """Raise ShapeError at a row that names what the file does not list, for it would vanish."""
    cases = {case.id for case in scorecard.cases}
    generators = {info.name for info in scorecard.generators}
    metrics = _metrics(scorecard)

    def unlisted(place: str, index: int, what: str) -> ShapeError:
        return ShapeError([f"$.{place}[{index}]: its {what} is not listed in the file"])

    for index, result in enumerate(scorecard.results):
        if not (
            result.case_id in cases
            and result.generator in generators
            and result.evaluator in metrics
        ):
            raise unlisted("results", index, "case, generator or evaluator")
    for index, result in _distinct(scorecard):
        for figures in (result.metrics, result.counts, *result.slices.values()):
            if unknown := figures.keys() - metrics[result.evaluator].keys():
                raise unlisted("results", index, f"metric {min(unknown)!r}")
    for index, row in enumerate(scorecard.summary):
        if row.generator not in generators or row.metric not in metrics.get(row.evaluator, ()):
            raise unlisted("summary", index, "generator, evaluator or metric")
    for index, output in enumerate(scorecard.outputs):
        if output.generator not in generators or output.case_id not in cases:
            raise unlisted("outputs", index, "case or generator")


def edited_figure(scorecard: Scorecard) -> str | None:
    """The place of the first of `metrics` that its numerator and denominator do not give."""
    metrics = _metrics(scorecard)
    for index, result in _distinct(scorecard):
        for name, value in result.metrics.items():
            numerator, denominator = result.counts.get(name, (0, 0))
            metric = metrics[result.evaluator][name]
            if not (
                denominator
                and isclose(value, metric.value(numerator, denominator), abs_tol=_ROUNDING)
            ):
                return f"$.results[{index}].metrics.{name}"
    return None


def _metrics(scorecard: Scorecard) -> dict[str, dict[str, Metric]]:
    return {
        info.name: {metric.name: metric for metric in info.metrics}
        for info in scorecard.evaluators
        if info.metrics
    }


def _distinct(scorecard: Scorecard) -> Iterator[tuple[int, Result]]:
    """Results that were read as equal share their figures, and one stands for them all."""
    seen = set()
    for index, result in enumerate(scorecard.results):
        if (key := id(result.metrics)) not in seen:
            seen.add(key)
            yield index, result
