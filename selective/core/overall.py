"""A threshold for each group, under one promise about all the answers together. docs/choosing.md has the steps.

A fifth of the rows learn what each group's scores are worth. That makes one new score, which the others certify.
"""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from selective.core.arrays import Bools, Floats, Ints
from selective.core.certificate import Certificate
from selective.core.certifying import Depth, certify_sample
from selective.core.check import check_sample
from selective.core.classes import ByGroup, Classes
from selective.core.concerns import Question, Remedy
from selective.core.decisions import GroupThresholds
from selective.core.errors import checked_targets
from selective.core.groups import GroupCheck, GroupedCertificate, in_reading_order, split_groups
from selective.core.guarantee import LabelledRows
from selective.core.monitor.log import Calendar, Claims, Log, stacked, tally
from selective.core.samples.counts import Comparison, Counts
from selective.core.samples.rows import Rows
from selective.core.samples.units import sample_of

# Files of under 100 wholly tied rows were false in twice δ of draws.
FEWEST_ROWS = 500
_MOST_ROWS = 20_000_000
_MOST_LEARNING = 50_000
_SMALL_PENALTY = 0.01
_LEAST_SLOPE = 0.01
_CONVERGED = 1e-9
_EACH = Remedy("Make a promise for each group", {"promise": None})


@dataclass(frozen=True, kw_only=True)
class GroupShare:
    """One group's threshold, and what it answers among all that group's rows. Nothing is promised of it alone."""

    threshold: float | None
    rows: int
    accepted: int
    errors: int

    @property
    def coverage(self) -> float:
        return self.accepted / self.rows

    @property
    def fdr(self) -> float | None:
        return self.errors / self.accepted if self.accepted else None


@dataclass(frozen=True, kw_only=True)
class OverallCheck(GroupCheck):
    """One claim about all the answers. Its `groups` only describe, each at the whole δ."""

    fdr: float | None
    lower: float | None
    upper: float | None


