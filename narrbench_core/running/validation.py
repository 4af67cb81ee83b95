"""Checking a config and its fixtures without running anything."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from narrbench_core.config import BUILTIN
from narrbench_core.errors import InputError, NarrbenchError, Skip
from narrbench_core.loading.fixtures import (
    FixtureRef,
    find_records,
    fixture_files,
    project_folders,
    read_case,
    unrecognised,
    with_siblings,
)
from narrbench_core.loading.registry import INSTALL_HINT
from narrbench_core.loading.selection import default_evaluators
from narrbench_core.loading.session import Session
from narrbench_core.records.task import Problem, Record
from narrbench_core.running.config_checks import check_gate, check_table_names, check_tasks
from narrbench_core.running.required import check_floors_are_named


@frozen
class Validation:
    cases: int
    problems: tuple[Problem, ...]

    @property
    def errors(self) -> int:
        return sum(not problem.warning for problem in self.problems)


def validate(session: Session, fixtures: Sequence[FixtureRef] | None = None) -> Validation:
    """Every problem in the fixtures, not just the first. A fault in the config is raised."""
    config = session.config
    check_table_names(session)
    check_gate(session, config.gate)
    check_floors_are_named(session)
    for name in config.run.evaluators:
        session.plugin("evaluators", name)
    for name in (*config.generators, *config.run.generators):
        session.tasks_of(name)
    checker = _Checker(session)
    check_tasks(session, config.generators, set())
    folder = config.folder if fixtures is None else Path()
    checker.check_all(config.run.fixtures if fixtures is None else fixtures, folder)
    ids = set(checker.places)
    if fixtures is None:
        checker.places.clear()  # A project's own fixture replaces the built-in one with its id.
        checker.check_all(project_folders(session, folder), folder)
    return Validation(len(ids | set(checker.places)), tuple(dict.fromkeys(checker.problems)))


def _one_file_each(references: Sequence[FixtureRef], folder: Path) -> Iterator[FixtureRef]:
    """So that one broken file does not hide the others in its folder."""
    for reference in references:
        path = folder / reference if isinstance(reference, str | Path) else None
        files = fixture_files(path) if path and path.is_dir() else []
        yield from files if files else (reference,)


class _Checker:
    def __init__(self, session: Session) -> None:
        failures: list[str] = []
        self._session = session
        self._evaluators = list(default_evaluators(session, failures).values())
        if not self._evaluators and not failures:
            raise InputError(f"no evaluators are installed. {INSTALL_HINT}")
        self.problems = [Problem(failure) for failure in failures]
        self.places: dict[str, str] = {}

    def check_all(self, references: Sequence[FixtureRef], folder: Path) -> None:
        for reference in _one_file_each(references, folder):
            try:
                for record in find_records(self._session, reference, folder):
                    self.check(record, own=reference != BUILTIN)
            except NarrbenchError as error:
                self.problems.append(Problem(str(error)))

    def check(self, record: Record, own: bool) -> None:
        try:
            for reader in dict.fromkeys(e.task.read_case for e in self._evaluators):
                if (case := read_case(reader, record)) is not None:
                    break
            else:
                if own:
                    raise unrecognised(record)
                return
        except InputError as error:
            self.problems.append(Problem(str(error)))
            return
        readers = [e for e in self._evaluators if e.task.read_case == reader]
        tasks, found = dict.fromkeys(e.task for e in readers), list(case.problems)
        for each in with_siblings(case):
            found += [problem for task in tasks for problem in task.problems(each)]
            if (first := self.places.setdefault(each.id, record.place)) != record.place:
                found.append(Problem(f"the id {each.id!r} is already used in {first}. Change one."))
        if own and not any(not hasattr(e, "takes") or e.takes(case) for e in readers):
            found.append(Problem("no installed evaluator has gold here to score.", warning=True))
        try:
            self._session.texts.language(case.language)
        except Skip as skip:
            found += [Problem(f"{skip}.", warning=True)] * own
        self.problems += [Problem(f"{record.place}: {p.message}", p.warning) for p in found]
