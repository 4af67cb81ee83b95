"""People's choices, as the page of `narrbench review` saves them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from attrs import frozen

from narrbench_core import InputError, Json, read_records

Position = Literal["A", "B", "tie"]
_POSITIONS: Mapping[str, Position] = {"a": "A", "b": "B", "tie": "tie"}


@frozen
class Label:
    rater: str
    winner: Position
    note: str
    place: str


def read_choice(value: Json) -> Position | None:
    """None for anything but A, B and tie, in any letter case."""
    return _POSITIONS.get(value.strip().lower()) if isinstance(value, str) else None


def read_labels(paths: Sequence[Path]) -> dict[str, list[Label]]:
    """By the pair's id, one for each rater. A file is one rater, unless its lines name others."""
    found: dict[str, dict[str, Label]] = {}
    files = list({path.resolve(): path for path in paths}.values())
    stems = [path.stem for path in files]
    for path in files:
        for record in read_records(path):
            row = {key.strip().lower(): value for key, value in record.data.items()}
            if "winner" not in row and "label" in row:
                raise InputError(
                    f"{record.place}: this passes or fails one story, which `narrbench calibrate` "
                    "takes. To label pairs, give `narrbench review` two runs."
                )
            if row.get("winner") in (None, ""):
                continue
            if (winner := read_choice(row["winner"])) is None or not row.get("id"):
                raise InputError(
                    f'{record.place}: a label needs its pair\'s `id`, and a `winner` of "A", "B" '
                    'or "tie". Mend the line, or download the labels again.'
                )
            rater = str(row.get("rater") or (path.stem if stems.count(path.stem) == 1 else path))
            label = Label(rater.strip(), winner, str(row.get("note") or ""), record.place)
            earlier = found.setdefault(str(row["id"]).strip(), {}).setdefault(label.rater, label)
            if earlier.winner != winner:
                raise InputError(
                    f"{record.place}: {label.rater} chose otherwise for this pair in "
                    f"{earlier.place}. Keep one of them, or give each person's lines a `rater`."
                )
    return {pair: list(labels.values()) for pair, labels in found.items()}
