"""Checked rows, with how they were collected and graded."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.arrays import Floats, Ints, number_array, require_all, require_length
from selective.core.classes import Classes, encode_groups
from selective.core.concerns import Question, Remedy
from selective.core.errors import InputError, finite_number
from selective.core.samples.counts import checked_outcomes, checked_scores
from selective.core.samples.draw import Draw
from selective.core.samples.evidence import Evidence

_MOST_BINS = 50

# A sum of weights may round to just above the limit that the user worked out.
_ROUNDING = 1 + 1e-9

# How far the judge's grade is relied on. It is fixed beforehand: tuning it on the labels would void the test.
TRUST = 0.6
# To make up for its larger worst case, a judge must remove at least a tenth of the variance.
_HELPFUL = 0.9


class WeightsByScore(NamedTuple):
    """Rising oriented scores, each with the largest weight at that score or above."""

    scores: Floats
    largest: Floats

    def at(self, threshold: float) -> float:
        # The bin just under the threshold may reach above it without any of its sampled rows doing so.
        next_lower = self.scores[max(0, int(self.scores.searchsorted(threshold)) - 1)]
        return float(self.largest[self.scores.searchsorted(next_lower)])


@dataclass(frozen=True, eq=False)
class Rows:
    """Made by `checked_rows`. Scores are in the user's units, and `correct` is NaN where only the judge has graded."""

    scores: NDArray[Any]
    correct: NDArray[Any]
    counts: Ints | None = None
    lower_is_better: bool = False
    weights: Floats | None = None
    # Numbered in the order of their names' SHA-256.
    clusters: Ints | None = None
    judge: Floats | None = None
    # The evidence of the whole sample. A part of it keeps the limits, since its own maxima could be too low.
    whole_evidence: Evidence | None = None
    by_score: WeightsByScore | None = None
    draw: Draw = field(default_factory=Draw)

    @cached_property
    def evidence(self) -> Evidence | None:
        return self.whole_evidence and _counted(self.whole_evidence, self)

    def take(self, indices: Any, unlabelled: Floats | None = None) -> "Rows":
        """Some of the rows, with the scores of any unlabelled rows that go with them."""
        columns = {
            name: getattr(self, name) for name in ("scores", "correct", "counts", "weights", "clusters", "judge")
        }
        taken = {name: column[indices] for name, column in columns.items() if column is not None}
        return replace(self, **taken, draw=self.draw.for_part(unlabelled))

    def as_candidate(self) -> "Rows":
        """Bins of one score say nothing of the weights under another, so a candidate allows for the largest."""
        if not (self.whole_evidence and self.whole_evidence.weights_by_score):
            return self
        evidence = replace(self.whole_evidence, weights_by_score=False, limit_from_sample=True)
        return replace(self, whole_evidence=evidence, by_score=None)


def checked_rows(
    scores: ArrayLike,
    correct: ArrayLike,
    *,
    counts: ArrayLike | None = None,
    lower_is_better: bool = False,
    partial_credit: bool = False,
    weights: ArrayLike | None = None,
    weights_by_score: bool = False,
    max_weight: float | None = None,
    clusters: ArrayLike | Classes | None = None,
    max_cluster_size: float | None = None,
    judge: ArrayLike | None = None,
) -> Rows:
    values, lower_is_better = checked_scores(scores), bool(lower_is_better)
    if weights is None and (weights_by_score or max_weight is not None):
        raise InputError("Weights by score and a largest weight both need the weights themselves.")
    if clusters is None and max_cluster_size is not None:
        raise InputError("A largest cluster size needs the clusters themselves.")
    if not partial_credit and weights is None and clusters is None and judge is None:
        return Rows(values, *checked_outcomes(correct, counts, len(values)), lower_is_better)
    if counts is not None:
        raise InputError(
            "Partial credit, weights, clusters and a judge need one row per answer, not a table of counts."
        )
    if judge is not None and (weights is not None or clusters is not None):
        raise InputError("A judge cannot be combined with weights or clusters: the bound is not known to hold then.")
    rows = Rows(
        values,
        _checked_grades(correct, len(values), partial_credit, judged=judge is not None),
        lower_is_better=lower_is_better,
        weights=None if weights is None else _checked_weights(weights, len(values)),
        clusters=None if clusters is None else _checked_clusters(clusters, len(values)),
        judge=None if judge is None else _checked_judge(judge, len(values)),
    )
    limits = _limits(rows, bool(partial_credit), bool(weights_by_score), max_weight, max_cluster_size)
    by_score = _by_score(rows) if limits.weights_by_score else None
    return replace(rows, whole_evidence=_counted(limits, rows), by_score=by_score)


def _column(values: ArrayLike, rows: int, name: str) -> Floats:
    column = number_array(values, name).astype(np.float64)
    require_length(column, rows, name)
    return column


