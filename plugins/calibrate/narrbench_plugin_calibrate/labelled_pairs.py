"""Reading pairs of texts, with the one that people chose, from a CSV or JSON Lines file."""

from pathlib import Path
from random import Random

from attrs import evolve, frozen

from narrbench_core import InputError, Json, Vote, Winner, language_code, read_records
from narrbench_plugin_calibrate.columns import letters
from narrbench_plugin_judging import FALLBACK
from narrbench_plugin_preference import Texts, brief_of, by_most_raters, read_choice, vote


@frozen
class LabelledPair:
    id: str
    #: Pairs of one group share a brief, so intervals count them as one.
    group: str
    texts: Texts
    #: One for each row that has this pair.
    votes: tuple[Vote, ...]

    @property
    def winner(self) -> Winner:
        return by_most_raters(self.votes)


def holds_pairs(path: str | Path | None) -> bool:
    records = read_records(Path(path)) if path else ()
    return any({"a", "b", "winner"} <= set(map(letters, record.data)) for record in records)


def read_pairs(
    path: str | Path, language: str | None = None, limit: int | None = None, seed: int = 0
) -> list[LabelledPair]:
    """Rows with `a`, `b`, `winner`, and a `brief` or an `input`. `limit` draws a sample."""
    pairs: dict[Texts, LabelledPair] = {}
    for record in read_records(Path(path)):
        row = {letters(key): value for key, value in record.data.items()}
        if row.get("winner") in (None, ""):
            continue
        a, b, winner = _text(row.get("a")), _text(row.get("b")), read_choice(row["winner"])
        if not (a and b and winner):
            raise InputError(
                f'{record.place}: a pair needs the texts `a` and `b`, and a `winner` of "A", "B" '
                'or "tie". Mend the row.'
            )
        asked = row.get("input") or row.get("brief") or row.get("prompt") or ""
        brief = brief_of(asked if isinstance(asked, dict) else str(asked))
        code = language_code(str(row.get("language") or language or FALLBACK))
        # Two rows may show one pair in opposite orders.
        texts = Texts(brief, min(a, b), max(a, b), code)
        id = str(row.get("id") or record.place.rpartition(", ")[2])
        pair = pairs.get(texts) or LabelledPair(id, str(row.get("group") or brief or id), texts, ())
        cast = vote(str(row.get("rater") or ""), winner, a > b, "")
        pairs[texts] = evolve(pair, votes=(*pair.votes, cast))
    decided = [pair for pair in pairs.values() if pair.winner != "tie"]
    if not decided:
        raise InputError(f"{path}: no pair has a winner to measure the judge against. Label more.")
    if limit is not None and limit < 1:
        raise InputError("--limit must be at least 1.")
    Random(seed).shuffle(decided)
    return decided[:limit]


def _text(story: Json) -> str:
    """Plain text, or a story as `narrbench review` saves it."""
    if not isinstance(story, dict) or not isinstance(story.get("scenes"), list):
        return story.strip() if isinstance(story, str) else ""
    pages = (scene.get("text") for scene in story["scenes"] if isinstance(scene, dict))
    return "\n\n".join(str(part or "") for part in (story.get("title"), *pages)).strip()
