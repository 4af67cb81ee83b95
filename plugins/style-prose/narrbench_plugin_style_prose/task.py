"""The `style-prose` task."""

from narrbench_plugin_book import FindingsTask

#: What each detector finds.
DETECTORS = {
    "l2.sentence-monotony": "a run of sentences with one shape, opening or length",
    "l2.paragraph-wall": "a very long paragraph with no shape to carry it",
    "l2.modifier-chain": "adjectives or adverbs piled on one word",
    "l2.telling-not-showing": "the narrator names feelings instead of showing them",
    "l2.background-overload": "history or exposition that halts the scene",
    "l2.pacing-rhythm": "events rushed in an 'and then' chain, or long sentences without relief",
    "l2.gesture-gloss": "a gesture followed by an explanation of what it means",
    "l2.overused-word": "one word repeated in a short space to no purpose",
    "l2.cliche": "a stock phrase in the narration",
    "l2.punctuation": "piled, mixed or badly spaced marks, or a quotation that is never closed",
    "l2.redundant-exposition": "a sentence that explains or repeats what the reader already has",
    "l2.purple-prose": "ornament or grand abstraction that the scene and the voice cannot carry",
    "l2.vague-detail": "general words where the scene needs a particular thing",
    "l2.awkward-wording": "a stiff, unidiomatic or ill-chosen word or phrase",
    "l2.tangled-sentence": "a sentence whose structure hides who does what",
    "l2.tense-shift": "narration that slips out of its tense for no reason",
}

_INSTRUCTIONS = """\
You are a line editor. Read the chapters and report flaws of prose style, using these detector ids:

{detectors}

Report each flawed passage once. Give its `chapterId`, the `detectorId`, a `quote` copied exactly
from the chapter, and a short `message` in the book's language that helps the author.
The quote spans the flawed passage
and stays within one paragraph. If the same words stand twice in the chapter, quote more, or give
`start`, the offset in code points. Set `lane` to "suggestion".

Do not report what the author does on purpose: anaphora, a refrain, clipped action, a list of
things, a phrase meant literally, or the way a character speaks. Do not report spelling, grammar or
continuity. A false alarm costs as much as a miss, and good prose may have no findings at all.
"""

STYLE_PROSE = FindingsTask(
    "style-prose",
    "1",
    _INSTRUCTIONS.format(detectors="\n".join(f"- {d}: {what}" for d, what in DETECTORS.items())),
    detectors=(*DETECTORS, "l2.*", "!l2.proofread", "!l2.pov-leak"),
    quote_limit=(1, "paragraphs"),
    owns_unnamed=False,
)
