"""One file that opens offline."""

from collections import Counter
from pathlib import Path

from narrbench_core import Scorecard, fingerprint, read_toml
from narrbench_plugin_report import render_page
from narrbench_plugin_review.items import review_items

_HERE = Path(__file__).parent
LANGUAGES = sorted(path.parent.name for path in _HERE.glob("data/*/words.toml"))


def render_review(
    before: Scorecard, after: Scorecard | None = None, language: str | None = None
) -> str:
    """Blind pairs from two runs, or one run's stories to pass or fail.

    The controls start in `language`, by default that of most stories.
    """
    items = review_items(before, after)
    [(commonest, _)] = Counter(item["language"] for item in items).most_common(1)
    data = {
        "id": fingerprint([item["id"] for item in items]),
        "language": language or (commonest if commonest in LANGUAGES else "en"),
        "words": {code: read_toml(_HERE / "data" / code / "words.toml") for code in LANGUAGES},
        "items": items,
    }
    return render_page(
        "review.html", "review.js", folder=_HERE / "templates", data=data, pairs=after is not None
    )
