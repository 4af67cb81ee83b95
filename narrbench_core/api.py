"""Running and comparing from Python. The command line is built on these."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import evolve

from narrbench_core.concurrency.threads import run_to_end
from narrbench_core.config import Gate, load_config
from narrbench_core.loading.fixtures import FixtureRef
from narrbench_core.loading.session import ConfigRef, listed, open_session
from narrbench_core.running.dry_run import Estimate, estimate_plan
from narrbench_core.running.plan import make_plan
from narrbench_core.running.prefer import add_preference
from narrbench_core.running.provenance import with_provenance
from narrbench_core.running.rescore import rescore, stale_evaluators
from narrbench_core.running.runner import Progress, Runner
from narrbench_core.scoring.compare import Comparison, compare
from narrbench_core.scoring.gate import decide
from narrbench_core.scoring.scorecard import Scorecard
from narrbench_core.storage.baselines import load_baseline


async def arun(
    generator: Any = None,
    *,
    fixtures: Sequence[FixtureRef] | FixtureRef | None = None,
    resume: bool = False,
    save: bool = True,
    progress: Progress | None = None,
    **options: Any,
) -> Scorecard:
    """Score a system, inside a running event loop.

    `generator` and `evaluators` take a name, an object (or, for a generator, a function), a list
    of them, or a mapping from names to objects. `fixtures` takes paths and cases as data. `config`
    is a path or a mapping, by default `bench.toml` if there is one. The other `options` are those
    of `open_session`, and beat the config. With `save=False`, nothing is written to `reports/`.
    `label` names the run in its result.
    """
    label = options.pop("label", None)
    async with open_session(generator, **options) as session:
        plan = make_plan(session, None if fixtures is None else listed(fixtures))
        if save or label:
            plan = with_provenance(plan, session.config.folder, label)
        return await Runner(session, plan, save, resume, progress).run()


def run(generator: Any = None, **options: Any) -> Scorecard:
    """Score a system. It takes the arguments of `arun`."""
    scorecard: Scorecard = run_to_end(arun(generator, **options))
    return scorecard


def dry_run(
    generator: Any = None,
    *,
    fixtures: Sequence[FixtureRef] | FixtureRef | None = None,
    **options: Any,
) -> Estimate:
    """The LLM calls and cost that `run` would take with these arguments. Nothing is called."""
    session = open_session(generator, **options)
    plan = make_plan(session, None if fixtures is None else listed(fixtures))
    return estimate_plan(session, plan)


def diff_scorecards(
    before: Scorecard, after: Scorecard, gate: Gate | None = None, config: ConfigRef = None
) -> Comparison:
    """What changed between two runs, by the later run's `[gate]` unless another is given."""
    notes: list[str] = []
    if stale := stale_evaluators(before, after):
        before, notes = run_to_end(rescore(before, after, stale, load_config(config)))
    comparison = compare(before, after, gate or after.gate)
    return evolve(comparison, notes=(*notes, *comparison.notes))


def prefer(
    before: Scorecard | None,
    after: Scorecard,
    *,
    labels: Sequence[str | Path] | str | Path | None = None,
    **options: Any,
) -> Scorecard:
    """`after` with its `preference`: against `before` or, with None, among its own generators.

    The `preference` judge is asked, unless `labels` names files from `narrbench review`. The
    `options` are those of `open_session`.
    """

    async def ask() -> Scorecard:
        async with open_session(**options) as session:
            return await add_preference(session, before, after, [*map(Path, listed(labels))])

    scorecard: Scorecard = run_to_end(ask())
    return scorecard


def assert_passes(scorecard: Scorecard, baseline: Scorecard | str | Path | None = None) -> None:
    """For tests: raise AssertionError, with every reason, unless the gate lets this run through."""
    __tracebackhide__ = True
    if isinstance(baseline, str | Path):
        baseline = load_baseline(baseline)
    scorecard = scorecard.against(baseline) if baseline else scorecard
    decision = decide(scorecard, diff_scorecards(baseline, scorecard) if baseline else None)
    if decision.exit_code:
        raise AssertionError("\n  ".join([f"narrbench: {decision.verdict}", *decision.reasons()]))
