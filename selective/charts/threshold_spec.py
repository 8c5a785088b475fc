"""The layout of the main chart: FDR with its bounds above, coverage below, on one threshold axis."""

import json
from typing import Any, NamedTuple

import altair as alt

from selective.charts import style
from selective.charts.axis import Spacing, x_encoding
from selective.charts.drawing import named, percent_y, template

JUDGE, AT_TESTED, AT_THRESHOLD = "The judge's own FDR", "Bound at a tested τ", "Bounds at τ"
PENS = {
    "Observed FDR": style.FDR,
    "Upper bound": style.UPPER,
    "Lower bound": style.LOWER,
    JUDGE: style.JUDGE,
    **dict.fromkeys([AT_TESTED, AT_THRESHOLD], style.Pen(style.BOUND, (5, 3), 5)),
    **style.METHOD_PENS,
    "Target ε": style.TARGET,
    "Coverage": style.COVERAGE,
    "Certified τ": style.CERTIFIED,
    "Rise": style.RISE,
    "Significant rise": style.SIGNIFICANT_RISE,
    "Still in play": style.BRACKET,
}
PICK = "pick"

_LABEL_HEIGHT, _COVERAGE_HEIGHT = 16, 80
_TALLER_THAN_ANY_PANEL = 2000


class Layout(NamedTuple):
    spacing: Spacing
    lower_is_better: bool
    # Legend entries: all of them, those of the bounds that are lines, and that of the bounds that are dots.
    key: tuple[str, ...]
    bounds: tuple[str, ...]
    dots: str | None
    few_scores: bool
    # Without a height there is no coverage panel, and the other takes the room that it is given.
    height: int | None
    rate: str = "False discovery rate"


def threshold_spec(layout: Layout, x_extent: list[float], rank_labels: list[str]) -> dict[str, Any]:
    spec = _panels(layout)
    views = [layer["name"] for panel in spec.get("vconcat", [spec]) for layer in panel["layer"] if "name" in layer]
    hover = {"type": "point", "fields": ["x"], "on": "pointerover", "clear": "pointerout"}
    # A touch that became a scroll is no tap.
    pick = {"type": "point", "fields": ["exact"], "on": "click, [touchstart, touchmove] > touchend", "toggle": False}
    # The wheel alone scrolls the page. A pinch on a trackpad arrives as Ctrl and the wheel.
    zoom = {"type": "interval", "encodings": ["x"], "zoom": "wheel![event.ctrlKey || event.metaKey]"}
    spec["params"] = [
        {"name": "rank_labels", "value": rank_labels},
        {"name": "x_extent", "value": x_extent},
        {"name": "hover", "select": hover, "views": views},
        {"name": PICK, "select": pick, "views": views},
        {"name": "zoom", "select": zoom, "bind": "scales", "views": views},
    ]
    return spec


@template
def _panels(layout: Layout) -> Any:
    x = x_encoding(layout.spacing, layout.lower_is_better, labelled=layout.height is None)
    y = percent_y("fdr", layout.rate)
    curve = named("curve").encode(x=x)
    above = [
        # Only in a stack of panels does the legend make room for the labels by itself.
        style.legend({name: PENS[name] for name in layout.key}, offset=6 + _LABEL_HEIGHT * (layout.height is None)),
        # An invisible point sets the height of the panel from the data.
        named("target").mark_point(opacity=0).encode(y="top:Q"),
        *style.target_line(),
        named("certified")
        .mark_rect(color=style.CERTIFIED.colour, stroke=style.CERTIFIED.colour, strokeWidth=1, clip=True)
        .encode(x=x, x2="x2:Q", y=alt.value((layout.height or 0) - 8), y2=alt.value("height")),
        *(_line(layout, curve.encode(y=f"bound{index}:Q"), PENS[name]) for index, name in enumerate(layout.bounds)),
        *([_line(layout, curve.encode(y="judge:Q"), style.JUDGE)] if JUDGE in layout.key else []),
        *_observed(layout, curve.encode(y=y), style.FDR),
        *([_bound_dots(x, PENS[layout.dots].colour)] if layout.dots else []),
        _mark_labels(),
    ]
    if layout.height is None:
        return _panel(layout, "fdr", x, above)
    labelled = x_encoding(layout.spacing, layout.lower_is_better, True)
    coverage = named("points").encode(x=labelled, y=percent_y("coverage", "Coverage", (0, 1)))
    below = _observed(layout, coverage, style.COVERAGE)
    panels = alt.vconcat(
        _panel(layout, "fdr", x, above).properties(height=layout.height),
        _panel(layout, "coverage", labelled, below).properties(height=_COVERAGE_HEIGHT),
        spacing=12,
    )
    return panels.resolve_scale(x="shared")


