"""Which generator is asked what, and who scores it."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from narrbench_core.concurrency.gc_pause import seldom_collecting
from narrbench_core.errors import InputError, NarrbenchError, choices
from narrbench_core.loading.fixtures import FixtureRef, Loaded, load_cases, project_folders
from narrbench_core.loading.registry import INSTALL_HINT
from narrbench_core.loading.selection import default_evaluators, generator_names
from narrbench_core.loading.session import Session
from narrbench_core.names import canonical
from narrbench_core.records.results import CaseInfo, Job
from narrbench_core.records.task import Case, Task
from narrbench_core.running.config_checks import check_gate, check_table_names, check_tasks
from narrbench_core.running.required import check_floors_are_named, check_folder, select
from narrbench_core.running.run_info import (
    DEFAULT_TASK,
    describe_evaluator,
    describe_generator,
)
from narrbench_core.scoring.left_out import unapplied_floors
from narrbench_core.scoring.scorecard import Scorecard


@frozen
class Plan:
    #: The scorecard before any result is in it.
    blank: Scorecard
    jobs: tuple[Job, ...]


@seldom_collecting()
def make_plan(session: Session, fixtures: Sequence[FixtureRef] | None = None) -> Plan:
    """Load and check all that a run needs, so that a mistake costs nothing.

    `fixtures` replaces those in the config, and its paths start in the working folder.
    """
    config = session.config
    check_folder(session)
    check_table_names(session)
    problems: list[str] = []
    declared = {name: session.tasks_of(name) for name in generator_names(session)}
    named = tuple(dict.fromkeys(_evaluator_name(session, n) for n in config.run.evaluators))
    evaluators = {name: session.plugin("evaluators", name) for name in named}
    writes_only = all(set(own or ()) <= {DEFAULT_TASK} for own in declared.values())
    only = DEFAULT_TASK if writes_only else None
    evaluators = evaluators or default_evaluators(session, problems, only)
    check_gate(session, config.gate)
    check_floors_are_named(session)
    tasks = {evaluator.task.name for evaluator in evaluators.values()}
    check_tasks(session, declared, tasks)
    asked = {
        name: sorted(tasks & set(own if own is not None else tasks if named else [DEFAULT_TASK]))
        for name, own in declared.items()
    }
    wanted = {task for own in asked.values() for task in own}
    if not wanted and not problems:
        raise InputError(_nothing_to_run(evaluators, declared))
    evaluators = {n: e for n, e in evaluators.items() if named or e.task.name in wanted}

    loaded = _load(session, fixtures, evaluators, bool(named))
    cases = _select(loaded, config.run.tags, config.place("run.tags"))
    jobs = tuple(_jobs(session, cases, evaluators, asked))
    _let_generators_check(session, jobs, evaluators)
    used = {job.case.id for job in jobs}
    _warn_of_lost_gold(session, [item for item, _ in cases if item.own], evaluators, used)
    busy = {name for job in jobs for name in job.evaluators}
    for name in named:
        if name not in busy:
            task = evaluators[name].task.name
            why = "no case has gold for it" if task in wanted else f"no generator does {task}"
            message = f"{name} was named but scored nothing: {why}"
            # Narrowing a run to some tags or files is expected to leave some evaluators idle.
            if jobs and (config.run.tags or fixtures is not None or task not in wanted):
                session.warnings.setdefault(message)
            else:
                problems.append(message)
    own_cases = any(item.own and info.id in used for item, info in cases)
    selection = select(session, named, evaluators, own_cases, fixtures is not None)
    for key in unapplied_floors(config.gate, busy):
        session.warnings.setdefault(f"the floor on {key} was not applied: this run lacks it")
    for name in sorted(asked.keys() - {job.generator for job in jobs}) if jobs else ():
        problems.append(f"the generator {name} has no case to answer; see its `tasks`")
    blank = Scorecard(
        demo=bool(asked) and all(map(session.is_local, asked)),
        selection=selection,
        gate=config.gate,
        problems=tuple(problems),
        generators=tuple(
            describe_generator(session, name, own, declared[name], bool(named))
            for name, own in asked.items()
        ),
        evaluators=tuple(describe_evaluator(session, n) for n in evaluators if n in busy),
        cases=tuple(info for _, info in cases if info.id in used),
    )
    _warn_of_self_judging(session, blank)
    return Plan(blank, jobs)


def _load(
    session: Session, fixtures: Sequence[FixtureRef] | None, evaluators: dict[str, Any], named: bool
) -> list[Loaded]:
    config, tasks = session.config, [evaluator.task for evaluator in evaluators.values()]
    long_tags = None if named and any(map(_takes_long, evaluators.values())) else config.run.tags
    if fixtures is not None:
        return load_cases(session, fixtures, tasks, Path(), long_tags)
    folder = _shortest(config.folder)
    loaded = load_cases(session, config.run.fixtures, tasks, folder, long_tags)
    folders = project_folders(session, folder)
    if not (own := load_cases(session, folders, tasks, folder)):
        return loaded
    ids = {item.case.id for item in own}
    kept = [item for item in loaded if item.case.id not in ids]
    line = f"added the project's own fixtures in {', '.join(f.as_posix() for f in folders)}"
    if replaced := len(loaded) - len(kept):
        line += f", in place of the built-in ones with the same ids ({replaced})"
    session.warnings.setdefault(f"{line}. Set `fixtures` under [run] to choose for yourself.")
    return kept + own


def _takes_long(evaluator: Any) -> bool:
    return bool(getattr(evaluator, "takes_long", False))


def _evaluator_name(session: Session, name: str) -> str:
    return name if name in session.objects.get("evaluators", ()) else canonical(name)


def _nothing_to_run(evaluators: dict[str, Any], declared: dict[str, Any]) -> str:
    if not evaluators:
        return f"no evaluators are installed. {INSTALL_HINT}"
    tasks = ", ".join(sorted({evaluator.task.name for evaluator in evaluators.values()}))
    does = "; ".join(f"{n} does {', '.join(own or ['none'])}" for n, own in declared.items())
    return (
        f"no generator does the evaluators' tasks ({tasks}): {does}. Name another with "
        "--generator, or install one, such as narrbench-plugin-local-story."
    )


def _shortest(folder: Path) -> Path:
    return Path() if folder == Path.cwd() else folder


def _select(
    loaded: list[Loaded], tags: tuple[str, ...], where: str
) -> list[tuple[Loaded, CaseInfo]]:
    infos = [
        CaseInfo(c.id, c.fingerprint, c.language, c.tags, c.facets, c.record, c.unit)
        for c in (item.case for item in loaded)
    ]
    for tag in tags:
        if not any(info.has_any((tag,)) for info in infos):
            known = {known for info in infos for known in (*info.tags, info.language)}
            raise InputError(
                f"{where}no case of this run has the tag {tag!r}. {choices(tag, known)}"
            )
    return [pair for pair in zip(loaded, infos, strict=True) if not tags or pair[1].has_any(tags)]


def _jobs(
    session: Session,
    cases: list[tuple[Loaded, CaseInfo]],
    evaluators: dict[str, Any],
    asked: dict[str, list[str]],
) -> Iterator[Job]:
    by_task: dict[str, list[tuple[str, Any]]] = {}
    for name, evaluator in evaluators.items():
        by_task.setdefault(evaluator.task.name, []).append(
            (name, getattr(evaluator, "takes", None))
        )
    for task, scorers in by_task.items():
        reader = evaluators[scorers[0][0]].task.read_case
        generators = [name for name, tasks in asked.items() if task in tasks]
        repeats = {g: _repeats(session, g, evaluators[scorers[0][0]].task) for g in generators}
        names = tuple(name for name, _ in scorers)
        choosy = any(takes for _, takes in scorers)
        for item, _ in cases:
            if item.reader != reader:
                continue
            try:
                if choosy:
                    names = tuple(n for n, takes in scorers if takes is None or takes(item.case))
            except NarrbenchError as error:
                raise type(error)(f"{item.place}: {error}") from None
            fit = tuple(n for n in names if _takes_long(evaluators[n])) if item.is_long else names
            for generator in generators if fit else ():
                for repeat in range(repeats[generator](item.case)):
                    yield Job(generator, fit, item.case, repeat)


def _repeats(session: Session, generator: str, task: Task[Any, Any]) -> Callable[[Case[Any]], int]:
    """How often a case is asked: as the run says, but never so seldom that an answer is dropped."""
    saved = getattr(session.system(generator, task.name).generator, "saved_answers", None)
    wanted = session.config.run.repeat
    return lambda case: max(wanted, saved(task, case)) if callable(saved) else wanted


def _warn_of_lost_gold(
    session: Session, cases: list[Loaded], evaluators: dict[str, Any], used: set[str]
) -> None:
    """Cases and labels that load, but that this run cannot score as their author meant."""
    tasks = {evaluator.task.read_case: evaluator.task for evaluator in evaluators.values()}
    scored = {item.first for item in cases if item.case.id in used}
    faults = [
        f"{item.place}: {problem.message}"
        for item in cases
        if item.first in scored
        for problem in (*item.case.problems, *tasks[item.reader].problems(item.case))
        if not problem.warning
    ]
    idle = [
        f"{item.place}: left out, since this run scores none of its gold."
        for item in cases
        if item.first == item.case.id and item.first not in scored
    ]
    for found in filter(None, (faults, idle)):
        more = f" There are {len(found)} like it." if len(found) > 1 else ""
        session.warnings.setdefault(f"{found[0]}{more} See `narrbench validate`.")


def _let_generators_check(
    session: Session, jobs: Sequence[Job], evaluators: dict[str, Any]
) -> None:
    asked: dict[tuple[str, str], list[Any]] = {}
    for job in jobs:
        if job.repeat == 0:
            task = evaluators[job.evaluators[0]].task.name
            asked.setdefault((job.generator, task), []).append(job.case)
    for (generator, task), cases in asked.items():
        session.system(generator, task).check_cases(cases)


def _warn_of_self_judging(session: Session, blank: Scorecard) -> None:
    models = {judge.model for info in blank.evaluators for judge in info.judges}
    for generator in blank.generators:
        if generator.model and generator.model in models:
            session.warnings.setdefault(
                f"the judge {generator.model} is also a contestant ({generator.name}), and models "
                "favour their own output: choose another under [judge]"
            )
