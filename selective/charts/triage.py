"""The scores of the two classes in their three zones, above each claim's error curve and bound."""

import math
from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa

from selective.charts import style
from selective.charts.drawing import Drawing, cut_off, data, named, template, tooltips
from selective.core.bounds import upper_bounds
from selective.core.triage.certificate import TriageCertificate
from selective.core.triage.counts import BinaryCounts, ClaimName
from selective.wording import numbers
from selective.wording import triage as wording

TICKS = 10
_QUANTILES = 80
# Beyond this, interpolating would overflow.
_LARGEST = 1e300
_BARS = 50
_EDGE = 0.5 / _BARS
_POINTS = 120
_AXIS_WIDTH = 46
_PENS = {
    "Positives": style.Pen(style.ANSWERED, width=8),
    "Negatives": style.Pen(style.NEUTRAL, width=8),
    "Observed": style.FDR,
    "Upper bound": style.UPPER,
    "Target": style.TARGET,
}


class ScoreAxis:
    """It goes by value, or by rank where values would squeeze half of the picture into a twelfth of its width."""

    def __init__(self, counts: BinaryCounts) -> None:
        self.scores = counts.high.scores.values
        # A rare class has few ranks, so each class gets the same number of quantiles.
        each = [
            side.flip(side.wrong.at_rank(np.linspace(0, side.total_errors - 1, _QUANTILES).round().astype(np.int64)))
            for side in (counts.high, counts.low)
            if side.total_errors
        ]
        quantiles = np.sort(np.concatenate(each)).clip(-_LARGEST, _LARGEST)
        self.knots, half = np.unique(quantiles), len(quantiles) // 2
        self.by_rank = bool(
            len(self.knots) == 1
            or np.abs(quantiles).max() > 1e15
            or (quantiles[half:] - quantiles[:half]).min() < (quantiles[-1] - quantiles[0]) / 12
        )
        self._scores = self.knots if self.by_rank else self.knots[[0, -1]]
        self._places = np.linspace(0, 1, len(self._scores)) if len(self._scores) > 1 else np.array([0.5])

    def place(self, scores: Any) -> Any:
        return np.interp(scores, self._scores, self._places)

    def score(self, places: Any) -> Any:
        return np.interp(places, self._places, self._scores)

    def drawn(self, places: Any) -> Any:
        """What the chart is given for a place. By value it is the score, so that the ticks are round."""
        return places if self.by_rank else self._scores[0] + places * (self._scores[1] - self._scores[0])

    def gap(self, threshold: float, side: Any) -> float:
        """Halfway to the next score on that side, so that no bar of tied scores is cut in two."""
        after = self.scores.searchsorted(threshold, side)
        if after in (0, len(self.scores)):
            return math.inf if after else -math.inf
        return float(self.place(self.scores[after - 1 : after + 1]).mean())

    def labels(self) -> list[str]:
        """The score at each tick, with enough digits to tell it from the others."""
        ticks = self.score(np.linspace(0, 1, TICKS + 1)).tolist()
        for digits in range(2, 18):
            labels = [numbers.exact(float(f"{tick:.{digits}g}")) for tick in ticks]
            if len(set(labels)) == len(set(ticks)):
                break
        return labels


