"""A story's length against its range."""

from attrs import field, frozen, validators

from narrbench_core import Evaluation
from narrbench_plugin_story import Story, fault_at, verdict

#: The least and the most, both allowed.
Range = tuple[int, ...]


@frozen
class Measure:
    """How a language's publishers count."""

    unit: str = "words"
    #: How many of them say as much as one English word.
    per_word: float = field(default=1.0, validator=validators.gt(0))

    def range(self, words: Range) -> Range:
        least, most = words
        return round(least * self.per_word), round(most * self.per_word)


def score(story: Story, length: int, unit: str, who: str, allowed: Range) -> Evaluation:
    least, most = allowed
    found = f"{length} {unit}, where {who} take {least} to {most}"
    if least <= length <= most:
        return verdict([], {"length": length}, found)
    written = [(start, end) for start, end in story.scene_spans() if start < end]
    written.sort(key=lambda span: span[1] - span[0])
    kind, which, index = ("short", "shortest", 0) if length < least else ("long", "longest", -1)
    message = f"too {kind}: {found}" + (f"; the {which} scene" if written else "")
    fault = fault_at(story, written[index] if written else (0, 0), message, f"too-{kind}")
    return verdict([fault], {"length": length}, "")
