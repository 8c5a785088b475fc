"""Groups of rows: a description at one threshold, or a certified threshold for each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.arrays import Bools, Ints, require_length, warn_if_misaligned
from selective.core.certificate import Certificate, FdrCertificate, answers
from selective.core.certifying import certify_sample
from selective.core.check import Check, Verdict, check_sample, joint_verdict
from selective.core.classes import ByGroup, Classes, encode_groups, group_name
from selective.core.decisions import IDK, GroupThresholds
from selective.core.errors import InputError, checked_targets
from selective.core.guarantee import LabelledRows
from selective.core.monitor.log import Calendar, Claims, Log, Tallies, tally
from selective.core.reading import Columns
from selective.core.results import Result
from selective.core.samples.evidence import Evidence
from selective.core.samples.rows import Rows
from selective.core.samples.units import Sample, UnitSample, sample_of

Promise = Literal["each", "overall"]
PROMISE_KINDS: tuple[Promise, ...] = get_args(Promise)
MOST_GROUPS = 2000
# Sizes and targets to try cost far more than certifying, so of many refused groups only the largest get them.
MOST_ADVISED = 20
_MOST_CLAIM_PERIODS = 500_000


@dataclass(frozen=True, kw_only=True)
class GroupedCertificate(FdrCertificate):
    """The kinds whose rule has a threshold for each group."""

    plain_columns = Columns(score="score", prediction="prediction", group="group")
    promise: ClassVar[Promise]

    def accepts(self, scores: ArrayLike, groups: ArrayLike) -> Bools:
        """Which rows the classifier answers. A missing or infinite score is never answered.

        Parameters
        ----------
        scores : array_like of float
            New rows' scores, from the same model. A claim holds if its group's rows are like those it was certified on.
        groups : array_like
            Each row's group, paired with `scores` by position.

        Returns
        -------
        ndarray of bool

        Examples
        --------
        >>> import selective
        >>> certificate = selective.certify_groups([0.9, 0.9], [398, 80], ["print", "scan"], counts=[400, 100])
        >>> certificate.accepts([0.95, 0.95, 0.95], ["print", "scan", "fax"]).tolist()
        [True, False, False]
        """
        warn_if_misaligned(scores=scores, groups=groups)
        return self.decision().answers(scores, encode_groups(groups))

    def predict(
        self, scores: ArrayLike, predictions: ArrayLike, groups: ArrayLike, *, abstain: object = IDK
    ) -> NDArray[np.object_]:
        """Each row's prediction, or `abstain` where its score does not reach its group's threshold.

        Parameters
        ----------
        scores : array_like of float
            New rows' scores, as for `accepts`.
        predictions : array_like
            The model's answer on each row.
        groups : array_like
            Each row's group.
        abstain : object, default "IDK"
            What stands for "I don't know".

        Returns
        -------
        ndarray of object

        Examples
        --------
        >>> import selective
        >>> certificate = selective.certify_groups([0.9, 0.9], [398, 80], ["print", "scan"], counts=[400, 100])
        >>> certificate.predict([0.95, 0.95], ["cat", "dog"], ["print", "scan"]).tolist()
        ['cat', 'IDK']
        """
        warn_if_misaligned(scores=scores, predictions=predictions, groups=groups)
        return answers(self.decision().answers(scores, encode_groups(groups)), predictions, abstain)


@dataclass(frozen=True, kw_only=True)
class GroupCertificate(GroupedCertificate):
    """One certificate per group, each at δ/G, so that all their claims hold together with probability 1 − δ.

    `certified` means that at least one group has a threshold. The others, and unseen groups, always abstain.

    Attributes
    ----------
    groups : dict of str to Certificate
        Each group's own result. A group is found under any spelling: True, "True" or "true".
    rows, total_errors, accepted, errors, coverage, evidence
        As in `Certificate`, over all the groups.
    warnings : tuple of str
        Signs that the guarantee's assumptions may not hold.
    """

    kind = "groups"
    promise = "each"

    groups: dict[str, Certificate] = field(repr=False, hash=False)
    # Further keys that stand for the group of missing values. Only the migration from format 1 sets any.
    missing_as: tuple[str, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "groups", ByGroup(self.groups))

    @property
    def parts(self) -> Mapping[str, Certificate]:
        return self.groups

    @property
    def lacks_rows(self) -> bool:
        return any(part.lacks_rows for part in self.groups.values())

    def decision(self) -> GroupThresholds:
        thresholds = {name: None if key is None else self.groups[key].threshold for name, key in self._keys().items()}
        return GroupThresholds(thresholds, self.comparison, self.provenance.group_spellings if self.provenance else {})

    def check_on(self, fresh: LabelledRows, epsilon: float | None, delta: float) -> "GroupCheck":
        epsilon, delta = checked_targets(self.epsilon if epsilon is None else epsilon, delta)
        groups = fresh.groups
        keys = self._keys()
        known = self.decision().thresholds
        thresholds = {name: value for name in groups if (value := known.get(name)) is not None}
        found = {keys[name] for name in thresholds}
        missing = tuple(key for key, part in self.groups.items() if part.certified and key not in found)
        share = delta / (len(thresholds) + len(missing))
        checks = {name: check_sample(groups[name], value, epsilon, share) for name, value in thresholds.items()}
        return GroupCheck(
            verdict=joint_verdict([check.verdict for check in checks.values()], complete=not missing),
            epsilon=epsilon,
            delta=delta,
            groups=checks,
            missing=missing,
            unseen=tuple(name for name in groups if name not in known),
            **_totals(groups, checks),
        )

    def claims_on(self, log: Log, periods: Calendar) -> Claims:
        answered = self.decision().answers(log.scores, log.groups)
        assert log.groups is not None
        targets = {key: part.epsilon for key, part in self.groups.items() if part.certified}
        length = len(periods.starts)
        if len(targets) * length > _MOST_CLAIM_PERIODS:
            raise InputError(f"{len(targets):,} groups over {length:,} periods are too many. Choose a longer period.")
        # One calendar after another, with a last one for the groups that have no claim.
        places: dict[str | None, int] = {key: place for place, key in enumerate(targets)}
        keys = self._keys()
        offsets = length * np.array([places.get(keys.get(name), len(targets)) for name in log.groups.names])
        chained = Calendar(periods.starts * (len(targets) + 1), periods.codes + offsets[log.groups.codes])
        each = np.reshape(tally(log, chained, answered, log.labelled - log.hits), (len(Tallies._fields), -1, length))
        return Claims("groups", targets, Tallies(*each.sum(axis=1)), Tallies(*each[:, :-1]))

    def supports_claim(self) -> bool:
        parts = self.groups.values()
        return (
            self._counts_add_up()
            and self._parts_share(self.own_delta)
            and all(part.comparison == self.comparison for part in parts)
            and len({each.evidence and each.evidence.kinds for each in (self, *parts)}) == 1
            and self.certified == any(part.certified for part in parts)
            and self.groups.keys() >= set(self.missing_as)
        )

    def _keys(self) -> dict[str, str | None]:
        """The key in `groups` for each group's name. None for a name that fits several, which is answered in none."""
        keys: dict[str, str | None] = {}
        for name, key in [*((group_name(key), key) for key in self.groups), *(("", key) for key in self.missing_as)]:
            keys[name] = None if name in keys else key
        return keys


