"""Where thresholds sit along the horizontal axis. Stricter is always to the right."""

import math
import sys
from collections.abc import Sequence
from typing import Any, Literal

import altair as alt
import numpy as np

from selective.core.samples.counts import Counts
from selective.diagnostics.profile import Profile
from selective.wording import numbers

Spacing = Literal["linear", "rank"]

FEW_SCORES = 60
_TICK_PLACES = 1000
_LABEL_REACH = 25


def readable_spacing(profile: Profile) -> Spacing:
    """Chooses ranks when a linear axis would squeeze half of the rows into a twelfth of its width."""
    counts = profile.counts
    quantiles = counts.scores.at_rank(np.linspace(0, counts.rows - 1, 21).astype(np.int64))
    if profile.distinct_scores == 1 or np.abs(quantiles).max() > 1e15:
        return "rank"
    if profile.distinct_scores <= FEW_SCORES:
        # Each score is a point of its own, so only scores that sit too close together need spreading.
        crowded = np.median(np.diff(profile.outline)) < (quantiles[-1] - quantiles[0]) / 200
    else:
        crowded = (quantiles[10:] - quantiles[:-10]).min() < (quantiles[-1] - quantiles[0]) / 12
    return "rank" if crowded else "linear"


def positions(counts: Counts, spacing: Spacing, thresholds: Any) -> Any:
    """On the rank axis, a threshold's place is the share of rows that it refuses."""
    return thresholds if spacing == "linear" else 1 - counts.scores.at_least(thresholds) / counts.rows


def after_tie(counts: Counts, thresholds: Any) -> Any:
    """Returns the place on the rank axis at which the rows with just that score end."""
    return 1 - counts.scores.above(thresholds) / counts.rows


def extent(spacing: Spacing, places: Sequence[float]) -> list[float]:
    """The ends of the axis, with a margin where a line could otherwise lie on the edge."""
    if spacing == "rank":
        return [0.0, 1.0]
    low, high = float(min(places)), float(max(places))
    margin = high / 150 - low / 150 or 1
    return [max(low - margin, -sys.float_info.max), min(high + margin, sys.float_info.max)]


def rank_labels(counts: Counts) -> list[str]:
    """The score at each possible tick, with enough digits to tell it from the ticks nearby."""
    ranks = np.minimum(np.arange(_TICK_PLACES + 1) * counts.rows // _TICK_PLACES, counts.rows - 1)
    scores = counts.scores.at_rank(ranks).tolist()
    labels = []
    for place, score in enumerate(scores):
        nearby = scores[max(place - _LABEL_REACH, 0)], scores[min(place + _LABEL_REACH, _TICK_PLACES)]
        gap = min((abs(other - score) for other in nearby if other != score), default=0)
        if score and 0 < gap < math.inf:
            digits = min(max(2, math.floor(math.log10(abs(score))) - math.floor(math.log10(gap)) + 2), 17)
            labels.append(numbers.exact(float(f"{counts.flip(score):.{digits}g}")))
        else:
            labels.append(numbers.short_threshold(counts.flip(score), counts))
    return labels


def x_encoding(spacing: Spacing, lower_is_better: bool, labelled: bool) -> alt.X:
    """The rank axis reads its labels from the parameter `rank_labels`. Zooming stays within `x_extent`."""
    title = f"Threshold τ (score {'≤' if lower_is_better else '≥'} τ)"
    # The zoom takes its name from the field `left` of the layer that it is attached to.
    zoomed = alt.ExprRef("zoom.left && clampRange(zoom.left, x_extent[0], x_extent[1])")
    scale = alt.Scale(domain=alt.ExprRef("x_extent"), domainRaw=zoomed, zero=False, nice=False)
    if spacing == "rank":
        text = f"rank_labels[round(datum.value * {_TICK_PLACES})] || ''"
        axis = alt.Axis(labelExpr=text, tickMinStep=1 / _TICK_PLACES)
        title += ", spaced by rank"
    else:
        axis = alt.Axis(labelExpr=f"format({'0 - ' if lower_is_better else ''}datum.value, '.12~g')")
    axis.labels = labelled
    axis.title = title if labelled else None
    axis.tickCount = 8
    axis.labelOverlap, axis.labelSeparation, axis.labelFlush = "greedy", 12, True
    return alt.X("x:Q", scale=scale, axis=axis)
