"""FDR against coverage for several scores or models, with the point that each one certifies."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa

from selective.charts import style
from selective.charts.axis import FEW_SCORES
from selective.charts.drawing import Drawing, data, named, percent_x, percent_y, template, told_apart, tooltips
from selective.core.certificate import Certificate
from selective.diagnostics.areas import Rates
from selective.diagnostics.profile import Profile
from selective.wording import numbers

_FEW_ROWS = 20


@template
def _spec(count: int) -> Any:
    # Candidates are keyed by position, since a user's name could be anything. The names are only labels.
    pens = [style.candidate_pen(index) for index in range(count)]
    legend = alt.Legend(
        **style.LEGEND, offset=24, labelExpr="labels[datum.value]", symbolOpacity=1, symbolStrokeWidth=2.5
    )
    order = list(range(count))
    colours = alt.Scale(type="ordinal", domain=order, range=[pen.colour for pen in pens])
    dashes = alt.Scale(type="ordinal", domain=order, range=[list(pen.dash) for pen in pens])
    x = percent_x("coverage", "Coverage (● certified)")
    y = percent_y("fdr", "Observed FDR")
    y["scale"] = alt.Scale(domain=alt.ExprRef("[0, length(data('target')) ? data('target')[0].top : 1]"), nice=False)
    hover = alt.selection_point(
        "hover",
        fields=["index"],
        on="pointerover",
        clear="pointerout",
        bind=alt.LegendStreamBinding(legend="pointerover"),  # type: ignore[arg-type]
    )
    faded = alt.condition(hover, alt.value(1), alt.value(0.12))
    curves, points = named("curves").encode(x=x, y=y, detail="index:O"), named("points").encode(x=x, y=y)
    chosen = points.transform_filter("datum.chosen")
    stroke = alt.Stroke("index:O", scale=colours, legend=legend)
    fill = alt.Fill("colour:N", scale=None)
    half = "min(3.9 * length(datum.label), width / 2)"

    def numbered(points: alt.Chart) -> list[alt.Chart]:
        details = tooltips(name="Candidate", tau="τ", covered="Coverage", observed="FDR")
        return [
            points.mark_circle(size=300, stroke="white", strokeWidth=1).encode(fill, opacity=faded, tooltip=details),
            points.mark_text(color="white", fontSize=11, fontWeight="bold").encode(text="number:N", opacity=faded),
        ]

    return alt.layer(
        *style.target_line(),
        named("winner").mark_line(color=style.CHOSEN, strokeWidth=8, opacity=0.45, clip=True).encode(x=x, y=y),
        curves.mark_line(strokeWidth=2 if count <= 8 else 1.2, clip=True).encode(
            stroke,
            alt.StrokeDash("index:O", scale=dashes, legend=legend),
            opacity=faded,
        ),
        curves.transform_filter("datum.dot").mark_circle(size=24, clip=True).encode(fill, opacity=faded),
        # A line is too thin to point at.
        curves.mark_line(strokeWidth=10, opacity=0, clip=True)
        .encode(stroke, tooltip=tooltips(name="Candidate"))
        .add_params(hover),
        *numbered(points),
        chosen.mark_rule(**style.THRESHOLD.stroke).encode(y2=alt.value(0)),
        chosen.mark_point(shape="diamond", size=1100, filled=True, opacity=1, color=style.CHOSEN),
        *numbered(chosen),
        chosen.mark_text(baseline="bottom", fontSize=14, fontWeight="bold", color=style.CHOSEN).encode(
            x=alt.value(alt.ExprRef(f"clamp(scale('x', datum.coverage), {half}, width - {half})")),
            y=alt.value(-2),
            text="label:N",
        ),
    ).properties(height=340)


def candidates_chart(profiles: Mapping[str, Profile], certificate: Certificate) -> Drawing:
    """The candidates are numbered from 1 in the order of `profiles`. Each has its result in `certificate`."""
    curves = {name: _curve(index, name, profile) for index, (name, profile) in enumerate(profiles.items())}
    labels = [f"{number}. {name}" for number, name in enumerate(told_apart(list(profiles)), 1)]
    spec = _spec(len(profiles))
    spec["params"].append({"name": "labels", "value": labels})
    spec["config"]["legend"] = {"columns": {"expr": style.legend_columns(labels)}}
    winner = curves[certificate.chosen or ""]
    top = _top(list(curves.values()), certificate.epsilon)
    return Drawing(
        spec,
        {
            "curves": pa.concat_tables(curves.values()).combine_chunks(),
            "winner": winner.select(["coverage", "fdr"]).slice(0, len(winner) * certificate.certified),
            "points": _points(profiles, certificate, top),
            "target": style.target(certificate.epsilon, top),
        },
    )


def _curve(index: int, name: str, profile: Profile) -> pa.Table:
    """Leaves out the wild swings of the last few rows, which would hide every other line."""
    counts = profile.counts
    few = profile.distinct_scores <= FEW_SCORES
    thresholds = profile.outline if few else counts.rank_grid(even=120, top=0)
    kept = counts.scores.at_least(thresholds) >= np.clip(_FEW_ROWS, counts.rows / 50, counts.rows / 10)
    coverage, fdr = Rates.along(profile.sample, counts.curve_at(thresholds[kept]))
    same = {"index": float(index), "name": name, "colour": style.candidate_pen(index).colour, "dot": few}
    return data(coverage=coverage, fdr=fdr, **{column: [value] * len(fdr) for column, value in same.items()})


def _points(profiles: Mapping[str, Profile], certificate: Certificate, top: float) -> pa.Table:
    short = told_apart(list(profiles))
    rows: list[dict[str, Any]] = [
        {
            "index": float(index),
            "number": str(index + 1),
            "name": name,
            "colour": style.candidate_pen(index).colour,
            "label": f"chosen: {short[index]}",
            "chosen": name == certificate.chosen,
            "coverage": each.coverage,
            "fdr": each.fdr or 0.0,
            "tau": numbers.short_threshold(each.threshold, profile.counts),
            "covered": numbers.percent(each.coverage),
            "observed": numbers.percent(each.fdr),
        }
        for index, (name, profile) in enumerate(profiles.items())
        if (each := certificate.candidates[name]).threshold is not None
    ]
    for place, row in enumerate(rows):
        # The number of a point that is mostly hidden would run into that of the one on top.
        near = [later for later in rows[place + 1 :] if abs(later["coverage"] - row["coverage"]) < 0.02]
        if not row["chosen"] and any(abs(later["fdr"] - row["fdr"]) < 0.04 * top for later in near):
            row["number"] = ""
    return pa.Table.from_pylist(rows)


def _top(curves: list[pa.Table], epsilon: float) -> float:
    """Room for every curve at full coverage, unless that would flatten the part around ε."""
    fdr = [curve["fdr"].to_numpy() for curve in curves]
    overall = max(each[0] for each in fdr)
    best = min(np.median(each) for each in fdr)
    return float(min(max(1.1 * overall, 1.6 * epsilon), max(4 * epsilon, 2 * best), 1))
