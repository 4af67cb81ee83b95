"""From a study to the report that local signals support."""

from collections.abc import Callable, Iterable, Mapping

from narrbench_core import Case, Context, InputError, one_line
from narrbench_plugin_book import Fixture
from narrbench_plugin_judging import FALLBACK
from narrbench_plugin_signals import read_narrative
from narrbench_plugin_why.phrases import Phrases
from narrbench_plugin_why.report import Claim, Head, Point, Report, Section, Tension
from narrbench_plugin_why.sections.arcs import arcs, lines
from narrbench_plugin_why.sections.causes import causes
from narrbench_plugin_why.sections.lessons import lessons
from narrbench_plugin_why.sections.rhythm import rhythm
from narrbench_plugin_why.sections.skeleton import acts, skeleton
from narrbench_plugin_why.sections.suspense import suspense, threads
from narrbench_plugin_why.study import Study

_HEADS: Mapping[Head, Callable[[Study], Iterable[Claim]]] = {
    "rhythm": rhythm,
    "skeleton": skeleton,
    "suspense": suspense,
    "arcs": arcs,
    "causes": causes,
    "lessons": lessons,
}


def explain(case: Case[Fixture], context: Context, locale: str | None = None) -> Report:
    """Why a book works, from its text alone: a fixture's labels are never read."""
    return report_of(case, study_of(case, context, locale))


def study_of(case: Case[Fixture], context: Context, locale: str | None) -> Study:
    """Raises InputError for a book without words, and Skip for a language without word lists."""
    own = case.language if Phrases.exist(case.language, context) else FALLBACK
    say = Phrases.load(locale or own, context)
    story = read_narrative(case.data, case.language, context)
    if not story.sentences:
        raise InputError(f"{case.id}: its chapters hold no words. Check that it is the right file.")
    return Study(story, say, context)


def report_of(case: Case[Fixture], study: Study) -> Report:
    say, story = study.say, study.story
    summary = say(
        "summary-cut" if study.is_cut else "summary",
        units=study.units(len(study.passages)),
        sentences=len(story.sentences),
        who=study.who(story.sentences, most=4, key="most-named"),
    )
    tension = (
        Tension(
            passage[0].chapter_id,
            value,
            passage[0].start,
            study.place(passage[0]),
            study.share(passage[0].index),
            study.share(passage[-1].index + 1),
        )
        for passage, value in zip(study.passages, study.tension, strict=True)
    )
    return Report(
        case.id,
        one_line(case.data.name or case.id),
        case.language,
        say.locale,
        summary,
        tuple(Section(h, say(f"head-{h}"), tuple(claims(study))) for h, claims in _HEADS.items()),
        tuple(tension),
        tuple(
            Point(kind, s.chapter_id, s.start, s.text, study.share(s.index))
            for kind, s in study.points.items()
        ),
        tuple(acts(study)),
        tuple(lines(study)),
        tuple(threads(study)),
    )
