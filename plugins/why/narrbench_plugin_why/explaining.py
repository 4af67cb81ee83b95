"""From a book to the report that counting supports."""

from narrbench_core import Case, Context, InputError, one_line
from narrbench_plugin_book import Fixture
from narrbench_plugin_judging import FALLBACK
from narrbench_plugin_signals import read_narrative
from narrbench_plugin_why.measures.alarm import alarm_claims, alarm_curve
from narrbench_plugin_why.measures.chapters import ending_claims, length_claims
from narrbench_plugin_why.measures.names import commonest_names, name_claims
from narrbench_plugin_why.measures.repeats import repeat_claims
from narrbench_plugin_why.measures.speech import speech_claims
from narrbench_plugin_why.phrases import Phrases
from narrbench_plugin_why.report import HEADS, Report, Section
from narrbench_plugin_why.study import Study


def explain(case: Case[Fixture], context: Context, locale: str | None = None) -> Report:
    """What can be counted in a book, from its text alone: a fixture's labels are never read."""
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
    """Turning points, acts, arcs, threads and causes take a reader, so it has none."""
    say, names = study.say, commonest_names(study)
    claims = {
        "rhythm": (*alarm_claims(study), *speech_claims(study)),
        "skeleton": tuple(length_claims(study)),
        "suspense": tuple(ending_claims(study)),
        "arcs": tuple(name_claims(study, names)),
        "lessons": tuple(repeat_claims(study)),
    }
    summary = say(
        "summary-cut" if study.is_cut else "summary",
        units=study.units(len(study.body)),
        sentences=len(study.story.sentences),
        who="",  # A user's phrases.toml may have this place.
    )
    return Report(
        case.id,
        one_line(case.data.name or case.id),
        case.language,
        say.locale,
        summary,
        tuple(Section(head, say(f"head-{head}"), claims.get(head, ())) for head in HEADS),
        tuple(alarm_curve(study)),
        turning_points=(),
        acts=(),
        arcs=(),
        threads=(),
        mentions=tuple(name.mentions for name in names),
    )
