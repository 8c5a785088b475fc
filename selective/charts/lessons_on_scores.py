"""The pictures of the lessons on what a score is worth: calibration, conformal sets and shift."""

from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa

from selective.charts import style
from selective.charts.axis import after_tie, positions
from selective.charts.drawing import Drawing, data, for_lesson, named, percent_x, percent_y, template
from selective.core.certificate import Certificate
from selective.core.samples.counts import Counts
from selective.diagnostics.regions import Rise, coarse_curve
from selective.diagnostics.reliability import Reliability
from selective.simulation.label_sets import SplitComparison
from selective.wording.numbers import percent

_LARGEST_SHOWN = 6
_PROMISED = style.Pen("rgba(131,138,149,0.55)", width=12)


@template
def _reliability_spec() -> Any:
    scale = alt.Scale(zero=False, nice=False)
    axis = alt.Axis(format=".0%", tickCount=5)
    x = alt.X("score:Q", title="Mean score", scale=scale, axis=axis)
    y = alt.Y("accuracy:Q", title="Share right", scale=scale, axis=axis)
    bins = named("bins").encode(x=x, y=y)
    return alt.layer(
        style.legend({"Score bins": style.COVERAGE, "Perfect calibration": style.TARGET}),
        named("diagonal").mark_line(**style.TARGET.stroke).encode(x=x, y=y),
        bins.mark_line(**style.COVERAGE.stroke, opacity=0.5),
        # Thin evidence looks faint.
        bins.mark_circle(color=style.ANSWERED, size=170).encode(
            opacity=alt.Opacity("weight:Q", scale=None), tooltip=alt.Tooltip("rows:Q", title="Rows", format=",")
        ),
    )


def reliability_chart(diagram: Reliability) -> Drawing:
    weight = np.clip(np.sqrt(diagram.rows / 200), 0.2, 1)
    bins = {
        "score": diagram.mean_score,
        "accuracy": diagram.accuracy,
        "rows": diagram.rows.astype(float),
        "weight": weight,
    }
    ends = [min(0.45, diagram.mean_score.min()), 1]
    return for_lesson(_reliability_spec(), bins=data(**bins), diagonal=data(score=ends, accuracy=ends))


@template
def _fdr_spec(title: str, recalibrated: bool) -> Any:
    x = percent_x("refused", "Rows refused, as τ rises")
    y = percent_y("fdr", title)
    return alt.layer(
        style.legend({title: style.FDR} | ({"Before recalibrating": style.FAINT_FDR} if recalibrated else {})),
        named("rise").mark_rect(color=style.SIGNIFICANT_RISE.colour).encode(x=x, x2="end:Q"),
        named("before").mark_line(interpolate="step-after", **style.FAINT_FDR.stroke).encode(x=x, y=y),
        named("after").mark_line(interpolate="step-after", **style.FDR.stroke).encode(x=x, y=y),
    )


def fdr_by_rank_chart(before: Counts, after: Counts, rise: Rise | None, title: str) -> Drawing:
    """`rise` is one of `before`, and is shaded."""

    def points(counts: Counts) -> pa.Table:
        curve = coarse_curve(counts)
        # The last step lasts as long as its tie.
        refused = [*positions(counts, "rank", curve.thresholds), after_tie(counts, curve.thresholds[-1])]
        return data(refused=refused, fdr=[*curve.fdr, curve.fdr[-1]])

    starts, ends = (np.array([rise[side]] if rise else [], dtype=float) for side in (0, 1))
    return for_lesson(
        _fdr_spec(title, after is not before),
        before=points(before),
        after=points(after),
        rise=data(refused=positions(before, "rank", starts), end=after_tie(before, ends)),
    )


@template
def _sizes_spec() -> Any:
    pens = {
        "Holds the truth": style.Pen(style.ANSWERED, width=12),
        "Misses it (on top)": style.Pen(style.WRONG, width=12),
    }
    bars = named("sizes").encode(x=alt.X("size:N", title="Classes in the conformal set", axis=alt.Axis(labelAngle=0)))
    y = alt.Y("rows:Q", title="Test rows", axis=alt.Axis(tickCount=4))
    return alt.layer(
        style.legend(pens),
        bars.mark_bar(color=style.WRONG).encode(y=y),
        bars.mark_bar(color=style.ANSWERED).encode(y="covered:Q"),
    )


