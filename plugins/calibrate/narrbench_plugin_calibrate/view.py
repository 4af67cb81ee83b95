"""A calibration as people read it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from narrbench_core import format_usage, one_line, printable
from narrbench_plugin_calibrate.calibration import TITLES, Calibration
from narrbench_plugin_calibrate.labelled import LabelledSet
from narrbench_plugin_calibrate.pair_calibration import PairCalibration
from narrbench_plugin_calibrate.scoring import Figure

#: About a screenful of each list, unless all are asked for.
_LISTED = 20
_MEANINGS = {
    "missRate": "labelled fail, but the judge passed it",
    "falseAlarmRate": "labelled pass, but the judge failed it",
}
_PAIR_TITLES = {
    "agreement": "the judge agrees with people",
    "longerWins": "“the longer one wins” does",
    "shorterWins": "“the shorter one wins” does",
    "oneRaterAgainstTheOthers": "one rater agrees with the others",
    "samePosition": "the judge followed position",
}


def format_set(labelled: LabelledSet) -> str:
    """How the file was read, so that no guess is silent."""
    columns, items = labelled.columns, labelled.items
    drawn = f", drawn from {labelled.available:,}" if len(items) < labelled.available else ""
    lines = [f"{len(items):,} texts{drawn}, in the column {columns.text!r} of {labelled.name}"]
    for side, word in ((True, "pass"), (False, "fail")):
        labels = ", ".join(sorted(k for k, passes in labelled.meanings.items() if passes is side))
        count = sum(item.passes is side for item in items)
        lines.append(f"  {count:,} should {word} ({columns.label}: {labels})")
    if left := labelled.left_out:
        kinds = ", ".join(f"{label}: {count:,}" for label, count in Counter(left).most_common())
        lines.append(f"  {sum(left.values()):,} left out for another label ({one_line(kinds)})")
    return printable("\n".join([*lines, *(f"note: {note}" for note in labelled.notes)]))


def format_calibration(found: Calibration, verbose: bool = False) -> str:
    wrong = [
        f"  {'miss' if r.label == 'fail' else 'false alarm':<12} {one_line(r.id, 60)}: "
        + one_line(r.reason)
        + "".join(f" “{one_line(quote, 120)}”" for quote in r.quotes[:1])
        for r in found.disagreements
    ]
    errors = Counter(one_line(result.reason) for result in found.errors)
    first = {one_line(result.reason): one_line(result.id, 60) for result in reversed(found.errors)}
    broken = [f"  {first[why]}{f' and {n - 1} more' * (n > 1)}: {why}" for why, n in errors.items()]
    blocks = [
        f"Judge: {found.judge}" + (f" ({found.model})" if found.model else ""),
        format_set(found.labelled),
        "",
        *(_figure(name, figure) for name, figure in found.figures.items()),
        *_listing(f"Disagreements ({len(wrong)}):", wrong, verbose),
        *_listing(f"Errors, left out of the figures ({len(found.errors)}):", broken, verbose),
        "",
        format_usage(found.usage),
        _verdict(found),
    ]
    return printable("\n".join(blocks))


def format_pair_calibration(found: PairCalibration, verbose: bool = False) -> str:
    wrong = [
        f"  {one_line(result.pair.id, 60)}: {one_line(result.votes[0].reason)}"
        for result in found.judged
        if result.winner not in ("tie", result.pair.winner)
    ]
    verdict = "PASS: it does better than a coin, and than length alone"
    if found.errors:
        verdict = f"NO ANSWER: {len(found.errors)} of {len(found.results)} pairs got no verdict"
        verdict += f" ({one_line(found.errors[0].error)})"
    elif found.shortfalls:
        verdict = f"FAIL: {'; '.join(found.shortfalls)}"
    blocks = [
        f"Judge: preference ({found.model})",
        f"{len(found.results):,} pairs on which people chose a winner. A tie earns half, and n "
        "counts briefs.",
        "",
        *(
            f"  {_PAIR_TITLES[name]:<34}{f.value:>5.1f}%  [{f.low:.1f}, {f.high:.1f}] n={f.n}"
            for name, f in found.figures.items()
            if f is not None
        ),
        *_listing(f"Chose against people in both orders ({len(wrong)}):", wrong, verbose),
        "",
        format_usage(found.usage),
        verdict,
    ]
    return printable("\n".join(blocks))


def _figure(name: str, figure: Figure | None) -> str:
    if figure is None:
        return f"  {TITLES[name]:<17} not measured"
    digits, unit = (2, "") if name == "kappa" else (1, "%")
    value = f"{figure.value:.{digits}f}{unit}"
    interval = f"[{figure.low:.{digits}f}, {figure.high:.{digits}f}] n={figure.n}"
    return f"  {TITLES[name]:<17}{value:>7}  {interval:<22}{_MEANINGS.get(name, '')}".rstrip()


def _listing(title: str, lines: Sequence[str], verbose: bool) -> Iterator[str]:
    if lines:
        yield from ("", title, *(lines if verbose else lines[:_LISTED]))
    if not verbose and len(lines) > _LISTED:
        yield f"  and {len(lines) - _LISTED} more: add --verbose"


def _verdict(found: Calibration) -> str:
    if found.shortfalls:
        even = ", even if every error had been a right answer" if found.errors else ""
        return f"FAIL: {'; '.join(found.shortfalls)}{even}"
    if found.errors:
        return f"NO ANSWER: {len(found.errors)} of {len(found.results)} texts got no verdict"
    floor, kappa = found.thresholds.min_kappa, found.figures["kappa"]
    unsure = kappa is not None and kappa.low is not None and kappa.low < floor
    doubt = ", but its interval reaches lower: label more texts to be sure" if unsure else ""
    return f"PASS: Cohen's kappa is at least {floor:g}{doubt}"
