"""Asking the `preference` judge, or people's labels, which answers are better."""

from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from narrbench_core.errors import InputError
from narrbench_core.loading.session import Session
from narrbench_core.protocols import PairJudge
from narrbench_core.running.dry_run import Estimate, EstimateRow
from narrbench_core.scoring.scorecard import Scorecard

_JUDGE = "preference"


async def add_preference(
    session: Session, before: Scorecard | None, after: Scorecard, labels: Sequence[Path] = ()
) -> Scorecard:
    return evolve(after, preference=await _judge(session).prefer(before, after, session, labels))


def estimate_preference(
    session: Session, before: Scorecard | None, after: Scorecard, run: Estimate | None = None
) -> Estimate:
    """The judge's calls, added to those of the run. It refuses what cannot be judged."""
    run = run or Estimate(0, (), ())
    row = EstimateRow(f"{_JUDGE} judge", *_judge(session).estimate(before, after, session))
    return evolve(run, rows=(*run.rows, row))


def _judge(session: Session) -> PairJudge:
    if not (session.registry.has("judges", _JUDGE) or session.config.table("judges", _JUDGE)):
        raise InputError("--prefer needs narrbench-plugin-preference. Install it.")
    judge: PairJudge = session.plugin("judges", _JUDGE)
    return judge
