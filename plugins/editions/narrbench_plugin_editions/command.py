"""`narrbench editions`."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from narrbench_core import EXIT_OK, InputError, console, dump_json, one_line, write_atomically
from narrbench_plugin_editions.api import editions


class Editions:
    """Write each forked book's edition and its twin, as ordinary fixtures."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "books", nargs="+", metavar="BOOK", help="a forked book, a folder of them, or builtin"
        )
        parser.add_argument(
            "--seed", type=int, default=0, metavar="N", help="for another pair (default: 0)"
        )
        parser.add_argument(
            "--braid",
            action="store_true",
            help="interleave the chapters of each language's books into one long book",
        )
        parser.add_argument(
            "-o", "--output", type=Path, required=True, metavar="FOLDER", help="where to write"
        )

    def run(self, arguments: Namespace) -> int:
        folder: Path = arguments.output
        made = editions(*arguments.books, seed=arguments.seed, braid=arguments.braid)
        paths = [folder / (re.sub(r"[^\w-]", "_", edition["id"]) + ".json") for edition in made]
        if len({path.name.casefold() for path in paths}) < len(paths):
            raise InputError("two books' ids would give the same file name. Change one.")
        given = {Path(book).resolve() for book in arguments.books}
        if clash := next((path for path in paths if path.resolve() in given), None):
            raise InputError(f"{clash}: writing it would replace a book. Give another folder.")
        for path, edition in zip(paths, made, strict=True):
            write_atomically(path, dump_json(edition, indent=True) + b"\n")
            tests, questions = edition["continuityTests"], edition["expectedAnswers"]
            line = (
                f"{path}: {len(edition['chapters'])} chapters, {len(tests)} tests "
                f"({sum(test['broken'] for test in tests)} broken), {len(questions)} questions"
            )
            console().print(one_line(line, 4096), soft_wrap=True)
        console().print("Score a system on them with `narrbench run --fixtures FOLDER`.")
        return EXIT_OK
