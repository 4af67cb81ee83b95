"""The `guardian` task: find what is wrong in a manuscript, and leave its devices alone."""

from collections.abc import Sequence
from typing import ClassVar

from attrs import frozen

from narrbench_core import Json, JsonObject, from_json, to_json
from narrbench_plugin_book import Book, Findings, FindingsTask
from narrbench_plugin_guardian.contradictions import distinct
from narrbench_plugin_guardian.notes import BookNotes

#: Each detector id, with what it reports and what it must not.
DETECTORS = {
    "l1.dead-character": (
        "A character who has died in the story, or whom the bible marks as dead (`status` is dead "
        "or deceased, or after the death in the chapter that `diesIn` names), acts or speaks in "
        "the present scene. Not a memory, flashback, dream, ghost, letter, portrait, corpse or "
        "namesake, nor anything before the death."
    ),
    "l1.name-typo": (
        "A name is misspelt, or has a wrong or swapped character. Not a nickname or alias, "
        "another person with a similar name, or an ordinary word."
    ),
    "l1.entity-contradiction": (
        "The narration contradicts what the bible or an earlier passage says of a person, place "
        "or thing, such as eyes, hair, age, handedness, kinship or position. A fact in "
        "`metadata.changes` holds from its `chapterId` on. Not a trick of the light, a change "
        "that the story shows, hearsay, an alias or a metaphor."
    ),
    "l1.timeline-violation": (
        "The narration gives events an order, a date or a length that the bible or an earlier "
        "passage rules out. Not a flashback, foreshadowing, or a character who misremembers."
    ),
    "l1.constraint-violation": (
        "An event breaks a rule or prohibition in `worldConstraints`, or one that the story has "
        "laid down. Not a dream, a spoken intention, a metaphor, or an exception that the rule "
        "itself allows."
    ),
    "l2.proofread": (
        "A misspelling, a wrong character, a doubled word, a confused homophone or particle, a "
        "wrong article, or a fault of agreement. Not dialect, a classical quotation, an in-world "
        "or regional spelling, grammatical doubling, or a deliberate fragment."
    ),
    "l2.pov-leak": (
        "A scene held to one point of view states what that character cannot know, such as "
        "another's thoughts. Not an inference from what is seen, speech, an omniscient narrator, "
        "or a change of viewpoint at a scene break."
    ),
    "l3.flaw-pattern": (
        "A fault of storytelling, such as an unprepared rescue, a coincidence that solves the "
        "plot, or an act against a character's nature with no cause. Not a turn that the story "
        "has prepared or goes on to explain."
    ),
}

_LISTED = "\n".join(f"- `{name}`: {meaning}" for name, meaning in DETECTORS.items())


@frozen(slots=False, eq=False)
class _GuardianTask(FindingsTask):
    #: The halves of a contradiction may lie in different windows.
    note_taking: ClassVar[BookNotes] = BookNotes()

    def merge(
        self, input: JsonObject, windows: Sequence[JsonObject], outputs: Sequence[Json]
    ) -> Json:
        findings = from_json(Findings, super().merge(input, windows, outputs)).findings
        return to_json(Findings(tuple(distinct(findings, from_json(Book, input)))))


GUARDIAN: FindingsTask = _GuardianTask(
    name="guardian",
    version="1",
    instructions=f"""\
Check this manuscript for errors. `chapters` holds the text, `knowledgeBase` is the author's story \
bible, and `worldConstraints` are the rules of the story's world. Either may be empty. The text \
must also agree with itself, both in what it states and in what follows from that. Hold each \
particular, in asides too, against the rest of the book: names, looks, sides, ages, kin, who is \
dead, who has or knows what, numbers, dates, directions and rules.

Report each error once, under one of these detector ids:
{_LISTED}

For each finding give its `chapterId`, its `detectorId`, a `quote` copied exactly from that \
chapter (the few words that are wrong, and never more than three sentences) and a `message` that \
says, in the book's language, what is wrong and why. \
Where two passages contradict each other, quote the later one, and \
give the `chapterId` and a `quote` of the earlier one in `against`. \
A literary device is not an error, and flagging one counts against \
you. Matters of style and taste are not part of this task. If nothing is wrong, return no findings.\
""",
    detectors=(*DETECTORS, "l1.*", "l3.*"),
)
