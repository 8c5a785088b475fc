"""A self-contained HTML file about a certificate, which prints on two pages. It loads and runs nothing."""

import itertools
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
import vl_convert

from selective.charts.drawing import Drawing, standalone
from selective.core.kinds import AnyCertificate
from selective.core.results import Summary
from selective.inputs.dataset import Dataset
from selective.inputs.description import describe
from selective.tables.source import FRAME_NAME
from selective.wording import numbers
from selective.wording.brief import in_brief
from selective.wording.certificates import assumptions, delta_text

_WIDTH = 810
# The engine that draws the charts reserves nearly this much, and aborts the whole process if it cannot.
_ADDRESSES_NEEDED = 80 * 2**30
_MARKS_IN_A_COLUMN = 20
_CIRCLE, _CROSS = "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-3-3l6 6m0-6l-6 6"
_SHAPES = (_CIRCLE, _CROSS, _CIRCLE)


class Section(NamedTuple):
    title: str
    text: Sequence[str] = ()
    table: Sequence[dict[str, str]] = ()
    drawing: Drawing | None = None


class Content(NamedTuple):
    """What depends on the kind of certificate. The chart and the sections go on the second page."""

    summary: Summary
    chart: Drawing
    sections: Sequence[Section]
    # What the method promises, and what the wrong answers were.
    promise: str
    mistakes: str


def page(certificate: AnyCertificate, dataset: Dataset, content: Content) -> str:
    template = jinja2.Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    is_frame = dataset.name.partition(" and ")[0] == FRAME_NAME
    brief = in_brief(certificate, None if is_frame else dataset.name)
    return template.render(
        certificate=certificate,
        dataset=dataset,
        brief=brief,
        marks=_marks([count for count, _ in brief.cases]),
        shapes=_SHAPES,
        svg=_svg,
        assumptions=assumptions(certificate),
        spent=_where_delta_went(certificate),
        reading=describe(dataset),
        **content._asdict(),
    )


def _marks(counts: list[int]) -> list[str]:
    """An SVG path for each kind of case. The marks fill a grid column by column, so that it also reads as a bar."""
    places = (divmod(place, _MARKS_IN_A_COLUMN) for place in itertools.count())
    return [
        "".join(f"M{10 * x + 5} {10 * y + 5}{shape}" for x, y in itertools.islice(places, count))
        for count, shape in zip(counts, _SHAPES, strict=True)
    ]


def _where_delta_went(certificate: AnyCertificate) -> str:
    delta = certificate.shared_delta
    each = f", so that each claim had {numbers.level(delta.share)}" if delta.divisors else ", all spent on one claim"
    return f"The chance of a false promise is at most δ = {delta_text(delta.total, delta.divisors)}{each}."


def _may_reserve_addresses() -> bool:
    if sys.platform != "linux":
        return True
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return limit == resource.RLIM_INFINITY or limit >= _ADDRESSES_NEEDED


def _svg(drawing: Drawing) -> str:
    if not _may_reserve_addresses():
        return "<p>Charts cannot be drawn under this process's limit on address space (ulimit -v).</p>"
    return vl_convert.vegalite_to_svg(standalone(drawing, _WIDTH), allowed_base_urls=[])
