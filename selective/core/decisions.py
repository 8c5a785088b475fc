"""Whether a row is answered. Certificates, applying, monitoring and the list of wrong rows all ask here."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from selective.core.arrays import Bools, Floats, Ints, number_array, require_length
from selective.core.classes import Classes
from selective.core.errors import InputError
from selective.core.samples.counts import Comparison

IDK = "IDK"
ZONES = ("negative", "review", "positive")


def reaches(scores: ArrayLike, thresholds: Floats | float | None, comparison: Comparison) -> Bools:
    """A missing or infinite score reaches no threshold, and no score reaches a missing one."""
    # In float32 the threshold itself would be rounded.
    values = number_array(scores, "scores").astype(np.float64, copy=False)
    limits = math.nan if thresholds is None else thresholds
    return np.isfinite(values) & (values >= limits if comparison == ">=" else values <= limits)


class _OneSided:
    """A rule that answers towards one end of the score."""

    comparison: Comparison

    @property
    def cuts(self) -> list[float]:
        raise NotImplementedError

    @property
    def sides(self) -> dict[Comparison, list[float]]:
        """The thresholds towards each end of the score at which the rule is confident."""
        return {self.comparison: self.cuts}


@dataclass(frozen=True)
class OneThreshold(_OneSided):
    threshold: float
    comparison: Comparison

    @property
    def cuts(self) -> list[float]:
        return [self.threshold]

    def answers(self, scores: ArrayLike, groups: Classes | None) -> Bools:
        return reaches(scores, self.threshold, self.comparison)

    def counted(self, scores: Floats, groups: Classes | None) -> dict[str, Bools]:
        """The rows behind each further count of `Applied`."""
        return {}


@dataclass(frozen=True)
class GroupThresholds(_OneSided):
    """A threshold for each group's name. A refused group has None, and abstains like one that is not listed."""

    thresholds: Mapping[str, float | None]
    comparison: Comparison
    # How the calibration file wrote each group, where that differs from its name.
    spellings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def cuts(self) -> list[float]:
        return [value for value in self.thresholds.values() if value is not None]

    def answers(self, scores: ArrayLike, groups: Classes | None) -> Bools:
        values = number_array(scores, "scores")
        thresholds = self._of_each_row(groups)
        require_length(thresholds, len(values), "groups")
        return reaches(values, thresholds, self.comparison)

    def counted(self, scores: Floats, groups: Classes | None) -> dict[str, Bools]:
        assert groups is not None
        unanswerable = np.isfinite(scores) & np.isnan(self._of_each_row(groups))
        seen = groups.where([name in self.thresholds for name in groups.names])
        return {"unseen_group": unanswerable & ~seen, "refused_group": unanswerable & seen}

    def _of_each_row(self, groups: Classes | None) -> Floats:
        if groups is None:
            raise InputError("The certificate has a threshold for each group, so it needs each row's group.")
        return np.array([self.thresholds.get(name) for name in groups.names], dtype=float)[groups.codes]


@dataclass(frozen=True)
class Zones:
    """Triage: negative up to `lower`, positive from `upper`, and review between. None turns a side off."""

    lower: float | None
    upper: float | None
    # The score always rises with the positive class.
    comparison: Comparison = ">="

    @property
    def cuts(self) -> list[float]:
        return [value for value in (self.lower, self.upper) if value is not None]

    @property
    def sides(self) -> dict[Comparison, list[float]]:
        return {"<=": [] if self.lower is None else [self.lower], ">=": [] if self.upper is None else [self.upper]}

    def answers(self, scores: ArrayLike, groups: Classes | None) -> Bools:
        return self.codes(scores) != ZONES.index("review")

    def counted(self, scores: Floats, groups: Classes | None) -> dict[str, Bools]:
        codes = self.codes(scores)
        return {f"called_{name}": codes == ZONES.index(name) for name in ("negative", "positive")}

    def codes(self, scores: ArrayLike) -> Ints:
        """Each row's index into `ZONES`."""
        return 1 + reaches(scores, self.upper, ">=").astype(np.int64) - reaches(scores, self.lower, "<=")


Decision = OneThreshold | GroupThresholds | Zones
