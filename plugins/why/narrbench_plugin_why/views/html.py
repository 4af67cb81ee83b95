"""A report as one web page that needs no network and no script."""

from collections.abc import Sequence
from importlib import resources

from narrbench_core import printable
from narrbench_plugin_why.report import TOP_TENSION, Mentions, Report
from narrbench_plugin_why.study import Study
from narrbench_plugin_why.views.excerpts import Excerpts
from narrbench_plugin_why.views.text import curve_title, empty_head, method

#: The share of the axis that a name needs to itself, on a desktop and on a phone.
_LABEL_WIDTHS = {"wide": 0.02, "narrow": 0.05}
#: In pixels: about what a narrow letter takes along a name, and the most that a name may take.
_LETTER, _LONGEST_LABEL = 7, 112
#: The least opacity that can be told from none.
_FAINTEST = 0.1


def as_html(pages: Sequence[tuple[Report, Study]]) -> str:
    from jinja2 import Environment, StrictUndefined

    def as_text(value: object) -> object:
        # What a macro returns is a subclass of str, and is escaped already.
        return printable(value) if type(value) is str else value

    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        finalize=as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda share: f"{100 * share:.2f}%"
    source = resources.files(__package__).joinpath("page.html").read_text("utf-8")
    return environment.from_string(source).render(
        pages=pages,
        top=TOP_TENSION,
        Excerpts=Excerpts,
        axis_height=_axis_height,
        axis_labels=_axis_labels,
        curve_title=curve_title,
        empty_head=empty_head,
        method=method,
        shades=_shades,
    )


def _axis_labels(study: Study) -> dict[str, list[tuple[int, float]]]:
    """For each width of screen, the number and the middle of as many passages as have room."""
    labels: dict[str, list[tuple[int, float]]] = {width: [] for width in _LABEL_WIDTHS}
    for number in study.body:
        middle = sum(study.extent(number)) / 2
        for width, shown in labels.items():
            if not shown or middle - shown[-1][1] >= _LABEL_WIDTHS[width]:
                shown.append((number, middle))
    return labels


def _axis_height(study: Study) -> int:
    from rich.cells import cell_len

    return min(_LONGEST_LABEL, _LETTER * max(cell_len(study.place(n)) for n in study.body))


def _shades(name: Mentions, study: Study) -> list[float]:
    """For each passage, from 0 where the name is missing to 1 where it is densest."""
    shares = [count / len(p) for count, p in zip(name.counts, study.passages, strict=True)]
    densest = max(shares[n] for n in study.comparable) or 1
    return [share and round(min(1, max(_FAINTEST, share / densest)), 2) for share in shares]
