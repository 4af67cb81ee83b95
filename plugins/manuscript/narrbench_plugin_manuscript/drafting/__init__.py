"""Drafting a story bible with a model: `import --model`."""

from narrbench_core import CaseError, Session, ask
from narrbench_plugin_manuscript.drafting.bible_text import bible_text
from narrbench_plugin_manuscript.drafting.entries import verified_entries
from narrbench_plugin_manuscript.drafting.task import DRAFT_BIBLE
from narrbench_plugin_manuscript.loading import Manuscript

__all__ = ["DRAFT_BIBLE", "draft_bible"]


async def draft_bible(manuscript: Manuscript, session: Session, generator: str) -> tuple[str, int]:
    """The bible as TOML, and how many entries it has. Raises CaseError or InvalidOutput."""
    draft = await ask(session, generator, DRAFT_BIBLE, manuscript.case)
    entries = verified_entries(draft, manuscript.case.data, session.context())
    if not entries:
        raise CaseError("it named nobody who is in the text")
    return bible_text(entries, manuscript.names), len(entries)
