"""Project Gutenberg's header, licence and picture marks, which are English in every book."""

import re
from collections.abc import Sequence

_START = re.compile(
    r"\W*(?:START OF (?:THE|THIS) PROJECT GUTENBERG|END\W{1,3}THE SMALL PRINT)", re.I
)
_END = re.compile(r"\W*END OF (?:THE |THIS )?PROJECT GUTENBERG", re.I)
#: The longest of the old headers has some 400 lines.
_LONGEST_HEADER = 800
PICTURE = re.compile(r"\[Illustration[:.]?((?<=[:.])(?:[^\[\]]|\[[^\[\]]{0,80}\]){0,1000}|)\]")


def body_of(lines: Sequence[str]) -> range:
    """The lines or paragraphs between the header and the licence; all, if there are none."""
    start = 0
    for index, line in enumerate(lines[:_LONGEST_HEADER]):
        if _START.match(line[:80]):
            start = index + 1
            # A long title wraps the marker onto a second line.
            if not line.rstrip().endswith("*") and "".join(lines[start : start + 1]).endswith(
                "***"
            ):
                start += 1
            break
    ends = (i for i in range(start, len(lines)) if _END.match(lines[i][:80]))
    return range(start, next(ends, len(lines)))


def title_in(header: Sequence[str]) -> str:
    return next((line[6:].strip() for line in header if line.startswith("Title:")), "")
