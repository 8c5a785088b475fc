"""What the pointer can land on in the main chart: each threshold's figures, and the zone in which it is picked."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from selective.charts.axis import FEW_SCORES, Spacing, positions
from selective.charts.drawing import data
from selective.core.arrays import Floats
from selective.core.bounds import upper_bounds
from selective.core.samples.units import UnitSample
from selective.diagnostics.profile import Profile
from selective.wording import numbers

# Each bound's legend entry, with its level α.
Levels = Mapping[str, float]

_REACH_PIXELS, _DOT_PIXELS = 5.0, 4.0


class Points:
    def __init__(self, profile: Profile, spacing: Spacing) -> None:
        self.profile, self.sample, self.counts, self.spacing = profile, profile.sample, profile.counts, spacing
        self.dotted = profile.distinct_scores <= FEW_SCORES
        self._described_outline = self._described(profile.outline)
        self._latest: tuple[Levels, pa.Table] | None = None

    def outline(self, levels: Levels) -> pa.Table:
        if self._latest is None or self._latest[0] != levels:
            points = data(**self._described_outline, **self._bound_columns(self.profile.outline, levels))
            self._latest = levels, self.to_right_edge(points)
        return self._latest[1]

    def landmarks(
        self, ends: Sequence[float], lines: Sequence[float], levels: Levels, notes: Mapping[float, str]
    ) -> pa.Table:
        """What the outline may lack: the `ends` of certified ranges and, above those, `lines` of some width."""
        thresholds = np.array([*ends, *(line for line in lines if line <= self.profile.outline[-1])])
        rows, first = self._described(thresholds), len(ends)
        for side, reach in (("left", -_REACH_PIXELS), ("right", _REACH_PIXELS)):
            rows[side] = np.concatenate([rows[side][:first], rows["x"][first:]])
            rows[f"{side}_pixels"][first:] = reach
        rows["note"] = [notes.get(threshold, "not tested") for threshold in thresholds.tolist()]
        return data(**rows, **self._bound_columns(thresholds, levels))

    def bounds(self, thresholds: Floats, levels: Levels) -> list[Floats]:
        _, accepted, errors = self.counts.curve_at(thresholds)
        return [
            1 - upper_bounds(accepted - errors, accepted, level)
            if name == "Lower bound"
            else upper_bounds(errors, accepted, level)
            for name, level in levels.items()
        ]

    def to_right_edge(self, rows: pa.Table) -> pa.Table:
        """By rank, the highest score holds until the last row."""
        if self.spacing == "linear":
            return rows
        last = rows.slice(len(rows) - 1).to_pydict() | {"x": [1.0], "dot": [False]}
        return pa.concat_tables([rows, pa.table(last, rows.schema)]).combine_chunks()

    def _bound_columns(self, thresholds: Floats, levels: Levels) -> dict[str, Floats]:
        return {f"full{index}": bound for index, bound in enumerate(self.bounds(thresholds, levels))}

    def _described(self, thresholds: Floats) -> dict[str, Any]:
        coverage = self.sample.coverage(thresholds)
        shown = self.counts.flip(thresholds).tolist()
        x = positions(self.counts, self.spacing, thresholds)
        judged = judge_fdr(self.profile, thresholds)
        return {
            "x": x,
            **self._zones(thresholds, x),
            "coverage": coverage,
            "dot": np.full(len(shown), True),
            "exact": list(map(repr, shown)),
            "tau": [numbers.short_threshold(threshold, self.counts) for threshold in shown],
            "counts": self._counts_text(thresholds),
            "fdr_text": _percents(self.sample.fdr(thresholds)),
            "coverage_text": _percents(coverage),
            **({} if judged is None else {"judge_text": _percents(judged)}),
        }

    def _counts_text(self, thresholds: Floats) -> list[str]:
        _, accepted, errors = self.counts.curve_at(thresholds)
        if not isinstance(self.sample, UnitSample):
            return list(map(numbers.wrong_of, errors.tolist(), accepted.tolist()))
        if not self.sample.evidence.judged:
            return [f"{numbers.plural(rows, 'row')} answered" for rows in accepted.tolist()]
        pairs = zip(accepted.tolist(), self.sample.labelled(thresholds).tolist(), strict=True)
        return [f"{rows:,} answered, {labelled:,} with a true label" for rows, labelled in pairs]

    def _zones(self, thresholds: Floats, x: Floats) -> dict[str, Floats]:
        """A click picks a threshold along its own step, as far as the next one in the outline."""
        outline = self.profile.outline
        if self.spacing == "rank":
            edges = np.append(positions(self.counts, self.spacing, outline), 1)
            left = x
            right = edges[outline.searchsorted(thresholds, "right")]
        else:
            left = outline[np.maximum(outline.searchsorted(thresholds) - 1, 0)]
            right = x
        # A dot ends its step, and all of it should be hit.
        shift = _DOT_PIXELS * (self.dotted and self.spacing == "linear")
        return {
            "left": left,
            "right": right,
            "left_pixels": np.where(thresholds == outline[0], -_REACH_PIXELS, shift),
            "right_pixels": np.where(thresholds == outline[-1], _REACH_PIXELS, shift),
        }


def judge_fdr(profile: Profile, thresholds: Floats) -> Floats | None:
    sample = profile.sample
    return sample.judge_fdr(thresholds) if isinstance(sample, UnitSample) and sample.evidence.judged else None


def _percents(shares: Floats) -> list[str]:
    return [numbers.percent(None if np.isnan(share) else share) for share in shares.tolist()]
