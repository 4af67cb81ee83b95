"""`narrbench score`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from attrs import evolve

from narrbench_core import (
    Config,
    InputError,
    Session,
    add_run_arguments,
    load_config,
    run_from_arguments,
)
from narrbench_plugin_replay.generator import Replay
from narrbench_plugin_replay.saved import saved_cases


class ScoreCommand:
    """Score saved stories: a JSON Lines file of {"input": a story case, "output": the story}."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the saved lines, or a result file")
        parser.add_argument(
            "--output-map", metavar="JMESPATH", help="reshape each output from the app's own JSON"
        )
        parser.add_argument(
            "--output-format",
            choices=("json", "text", "markdown"),
            help="text is plain text or Markdown",
        )
        add_run_arguments(parser)

    def run(self, arguments: Namespace) -> int:
        replay = Replay(arguments.file)
        if without := [item.case_id for item in replay.saved if item.record is None]:
            raise InputError(f'{arguments.file}: the line for {without[0]} has no "input". Add it.')
        flags = {key: getattr(arguments, key, None) for key in ("output_map", "output_format")}
        if given := {key: value for key, value in flags.items() if value is not None}:
            _check_flags(given)
            config = load_config(arguments.config)
            table = {**config.table("generators", "replay"), **given}
            config = evolve(config, generators={**config.generators, "replay": table})
            arguments = Namespace(**vars(arguments) | {"config": config})
        return run_from_arguments(arguments, {"replay": replay}, saved_cases(replay.saved))


def _check_flags(settings: dict[str, str]) -> None:
    """So that a mistake is blamed on the flag, and not on the config that it joins."""
    try:
        Session(Config(generators={"replay": settings})).output_mapping("replay")
    except InputError as error:
        raise InputError(f"--output-map{str(error).partition('output_map')[2]}") from None
