"""FDR against coverage."""

from typing import Any

import altair as alt
import numpy as np

from selective.charts import style
from selective.charts.drawing import Drawing, data, named, percent_x, percent_y, template
from selective.charts.threshold_points import judge_fdr
from selective.charts.threshold_spec import JUDGE
from selective.core.certificate import Certificate
from selective.diagnostics.areas import Rates
from selective.diagnostics.profile import Profile

_FEW_ROWS = 20


@template
def _spec(judged: bool) -> Any:
    x = percent_x("coverage", "Coverage")
    y = percent_y("fdr", "Risk")
    curve, chosen = named("curve").encode(x=x), named("chosen").encode(x=x, y=y)
    details = [
        alt.Tooltip("exact:N", title="τ"),
        alt.Tooltip("coverage:Q", title="Coverage", format=".3~p"),
        alt.Tooltip("fdr:Q", title="FDR", format=".3~p"),
    ]
    pens = {"FDR (its area is AURC)": style.FDR, "Errors ÷ all rows (AUGRC)": style.FAINT_FDR, "Target ε": style.TARGET}
    return alt.layer(
        style.legend(pens | ({JUDGE: style.JUDGE} if judged else {})),
        *([curve.mark_line(**style.JUDGE.stroke).encode(y="judge:Q")] if judged else []),
        curve.mark_line(**style.FDR.stroke).encode(y=y),
        curve.mark_line(**style.FAINT_FDR.stroke).encode(y="risk:Q"),
        *style.target_line(),
        curve.mark_point(opacity=0, size=200).encode(y=y, tooltip=details),
        style.chosen_point(chosen),
        style.chosen_label(chosen, align="right", dx=-8, dy=-12).encode(text=alt.value("chosen τ")),
    ).properties(height=400)


def risk_coverage(profile: Profile, certificate: Certificate) -> Drawing:
    rates = Rates.along(profile.sample, profile.counts.curve_at(profile.outline))
    # The strictest point is carried flat to coverage 0, as it is in the areas.
    points: dict[str, Any] = {
        "coverage": [*rates.coverage, 0],
        "fdr": [*rates.fdr, rates.fdr[-1]],
        "risk": [*rates.risk, 0],
        "exact": [*map(repr, profile.counts.flip(profile.outline[: len(rates.fdr)]).tolist()), "none"],
    }
    if (judged := judge_fdr(profile, profile.outline[: len(rates.fdr)])) is not None:
        points["judge"] = [*judged, judged[-1]]
    # The first few answers can be mostly wrong, which would squeeze the rest of the curve flat.
    supported = rates.fdr[rates.coverage >= min(max(0.005, _FEW_ROWS / profile.counts.rows), rates.coverage[0])]
    top = 1.3 * max(np.nanmax(supported), certificate.epsilon, *points.get("judge", [0])[: len(supported)])
    for name in points.keys() & {"fdr", "judge"}:
        points[name] = np.where(np.array(points[name]) > top, np.nan, points[name])
    chosen = np.array([certificate.coverage, certificate.fdr] if certificate.certified else []).reshape(-1, 2)
    return Drawing(
        _spec(judged is not None),
        {
            "curve": data(**points),
            "chosen": data(coverage=chosen[:, 0], fdr=chosen[:, 1]),
            "target": style.target(certificate.epsilon),
        },
    )
