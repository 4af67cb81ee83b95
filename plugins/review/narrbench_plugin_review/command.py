"""`narrbench review`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from attrs import frozen

from narrbench_core import (
    EXIT_OK,
    InputError,
    add_config_argument,
    load_baseline,
    load_config,
    tell,
    write_atomically,
)
from narrbench_plugin_review.page import LANGUAGES, render_review


@frozen
class ReviewCommand:
    """Write a page on which an editor labels stories. It opens offline, and saves JSON Lines.

    Two runs give blind pairs, for `narrbench compare BEFORE AFTER --prefer --labels FILE`.
    One run gives stories to pass or fail, for `narrbench calibrate FILE`.
    """

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("before", help="a result file, or the name of a baseline")
        add("after", nargs="?", help="another, to choose between")
        add("-o", "--output", type=Path, required=True, metavar="FILE.html")
        add("--language", choices=LANGUAGES, help="of the controls (default: that of the stories)")
        add_config_argument(parser)

    def run(self, arguments: Namespace) -> int:
        output: Path = arguments.output
        if output.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"-o {output}: a browser opens the page only if its name ends .html.")
        folder = load_config(arguments.config).folder
        before = load_baseline(arguments.before, folder)
        after = None if arguments.after is None else load_baseline(arguments.after, folder)
        write_atomically(output, render_review(before, after, arguments.language))
        use = (
            f"compare {arguments.before} {arguments.after} --prefer --labels"
            if after
            else "calibrate"
        )
        tell(f"Wrote {output}. When the labels come back: narrbench {use} FILE")
        return EXIT_OK
