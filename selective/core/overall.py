"""A threshold for each group, under one promise about all the answers together."""

from dataclasses import dataclass, field, replace
from typing import Self

from selective.core.certificate import Certificate, certify_sample
from selective.core.check import check_sample
from selective.core.classes import ByGroup
from selective.core.decisions import GroupThresholds
from selective.core.delta import Delta
from selective.core.groups import GroupCheck, GroupedCertificate
from selective.core.monitor.log import Calendar, Claims, Log, stacked, tally
from selective.core.refusal import Depth, Refusal
from selective.core.samples.labelled import LabelledRows
from selective.core.samples.ranking import FEWEST_ROWS
from selective.core.samples.units import Sample, sample_of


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

    @classmethod
    def at(cls, oriented: float | None, sample: Sample) -> Self:
        if oriented is None:
            return cls(threshold=None, rows=sample.rows, accepted=0, errors=0)
        errors, accepted = sample.counts.at(oriented)
        return cls(threshold=sample.flip(oriented), rows=sample.rows, accepted=accepted, errors=errors)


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
    test : Certificate or None
        Of the other rows, on the score that those learnt. The bound rests on it, and it explains a refusal. None if
        reviewing everything is cheaper, or a sheet has too few labels yet.
    """

    kind = "overall"
    needs_same_mix = True

    groups: dict[str, GroupShare] = field(default_factory=dict, repr=False, hash=False)
    learning_rows: int = 0
    test: Certificate | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "groups", ByGroup(self.groups))

    @classmethod
    def of(cls, rows: LabelledRows, epsilon: float, delta: Delta, method: str | None, advice: Depth) -> Self:
        test = certify_sample(_certifying(rows), epsilon, delta, method, min(advice, Depth.BRIEF))
        cuts = _oriented_thresholds(rows, test.threshold)
        groups = {name: GroupShare.at(cuts.get(name), sample) for name, sample in rows.groups.items()}
        decision = GroupThresholds({name: group.threshold for name, group in groups.items()}, rows.sample.comparison)
        answered = rows.pooled(decision, groups if len(groups) > 1 else dict.fromkeys(groups, test))
        return cls(
            certified=test.certified,
            refusal=Refusal(test.reason),
            groups=groups,
            learning_rows=rows.ranking.learning_rows if len(groups) > 1 else 0,
            test=test,
            **answered._asdict(),
            **cls.facts(rows.sample, epsilon, delta, test.method),
        )

    @classmethod
    def has_enough(cls, rows: LabelledRows) -> bool:
        return len(rows.rows.scores) >= FEWEST_ROWS or len(rows.groups) == 1

    @property
    def bound(self) -> float | None:
        return self.test.bound if self.test else None

    @property
    def tests(self) -> list[Certificate]:
        return [self.test] if self.test else []

    def samples_tested(self, rows: LabelledRows) -> list[Sample]:
        return [_certifying(rows)]

    def decision(self) -> GroupThresholds:
        return self._decision({name: group.threshold for name, group in self.groups.items()})

    def check_on(self, fresh: LabelledRows, epsilon: float | None, delta: Delta) -> OverallCheck:
        epsilon = self.epsilon if epsilon is None else epsilon
        decision = self.decision()
        # With 1 for an answer and 0 for none, the whole rule is one threshold.
        answered = decision.answers(fresh.rows.scores, fresh.row_groups).astype(float)
        together = replace(fresh.rows.as_candidate(), scores=answered, lower_is_better=False)
        whole = check_sample(sample_of(replace(together, draw=fresh.draw.for_part())), 1, epsilon, delta)
        thresholds, missing, unseen = self._groups_met(fresh)
        groups = {
            name: check_sample(fresh.groups[name], threshold, epsilon, Delta(delta.total))
            for name, threshold in thresholds.items()
        }
        return OverallCheck(
            verdict=whole.verdict,
            accepted=whole.accepted,
            errors=whole.errors,
            fdr=whole.fdr,
            lower=whole.lower,
            upper=whole.upper,
            coverage=fresh.pooled(decision, groups).coverage,
            groups=groups,
            missing=missing,
            unseen=unseen,
            **OverallCheck.facts(fresh.sample, epsilon, delta),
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


def _certifying(rows: LabelledRows) -> Sample:
    """A single group has nothing to be set against, so it is certified as it is."""
    return rows.ranking.certifying if len(rows.groups) > 1 else rows.sample


def _oriented_thresholds(rows: LabelledRows, certified: float | None) -> dict[str, float]:
    if certified is None:
        return {}
    if len(rows.groups) > 1:
        return rows.ranking.thresholds(certified)
    return dict.fromkeys(rows.groups, rows.sample.flip(certified))
