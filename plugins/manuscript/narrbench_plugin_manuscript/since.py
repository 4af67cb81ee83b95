"""`check --since`: leaving out the findings that an earlier check reported."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve, frozen

from narrbench_core import InputError, ShapeError, from_json, read_json
from narrbench_plugin_manuscript.remarks import Checked, Known


@frozen
class _Saved:
    findings: tuple[Known, ...]
    #: What that check itself left out under `--since`.
    known: tuple[Known, ...] = ()


def read_known(path: Path) -> tuple[Known, ...]:
    try:
        saved = from_json(_Saved, read_json(path))
    except ShapeError as error:
        raise InputError(
            f"{path}: {error.faults[0]}. Give --since a file that `narrbench check --json` wrote."
        ) from None
    return saved.findings + saved.known


def only_new(checked: Checked, earlier: Sequence[Known]) -> Checked:
    """Each earlier finding accounts for one of today's, so a further copy of a slip is new."""
    by_id: dict[str, list[Known]] = {}
    for old in earlier:
        by_id.setdefault(old.id, []).append(old)
    seen = set()
    for index, remark in enumerate(checked.findings):
        if by_id.get(remark.id):
            by_id[remark.id].pop()
            seen.add(index)
    # A model may quote other words of the same sentence when it is asked again.
    sentences = Counter(old.sentence_id for rest in by_id.values() for old in rest)
    for index, remark in enumerate(checked.findings):
        if index not in seen and sentences[remark.sentence_id]:
            sentences[remark.sentence_id] -= 1
            seen.add(index)
    return evolve(
        checked,
        findings=tuple(r for index, r in enumerate(checked.findings) if index not in seen),
        known=tuple(
            Known(r.id, r.sentence_id) for index, r in enumerate(checked.findings) if index in seen
        ),
    )
