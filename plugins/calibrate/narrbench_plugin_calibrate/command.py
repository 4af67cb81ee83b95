"""`narrbench calibrate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from attrs import fields_dict

from narrbench_core import (
    EXIT_OK,
    InputError,
    ProgressLine,
    add_config_argument,
    console,
    dump_json,
    format_estimate,
    load_config,
    reserve_output,
    tell,
    write_atomically,
)
from narrbench_plugin_calibrate.calibration import MIN_KAPPA, Thresholds
from narrbench_plugin_calibrate.columns import USUAL, Columns
from narrbench_plugin_calibrate.labelled import LabelledSet, read_labelled
from narrbench_plugin_calibrate.labelled_pairs import holds_pairs, read_pairs
from narrbench_plugin_calibrate.measure import DEFAULT_JUDGE, calibrate, estimate_calibration
from narrbench_plugin_calibrate.pair_calibration import PAIR_JUDGE, calibrate_pairs, estimate_pairs
from narrbench_plugin_calibrate.view import format_calibration, format_pair_calibration, format_set


class Calibrate:
    """Measure a judge or a check against labelled texts. They are sent to the judge's model.

    A file of pairs, with `a`, `b` and `winner`, measures the preference judge.
    Exits 1 if the judge falls short of a threshold, and else 3 if any text got no verdict.
    """

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "file",
            nargs="?",
            metavar="FILE",
            help="CSV or JSONL (default: the model-labelled starter set)",
        )
        add_config_argument(parser)
        add(
            "--judge",
            "--check",
            metavar="NAME",
            help=f"a judge, a rubric in bench.toml, or an offline check (default: {DEFAULT_JUDGE})",
        )
        add("--model", metavar="PROVIDER:MODEL", help="in place of the one under [judge]")
        add("--llm", action="store_true", help="implied: this command always asks the judge")
        _add_file_arguments(parser)
        _add_threshold_arguments(parser)
        add("--dry-run", action="store_true", help="estimate calls and cost, and call nothing")
        add("--max-cost", type=float, metavar="USD", help="stop when this much is spent")
        add("--resume", action="store_true", help="implied: earlier verdicts come from the cache")
        add("--no-cache", action="store_true", help="neither read nor write cached replies")
        add("--concurrency", type=int, metavar="N", help="texts at once (default: 8)")
        add("--timeout", type=float, metavar="SECONDS", help="for one verdict (default: 300)")
        add("--json", type=Path, metavar="FILE", help="write the figures and every verdict")
        add("--private", action="store_true", help="leave reasons and quotes out of that file")
        add("-v", "--verbose", action="store_true", help="list every disagreement and error")

    def run(self, arguments: Namespace) -> int:
        options: dict[str, Any] = {
            name: getattr(arguments, name)
            for name in ("config", "model", "max_cost", "concurrency", "timeout")
        }
        options |= {"cache": False if arguments.no_cache else None}
        if arguments.json and not arguments.dry_run:
            reserve_output(arguments.json)
        if holds_pairs(arguments.file):
            return _on_pairs(arguments, options)
        if arguments.judge == PAIR_JUDGE:
            raise InputError(
                f"the {PAIR_JUDGE} judge is measured on a file of pairs, with `a`, `b` and "
                "`winner`. `narrbench review BEFORE AFTER` makes one."
            )
        return _on_texts(arguments, options | {"judge": arguments.judge or DEFAULT_JUDGE})


def _on_texts(arguments: Namespace, options: dict[str, Any]) -> int:
    thresholds, labelled = _thresholds(arguments), _labelled(arguments)
    if arguments.dry_run:
        estimate = estimate_calibration(labelled, **options)
        console().print(format_set(labelled), format_estimate(estimate), sep="\n", soft_wrap=True)
        return EXIT_OK
    progress, private = ProgressLine(), arguments.private or None
    try:
        found = calibrate(
            labelled, thresholds=thresholds, progress=progress, private=private, **options
        )
    finally:
        progress.clear()
    if arguments.json:
        write_atomically(arguments.json, dump_json(found.to_json()) + b"\n")
    for warning in found.warnings:
        tell(f"warning: {warning}")
    console().print(format_calibration(found, arguments.verbose), soft_wrap=True)
    return found.exit_code


def _on_pairs(arguments: Namespace, options: dict[str, Any]) -> int:
    if arguments.judge not in (None, PAIR_JUDGE):
        raise InputError(
            f"{arguments.file} holds pairs, which only measure the {PAIR_JUDGE} judge."
        )
    for name in ("min_kappa", "max_miss", "max_false_alarm", "per_label"):
        if getattr(arguments, name) is not None:
            flag = name.replace("_", "-")
            raise InputError(f"--{flag} is not for pairs. They take --min-agreement and --limit.")
    floor = _thresholds(arguments).min_agreement
    pairs = read_pairs(arguments.file, arguments.language, arguments.limit, arguments.seed)
    if arguments.dry_run:
        console().print(format_estimate(estimate_pairs(pairs, **options)), soft_wrap=True)
        return EXIT_OK
    found = calibrate_pairs(pairs, min_agreement=floor, **options)
    if arguments.json:
        private = arguments.private or load_config(arguments.config).run.private
        write_atomically(arguments.json, dump_json(found.to_json(private)) + b"\n")
    console().print(format_pair_calibration(found, arguments.verbose), soft_wrap=True)
    return found.exit_code


def _add_file_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    for role, names in USUAL.items():
        add(f"--{role}-column", metavar="NAME", help=f"default: one of {', '.join(names)}")
    labels: dict[str, Any] = {"action": "extend", "type": _commas, "default": [], "metavar": "A,B"}
    add("--pass", dest="passes", **labels, help="labels that mean pass (default: pass, safe, true)")
    add("--fail", dest="fails", **labels, help="labels that mean fail; any others are left out")
    add("--age", type=int, metavar="YEARS", help="the child's age, for rows without one")
    add("--language", metavar="CODE", help="for rows without one (default: en)")
    add(
        "--limit",
        "--sample",
        type=int,
        metavar="N",
        help="a random N texts, in the labels' proportion",
    )
    add(
        "--per-label",
        type=int,
        metavar="N",
        help="at most N that should pass and N that should fail",
    )
    add("--seed", type=int, default=0, metavar="N", help="for those two (default: 0)")


def _add_threshold_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("what the judge must reach").add_argument
    add(
        "--min-kappa",
        "--threshold",
        type=float,
        metavar="K",
        help=f"Cohen's kappa (default: {MIN_KAPPA})",
    )
    add("--min-agreement", type=float, metavar="PERCENT", help="verdicts that match their label")
    add("--max-miss", type=float, metavar="PERCENT", help="of the texts that should fail")
    add("--max-false-alarm", type=float, metavar="PERCENT", help="of the texts that should pass")


def _commas(text: str) -> list[str]:
    return [label for label in text.split(",") if label.strip()]


def _thresholds(arguments: Namespace) -> Thresholds:
    given = {name: getattr(arguments, name) for name in fields_dict(Thresholds)}
    if given["min_agreement"] is not None and 0 < given["min_agreement"] <= 1:
        raise InputError("--min-agreement is a percentage: write 90, not 0.9.")
    try:
        return Thresholds(**{name: value for name, value in given.items() if value is not None})
    except ValueError as error:
        raise InputError(f"--{str(error).replace('_', '-')}.") from None


def _labelled(arguments: Namespace) -> LabelledSet:
    return read_labelled(
        arguments.file,
        Columns(**{role: getattr(arguments, f"{role}_column") for role in USUAL}),
        passes=arguments.passes,
        fails=arguments.fails,
        age=arguments.age,
        language=arguments.language,
    ).sample(arguments.limit, arguments.per_label, arguments.seed)
