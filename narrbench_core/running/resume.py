"""What `--resume` may take over from an earlier run: its answers, and what it has spent."""

from contextlib import suppress

from narrbench_core.config import option_name
from narrbench_core.errors import InputError, list_faults
from narrbench_core.formats.json_text import fingerprint
from narrbench_core.loading.session import Session
from narrbench_core.records.llm import Usage
from narrbench_core.records.results import Job, Output, Result
from narrbench_core.running.plan import Plan
from narrbench_core.running.run_info import optional_text
from narrbench_core.running.watched_files import WatchedFiles
from narrbench_core.storage.journal import Entry, Journal


class Checkpoint:
    """A run's journal, and the entries in it that still hold."""

    def __init__(self, session: Session, plan: Plan, resume: bool) -> None:
        folder, warn = session.config.folder / "reports" / "journals", session.warnings.setdefault
        names = _fingerprints(session, plan)
        self._files = WatchedFiles(session, plan.blank)
        self.journal = Journal(folder, names, resume)
        #: By the index of the job.
        self.entries: dict[int, Entry] = {}
        spent = Usage()
        if self.journal.resumed:
            entries, state = self.journal.read()
            spent = state.spent or sum(map(_usage, entries.values()), spent)
            if state.code is None:
                warn("the earlier run did not record its files, so a change to them goes unseen")
            elif changed := self._files.changed(state.code, state.text, self.journal.last_write):
                warn(f"began a new run, since the last one had another {list_faults(changed, 3)}")
                self.journal.close(finished=False)
                self.journal, entries = Journal(folder, names, resume=False), {}
            jobs = dict(enumerate(plan.jobs))
            self.entries = {i: e for i, e in entries.items() if _is_of(e, jobs.get(i))}
        elif resume:
            warn("no unfinished run has this config: began a new one")
        self.journal.write_state(code=self._files.at_start(), text=None, spent=spent)
        self._budget = session.calls.budget
        self._budget.earlier, self._budget.on_spending = spent, self._record

    def _record(self, spent: Usage) -> None:
        with suppress(InputError):  # The reply is paid for, and its own line will report the disk.
            self.journal.write_state(spent=spent)

    def close(self, finished: bool) -> None:
        self._budget.on_spending = None
        if not finished:
            with suppress(InputError):
                self.journal.write_state(text=self._files.at_end())
        self.journal.close(finished)


def _fingerprints(session: Session, plan: Plan) -> list[str]:
    """Equal for runs that `--resume` may treat as one. Caps, time-outs and concurrency may differ.

    The second is that of narrbench 0.1.0, which also held a generator's `timeout`.
    """
    config, blank = session.config, plan.blank
    systems = [(g, session.system(g.name, task)) for g in blank.generators for task in g.claims]
    tables = [(info, config.table("generators", info.name)) for info, _ in systems]
    untimed = [
        (info, {key: value for key, value in table.items() if option_name(key) != "timeout"})
        for info, table in tables
    ]
    rest = (
        [optional_text(system.generator, "fingerprint", session) for _, system in systems],
        blank.evaluators,
        [(case.id, case.fingerprint) for case in blank.cases],
        config.run.repeat,
    )
    return [
        fingerprint(own, *rest) for own in ([untimed] if untimed == tables else [untimed, tables])
    ]


def _is_of(entry: Entry, job: Job | None) -> bool:
    return job is not None and all(
        (part.generator, part.case_id, part.repeat) == (job.generator, job.case.id, job.repeat)
        for part in _parts(entry)
    )


def _parts(entry: Entry) -> tuple[Output | Result, ...]:
    return (*entry.outputs, *entry.results)


def _usage(entry: Entry) -> Usage:
    return sum((part.usage for part in _parts(entry) if part.usage), Usage())