def _panel(layout: Layout, name: str, x: alt.X, content: list[alt.Chart]) -> Any:
    details = {"τ": "datum.tau", "Counts": "datum.counts", "Observed FDR": "datum.fdr_text"}
    details |= {JUDGE: "datum.judge_text"} if JUDGE in layout.key else {}
    details |= {bound: f"format(datum.full{index}, '.3~p')" for index, bound in enumerate(layout.bounds)}
    details |= {"Coverage": "datum.coverage_text"}
    note = {"Upper bound at a tested τ": "datum.note"} if layout.dots else {}

    def zones(dataset: str, details: dict[str, str]) -> alt.Chart:
        """Invisible columns for the pointer, each over the thresholds that its row stands for."""
        # An encoding is worked out again at every redraw, and a calculation only when its data changes.
        tip = ", ".join(f"{json.dumps(title, ensure_ascii=False)}: {value}" for title, value in details.items())
        fields: dict[str, Any] = {"xOffset": "left_pixels", "x2Offset": "right_pixels", "tooltip": "tip"}
        marks = {part: alt.ExprRef(f"datum.{field}") for part, field in fields.items()}
        columns = named(dataset).transform_calculate(tip=f"{{{tip}}}").mark_rect(opacity=0, clip=True, **marks)  # type: ignore[arg-type]
        return columns.encode(x="left:Q", x2="right:Q", y=alt.value(0), y2=alt.value(_TALLER_THAN_ANY_PANEL))

    return alt.layer(
        named("spans").mark_rect(clip=True).encode(x=x, x2="x2:Q", fill=alt.Fill("colour:N", scale=None)),
        *content,
        named("marks")
        .mark_rule(strokeWidth=2, clip=True, strokeDash=alt.ExprRef("[datum.dash, datum.gap]"))
        .encode(x=x, color=alt.Color("colour:N", scale=None)),
        named("target")
        .mark_rule(color=style.NEUTRAL, clip=True)
        .encode(x=alt.value(alt.ExprRef("hover.x ? scale('x', hover.x[0]) : -9"))),
        # `points` does not change with ε, so the browser keeps what it has worked out from them.
        zones("points", details).properties(name=name),
        zones("landmarks", details | note),
    )


def _line(layout: Layout, points: alt.Chart, pen: style.Pen) -> alt.Chart:
    # Between two scores, a threshold accepts what the higher one does. By rank, a tie fills the space after it.
    steps: Any = "step-before" if layout.spacing == "linear" else "step-after"
    return points.mark_line(interpolate=steps, clip=True, **pen.stroke)


def _observed(layout: Layout, points: alt.Chart, pen: style.Pen) -> list[alt.Chart]:
    dots = points.transform_filter("datum.dot").mark_circle(color=pen.colour, size=36, opacity=1, clip=True)
    line = _line(layout, points, pen)
    return [line, dots] if layout.few_scores else [line]


def _bound_dots(x: alt.X, colour: str) -> alt.Chart:
    """Filled where the test passed."""
    filled = alt.ExprRef("datum.passed ? 1 : 0")
    dots = named("dots").mark_point(size=42, color=colour, fill=colour, fillOpacity=filled, opacity=1, clip=True)
    return dots.encode(x=x, y="bound:Q")


def _mark_labels() -> alt.Chart:
    """Above the panel and each in its own row, where no line can strike through them."""
    place, half = "scale('x', datum.x)", "3.6 * length(datum.label)"
    return (
        named("marks")
        .mark_text(
            x=alt.ExprRef(f"clamp({place}, {half}, width - {half})"),
            y=alt.ExprRef(f"-2 - {_LABEL_HEIGHT} * datum.row"),
            opacity=alt.ExprRef(f"inrange({place}, [-1, width + 1]) ? 1 : 0"),
            baseline="bottom",
            fontSize=13,
            fontWeight="bold",
            clip=False,
        )
        .encode(text="label:N", color=alt.Color("colour:N", scale=None))
    )