@template
def _spec(claims: tuple[ClaimName, ...], by_rank: bool) -> Any:
    def x(labelled: bool) -> alt.X:
        axis = alt.Axis(labels=labelled, labelOverlap="greedy", labelSeparation=10, labelFlush=True, grid=False)
        axis.title = ("Score, spaced by rank" if by_rank else "Score") if labelled else None
        if by_rank:
            axis.values = np.linspace(0, 1, TICKS + 1).tolist()
            axis.labelExpr = f"ticks[round(datum.value * {TICKS})]"
        else:
            axis.format, axis.tickCount = ".12~g", 8
        return alt.X("x:Q", axis=axis, scale=alt.Scale(domain=alt.ExprRef("extent"), nice=False, zero=False))

    def zones(labelled: bool) -> list[alt.Chart]:
        called = named("zones").transform_filter("datum.called")
        return [
            called.mark_rect(color=style.CHOSEN, opacity=0.1, clip=True).encode(x=x(labelled), x2="x2:Q"),
            named("edges").mark_rule(clip=True, **style.THRESHOLD.stroke).encode(x=x(labelled)),
        ]

    def y_axis(**more: Any) -> alt.Axis:
        return alt.Axis(title=None, minExtent=_AXIS_WIDTH, tickCount=3, labelOverlap=True, **more)

    def panel(claim: ClaimName) -> Any:
        last = claim == claims[-1]
        y = alt.Y("rate:Q", scale=alt.Scale(zero=True, nice=False), axis=y_axis(format="~%"))
        curve = named(claim).encode(x=x(last))
        target = named(f"{claim}_target")
        steps: Any = "step-before" if claim == "positive" else "step-after"
        details = tooltips(score="Threshold", observed="Observed", bound_text="Upper bound")
        title = alt.Title(wording.CLAIMS[claim], anchor="start", frame="group", fontSize=13, fontWeight=400, offset=3)
        return alt.layer(
            *zones(last),
            target.mark_point(opacity=0).encode(y="top:Q"),
            target.mark_rule(**style.TARGET.stroke).encode(y="epsilon:Q"),
            curve.mark_line(interpolate=steps, clip=True, **style.UPPER.stroke).encode(y="bound:Q"),
            curve.mark_line(interpolate=steps, clip=True, **style.FDR.stroke).encode(y=y),
            curve.mark_rule(opacity=0, strokeWidth=8).encode(tooltip=details),
        ).properties(height=150 // (len(claims) + 1) + 22, title=title)

    shares = y_axis(labelExpr="format(abs(datum.value), '~%')")
    bars = named("bars").mark_rect(clip=True)
    middle = "clamp((scale('x', datum.x) + scale('x', datum.x2)) / 2, 140, width - 140)"
    scores = alt.layer(
        style.legend(_PENS),
        *zones(False),
        bars.encode(
            x=x(False),
            x2="x2:Q",
            y=alt.Y("share:Q", scale=alt.Scale(type="sqrt", nice=False, padding=6), axis=shares),
            y2=alt.datum(0),
            fill=alt.Fill("colour:N", scale=None),
            tooltip=tooltips(about="Rows"),
        ),
        named("zones")
        .mark_text(
            x=alt.ExprRef(f"datum.align == 'left' ? 0 : datum.align == 'right' ? width : {middle}"),
            align=alt.ExprRef("datum.align"),
            y=-4,
            baseline="bottom",
            fontSize=13,
            fontWeight="bold",
            color=alt.ExprRef(f"datum.called ? '{style.CHOSEN}' : '{style.NEUTRAL}'"),
        )
        .encode(text="label:N"),
    ).properties(height=120)
    return (
        alt.vconcat(scores, *map(panel, claims), spacing=8)
        .resolve_scale(x="shared")
        .add_params(alt.param("ticks", value=[]), alt.param("extent", value=[0, 1]))
    )


def triage_chart(counts: BinaryCounts, certificate: TriageCertificate) -> Drawing:
    axis = ScoreAxis(counts)
    claims = tuple(sorted(certificate.claims, key=("negative", "missed", "positive").index))
    spec = _spec(claims, axis.by_rank)
    values = {"ticks": axis.labels(), "extent": axis.drawn(np.array([-_EDGE, 1 + _EDGE])).tolist()}
    for param in spec["params"]:
        param["value"] = values[param["name"]]
    datasets = {"bars": _bars(counts, axis), **_zones(certificate, axis)}
    for claim in claims:
        datasets[claim], datasets[f"{claim}_target"] = _curve(counts, certificate, claim, axis)
    return Drawing(spec, datasets)


def _bars(counts: BinaryCounts, axis: ScoreAxis) -> pa.Table:
    """Each class as shares of its own rows: positives upward, negatives downward."""
    borders = np.linspace(-_EDGE, 1 + _EDGE, _BARS + 2)
    cuts = np.r_[-np.inf, axis.score(borders[1:-1]), np.inf]
    negatives = -np.diff(counts.high.wrong.at_least(cuts))
    positives = np.diff(counts.low.wrong.above(-cuts))
    return pa.concat_tables(
        data(
            x=axis.drawn(borders[:-1]),
            x2=axis.drawn(borders[1:]),
            share=sign * rows / max(rows.sum(), 1),
            colour=[_PENS[name].colour] * len(rows),
            about=[f"{count:,} of {rows.sum():,} {name.lower()}" for count in rows],
        )
        for name, rows, sign in (("Positives", positives, 1), ("Negatives", negatives, -1))
    )


def _zones(certificate: TriageCertificate, axis: ScoreAxis) -> dict[str, pa.Table]:
    lower = -_EDGE if certificate.lower is None else axis.gap(certificate.lower, "right")
    upper = 1 + _EDGE if certificate.upper is None else axis.gap(certificate.upper, "left")
    borders = axis.drawn(np.clip([-1, lower, upper, 2], -_EDGE, 1 + _EDGE))
    sizes = np.array([certificate.called_negative, certificate.review, certificate.called_positive])
    zones = data(
        x=borders[:-1],
        x2=borders[1:],
        called=[True, False, True],
        align=["left", "center", "right"],
        label=["Called negative", "Review", "Called positive"],
    )
    return {"zones": zones.filter(sizes > 0), "edges": data(x=borders[1:3][sizes[::2] > 0])}


def _curve(
    counts: BinaryCounts, certificate: TriageCertificate, name: ClaimName, axis: ScoreAxis
) -> tuple[pa.Table, pa.Table]:
    claim = certificate.claims[name]
    chosen = certificate.upper if name == "positive" else certificate.lower
    wanted = np.r_[axis.score(np.linspace(0, 1, _POINTS)), axis.knots, [] if chosen is None else chosen]
    thresholds = np.unique(axis.scores[np.minimum(axis.scores.searchsorted(wanted), len(axis.scores) - 1)])
    errors, among = np.broadcast_arrays(*counts.tally(name, thresholds))
    bounds = upper_bounds(errors, among, claim.level)
    top = min(max(2.5 * claim.target, 1.3 * bounds.min()), 1)
    curve = data(
        x=axis.drawn(axis.place(thresholds)),
        rate=cut_off(np.where(among > 0, errors / np.maximum(among, 1), np.nan), top),
        bound=cut_off(bounds, top),
        score=list(map(numbers.exact, thresholds)),
        observed=list(map(wording.observed, errors.tolist(), among.tolist())),
        bound_text=list(map(numbers.percent_up, bounds.tolist())),
    )
    return curve, style.target(claim.target, top)
