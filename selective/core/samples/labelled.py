"""All that certifying and checking need to know of labelled rows, whether they came from arrays or from a file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np

from selective.core.arrays import Ints, require_length
from selective.core.classes import Classes
from selective.core.decisions import Decision
from selective.core.delta import Delta
from selective.core.errors import InputError, checked_delta
from selective.core.samples.draw import Draw
from selective.core.samples.ranking import Ranking, ranking_of
from selective.core.samples.rows import Rows
from selective.core.samples.units import Sample, sample_of
from selective.core.triage.counts import BinaryCounts, binary_counts

MOST_GROUPS = 2000


class AtThreshold(Protocol):
    """What a threshold answers of some rows."""

    @property
    def accepted(self) -> int: ...
    @property
    def errors(self) -> int: ...
    @property
    def fdr(self) -> float | None: ...
    @property
    def coverage(self) -> float: ...


class Pooled(NamedTuple):
    accepted: int
    errors: int
    fdr: float | None
    coverage: float


@dataclass(frozen=True, eq=False, kw_only=True)
class LabelledRows:
    rows: Rows = field(repr=False)
    sample: Sample = field(repr=False)
    # The group of each row, and of each of the draw's unlabelled rows.
    row_groups: Classes | None = field(default=None, repr=False)
    unlabelled_groups: Classes | None = field(default=None, repr=False)
    # Of how many candidates these rows are one.
    rivals: int = 1

    @property
    def draw(self) -> Draw:
        return self.rows.draw

    @property
    def earlier_looks(self) -> Sequence[Self]:
        """A sheet's rows as they stood after each complete round but the last."""
        return ()

    @cached_property
    def groups(self) -> dict[str, Sample]:
        assert self.row_groups is not None
        return split_groups(self.rows, self.row_groups, self.unlabelled_groups)

    @cached_property
    def ranking(self) -> Ranking:
        """What each group's scores are worth, for one promise over all of them."""
        present = self.groups
        if self.draw.deleted and self.row_groups is not None:
            present = split_groups(replace(self.rows, draw=Draw()), self.row_groups)
        return ranking_of(self.sample, present, self.draw)

    @cached_property
    def binary_counts(self) -> BinaryCounts:
        """The counts for triage, where `correct` says that a row is positive."""
        return binary_counts(self.rows, self.sample.counts)

    def among(self, rivals: int) -> Self:
        """The same rows as one of several candidates."""
        if rivals == self.rivals:
            return self
        rows = self._as_candidate()
        return replace(self, rows=rows, sample=self.sample if rows is self.rows else sample_of(rows), rivals=rivals)

    def _as_candidate(self) -> Rows:
        return self.rows.as_candidate()

    def delta_to_check(self, total: float) -> Delta:
        """A sheet may be looked at after each of its rounds."""
        return Delta(checked_delta(total)).among("rounds", self.draw.rounds)

    def delta_to_certify(self, total: float) -> Delta:
        """Whatever is certified on one candidate's rows may have been picked for doing best."""
        return self.delta_to_check(total).among("candidates", self.rivals)

    def require_drawn(self, thresholds: Iterable[float]) -> None:
        if self.draw.design:
            self.draw.design.require_reached_by(thresholds, self.rows.lower_is_better)

    def unlabelled_answered(self, decision: Decision) -> int:
        scores = self.draw.unlabelled
        return 0 if scores is None else int(decision.answers(scores, self.unlabelled_groups).sum())

    def pooled(self, decision: Decision, parts: Mapping[str, AtThreshold]) -> Pooled:
        """What a threshold for each group answers in all, from what it answers in each."""
        answering = {name: part for name, part in parts.items() if part.accepted}
        # Every group counted the deleted rows as its own, and wrong.
        recounted = self.draw.deleted * max(len(answering) - 1, 0)
        accepted = sum(part.accepted for part in answering.values()) - recounted
        errors = sum(part.errors for part in answering.values()) - recounted
        evidence = self.sample.evidence
        weights: dict[str, float] = {name: part.accepted for name, part in answering.items()}
        if evidence and evidence.weighted:
            weights = {name: part.coverage * self.groups[name].total_weight for name, part in answering.items()}
        answered = sum(weights.values()) - recounted
        lost = sum(weight * (parts[name].fdr or 0) for name, weight in weights.items()) - recounted
        fdr = None if not accepted else lost / answered if evidence else errors / accepted
        coverage = self.draw.pool_share * (answered + self.unlabelled_answered(decision)) / self.sample.total_weight
        return Pooled(accepted, errors, fdr, coverage)


def split_groups(rows: Rows, groups: Classes, of_unlabelled: Classes | None = None) -> dict[str, Sample]:
    """The sample of each group that has rows, in the order of the names.

    A cluster that spans groups is a unit in each: sharing δ needs no independence between them.
    """
    codes, names = groups
    require_length(codes, len(rows.scores), "groups")
    require_few_groups(int(np.count_nonzero(np.bincount(codes))))
    unlabelled = {}
    if of_unlabelled is not None and rows.draw.unlabelled is not None:
        unlabelled = {name: rows.draw.unlabelled[members] for name, members in _rows_by_group(*of_unlabelled)}
    found = {
        name: sample_of(rows.take(members, unlabelled.get(name)))
        for name, members in _rows_by_group(codes, names)
        if rows.counts is None or rows.counts[members].any()
    }
    # Padding sorts numbered groups by value.
    return {name: found[name] for name in sorted(found, key=lambda name: name.zfill(20) if name.isdecimal() else name)}


def require_few_groups(count: int) -> None:
    if count > MOST_GROUPS:
        raise InputError(f"That makes {count:,} groups; the limit is {MOST_GROUPS:,}. Choose a coarser column.")


def _rows_by_group(codes: Ints, names: Sequence[str]) -> Iterator[tuple[str, Ints]]:
    # Small integers are sorted by counting.
    order = np.argsort(codes.astype(np.uint16) if len(names) <= 2**16 else codes, kind="stable")
    ends = np.cumsum(np.bincount(codes, minlength=len(names)))
    return ((name, rows) for name, rows in zip(names, np.split(order, ends[:-1]), strict=False) if len(rows))