def set_sizes_chart(result: SplitComparison) -> Drawing:
    sizes = np.minimum(result.set_sizes, _LARGEST_SHOWN)
    rows = np.bincount(sizes).astype(float)
    covered = np.bincount(sizes, ~result.missed)
    names = [f"{size}+" if size == _LARGEST_SHOWN else str(size) for size in range(len(rows))]
    return for_lesson(_sizes_spec(), sizes=data(size=names, rows=rows, covered=covered))


@template
def _rates_spec() -> Any:
    axis = alt.Axis(labelAngle=0, labelExpr="split(datum.value, '|')", labelOverlap=False)
    bars = named("rates").encode(x=alt.X("output:N", title=None, sort=None, axis=axis), y=percent_y("rate", "Wrong"))
    colour = alt.condition("datum.promised", alt.value(_PROMISED.colour), alt.value(style.WRONG))
    return alt.layer(
        style.legend({"ε": style.TARGET, "Promised": _PROMISED, "No promise": style.Pen(style.WRONG, width=12)}),
        bars.mark_bar(width=alt.RelativeBandSize(0.45)).encode(color=colour),
        named("target").mark_point(opacity=0).encode(y="top:Q"),
        named("target").mark_rule(**style.TARGET.stroke).encode(y="epsilon:Q"),
        bars.mark_text(baseline="bottom", dy=-4, fontSize=16, fontWeight="bold", color=style.NEUTRAL).encode(
            y="label_height:Q", text="label:N"
        ),
    )


def error_rates_chart(result: SplitComparison) -> Drawing:
    epsilon = result.certificate.epsilon
    tallies = {
        "Selective|answers": result.answers,
        "All|conformal sets": (int(result.missed.sum()), len(result.missed)),
        "One-class|sets": result.single_classes,
    }
    rates = [wrong / max(total, 1) for wrong, total in tallies.values()]
    bars = data(
        output=list(tallies),
        rate=rates,
        promised=[True, True, False],
        label=[percent(wrong / total) if total else "no answers" for wrong, total in tallies.values()],
        # Clear of the ε line.
        label_height=np.maximum(rates, epsilon),
    )
    return for_lesson(_rates_spec(), rates=bars, target=style.target(epsilon, 1.2 * max(*rates, epsilon)))


@template
def _shift_spec(field: str) -> Any:
    x = alt.X("tau:Q", title="Threshold τ", scale=alt.Scale(domain=[0.5, 1]), axis=alt.Axis(tickCount=6))
    y = percent_y(field, "True FDR" if field == "fdr" else "Coverage")
    pen = style.FDR if field == "fdr" else style.COVERAGE
    faint = style.FAINT_FDR._replace(colour=pen.colour)
    chosen = named("chosen").encode(x=x)
    target = [named("target").mark_point(opacity=0).encode(y="top:Q"), *style.target_line()]
    return alt.layer(
        style.legend({"New data": pen, "Before": faint, "Certified τ": style.THRESHOLD}),
        *(target if field == "fdr" else []),
        named("before").mark_line(**faint.stroke).encode(x=x, y=y),
        named("after").mark_line(**pen.stroke).encode(x=x, y=y),
        chosen.mark_rule(**style.THRESHOLD.stroke),
        chosen.mark_circle(color=pen.colour, size=180, opacity=1).encode(y=y),
    )


def shift_charts(before: Counts, after: Counts, certificate: Certificate) -> list[Drawing]:
    def points(counts: Counts, thresholds: Any) -> pa.Table:
        return data(tau=thresholds, fdr=counts.fdr(thresholds), coverage=counts.coverage(thresholds))

    grid = before.rank_grid(even=200, top=0)
    curves = {
        "before": points(before, grid),
        "after": points(after, grid),
        "chosen": points(after, np.array([] if certificate.threshold is None else [certificate.threshold])),
    }
    target = style.target(certificate.epsilon, min(1.15 * certificate.epsilon, 1))
    return [for_lesson(_shift_spec("fdr"), **curves, target=target), for_lesson(_shift_spec("coverage"), **curves)]
