"""Each group's FDR, bound and coverage, one row per group."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import pyarrow as pa

from selective.charts import style
from selective.charts.drawing import Drawing, named, percent_x, template, told_apart, tooltips
from selective.core.check import Check
from selective.wording import checks as wording
from selective.wording import evidence, numbers

MOST_DRAWN = 25


@template
def _spec(rows: int, title: str) -> Any:
    # Rows are keyed by position, since a user's name could be anything. The names are only labels.
    y = alt.Y(
        "row:O",
        title=None,
        axis=alt.Axis(labelExpr="group_names[datum.value]", labelLimit=260, ticks=False, labelFlush=False),
    )
    x = percent_x("fdr", title, None)
    groups = named("groups").encode(y=y, tooltip=tooltips(name="Group", standing="Standing", counts="Counts"))
    exceeds = "datum.fdr > datum.epsilon"
    return (
        alt.layer(
            style.legend({"Above ε ▲": style.FDR, "Up to the bound": style.UPPER, "Target ε": style.TARGET}),
            named("target").mark_rule(**style.TARGET.stroke).encode(x="epsilon:Q"),
            groups.mark_rule(**style.UPPER.stroke).encode(x=x, x2="upper:Q"),
            groups.mark_tick(color=style.BOUND, thickness=2, size=14, opacity=1).encode(x="upper:Q"),
            groups.mark_point(filled=True, size=130, opacity=1).encode(
                x=x,
                color=alt.condition(exceeds, alt.value(style.WRONG), alt.value(style.NEUTRAL)),
                shape=alt.condition(exceeds, alt.value("triangle-up"), alt.value("circle")),
            ),
        )
        .add_params(alt.param("group_names", value=[]))
        .properties(height=28 * rows + 10)
    )


def groups_chart(checks: Mapping[str, Check], epsilon: float) -> Drawing:
    shown = list(wording.worst_first(checks).items())[:MOST_DRAWN]
    rows = [
        {
            "row": float(row),
            "name": name,
            "fdr": check.fdr,
            "upper": check.upper,
            "epsilon": epsilon,
            "standing": wording.standing(check),
            "counts": numbers.wrong_of(check.errors, check.accepted),
        }
        for row, (name, check) in enumerate(shown)
    ]
    spec = _spec(len(rows), evidence.axis_title(shown[0][1].evidence))
    spec["params"][0]["value"] = told_apart([name for name, _ in shown])
    return Drawing(spec, {"groups": pa.Table.from_pylist(rows), "target": style.target(epsilon)})
