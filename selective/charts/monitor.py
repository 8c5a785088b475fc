"""One claim period by period: its error rate, the evidence against it, and the coverage of all rows."""

from typing import Any

import altair as alt
import numpy as np

from selective.charts import style
from selective.charts.drawing import Drawing, data, named, template, tooltips
from selective.core.bounds import intervals
from selective.core.monitor.alarms import Monitoring
from selective.core.triage.audit import among_all
from selective.wording import monitor as wording
from selective.wording import numbers
from selective.wording.triage import with_audit

_AXIS_WIDTH = 50
# The evidence is drawn up to this many times its line, so that the crossing stays readable.
_HEADROOM = 50
_DAY_MS = 86_400_000
_MOST_DOTS, _MOST_TICKS = 120, 9


@template
def _spec(monthly: bool) -> Any:
    details = tooltips(
        start="From", observed="Observed", interval="Interval", evidence_text="Evidence", coverage_text="Coverage"
    )

    def panel(field: str, y: alt.Y, pen: style.Pen, height: int, *below: alt.Chart) -> Any:
        labelled = field == "coverage"
        axis = alt.Axis(labels=labelled, format="%b %Y" if monthly else "%-d %b %Y", grid=False)
        axis.values = alt.ExprRef("ticks")
        axis.labelOverlap, axis.labelSeparation, axis.labelFlush = "greedy", 14, 40
        x = alt.X("time:T", title=None, axis=axis, scale=alt.Scale(type="utc", padding=8))
        periods, line = named("periods").encode(x=x), named("lines").encode(y=f"{field}:Q")
        return alt.layer(
            *(layer.encode(x=x) for layer in below),
            named("waiting").mark_rect(color=style.NEUTRAL, opacity=0.15).encode(x=x, x2="end:T"),
            line.mark_point(opacity=0).encode(y=f"{field}_top:Q"),
            line.mark_rule(**style.TARGET.stroke),
            named("alarm").mark_rule(color=style.WRONG, strokeWidth=8, opacity=0.25).encode(x=x),
            periods.mark_line(**pen.stroke).encode(y=y),
            periods.transform_filter("datum.dot").mark_circle(color=pen.colour, size=28, opacity=1).encode(y=y),
            periods.mark_rule(opacity=0, strokeWidth=10).encode(tooltip=details),
        ).properties(
            height=height, title=alt.Title("", anchor="start", frame="group", fontSize=13, fontWeight=600, offset=4)
        )

    def y(field: str, scale: alt.Scale, **axis: Any) -> alt.Y:
        layout = alt.Axis(minExtent=_AXIS_WIDTH, labelOverlap="greedy", **axis)
        return alt.Y(f"{field}:Q", title=None, scale=scale, axis=layout)

    shares = alt.Scale(zero=True, nice=False)
    powers = y("evidence", alt.Scale(type="log", nice=False), format="~g", values=[10**power for power in range(-3, 9)])
    intervals = named("periods").mark_rule(color=style.BOUND, strokeWidth=2, opacity=0.55)
    rates, coverages = (y(field, shares, format="~%", tickCount=4) for field in ("rate", "coverage"))
    return (
        alt.vconcat(
            panel("rate", rates, style.FDR, 130, intervals.encode(y="low:Q", y2="high:Q")),
            panel("evidence", powers, style.Pen(style.BOUND), 95),
            panel("coverage", coverages, style.COVERAGE, 80),
            spacing=8,
        )
        .resolve_scale(x="shared")
        .add_params(alt.param("ticks", value=[]))
    )


def monitor_chart(result: Monitoring, name: str) -> Drawing:
    claim, line = result.claims[name], result.alarm_at
    errors, accepted, evidence = (
        np.array([getattr(period, field) for period in claim.periods]) for field in ("errors", "accepted", "evidence")
    )
    present = np.where(accepted > 0, 1, np.nan)
    rates = present * errors / np.maximum(accepted, 1)
    low, high = (present * end for end in intervals(errors, accepted, result.delta))
    if audit_rate := result.audit_of(name):
        rates, low, high = (among_all(each, audit_rate) for each in (rates, low, high))
    # The wide intervals of thin periods are cut off, so that they do not flatten the rest.
    widest = min(np.nanmax(high), 1.5 * np.nanquantile(high, 0.9)) if accepted.any() else 0
    top = min(max(2 * claim.target, 1.1 * np.nanmax([0, *rates]), widest), 1)
    coverage = [period.answered / period.rows if period.rows else None for period in result.periods]
    starts = [period.start for period in result.periods]
    times = np.array(starts, "datetime64[ms]").astype(np.float64)
    # Sheets that were drawn on one day are set side by side within it.
    places = np.arange(len(times))
    times += (places - times.searchsorted(times)) * _DAY_MS / len(times)
    periods = data(
        time=times,
        dot=np.full(len(times), len(times) <= _MOST_DOTS) | _alone(accepted > 0),
        rate=rates,
        low=low,
        high=np.minimum(high, top),
        evidence=np.minimum(evidence, _HEADROOM * line),
        coverage=np.array(coverage, dtype=float),
        start=list(map(str, starts)),
        observed=[
            with_audit(period.errors, period.accepted, audit_rate)
            if period.accepted or not period.waiting
            else f"{period.waiting:,} rows waiting"
            for period in claim.periods
        ],
        interval=[
            f"{numbers.percent_down(lower)} to {numbers.percent_up(upper)}" if rows else "none"
            for rows, lower, upper in zip(accepted, low, high, strict=True)
        ],
        evidence_text=[wording.evidence_text(value, line) for value in evidence],
        coverage_text=list(map(numbers.percent, coverage)),
    )
    lines = data(
        rate=[claim.target],
        rate_top=[float(top)],
        evidence=[line],
        evidence_top=[5 * line],
        coverage=[result.certified_coverage],
        coverage_top=[1.0],
    )
    spec = _spec(result.every == "month")
    spec["params"][0]["value"] = times[:: 1 + len(times) // _MOST_TICKS].tolist()
    rate = wording.words_for(result).rate(name)
    capped = f", drawn up to {_HEADROOM * line:g}" if evidence.max() > _HEADROOM * line else ""
    waiting = "; grey rows wait for their labels" if result.label_delay is not None else ""
    titles = (
        f"{rate} (target {numbers.setting(claim.target)}{waiting})",
        f"Evidence (alarm at {line:g}{capped})",
        f"Coverage (certificate's {numbers.percent(result.certified_coverage)})",
    )
    for panel, title in zip(spec["vconcat"], titles, strict=True):
        panel["title"]["text"] = title
    alarm = data(time=times[places == wording.first_alarm(claim.periods, line)])
    # Each period is drawn at its start, so the band opens half-way from the last one that is whole.
    held_back = np.flatnonzero([period.waiting for period in result.periods])[:1]
    band = data(
        time=(times[held_back] + times[np.maximum(held_back - 1, 0)]) / 2, end=np.full(len(held_back), times[-1])
    )
    return Drawing(spec, {"waiting": band, "periods": periods, "lines": lines, "alarm": alarm})


def _alone(present: Any) -> Any:
    """A period between two gaps has no line to show it."""
    padded = np.pad(present, 1)
    return present & ~padded[:-2] & ~padded[2:]
