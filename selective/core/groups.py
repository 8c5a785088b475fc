"""Groups of rows: a description at one threshold, or a certified threshold for each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.arrays import Bools, Ints, number_array, require_length, warn_if_misaligned
from selective.core.certificate import IDK, Certificate, answers, certify_sample
from selective.core.check import Check, Verdict, check_sample
from selective.core.classes import ByGroup, encode_groups, spelling
from selective.core.errors import InputError, checked_targets
from selective.core.results import Result
from selective.core.samples.counts import Comparison
from selective.core.samples.evidence import Evidence
from selective.core.samples.rows import Rows
from selective.core.samples.units import Sample, UnitSample, sample_of
from selective.version import __version__

MOST_GROUPS = 2000


@dataclass(frozen=True, kw_only=True)
class GroupCertificate(Result):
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

    certified: bool
    comparison: Comparison
    rows: int
    total_errors: int
    accepted: int
    errors: int
    coverage: float
    method: str
    epsilon: float
    delta: float
    groups: dict[str, Certificate] = field(repr=False, hash=False)
    evidence: Evidence | None = None
    warnings: tuple[str, ...] = ()
    input: dict[str, Any] | None = field(default=None, repr=False, hash=False)
    package_version: str = field(default=__version__, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "groups", ByGroup(self.groups))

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
        return self._accepts(scores, groups)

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
        return answers(self._accepts(scores, groups), predictions, abstain)

    def _accepts(self, scores: ArrayLike, groups: ArrayLike) -> Bools:
        return accepted_by_group(self, number_array(scores, "scores"), *encode_groups(groups, name=self._key))

    def _key(self, group: object) -> str:
        key = cast(ByGroup[Certificate], self.groups).key_of(group)
        return spelling(group) if key is None else key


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


def rows_by_group(codes: Ints, names: Sequence[str]) -> Iterator[tuple[str, Ints]]:
    order = np.argsort(codes, kind="stable")
    ends = np.cumsum(np.bincount(codes, minlength=len(names)))
    return ((name, rows) for name, rows in zip(names, np.split(order, ends[:-1]), strict=False) if len(rows))


def accepted_by_group(certificate: GroupCertificate, scores: NDArray[Any], codes: Ints, names: Sequence[str]) -> Bools:
    require_length(codes, len(scores), "groups")
    accepted = np.zeros(len(scores), dtype=bool)
    for name, rows in rows_by_group(codes, names):
        if name in certificate.groups:
            accepted[rows] = certificate.groups[name].accepts(scores[rows])
    return accepted


def split_groups(rows: Rows, codes: Ints, names: Sequence[str]) -> dict[str, Sample]:
    """The sample of each group that has rows, in the order of the names.

    A cluster that spans groups is a unit in each: sharing δ needs no independence between them.
    """
    require_length(codes, len(rows.scores), "groups")
    if (present := np.count_nonzero(np.bincount(codes))) > MOST_GROUPS:
        raise InputError(f"That makes {present:,} groups; the limit is {MOST_GROUPS:,}. Choose a coarser column.")
    found = {
        name: sample_of(rows.take(members))
        for name, members in rows_by_group(codes, names)
        if rows.counts is None or rows.counts[members].any()
    }
    # Padding sorts numbered groups by value.
    return {name: found[name] for name in sorted(found, key=lambda name: name.zfill(20) if name.isdecimal() else name)}


def describe_each(groups: Mapping[str, Sample], threshold: float, epsilon: float, delta: float) -> dict[str, Check]:
    return ByGroup({name: check_sample(sample, threshold, epsilon, delta) for name, sample in groups.items()})


def certify_each(groups: Mapping[str, Sample], epsilon: float, delta: float, method: str | None) -> GroupCertificate:
    epsilon, delta = checked_targets(epsilon, delta)
    share = delta / len(groups)
    each = {name: certify_sample(sample, epsilon, share, method, advise=False) for name, sample in groups.items()}
    parts = list(each.values())
    return GroupCertificate(
        certified=any(part.certified for part in parts),
        comparison=parts[0].comparison,
        total_errors=sum(part.total_errors for part in parts),
        method=parts[0].method,
        epsilon=epsilon,
        delta=delta,
        groups=each,
        **_totals(groups, each),
    )


def check_each(groups: Mapping[str, Sample], certificate: GroupCertificate, epsilon: float, delta: float) -> GroupCheck:
    epsilon, delta = checked_targets(epsilon, delta)
    certified = [key for key, part in certificate.groups.items() if part.certified]
    keys = {name: certificate._key(name) for name in groups}
    parts = {name: part for name, key in keys.items() if (part := certificate.groups.get(key))}
    thresholds = {name: part.threshold for name, part in parts.items() if part.threshold is not None}
    found = {keys[name] for name in thresholds}
    missing = tuple(key for key in certified if key not in found)
    checks = {
        name: check_sample(groups[name], threshold, epsilon, delta / (len(thresholds) + len(missing)))
        for name, threshold in thresholds.items()
    }
    verdicts = {check.verdict for check in checks.values()}
    verdict: Verdict = "supported" if verdicts == {"supported"} and not missing else "inconclusive"
    return GroupCheck(
        verdict="violated" if "violated" in verdicts else verdict,
        epsilon=epsilon,
        delta=delta,
        groups=checks,
        missing=missing,
        unseen=tuple(name for name in groups if name not in parts),
        **_totals(groups, checks),
    )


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