@dataclass(frozen=True, kw_only=True)
class OverallCertificate(GroupedCertificate):
    """If `certified`, then with probability 1 − δ the FDR of all the answers together is at most `bound`.

    One group's FDR may be above ε, and the claim lapses if the mix of groups changes.

    Attributes
    ----------
    groups : dict
        Each group's `threshold`, or None, with its `rows`, `accepted`, `errors`, `coverage` and `fdr`.
    rows, total_errors, accepted, errors, coverage, fdr
        As in `Certificate`, over all the rows.
    learning_rows : int
        The rows that set the thresholds against one another.
    test : Certificate
        Of the other rows, on the score that those learnt. The bound rests on it, and it explains a refusal.
    """

    kind = "overall"
    promise = "overall"

    groups: dict[str, GroupShare] = field(repr=False, hash=False)
    learning_rows: int
    test: Certificate = field(repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "groups", ByGroup(self.groups))

    @property
    def bound(self) -> float | None:
        return self.test.bound

    @property
    def parts(self) -> Mapping[str, Certificate]:
        return {"": self.test}

    @property
    def lacks_rows(self) -> bool:
        return self.test.lacks_rows

    def decision(self) -> GroupThresholds:
        thresholds = {name: group.threshold for name, group in self.groups.items()}
        return GroupThresholds(thresholds, self.comparison, self.provenance.group_spellings if self.provenance else {})

    def check_on(self, fresh: LabelledRows, epsilon: float | None, delta: float) -> OverallCheck:
        epsilon, delta = checked_targets(self.epsilon if epsilon is None else epsilon, delta)
        decision, groups = self.decision(), fresh.groups
        answered = decision.answers(fresh.rows.scores, fresh.row_groups).astype(float)
        together = replace(fresh.rows.as_candidate(), scores=answered, lower_is_better=False, unlabelled=None)
        whole = check_sample(sample_of(together), 1, epsilon, delta)
        known = decision.thresholds
        shared = {each.name for each in fields(OverallCheck)} & {each.name for each in fields(whole)}
        return OverallCheck(
            groups={
                name: check_sample(groups[name], cut, epsilon, delta)
                for name in groups
                if (cut := known.get(name)) is not None
            },
            missing=tuple(name for name, cut in known.items() if cut is not None and name not in groups),
            unseen=tuple(name for name in groups if name not in known),
            **{name: getattr(whole, name) for name in shared},
        )

    def claims_on(self, log: Log, periods: Calendar) -> Claims:
        answered, wrong = self.decision().answers(log.scores, log.groups), log.labelled - log.hits
        overall = tally(log, periods, answered, wrong)
        assert log.groups is not None
        by_group = tally(log, Calendar(periods.starts[:1] * len(log.groups.names), log.groups.codes), answered, wrong)
        described = {
            name: totals
            for name, *totals in zip(log.groups.names, *(each.tolist() for each in by_group), strict=True)
            if totals[0]
        }
        return Claims("single", {"fdr": self.epsilon}, overall, stacked([overall]), described)

    def supports_claim(self) -> bool:
        groups = self.groups.values()
        totals = [sum(getattr(group, name) for group in groups) for name in ("rows", "accepted", "errors")]
        return (
            self._counts_add_up()
            and self._parts_share(self.own_delta)
            and self.evidence is None
            and totals == [self.rows, self.accepted, self.errors]
            and all(0 <= group.errors <= group.accepted <= group.rows > 0 for group in groups)
            and all(group.threshold is not None or not group.accepted for group in groups)
            and self.certified == self.test.certified == any(group.threshold is not None for group in groups)
            and self.learning_rows == min(self.rows // 5, _MOST_LEARNING) >= FEWEST_ROWS // 5
        )


class Ranking(NamedTuple):
    """All that ε, δ and the method cannot change. Scores here are oriented, and groups are in the order of `names`."""

    names: list[str]
    groups: list[Counts]
    # The distinct learning scores with their b·z, and each group's offset: NaN if it has no learning row.
    steps: Floats
    heights: Floats
    offsets: Floats
    learning_rows: int
    certifying: Counts
    comparison: Comparison


def ranking_of(rows: Rows, groups: Classes) -> Ranking:
    if rows.evidence:
        raise Question(
            f"One promise over all groups needs plain rows, and these have {' and '.join(rows.evidence.kinds)}.", _EACH
        )
    counts = {name: sample.counts for name, sample in split_groups(replace(rows, deleted=0), groups).items()}
    if not FEWEST_ROWS <= (total := sum(each.rows for each in counts.values())) <= _MOST_ROWS:
        raise Question(
            f"One promise over all groups needs from {FEWEST_ROWS} to {_MOST_ROWS:,} rows, not {total:,}.", _EACH
        )
    names = sorted(counts)
    ordered = [counts[name] for name in names]
    scores, correct = (np.concatenate(parts) for parts in zip(*map(_in_order, ordered), strict=True))
    numbers = np.repeat(np.arange(len(names), dtype="<i8"), [each.rows for each in ordered])
    learns = _learning_rows(numbers, scores, correct)

    steps, places, sizes = np.unique(scores[learns], return_inverse=True, return_counts=True)
    z = special.ndtri((np.cumsum(sizes) - sizes / 2) / len(learns))
    slope, offsets = _fit(z[places], numbers[learns], correct[learns], len(names))
    heights = max(slope, _LEAST_SLOPE) * z
    offsets[np.bincount(numbers[learns], minlength=len(names)) == 0] = np.nan

    # A score below every learning score has no height.
    worth = offsets[numbers] + np.append(np.nan, heights)[steps.searchsorted(scores, "right")]
    worth[learns] = np.nan
    certifies = ~np.isnan(worth)
    if not certifies.any():
        raise Question("The groups are too small for any row to be left for certifying. Choose a coarser column.")
    certifying = sample_of(Rows(worth[certifies], correct[certifies], deleted=rows.deleted)).counts
    return Ranking(names, ordered, steps, heights, offsets, len(learns), certifying, ordered[0].comparison)


def _in_order(counts: Counts) -> tuple[Floats, Bools]:
    """One group's rows by score, with the wrong ones first in a tie, so that the file's order plays no part."""
    scores, wrong = (
        part.values if part.before is None else part.values.repeat(np.diff(part.before))
        for part in (counts.scores, counts.wrong)
    )
    correct = np.ones(len(scores), dtype=bool)
    correct[scores.searchsorted(wrong) + np.arange(len(wrong)) - wrong.searchsorted(wrong)] = False
    return scores + 0.0, correct


def _learning_rows(numbers: Ints, scores: Floats, correct: Bools) -> Ints:
    """A hash of the rows stands in for a random draw. On tied scores, any fixed pattern would follow the labels."""
    digest = hashlib.shake_256()
    for column in (numbers, scores.astype("<f8", copy=False), correct):
        digest.update(column.data)
    draws = np.frombuffer(digest.digest(8 * len(scores)), "<u8")
    learning = min(len(scores) // 5, _MOST_LEARNING)
    return np.sort(np.argpartition(draws, learning - 1)[:learning])


def _fit(z: Floats, groups: Ints, correct: Bools, count: int) -> tuple[float, Floats]:
    """b and each a_g in P(right) = logistic(a + b·z + a_g), less ½ Σ a_g² + 0.005 (a² + b²), by damped Newton steps."""
    penalties = np.append([_SMALL_PENALTY] * 2, np.ones(count))

    def logits(at: Floats) -> Floats:
        return at[0] + at[1] * z + at[2:][groups]

    def loss(at: Floats) -> float:
        margins = np.where(correct, 1, -1) * logits(at)
        return float(np.sum(penalties * at**2) / 2 - special.log_expit(margins).sum())

    def sums(values: Floats) -> Floats:
        return np.bincount(groups, values, count).astype(float)

    point = np.zeros(2 + count)
    least = loss(point)
    for _ in range(100):
        chances = special.expit(logits(point))
        misses, weights = chances - correct, chances * (1 - chances)
        gradient = np.concatenate([[misses.sum(), (misses * z).sum()], sums(misses)]) + penalties * point
        # The offsets' own block of the Hessian is diagonal, so they are eliminated first.
        sides = np.array([sums(weights), sums(weights * z)])
        diagonal = sides[0] + 1
        corner = np.array([sides.sum(axis=1), [sides[1].sum(), (weights * z * z).sum()]]) + _SMALL_PENALTY * np.eye(2)
        shared = np.linalg.solve(corner - sides / diagonal @ sides.T, gradient[:2] - sides / diagonal @ gradient[2:])
        step = np.append(shared, (gradient[2:] - shared @ sides) / diagonal)
        while (tried := loss(point - step)) > least + 1e-12 * abs(least):
            step /= 2
        point, least = point - step, tried
        if np.abs(step).max() < _CONVERGED:
            break
    return float(point[1]), point[2:]


def certify_together(
    ranking: Ranking, epsilon: float, delta: float, method: str | None, advice: Depth = "brief"
) -> OverallCertificate:
    test = certify_sample(ranking.certifying, epsilon, delta, method, advice=advice)
    shares = {}
    for name, counts, cut in zip(ranking.names, ranking.groups, _cuts(ranking, test.threshold), strict=True):
        errors, accepted = (0, 0) if cut is None else counts.at(cut)
        threshold = None if cut is None else counts.flip(cut)
        shares[name] = GroupShare(threshold=threshold, rows=counts.rows, accepted=accepted, errors=errors)
    rows, accepted, errors = (
        sum(getattr(share, name) for share in shares.values()) for name in ("rows", "accepted", "errors")
    )
    return OverallCertificate(
        certified=test.certified,
        comparison=ranking.comparison,
        rows=rows,
        total_errors=sum(counts.total_errors for counts in ranking.groups),
        accepted=accepted,
        errors=errors,
        coverage=accepted / rows,
        fdr=errors / accepted if accepted else None,
        method=test.method,
        epsilon=test.epsilon,
        delta=test.delta,
        groups={name: shares[name] for name in in_reading_order(shares)},
        learning_rows=ranking.learning_rows,
        test=test,
    )


def _cuts(ranking: Ranking, threshold: float | None) -> list[float | None]:
    """Each group's least learning score that is worth the threshold.

    It is found by the very sum that the rows were certified on, since solving for z would round otherwise.
    """
    steps = len(ranking.steps)
    low, high = np.zeros(len(ranking.names), np.int64), np.full(len(ranking.names), steps)
    heights = np.append(ranking.heights, np.inf)
    while (open_ := low < high).any():
        middle = (low + high) // 2
        enough = ranking.offsets + heights[middle] >= (math.nan if threshold is None else threshold)
        low, high = np.where(open_ & ~enough, middle + 1, low), np.where(enough, middle, high)
    return [float(ranking.steps[place]) if place < steps else None for place in low.tolist()]
