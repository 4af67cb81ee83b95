"""Finding the subcommand, and turning every fault into a message and an exit code."""

import argparse
import inspect
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from narrbench_core.cli.process import end_process, prepare_process
from narrbench_core.concurrency.gc_pause import seldom_collecting
from narrbench_core.errors import (
    EXIT_NO_ANSWER,
    EXIT_OK,
    EXIT_USAGE,
    InputError,
    NarrbenchError,
    choices,
    printable,
    tell,
)
from narrbench_core.formats.overwrite_guard import guarding_inputs
from narrbench_core.loading.registry import Registry, origin
from narrbench_core.names import __version__, canonical
from narrbench_core.redaction import redact

_OWN = {
    "run": "score a system, and gate it against a baseline",
    "compare": "compare two result files or baselines",
    "validate": "check the config and the fixtures",
    "plugins": "list what is installed, its options, and what failed to load",
    "init": "write a bench.toml, and a GitHub Actions workflow",
}
#: So that --help can describe these without importing them, and say what to install for them.
_KNOWN = {
    "score": ("replay", "score saved stories"),
    "check": ("manuscript", "check a manuscript as a linter would"),
    "import": ("manuscript", "turn a manuscript into a fixture"),
    "inject": ("inject", "plant errors in a book, to make a private benchmark"),
    "editions": ("editions", "write a forked book's editions as fixtures"),
    "why": ("why", "explain why a story works"),
    "audit": ("audit", "show that no score can be earned without reading"),
    "ladder": ("audit", "show what not reading, a system and a blind reader each score"),
    "calibrate": ("calibrate", "measure a judge against labels"),
    "report": ("report", "write a saved result as HTML, JUnit or Markdown"),
    "review": ("review", "write a page on which an editor labels stories"),
    "history": ("report", "list the saved runs, and draw them over time"),
    "baseline": ("report", "make a saved result a baseline"),
    "new-plugin": ("new-plugin", "write a working plugin package"),
}


@seldom_collecting()
def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe a code page that may have no Chinese in it.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        with guarding_inputs():
            code = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return code
    except NarrbenchError as error:
        tell(f"narrbench: {redact(str(error))}")
        return error.exit_code
    except KeyboardInterrupt:
        tell("narrbench: interrupted")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if os.environ.get("NARRBENCH_DEBUG"):
            raise
        # Python's own exit code for a crash is 1, which would read as a failed check.
        tell(f"narrbench: unexpected {type(error).__name__}: {redact(str(error))}")
        tell("Set NARRBENCH_DEBUG=1 to see where it came from.")
    return EXIT_NO_ANSWER


def script() -> NoReturn:
    """`main` as a whole process."""
    prepare_process()
    end_process(main())


def _dispatch(argv: list[str]) -> int:
    if not argv or argv[0] in ("-h", "--help", "help"):
        print(_help(Registry()), file=sys.stdout if argv else sys.stderr)
        return EXIT_OK if argv else EXIT_USAGE
    if argv[0] in ("-V", "--version"):
        print(f"narrbench {__version__}")
        return EXIT_OK
    name = canonical(argv[0])
    command = _command(name)
    parser = argparse.ArgumentParser(
        f"narrbench {name}",
        description=inspect.getdoc(command),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.add_arguments(parser)
    try:
        arguments = parser.parse_args([_hyphenated(word) for word in argv[1:]])
    except SystemExit as stop:
        return EXIT_USAGE if stop.code else EXIT_OK
    return int(command.run(arguments))


def _hyphenated(word: str) -> str:
    flag, equals, value = word.partition("=")
    return flag.replace("_", "-") + equals + value if word.startswith("--") else word


def _command(name: str) -> Any:
    if name in _OWN:
        return getattr(import_module(f"narrbench_core.cli.{name}"), name.title())()
    registry = Registry()
    if registry.has("commands", name):
        return registry.load("commands", name)()
    if name in _KNOWN:
        raise InputError(f"`{name}` is not installed. Install narrbench-plugin-{_KNOWN[name][0]}.")
    valid = [*_OWN, *registry.names("commands")]
    raise InputError(f"unknown command {name!r}. {choices(name, valid)}")


def _help(registry: Registry) -> str:
    commands = _OWN | {n: _KNOWN[n][1] for n in _KNOWN if registry.has("commands", n)}
    for name in registry.names("commands"):
        if name not in commands:
            commands[name] = f"from {origin(registry.entry('commands', name))}"
    return printable(
        "usage: narrbench COMMAND [options]\n\n"
        "Tells you whether a change made your story AI better or worse.\n\n"
        + "".join(f"  {name:<12}{summary}\n" for name, summary in commands.items())
        + "\n`narrbench COMMAND --help` lists a command's options.\n"
        "Exit codes: 0 passed, 1 failed or regressed, 2 wrong usage or input, 3 no answer."
    )
