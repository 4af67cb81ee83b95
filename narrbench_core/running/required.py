"""What a run may not leave out: the user's own system, the floors and the blocking checks."""

from collections.abc import Mapping
from typing import Any

from narrbench_core.errors import InputError
from narrbench_core.formats.files import read_toml
from narrbench_core.loading.session import Session
from narrbench_core.names import canonical
from narrbench_core.records.results import Selection
from narrbench_core.scoring.left_out import unapplied_floors


def check_folder(session: Session) -> None:
    """Below a project's folder, our own demo would be scored as if it were the user's system."""
    config = session.config
    if (
        (above := config.overlooked) is None
        or config.run.generators
        or session.objects.get("generators")
    ):
        return
    tables = {key.lower(): value for key, value in read_toml(above).items()}
    run = tables.get("run")
    if tables.get("generators") or (isinstance(run, dict) and "generators" in map(str.lower, run)):
        raise InputError(
            f"there is no bench.toml in this folder, but {above} names a system. Run from there, "
            f"or add `-c {above}`. To score narrbench's own, add `--generator local`."
        )


def check_floors_are_named(session: Session) -> None:
    """A floor on an evaluator that the config itself leaves out could never be applied."""
    config = session.config
    if config.run.evaluators and "run.evaluators" not in config.overridden:
        for key in unapplied_floors(config.gate, config.run.evaluators):
            raise InputError(
                f"{config.source}: $.gate.floors.{key}: `evaluators` under [run] leaves out "
                f"{key.rpartition('.')[0]}. Add it there, or remove the floor."
            )


def select(
    session: Session,
    named: tuple[str, ...],
    evaluators: Mapping[str, Any],
    own_cases: bool,
    fixtures_given: bool,
) -> Selection:
    """Record what the user chose to run, and which evaluators may not skip.

    A blocking check is required for the user's own cases, unless its judge is switched off.
    """
    config = session.config
    floored = {canonical(key.rpartition(".")[0]) for key in config.gate.floors}

    def blocks(evaluator: Any) -> bool:
        can_run = config.run.llm or not getattr(evaluator, "judges", ())
        return own_cases and can_run and bool(getattr(evaluator, "blocking", False))

    required = (n for n, e in evaluators.items() if canonical(n) in floored or blocks(e))
    keys = (
        key for key in ("evaluators", "generators", "tags") if f"run.{key}" in config.overridden
    )
    overridden = (*keys, *["fixtures"] * fixtures_given)
    return Selection(named, config.run.tags, () if named else tuple(required), overridden)
