"""What each target costs: coverage against ε, review against triage's targets, and success against labels."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa

from selective.charts import style
from selective.charts.drawing import Drawing, data, log_percent_x, named, percent_x, percent_y, template, tooltips
from selective.core.costs import Costs
from selective.core.planning import LabelPlan, TradeOff
from selective.core.triage.counts import ClaimName
from selective.wording import numbers
from selective.wording.costs import amount
from selective.wording.triage import SYMBOLS

_CLAIM_PENS: dict[ClaimName, style.Pen] = {
    "negative": style.Pen(style.NEUTRAL, (6, 3)),
    "missed": style.Pen(style.WRONG, (2, 2)),
    "positive": style.Pen(style.ANSWERED),
}


def _curve_with_choice(x: alt.X, y: alt.Y, pen: style.Pen, details: list[alt.Tooltip]) -> Any:
    points = named("points").encode(x=x, y=y)
    chosen = points.transform_filter("datum.label != ''")
    return alt.layer(
        points.mark_line(**pen.stroke),
        points.mark_circle(color=pen.colour, size=60, opacity=1).encode(tooltip=details),
        style.chosen_point(chosen),
        style.chosen_label(chosen, align="left", dx=10, dy=alt.ExprRef("datum.share < 0.1 ? -12 : 12")),
    ).properties(height=260)


@template
def _tradeoff_spec() -> Any:
    details = [alt.Tooltip("epsilon:Q", title="ε"), alt.Tooltip("share:Q", title="Coverage", format=".3~p")]
    x = percent_x("epsilon", "Target FDR ε", None)
    y = percent_y("share", "Certified coverage", (0, 1))
    return _curve_with_choice(x, y, style.COVERAGE, [*details, alt.Tooltip("tau:N", title="τ")])


def _threshold_text(point: TradeOff) -> str:
    if point.threshold is not None:
        return repr(point.threshold)
    return "one per group" if point.coverage else "none"


def tradeoff_chart(points: Sequence[TradeOff], epsilon: float) -> Drawing:
    rows = [
        {
            "epsilon": point.epsilon,
            "share": point.coverage,
            "tau": _threshold_text(point),
            "label": "your ε" if point.epsilon == epsilon else "",
        }
        for point in points
    ]
    return Drawing(_tradeoff_spec(), {"points": pa.Table.from_pylist(rows)})


@template
def _chance_spec() -> Any:
    x = alt.X("rows:Q", title="Labelled rows", scale=alt.Scale(type="log", nice=False), axis=alt.Axis(format="~s"))
    details = [alt.Tooltip("rows:Q", title="Rows", format=","), alt.Tooltip("share:Q", title="Chance", format=".0%")]
    return _curve_with_choice(x, percent_y("share", "Chance of success", (0, 1)), style.THRESHOLD, details)


def chance_chart(plan: LabelPlan) -> Drawing:
    rows = [
        {"rows": float(size), "share": chance, "label": f"{size:,} rows" if size == plan.rows_needed else ""}
        for size, chance in plan.chances
    ]
    return Drawing(_chance_spec(), {"points": pa.Table.from_pylist(rows)})


@template
def _budget_spec(claims: tuple[ClaimName, ...]) -> Any:
    x = log_percent_x("target", "Target")
    points = named("points").encode(x=x, y=percent_y("share", "Left to review", (0, 1)))
    layers = [style.legend({f"Moving {SYMBOLS[claim]}": _CLAIM_PENS[claim] for claim in claims})]
    for claim in claims:
        own = points.transform_filter(alt.datum.claim == claim)
        layers.append(own.mark_line(**_CLAIM_PENS[claim].stroke))
        dots = own.mark_circle(color=_CLAIM_PENS[claim].colour, size=50, opacity=1)
        layers.append(dots.encode(tooltip=tooltips(setting="Target", left="Left to review")))
    layers.append(style.chosen_point(points.transform_filter("datum.chosen")))
    return alt.layer(*layers).properties(height=220)


def budget_chart(shares: Mapping[ClaimName, Mapping[float, float]], targets: Mapping[ClaimName, float]) -> Drawing:
    rows = [
        {
            "claim": claim,
            "target": target,
            "share": share,
            "chosen": target == targets[claim],
            "setting": f"{SYMBOLS[claim]} = {numbers.setting(target)}",
            "left": numbers.percent(share),
        }
        for claim, curve in shares.items()
        for target, share in curve.items()
    ]
    return Drawing(_budget_spec(tuple(shares)), {"points": pa.Table.from_pylist(rows)})


_COST_PENS = {
    "As observed": style.COVERAGE,
    "With the FDR at ε": style.UPPER,
    "Answering everything": style.Pen(style.WRONG, (2, 2)),
    "Reviewing everything": style.TARGET,
}


@template
def _costs_spec() -> Any:
    observed, limit, answering, reviewing = _COST_PENS.values()
    x = log_percent_x("epsilon", "Target FDR ε")
    y = alt.Y("cost:Q", title="Cost of a row", scale=alt.Scale(domainMin=0, domainMax=alt.ExprRef("top"), nice=False))
    points = named("points").encode(x=x, y=y)
    pick = points.transform_filter("datum.label != ''")
    details = tooltips(target="ε", covered="Coverage", observed="As observed", at_epsilon="With the FDR at ε")
    return (
        alt.layer(
            style.legend(_COST_PENS),
            named("answering").mark_rule(**answering.stroke, clip=True).encode(y=y),
            named("reviewing").mark_rule(**reviewing.stroke).encode(y=y),
            named("limits").mark_line(**limit.stroke, clip=True).encode(x=x, y=y),
            points.mark_line(**observed.stroke, clip=True),
            points.mark_circle(color=observed.colour, size=50, opacity=1, clip=True).encode(tooltip=details),
            style.chosen_point(pick),
            style.chosen_label(pick, dy=20),
        )
        .add_params(alt.param("top", value=1))
        .properties(height=240)
    )


def costs_chart(costs: Costs) -> Drawing:
    epsilons = [option.epsilon for option in costs.options]
    points = data(
        epsilon=epsilons,
        cost=[option.cost for option in costs.options],
        label=[f"ε = {numbers.setting(each)}" if each == costs.epsilon else "" for each in epsilons],
        target=list(map(numbers.setting, epsilons)),
        covered=[numbers.percent(option.coverage) for option in costs.options],
        observed=[amount(option.cost) for option in costs.options],
        at_epsilon=[amount(option.cost_at_epsilon) for option in costs.options],
    )
    spec = _costs_spec()
    # A far dearer line would flatten the part that matters.
    spec["params"][0]["value"] = 1.15 * min(max(costs.review, costs.answer_everything or 0), 4 * costs.review)
    answering = np.array([] if costs.answer_everything is None else [costs.answer_everything])
    limits = data(epsilon=epsilons, cost=[option.cost_at_epsilon for option in costs.options])
    return Drawing(
        spec,
        {"points": points, "limits": limits, "answering": data(cost=answering), "reviewing": data(cost=[costs.review])},
    )
