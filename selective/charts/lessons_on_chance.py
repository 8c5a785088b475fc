"""The pictures of the lessons on luck: countable answers, the tail behind the bound, and repeated trials."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from selective.charts import style
from selective.charts.drawing import Drawing, data, for_lesson, named, percent_x, percent_y, template
from selective.core.arrays import Bools, Floats
from selective.core.bounds import upper_bounds
from selective.simulation.samples import Tail
from selective.simulation.trials import PROCEDURES, Trials
from selective.wording.numbers import percent_up

_TAIL, _REST = style.Pen(style.BOUND, width=12), style.Pen("rgba(131,138,149,0.35)", width=12)


@template
def _dots_spec() -> Any:
    x = alt.X(
        "score:Q",
        title="Score",
        scale=alt.Scale(domain=[0.48, 1.02], nice=False),
        axis=alt.Axis(format=".0%", grid=False, tickCount=6),
    )
    outcome = alt.Scale(domain=["right", "wrong"], range=[style.ANSWERED, style.WRONG])
    line = named("threshold").encode(x=x)
    words: dict[str, Any] = {"baseline": "top", "fontSize": 18, "fontWeight": "bold", "y": 4, "clip": True}
    return alt.layer(
        line.mark_rect(color=style.BRACKET.colour).encode(x2=alt.datum(0.48)),
        line.mark_rule(color=style.CHOSEN, strokeWidth=3),
        # Each is left out where its side of the line has no room for it.
        line.transform_filter("(datum.score - 0.48) / 0.54 * width > 125").mark_text(
            text="I don't know", align="right", dx=-10, color=style.NEUTRAL, **words
        ),
        line.transform_filter("(1.02 - datum.score) / 0.54 * width > 80").mark_text(
            text="Answer", align="left", dx=10, color=style.CHOSEN, **words
        ),
        named("dots")
        .mark_point(filled=True, size=alt.ExprRef("clamp(pow(width / 60, 2), 30, 320)"))
        .encode(
            x=x,
            y=alt.Y(
                "outcome:N",
                title=None,
                scale=alt.Scale(domain=["right", "wrong"], padding=0.9),
                axis=alt.Axis(ticks=False),
            ),
            color=alt.Color("outcome:N", scale=outcome, legend=None),
            shape=alt.Shape(
                "outcome:N", scale=alt.Scale(domain=["right", "wrong"], range=["circle", "triangle-up"]), legend=None
            ),
            opacity=alt.condition("datum.answered", alt.value(1), alt.value(0.35)),
        ),
    )


def dots_chart(scores: Floats, correct: Bools, threshold: float) -> Drawing:
    dots = data(score=scores, outcome=np.where(correct, "right", "wrong"), answered=scores >= threshold)
    # Between two scores, so that no dot sits on the line.
    return for_lesson(_dots_spec(), dots=dots, threshold=data(score=[threshold - 0.005]))


@template
def _tail_spec() -> Any:
    x = alt.X(
        "left:Q",
        title="Errors, if the true FDR were U",
        scale=alt.Scale(zero=False, nice=False),
        axis=alt.Axis(format="d", tickMinStep=1, tickCount=8, grid=False),
    )
    bars = named("bars").encode(x=x, x2="right:Q")
    return alt.layer(
        style.legend({"≤ k, chance δ": _TAIL, "> k": _REST, "Simulated": style.FDR}),
        bars.mark_rect().encode(
            y=percent_y("chance", "Chance"),
            y2=alt.datum(0),
            fill=alt.condition("datum.lucky", alt.value(_TAIL.colour), alt.value(_REST.colour)),
        ),
        bars.mark_rule(**style.FDR.stroke).encode(y="simulated:Q"),
    )


def tail_chart(tail: Tail) -> Drawing:
    bars = {
        "left": tail.outcomes - 0.45,
        "right": tail.outcomes + 0.45,
        "chance": tail.chances,
        "simulated": tail.simulated,
        "lucky": tail.outcomes <= tail.errors,
    }
    return for_lesson(_tail_spec(), bars=data(**bars))


@template
def _bound_spec(sizes: tuple[int, ...]) -> Any:
    scale = alt.Scale(type="log", nice=False, reverse=True, padding=14)
    x = alt.X(
        "accepted:Q",
        title="Answers m (fewer as τ rises)",
        scale=scale,
        axis=alt.Axis(values=list(sizes), format=",d", labelOverlap=True),
    )
    points = named("points").encode(x=x, y=percent_y("bound", "FDR"))
    chosen = points.transform_filter("datum.label != ''")
    inward = "datum.accepted < 1000"
    return alt.layer(
        style.legend({"Upper bound": style.UPPER, "Observed FDR": style.FDR}),
        *style.target_line(),
        points.mark_line(**style.UPPER.stroke),
        points.mark_line(**style.FDR.stroke).encode(y="rate:Q"),
        chosen.mark_circle(color=style.BOUND, size=160, opacity=1),
        chosen.mark_text(
            align=alt.ExprRef(f"{inward} ? 'right' : 'left'"), dy=-16, fontSize=16, fontWeight="bold", color=style.BOUND
        ).encode(text="label:N"),
    )


def shrinking_bound_chart(rate: float, sizes: Sequence[int], accepted: int, level: float, epsilon: float) -> Drawing:
    bounds = upper_bounds(np.rint(rate * np.array(sizes)), sizes, level)
    labels = [f"U = {percent_up(bound)}" if size == accepted else "" for size, bound in zip(sizes, bounds, strict=True)]
    points = data(accepted=np.array(sizes, dtype=float), bound=bounds, rate=[rate] * len(sizes), label=labels)
    return for_lesson(_bound_spec(tuple(sizes)), points=points, target=style.target(epsilon))


def _lanes() -> alt.Y:
    axis = alt.Axis(
        values=list(range(len(PROCEDURES))),
        labelExpr=f"split({list(PROCEDURES)}[datum.value], ' ')",
        labelFontSize=14,
        labelLineHeight=13,
        labelOffset=alt.ExprRef(f"indexof({list(PROCEDURES)}[datum.value], ' ') < 0 ? 0 : -6"),
        labelOverlap=False,
        grid=False,
    )
    return alt.Y("lane:Q", title=None, scale=alt.Scale(domain=[len(PROCEDURES) - 0.5, -1.1], nice=False), axis=axis)


def _limit() -> list[alt.Chart]:
    line = named("limit").encode(x="limit:Q")
    label = line.mark_text(align="left", baseline="top", dx=5, y=0, fontSize=16, color=style.NEUTRAL)
    return [line.mark_rule(**style.TARGET.stroke), label.encode(text="label:N")]


@template
def _repeats_spec() -> Any:
    dots = named("dots").mark_point(filled=True, size=26, opacity=0.6)
    return alt.layer(
        dots.encode(
            x=percent_x("fdr", "True FDR (▲ failure)", None),
            y=_lanes(),
            color=alt.condition("datum.failed", alt.value(style.WRONG), alt.value(style.ANSWERED)),
            shape=alt.condition("datum.failed", alt.value("triangle-up"), alt.value("circle")),
        ),
        named("refusals")
        .mark_text(align="left", x=4, fontSize=14, color=style.NEUTRAL)
        .encode(y=_lanes(), text="label:N"),
        named("limit").mark_point(opacity=0).encode(x="room:Q"),
        *_limit(),
    )


def true_fdr_chart(tallies: Sequence[Trials], epsilon: float) -> Drawing:
    fdr = np.concatenate([tally.true_fdr for tally in tallies])
    lanes = np.concatenate([lane + np.linspace(-0.35, 0.35, len(tally.true_fdr)) for lane, tally in enumerate(tallies)])
    limit = data(limit=[epsilon], label=["ε"], room=[1.15 * epsilon])
    # An empty lane would look like a fault.
    silent = np.flatnonzero([tally.refusals == tally.repeats for tally in tallies]).astype(float)
    refusals = data(lane=silent, label=np.full(len(silent), "refused every time"))
    dots = data(fdr=fdr, lane=lanes, failed=fdr > epsilon)
    return for_lesson(_repeats_spec(), dots=dots, refusals=refusals, limit=limit)


@template
def _tally_spec() -> Any:
    tally = named("tally").encode(y=_lanes())
    x = percent_x("rate", "Failures (square-root scale)", None)
    # A square-root scale keeps δ clear of zero beside a baseline that fails most of the time.
    x["scale"] = alt.Scale(type="sqrt", domain=[0, 1])
    x["axis"]["values"] = [0, 0.05, 0.25, 0.5, 1]
    return alt.layer(
        tally.mark_rule(color=style.WRONG, strokeWidth=3).encode(x="low:Q", x2="high:Q"),
        tally.mark_point(shape="triangle-up", filled=True, size=150, opacity=1, color=style.WRONG).encode(x=x),
        *_limit(),
    )


def failures_chart(tallies: Sequence[Trials], delta: float) -> Drawing:
    rows = [(lane, tally.failures / tally.repeats, *tally.failure_interval) for lane, tally in enumerate(tallies)]
    tally = data(**dict(zip(["lane", "rate", "low", "high"], np.array(rows, dtype=float).T, strict=True)))
    return for_lesson(_tally_spec(), tally=tally, limit=data(limit=[delta], label=["δ"]))
