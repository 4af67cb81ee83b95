"""Write the audit and the ladder into docs/validity.md. usage: python scripts/audit_table.py"""

import sys
from pathlib import Path

from narrbench_plugin_audit import audit, audit_markdown, ladder_markdown, measure_ladder

PAGE = Path(__file__).parents[1] / "docs" / "validity.md"


def with_table(page: str, name: str, table: str) -> str:
    start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->\n"
    return page[: page.index(start)] + start + table + page[page.index(end) :]


if __name__ == "__main__":
    found, ladder = audit(config={}), measure_ladder(config={})
    page = with_table(PAGE.read_text("utf-8"), "audit", audit_markdown(found))
    PAGE.write_text(with_table(page, "ladder", ladder_markdown(ladder)), "utf-8")
    print(found.headline)
    sys.exit(found.exit_code or ladder.exit_code)
