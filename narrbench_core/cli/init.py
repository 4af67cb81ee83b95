"""`narrbench init`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from narrbench_core.errors import EXIT_OK, printable
from narrbench_core.new_project import init_project


class Init:
    """Write a bench.toml to start from, and keep reports out of git. Nothing is overwritten."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: here")
        parser.add_argument(
            "--github", action="store_true", help="also write a workflow that gates merges"
        )

    def run(self, arguments: Namespace) -> int:
        for path, written in init_project(arguments.folder, arguments.github).items():
            print(printable(f"wrote {path}" if written else f"kept {path}, which was there"))
        llm = " --llm" if arguments.github else ""
        print("\nNext, name your system under [generators] in bench.toml. Then:")
        print(f"  narrbench run{llm} --save-baseline main   and commit baselines/main.json")
        print(f"  narrbench run{llm} --compare main         after each change")
        if arguments.github:
            print("The workflow installs requirements.txt: put narrbench's git URL in that file.")
        return EXIT_OK