def _checked_grades(correct: ArrayLike, rows: int, partial_credit: bool, judged: bool) -> Floats:
    grades = _column(correct, rows, "correct")
    unlabelled = np.isnan(grades) & judged
    if unlabelled.all():
        raise InputError("No row has a true label. A judge's grades need some, on rows chosen at random.")
    if partial_credit:
        require_all(unlabelled | ((grades >= 0) & (grades <= 1)), grades, "correct must hold grades from 0 to 1")
    else:
        checked_outcomes(np.where(unlabelled, 1, grades), None, rows)
    return grades


def _checked_judge(judge: ArrayLike, rows: int) -> Floats:
    grades = _column(judge, rows, "judge")
    require_all((grades >= 0) & (grades <= 1), grades, "judge must hold a grade from 0 to 1 on every row")
    return grades


def _checked_weights(weights: ArrayLike, rows: int) -> Floats:
    column = _column(weights, rows, "weights")
    require_all((column > 0) & np.isfinite(column), column, "weights must be positive and finite")
    if not 1e-100 <= column.min() <= column.max() <= 1e100:
        raise InputError("weights must lie between 1e-100 and 1e100. Scaling them all alike changes nothing.")
    return column


def _checked_clusters(clusters: ArrayLike | Classes, rows: int) -> Ints:
    codes, names = clusters if isinstance(clusters, Classes) else encode_groups(clusters, "clusters")
    require_length(codes, rows, "clusters")
    if (blank := np.array([not name for name in names])[codes]).any():
        raise InputError(f"clusters must name a cluster on every row, but position {np.argmax(blank)} is blank.")
    digests = np.array([hashlib.sha256(name.encode(errors="replace")).digest() for name in names], dtype="S32")
    return np.argsort(np.argsort(digests))[codes]


def _limits(rows: Rows, partial_credit: bool, by_score: bool, weight: float | None, size: float | None) -> Evidence:
    evidence = Evidence(partial_credit=partial_credit)
    if rows.weights is not None:
        # A stated largest weight, like a cluster's size, holds at every threshold.
        by_score = by_score and weight is None and rows.clusters is None
        largest = _limit(weight, float(rows.weights.max()), "largest weight")
        assumed = weight is None and not by_score
        evidence = replace(evidence, max_weight=largest, weights_by_score=by_score, limit_from_sample=assumed)
    if rows.clusters is not None:
        # One row of the largest weight would be a cluster that heavy.
        heaviest = max(float(np.bincount(rows.clusters, rows.weights).max()), evidence.max_weight or 0)
        name = "largest cluster size" if rows.weights is None else "largest cluster size, as a total weight,"
        evidence = replace(evidence, max_cluster_size=_limit(size, heaviest, name), limit_from_sample=size is None)
    return evidence


def _counted(evidence: Evidence, rows: Rows) -> Evidence:
    if rows.judge is not None:
        return replace(evidence, **_judge_quality(rows.correct, rows.judge))
    return evidence if rows.clusters is None else replace(evidence, clusters=len(np.unique(rows.clusters)))


def _limit(given: float | None, seen: float, name: str) -> float:
    limit = seen if given is None else finite_number(given, f"The {name}")
    if limit * _ROUNDING < seen:
        raise InputError(f"The {name} is given as {limit:.10g}, but the sample already reaches {seen:.10g}.")
    return max(limit, seen)


def _by_score(rows: Rows) -> WeightsByScore:
    assert rows.weights is not None
    oriented = rows.scores.astype(np.float64) * (-1 if rows.lower_is_better else 1)
    order = np.argsort(oriented)
    _require_bins(oriented[order], rows.weights[order])
    return WeightsByScore(oriented[order], np.maximum.accumulate(rows.weights[order][::-1])[::-1])


def _require_bins(scores: Floats, weights: Floats) -> None:
    """Where the chance of being sampled also depended on something else, half of the certificates were false."""
    steps = np.diff(weights)
    steps[np.abs(steps) <= 1e-9 * weights[1:]] = 0
    if (steps[scores[1:] == scores[:-1]] != 0).any():
        sign = "rows with the same score have different weights"
    elif np.count_nonzero(steps) >= _MOST_BINS and steps.min() < 0 < steps.max():
        sign = f"in order of score, the weights go up and down {np.count_nonzero(steps):,} times"
    else:
        return
    remedy = Remedy("Allow for the largest weight instead", {"weight_by_score": None})
    raise Question(f"These rows were not sampled by bins of the score alone: {sign}.", remedy)


def _judge_quality(correct: Floats, judge: Floats) -> dict[str, Any]:
    """The fields of `Evidence` that describe a judge."""
    labelled = ~np.isnan(correct)
    truth, judged = correct[labelled], judge[labelled]
    if not len(truth):
        return {"labelled": 0, "agreement": None, "judge_helps": None}
    alone, corrected = truth - truth.mean(), truth - truth.mean() - TRUST * (judged - truth.mean())
    telling = np.ptp(truth) > 0 and not labelled.all()
    return {
        "labelled": len(truth),
        "agreement": float(np.mean((truth >= 0.5) == (judged >= 0.5))),
        "judge_helps": bool(corrected @ corrected < _HELPFUL * (alone @ alone)) if telling else None,
    }
