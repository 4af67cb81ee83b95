"""What can go wrong, sorted by what the harness does about it."""

import difflib
import re
import sys
from collections.abc import Iterable, Mapping, Sequence

EXIT_OK = 0
EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_NO_ANSWER = 3
# Control characters, and the marks that reorder or break a line.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class NarrbenchError(Exception):
    """A fault whose message is fit to show, with no traceback."""

    exit_code = EXIT_NO_ANSWER
    #: The input and output tokens that a failed call to a provider was billed for. None means
    #: unknown: the caps then count the most that the call could have taken.
    billed: tuple[int, int] | None = (0, 0)


class InputError(NarrbenchError):
    """Wrong usage, config or input file. The message names the file, the place and the fix."""

    exit_code = EXIT_USAGE


class PluginError(NarrbenchError):
    """A plugin is installed but cannot be used."""


class CaseError(NarrbenchError):
    """This case has no answer: its outcome is `error`, and the run goes on."""


class TransientError(CaseError):
    """A provider's fault that may pass: the call is tried again."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unreachable(TransientError):
    """No connection could be made. If that outlasts the retries, the run stops."""


class PromptTooLong(CaseError):
    """The prompt does not fit the model's context."""


class AnswerPending(CaseError):
    """The prompt is handed over, and a later run will find its answer. This one exits 3."""

    billed = None


class StopRun(NarrbenchError):
    """No later case can succeed (a bad key, a spent quota, a cap): stop with what there is."""


class Skip(NarrbenchError):
    """This case cannot be scored by this evaluator.

    `lacking` says that a pack, list or judge is missing, which leaves the run without an answer if
    the user named the evaluator. It is false when the system does not claim the case's gold, and
    then `scores` can still count that gold against its coverage.
    """

    def __init__(
        self,
        reason: str,
        lacking: bool = True,
        scores: Mapping[str, tuple[float, float]] | None = None,
    ) -> None:
        super().__init__(reason)
        self.lacking = lacking
        self.scores = scores or {}


class InvalidOutput(NarrbenchError):
    """The system answered, but not in the task's types. `raw` is kept in the result file."""

    def __init__(self, faults: Sequence[str], raw: object = None) -> None:
        super().__init__(faults, raw)
        self.faults = tuple(faults)
        self.raw = raw

    def __str__(self) -> str:
        return list_faults(self.faults)


def list_faults(faults: Sequence[str], most: int = 20) -> str:
    """Faults on one line, with a count in place of a long tail."""
    rest = f"; and {len(faults) - most} more" if len(faults) > most else ""
    return "; ".join(faults[:most]) + rest


def choices(wrong: str, valid: Iterable[str]) -> str:
    """The second half of a message about an unknown name: the nearest name, and all valid ones."""
    names = sorted(valid)
    if not names:
        return "There are none."
    near = difflib.get_close_matches(wrong.lower(), names, n=1)
    hint = f"Did you mean {near[0]!r}? " if near else ""
    return f"{hint}Choose from: {', '.join(names)}."


def printable(text: str) -> str:
    """The text with control characters and terminal escapes spelled out. Line breaks stay."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def tell(message: str) -> None:
    """Write a warning or an error to stderr."""
    print(printable(message), file=sys.stderr)
