"""The `command` generator."""

import os
from collections.abc import Mapping
from pathlib import Path

from attrs import field, frozen

from narrbench_core import (
    CaseError,
    Context,
    InputError,
    InvalidOutput,
    Request,
    decode,
    dump_json,
    redact,
    remember_secrets,
    secrets,
)
from narrbench_plugin_command.process import run_process

#: The end of a traceback says what went wrong.
_STDERR_SHOWN = 400


@frozen
class CommandGenerator:
    """Starts a program for each case, with the request on stdin and its output on stdout."""

    #: The program and its arguments. No shell reads them.
    argv: tuple[str, ...] = field()
    #: Added to narrbench's own environment.
    env: Mapping[str, str] = field(factory=dict)
    #: Its working folder. By default, that of bench.toml.
    cwd: Path = Path()

    @argv.validator
    def _has_a_program(self, _attribute: object, argv: tuple[str, ...]) -> None:
        if not argv:
            raise ValueError('argv is empty; name a program, as in ["node", "analyse.js"]')

    async def generate(self, request: Request, context: Context) -> str:
        remember_secrets(secrets(self.env))
        stdin = dump_json(request.to_json()) + b"\n"
        try:
            ended = await run_process(self.argv, stdin, self.cwd, {**os.environ, **self.env})
        except (FileNotFoundError, PermissionError, NotADirectoryError) as error:
            raise InputError(
                f"{context.config.source}: cannot start {self.argv[0]!r} in {self.cwd} "
                f"({error.strerror}). Give `argv` the program and each argument as separate items."
            ) from None
        if ended.code != 0:
            how = f"exited with {ended.code}" if ended.code > 0 else f"died of signal {-ended.code}"
            said = redact(ended.stderr.decode("utf-8", "replace"))[-_STDERR_SHOWN:].strip()
            raise CaseError(f"the command {how}" + (f": {said}" if said else ""))
        try:
            return decode(ended.stdout, "the output")
        except InputError:
            raise InvalidOutput(["the output is not text; print UTF-8 JSON"]) from None
