"""Runs the analyser on a few lines of text."""

import pytest

from narrbench_core import Config, Request, open_session
from narrbench_plugin_guardian.analyser import LocalGuardian


@pytest.fixture(scope="session")
def check():
    context = open_session(config=Config()).context()

    def run(text, language="en", bible=(), **options):
        texts = [text] if isinstance(text, str) else text
        chapters = [{"id": f"ch{n}", "content": content} for n, content in enumerate(texts, 1)]
        book = {"chapters": chapters, "knowledgeBase": list(bible)}
        request = Request("key", "guardian", language, "", book, {})
        findings = LocalGuardian(**options).generate(request, context).findings
        for finding in findings:
            content = texts[int(finding.chapter_id[2:]) - 1]
            assert content[finding.start : finding.end] == finding.quote
            assert finding.message
            assert finding.lane == "issue" or finding.detector_id == "l2.proofread"
        return findings

    return run
