"""The work of `narrbench run`, and of the commands that take its options."""

import asyncio
import shlex
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from narrbench_core.api import diff_scorecards
from narrbench_core.cli.outputs import Outputs
from narrbench_core.cli.process import stop_signals
from narrbench_core.concurrency.threads import run_to_end
from narrbench_core.errors import EXIT_NO_ANSWER, EXIT_OK, NarrbenchError, tell
from narrbench_core.loading.fixtures import FixtureRef
from narrbench_core.loading.session import Session, open_session
from narrbench_core.names import canonical
from narrbench_core.running.dry_run import estimate_plan
from narrbench_core.running.plan import Plan, make_plan
from narrbench_core.running.prefer import add_preference, estimate_preference
from narrbench_core.running.provenance import with_provenance
from narrbench_core.running.runner import Runner
from narrbench_core.scoring.scorecard import Scorecard
from narrbench_core.storage.baselines import baseline_path, load_baseline, save_baseline
from narrbench_core.storage.result_file import save_scorecard
from narrbench_core.terminal.estimate_view import format_estimate
from narrbench_core.terminal.progress import ProgressLine


def run_from_arguments(
    arguments: Namespace,
    generator: Any,
    fixtures: Sequence[FixtureRef] | None,
    models: Sequence[str] | None = None,
) -> int:
    """Do what `narrbench run` does, with the options of `add_run_arguments`."""
    session = open_session(
        generator,
        evaluators=arguments.evaluator,
        config=arguments.config,
        models=models,
        tags=arguments.tags,
        llm=arguments.llm,
        repeat=arguments.repeat,
        concurrency=arguments.concurrency,
        timeout=arguments.timeout,
        cache=False if arguments.no_cache else None,
        private=arguments.private,
        max_cost=arguments.max_cost,
    )
    config, outputs = session.config, Outputs(arguments)
    if arguments.save_baseline is not None:
        baseline_path(arguments.save_baseline, config.folder)
    baseline = None
    if arguments.compare is not None:
        baseline = load_baseline(arguments.compare, config.folder)
    plan = make_plan(session, fixtures)
    # Callers written for 0.1.0 may pass a Namespace without these two.
    prefer, label = getattr(arguments, "prefer", False), getattr(arguments, "label", None)
    if arguments.dry_run:
        estimate = estimate_plan(session, plan)
        if prefer:
            estimate = estimate_preference(session, baseline, plan.blank, estimate)
        print(format_estimate(estimate))
        return EXIT_OK
    if prefer:
        estimate_preference(session, baseline, plan.blank)  # Refuses before anything is paid for.
    plan = with_provenance(plan, config.folder, label)
    scorecard = _score(session, plan, arguments.resume, prefer, baseline)
    comparison = diff_scorecards(baseline, scorecard, config=config) if baseline else None
    code = outputs.deliver(scorecard, comparison, config.run.private)
    tell(f"result: {scorecard.path}")
    if any(result.outcome == "error" for result in scorecard.results):
        tell("Run again with --resume to retry only what has no answer.")
    elif scorecard.preference and any(m.count(None) for m in scorecard.preference.matchups):
        runs = shlex.join(filter(None, [arguments.compare, str(scorecard.path)]))
        tell(f"To judge the rest of these same stories: narrbench compare {runs} --prefer")
    if code and baseline and _would_replace(baseline, arguments, config.folder):
        tell(
            f"narrbench: the baseline {arguments.save_baseline!r} was kept, since this run did not "
            "pass against it. To accept the change, save it without --compare."
        )
    elif arguments.save_baseline is not None:
        try:
            saved = scorecard.without_text() if config.run.private else scorecard
            tell(f"baseline: {save_baseline(saved, arguments.save_baseline, config.folder)}")
        except NarrbenchError as error:
            tell(f"narrbench: {error}")
            return code or EXIT_NO_ANSWER
    return code


def _would_replace(baseline: Scorecard, arguments: Namespace, folder: Path) -> bool:
    """Whether the next --compare would find what --save-baseline writes."""
    if arguments.save_baseline is None or baseline.path is None:
        return False
    target = baseline_path(arguments.save_baseline, folder)
    # By name too, since the new file would hide one that ships or is spelt with `_` for `-`.
    same_name = canonical(arguments.compare) == canonical(target.stem)
    return same_name or (target.exists() and target.samefile(baseline.path))


def _score(
    session: Session, plan: Plan, resume: bool, prefer: bool, baseline: Scorecard | None
) -> Scorecard:
    """The scorecard, which after Ctrl-C or another signal holds what was finished."""
    progress = ProgressLine()
    runner = Runner(session, plan, resume=resume, progress=progress)

    async def run() -> Scorecard:
        _cancel_on_signals()
        async with session:
            scorecard = await runner.run()
            if prefer and scorecard.path:
                progress.clear()
                path, scorecard = scorecard.path, await add_preference(session, baseline, scorecard)
                private = session.config.run.private
                save_scorecard(scorecard.without_text() if private else scorecard, path)
            return scorecard

    try:
        scorecard: Scorecard = run_to_end(run())
        return scorecard
    except (KeyboardInterrupt, asyncio.CancelledError):
        # A whole run whose judging was cut short must not read as a pass.
        if runner.scorecard.path is None or (prefer and not runner.scorecard.problems):
            raise KeyboardInterrupt from None
        return runner.scorecard
    finally:
        progress.clear()


def _cancel_on_signals() -> None:
    """Stop between two steps and not inside one, since the result is wanted all the same."""
    if task := asyncio.current_task():
        with suppress(NotImplementedError, RuntimeError):  # Windows, or not the main thread.
            for number in stop_signals():
                task.get_loop().add_signal_handler(number, task.cancel)