@dataclass(frozen=True, kw_only=True)
class GroupCheck(Result):
    """A check of each certified group's threshold at δ/G.

    `missing` groups are certified but have no rows in the new data. `unseen` groups have rows there, but the
    certificate never met them, so they are never answered. `coverage` is over all the new rows.
    """

    verdict: Verdict
    rows: int
    accepted: int
    errors: int
    coverage: float
    epsilon: float
    delta: float
    groups: dict[str, Check] = field(hash=False)
    missing: tuple[str, ...]
    unseen: tuple[str, ...] = ()
    evidence: Evidence | None = None
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "groups", ByGroup(self.groups))


def checked_promise(promise: object) -> Promise:
    if promise not in PROMISE_KINDS:
        raise InputError(f'promise must be "each" or "overall", not {promise!r}.')
    return "each" if promise == "each" else "overall"


def require_few_groups(count: int) -> None:
    if count > MOST_GROUPS:
        raise InputError(f"That makes {count:,} groups; the limit is {MOST_GROUPS:,}. Choose a coarser column.")


def in_reading_order(names: Iterable[str]) -> list[str]:
    """Padding sorts numbered groups by value."""
    return sorted(names, key=lambda name: name.zfill(20) if name.isdecimal() else name)


def _rows_by_group(codes: Ints, names: Sequence[str]) -> Iterator[tuple[str, Ints]]:
    # Small integers are sorted by counting.
    order = np.argsort(codes.astype(np.uint16) if len(names) <= 2**16 else codes, kind="stable")
    ends = np.cumsum(np.bincount(codes, minlength=len(names)))
    return ((name, rows) for name, rows in zip(names, np.split(order, ends[:-1]), strict=False) if len(rows))


