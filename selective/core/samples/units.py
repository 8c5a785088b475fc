"""Rows with partial credit, weights, clusters or a judge, cut into the independent units that Gaffke's test takes."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from selective.core.arrays import Floats
from selective.core.samples.counts import Counts, SortedScores, sort_rows
from selective.core.samples.draw import Draw
from selective.core.samples.evidence import Evidence
from selective.core.samples.gaffke import Units
from selective.core.samples.pooling import pool_units
from selective.core.samples.rows import TRUST, Rows

# One cluster in this many is set aside to place the thresholds.
_ONE_IN = 10
_BLOCKS, _SMALLEST_BLOCK = 32, 2**14
_MOST_REMEMBERED = 128

Pool = tuple[Floats, Floats, Floats]


class UnitSample:
    """Offers what `Counts` offers. Its own `counts` ranks the rows, and calls one wrong if it truly lost credit."""

    def __init__(self, rows: Rows, evidence: Evidence, copies: float = 1) -> None:
        self.evidence, self._source, self._copies = evidence, rows, copies
        oriented = rows.scores.astype(np.float64) * (-1 if rows.lower_is_better else 1)
        order = np.argsort(oriented)
        wrong = oriented[order[rows.correct[order] < 1]]
        counts = Counts(SortedScores(oriented[order]), SortedScores(wrong), rows.lower_is_better)
        self.counts = _with_pool_coverage(counts, rows.draw)
        self.if_deleted_were_right: UnitSample | None = None
        self.rows, self.total_errors = self.counts.rows, self.counts.total_errors
        self.comparison, self.flip = self.counts.comparison, self.counts.flip
        # From here on the most confident row comes first, so that a threshold accepts a prefix.
        self._sorted = rows.take(order[::-1])
        self._weights = np.ones(self.rows) if self._sorted.weights is None else self._sorted.weights
        self._losses, self._sizes = _losses_and_sizes(self._sorted, self._weights)
        self._pools: dict[int, Pool] = {}
        self._halves: tuple[UnitSample, UnitSample] | None = None

    @property
    def total_weight(self) -> float:
        if not self.evidence.weighted:
            return self.counts.total_weight
        return float(self._running["weight"][-1]) + self._source.draw.unscored_weight

    def coverage(self, thresholds: Any) -> Any:
        """The weighted share of the rows that oriented thresholds accept."""
        if not self.evidence.weighted:
            return self.counts.coverage(thresholds)
        return self._accepted("weight", thresholds) / self.total_weight

    def fdr(self, thresholds: Any) -> Any:
        """The ε at which the units' values add up to 0. NaN where no row with a true label is accepted."""
        size = np.where(self.labelled(thresholds) > 0, self._accepted("size", thresholds), np.nan)
        return np.clip(self._accepted("loss", thresholds) / size, 0, 1)

    def judge_fdr(self, thresholds: Any) -> Any:
        """The FDR that the judge's grades alone would show."""
        with np.errstate(invalid="ignore"):
            return self._accepted("judged loss", thresholds) / self.counts.scores.at_least(thresholds)

    def labelled(self, thresholds: Any) -> Any:
        """How many of the accepted rows have a true label."""
        return self._accepted("labelled", thresholds)

    def at(self, threshold: float) -> Units:
        """The units that an oriented threshold accepts."""
        # Without a true label, the judge's grades show nothing.
        accepted = 0 if self.evidence.labelled == 0 else int(self.counts.scores.at_least(threshold))
        if (pool := self._pools.get(accepted)) is None:
            pool = self._pool_clusters(accepted) if self.evidence.clustered else self._pool_rows(accepted)
            if len(self._pools) < _MOST_REMEMBERED:
                self._pools[accepted] = pool
        losses, sizes, counts = pool
        return Units(losses, sizes, counts * self._copies, *self._worst(threshold))

    def repeated(self, copies: int) -> "UnitSample":
        """A larger sample with the same rates, for testing only. A tenth of its clusters would be set aside."""
        larger, tested = copy(self), copy(self)
        larger._copies = self._copies * copies
        tested._copies = larger._copies * (1 - self.evidence.clustered / _ONE_IN)
        larger._halves = tested, tested
        return larger

    def split(self) -> tuple["UnitSample", "UnitSample"]:
        """The rows that may place a list of thresholds, and the rows that test them.

        A cluster's scores can tell of its errors, so some clusters are set aside, and stand in for the others.
        """
        if self._halves is None and (clusters := self._source.clusters) is not None:
            numbers = np.unique(clusters)
            aside = clusters <= numbers[(len(numbers) - 1) // _ONE_IN]
            pilot = UnitSample(self._source.take(aside), self.evidence, copies=_ONE_IN - 1)
            self._halves = pilot, UnitSample(self._source.take(~aside), self.evidence)
        return self._halves or (self, self)

    def _worst(self, threshold: float) -> tuple[float, float]:
        if self.evidence.labelled:
            # Truly wrong, and judged right.
            stands_for = self.rows / self.evidence.labelled
            return stands_for, TRUST + (1 - TRUST) * stands_for
        by_score = self._source.by_score
        size = by_score.at(threshold) if by_score else self.evidence.max_cluster_size or self.evidence.max_weight or 1
        return size, size

    def _pool_clusters(self, accepted: int) -> Pool:
        clusters = self._cluster_numbers[:accepted]
        losses, sizes = (np.bincount(clusters, part[:accepted]).astype(float) for part in (self._losses, self._sizes))
        return pool_units(losses, sizes, np.ones(len(sizes)))

    @cached_property
    def _cluster_numbers(self) -> Any:
        """Clusters numbered as they first appear, so that a prefix of the rows leaves no number unused."""
        _, firsts, numbers = np.unique(np.asarray(self._sorted.clusters), return_index=True, return_inverse=True)
        return np.argsort(np.argsort(firsts))[numbers]

    def _pool_rows(self, accepted: int) -> Pool:
        start = max(start for start in self._checkpoints if start <= accepted)
        return self._extended(self._checkpoints[start], start, accepted)

    @cached_property
    def _checkpoints(self) -> dict[int, Pool]:
        """The pool of the first so many rows, so that no threshold costs a pass over all of them."""
        block = max(_SMALLEST_BLOCK, self.rows // _BLOCKS)
        none = np.empty(0)
        pools = {0: (none, none, none)}
        for stop in range(block, self.rows, block):
            pools[stop] = self._extended(pools[stop - block], stop - block, stop)
        return pools

    def _extended(self, pool: Pool, start: int, stop: int) -> Pool:
        added = self._losses[start:stop], self._sizes[start:stop], np.ones(stop - start)
        return pool_units(*(np.concatenate(pair) for pair in zip(pool, added, strict=True)))

    def _accepted(self, total: str, thresholds: Any) -> Any:
        return self._running[total][self.counts.scores.at_least(thresholds)]

    @cached_property
    def _running(self) -> dict[str, Any]:
        columns: dict[str, Any] = {"weight": self._weights, "loss": self._losses, "size": self._sizes}
        columns["labelled"] = ~np.isnan(self._sorted.correct)
        if self._sorted.judge is not None:
            columns["judged loss"] = 1 - self._sorted.judge
        return {name: np.concatenate([[0], np.cumsum(column)]) for name, column in columns.items()}


Sample = Counts | UnitSample


def sample_of(rows: Rows) -> Sample:
    """Rows that were deleted from a sheet count as wrong, at the best score."""
    if not rows.draw.deleted:
        return _counts_of(rows) if rows.evidence is None else UnitSample(rows, rows.evidence)
    worst, best = _with_deleted(rows, right=False), _with_deleted(rows, right=True)
    if rows.evidence is None:
        return replace(_counts_of(worst), if_deleted_were_right=_counts_of(best))
    sample = UnitSample(worst, rows.evidence)
    sample.if_deleted_were_right = UnitSample(best, rows.evidence)
    return sample


def _with_deleted(rows: Rows, right: bool) -> Rows:
    deleted = rows.draw.deleted
    best_score = rows.scores.min() if rows.lower_is_better else rows.scores.max()
    scores = np.append(rows.scores, np.full(deleted, best_score))
    correct = np.append(rows.correct, np.full(deleted, right, rows.correct.dtype))
    return replace(rows, scores=scores, correct=correct, draw=replace(rows.draw, deleted=0))


def _counts_of(rows: Rows) -> Counts:
    return _with_pool_coverage(sort_rows(rows.scores, rows.correct, rows.counts, rows.lower_is_better), rows.draw)


def _with_pool_coverage(counts: Counts, draw: Draw) -> Counts:
    """Adds the rows that only the coverage counts."""
    unlabelled = None
    if draw.unlabelled is not None:
        unlabelled = SortedScores(np.sort(np.nan_to_num(counts.flip(draw.unlabelled), nan=-np.inf)))
    return replace(counts, unscored=draw.unscored, unlabelled=unlabelled, pool_share=draw.pool_share)


def _losses_and_sizes(rows: Rows, weights: Floats) -> tuple[Floats, Floats]:
    """Each row's Z, as loss − ε·size."""
    losses = 1 - rows.correct
    if rows.judge is None:
        return weights * losses, weights
    # Z = c + (ℓ − ε − c)/π on a labelled row and c elsewhere, where c = trust·(the judge's loss − ε).
    labelled = ~np.isnan(losses)
    stands_for = labelled * (len(losses) / max(1, int(labelled.sum())))
    trusted = TRUST * (1 - stands_for)
    return trusted * (1 - rows.judge) + stands_for * np.nan_to_num(losses), trusted + stands_for


def observed_fdr(sample: Sample, threshold: float) -> float | None:
    fdr = float(sample.fdr(threshold))
    return None if np.isnan(fdr) else fdr
