"""What the editor is shown. Each item is also the line that is saved, once it has its label."""

from narrbench_core import InputError, JsonObject, Scorecard, fingerprint, to_json
from narrbench_plugin_preference import Written, pair_runs, stories_of


def review_items(before: Scorecard, after: Scorecard | None = None) -> list[JsonObject]:
    """In the order of their ids, which are digests. Nothing in them tells the runs apart."""
    items = _stories(before) if after is None else _pairs(before, after)
    if not items and after is None:
        raise InputError(f"{before.path or 'this run'} has no stories to review.")
    if not items:
        raise InputError("the two runs have no case with two different stories to choose between.")
    return [item for _, item in sorted({item["id"]: item for item in items}.items())]


def _pairs(before: Scorecard, after: Scorecard) -> list[JsonObject]:
    items = []
    for pair in (pair for sides in pair_runs(before, after) for pair in sides.pairs):
        if pair.needs_reading:
            a, b = (pair.second, pair.first) if pair.second_is_a else (pair.first, pair.second)
            items.append(_item(pair.id, a) | {"a": _shown(a), "b": _shown(b)})
    return items


def _stories(run: Scorecard) -> list[JsonObject]:
    return [
        _item(fingerprint(written.case.id, output := to_json(written.story)), written)
        | {"output": output}
        for generator in run.generators
        for repeats in stories_of(run, generator.name).values()
        for written in repeats
        if written.story
    ]


def _item(id: str, written: Written) -> JsonObject:
    """The input's keys are sorted, in case the two runs wrote them in different orders."""
    case = written.case
    return {"id": id, "language": case.language, "input": dict(sorted(case.input.items()))}


def _shown(written: Written) -> JsonObject:
    assert written.story is not None
    scenes = [{"text": scene.text} for scene in written.story.scenes]
    return {"title": written.story.title, "scenes": scenes}