def split_groups(rows: Rows, groups: Classes, of_unlabelled: Classes | None = None) -> dict[str, Sample]:
    """The sample of each group that has rows, in the order of the names.

    A cluster that spans groups is a unit in each: sharing δ needs no independence between them.
    """
    codes, names = groups
    require_length(codes, len(rows.scores), "groups")
    require_few_groups(int(np.count_nonzero(np.bincount(codes))))
    unlabelled = {}
    if of_unlabelled is not None and rows.unlabelled is not None:
        unlabelled = {name: rows.unlabelled[members] for name, members in _rows_by_group(*of_unlabelled)}
    found = {
        name: sample_of(replace(rows.take(members), unlabelled=unlabelled.get(name)))
        for name, members in _rows_by_group(codes, names)
        if rows.counts is None or rows.counts[members].any()
    }
    return {name: found[name] for name in in_reading_order(found)}


def describe_each(groups: Mapping[str, Sample], threshold: float, epsilon: float, delta: float) -> dict[str, Check]:
    return ByGroup({name: check_sample(sample, threshold, epsilon, delta) for name, sample in groups.items()})


def certify_each(
    groups: Mapping[str, Sample], epsilon: float, delta: float, method: str | None, *, advise: bool = True
) -> GroupCertificate:
    epsilon, delta = checked_targets(epsilon, delta)
    share = delta / len(groups)
    each = {name: certify_sample(sample, epsilon, share, method, advice="none") for name, sample in groups.items()}
    refused = sorted((name for name, part in each.items() if not part.certified), key=lambda name: -each[name].rows)
    for name in refused[:MOST_ADVISED] if advise else ():
        each[name] = certify_sample(groups[name], epsilon, share, method, advice="brief")
    parts = list(each.values())
    return GroupCertificate(
        certified=any(part.certified for part in parts),
        comparison=parts[0].comparison,
        total_errors=sum(part.total_errors for part in parts),
        method=parts[0].method,
        epsilon=epsilon,
        delta=delta,
        groups=each,
        fdr=_pooled_fdr(groups, each),
        **_totals(groups, each),
    )


def _pooled_fdr(groups: Mapping[str, Sample], each: Mapping[str, Certificate]) -> float | None:
    answered = {name: part.coverage * groups[name].total_weight for name, part in each.items() if part.certified}
    wrong = sum(weight * (each[name].fdr or 0) for name, weight in answered.items())
    return wrong / sum(answered.values()) if answered else None


def _totals(groups: Mapping[str, Sample], results: Mapping[str, Certificate | Check]) -> dict[str, Any]:
    """The fields that describe all the groups' rows together."""
    rows, accepted = sum(sample.rows for sample in groups.values()), sum(part.accepted for part in results.values())
    first, coverage = next(iter(groups.values())), accepted / rows
    evidence = first.overall_evidence if isinstance(first, UnitSample) else None
    if evidence and evidence.weighted:
        answered = sum(part.coverage * groups[name].total_weight for name, part in results.items())
        coverage = answered / sum(sample.total_weight for sample in groups.values())
    errors = sum(part.errors for part in results.values())
    return {"rows": rows, "accepted": accepted, "errors": errors, "coverage": coverage, "evidence": evidence}
