"""One meaning per colour across the product. Each is safe for colour-blind readers, shows on light and dark
backgrounds, and is backed by a dash or a shape."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import altair as alt
import pyarrow as pa

from selective.charts.drawing import data, named

WRONG = "#dd5f14"
ANSWERED = "#2f8fd5"
BOUND = "#b36bc9"
CHOSEN = "#00a077"
NEUTRAL = "#838a95"

_SYMBOL_PIXELS, _LETTER_PIXELS = 46, 6.5


class Pen(NamedTuple):
    colour: str
    dash: tuple[int, ...] = (1, 0)
    width: float = 2

    @property
    def stroke(self) -> dict[str, Any]:
        return {"color": self.colour, "strokeDash": list(self.dash), "strokeWidth": self.width}


FDR = Pen(WRONG, width=2.2)
FAINT_FDR = Pen(WRONG, (5, 3), 1.4)
JUDGE = Pen("#d9588a", (2, 2))
UPPER = Pen(BOUND, (6, 3))
LOWER = Pen(BOUND, (2, 3), 1.5)
TARGET = Pen(NEUTRAL, (8, 4), 1.5)
COVERAGE = Pen(ANSWERED)
THRESHOLD = Pen(CHOSEN)
RISE = Pen("rgba(230,180,0,0.13)", width=12)
SIGNIFICANT_RISE = Pen("rgba(230,180,0,0.3)", width=12)
CERTIFIED = Pen("rgba(0,160,119,0.55)", width=8)
BRACKET = Pen("rgba(131,138,149,0.2)", width=12)
UNCERTIFIED = Pen(NEUTRAL, (3, 3))
# Where methods are compared, each draws its bound and its threshold with its own pen.
METHOD_PENS = {
    "sgr": Pen(BOUND, (6, 3)),
    "scan": Pen("#a58800", (2, 2)),
    "uniform": Pen(CHOSEN),
    "walk": Pen("#d9588a", (11, 3)),
}
_CANDIDATE_COLOURS = (ANSWERED, WRONG, BOUND, "#a58800", "#d9588a")
_CANDIDATE_DASHES = ((1, 0), (7, 3), (2, 2), (9, 3, 2, 3))

LEGEND: dict[str, Any] = {
    "title": None,
    "orient": "top",
    "labelFontSize": 13,
    "labelLimit": 260,
    "symbolType": "stroke",
    "symbolSize": 420,
    "clipHeight": 18,
    "columnPadding": 14,
}


def candidate_pen(index: int) -> Pen:
    """Twenty different pens, of which neighbours differ in both colour and dash."""
    return Pen(_CANDIDATE_COLOURS[index % len(_CANDIDATE_COLOURS)], _CANDIDATE_DASHES[index % len(_CANDIDATE_DASHES)])


def legend(pens: dict[str, Pen], offset: int = 10) -> alt.Chart:
    """A layer that draws only a legend, so that lines and shaded areas share one row."""
    layout = alt.Legend(**LEGEND, offset=offset, columns=alt.ExprRef(legend_columns(list(pens))))

    def channel(part: str) -> dict[str, Any]:
        scale = alt.Scale(type="ordinal", domain=list(pens), range=[getattr(pen, part) for pen in pens.values()])
        return {"shorthand": "entry:O", "scale": scale, "legend": layout}

    return (
        alt.Chart(alt.InlineData(values=[]))
        .mark_rule()
        .encode(alt.Stroke(**channel("colour")), alt.StrokeDash(**channel("dash")), alt.StrokeWidth(**channel("width")))
    )


def legend_columns(labels: Sequence[str]) -> str:
    """An expression for the most columns that fit the chart's width."""
    expression = "1"
    for columns in range(2, len(labels) + 1):
        widths = [_SYMBOL_PIXELS + _LETTER_PIXELS * max(map(len, labels[start::columns])) for start in range(columns)]
        expression = f"width >= {sum(widths):.0f} ? {columns} : {expression}"
    return expression


def chosen_point(points: alt.Chart) -> alt.Chart:
    return points.mark_point(shape="diamond", filled=True, size=200, opacity=1, color=CHOSEN)


def chosen_label(points: alt.Chart, **place: Any) -> alt.Chart:
    return points.mark_text(fontSize=13, fontWeight="bold", color=CHOSEN, **place).encode(text="label:N")


def target_line() -> list[alt.Chart]:
    """The ε line from the dataset `target`. Its label stands beside the panel, where no curve can cross it."""
    base = named("target").encode(y="epsilon:Q")
    label = base.mark_text(text="ε", align="left", dx=5, fontSize=15, fontWeight="bold", color=NEUTRAL, clip=False)
    return [base.mark_rule(**TARGET.stroke), label.encode(x=alt.value("width"))]


def target(epsilon: float, top: float | None = None) -> pa.Table:
    return data(epsilon=[epsilon], top=[top or epsilon])
