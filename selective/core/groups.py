"""A threshold for each group, with a promise for each."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.arrays import Bools, warn_if_misaligned
from selective.core.certificate import Certificate, FdrCertificate, answers, certify_sample
from selective.core.check import Check, FdrCheck, check_sample, joint_verdict
from selective.core.classes import ByGroup, encode_groups, group_name
from selective.core.decisions import IDK, GroupThresholds
from selective.core.delta import Delta
from selective.core.errors import InputError
from selective.core.monitor.log import Calendar, Claims, Log, Tallies, tally
from selective.core.reading import Columns
from selective.core.refusal import Depth
from selective.core.samples.labelled import LabelledRows
from selective.core.samples.units import Sample

# Sizes and targets to try cost far more than certifying, so of many refused groups only the largest get them.
MOST_ADVISED = 20
_MOST_CLAIM_PERIODS = 500_000


@dataclass(frozen=True, kw_only=True)
class GroupedCertificate(FdrCertificate):
    """The kinds whose rule has a threshold for each group."""

    plain_columns = Columns(score="score", prediction="prediction", group="group")

    @abstractmethod
    def decision(self) -> GroupThresholds: ...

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

    def _decision(self, thresholds: Mapping[str, float | None]) -> GroupThresholds:
        return GroupThresholds(thresholds, self.comparison, self.provenance.group_spellings if self.provenance else {})

    def _groups_met(self, fresh: LabelledRows) -> tuple[dict[str, float], tuple[str, ...], tuple[str, ...]]:
        """The thresholds of the groups that have fresh rows, the certified groups that have none, and the new ones."""
        known = self.decision().thresholds
        certified = {name: threshold for name, threshold in known.items() if threshold is not None}
        thresholds = {name: certified[name] for name in fresh.groups if name in certified}
        missing = tuple(name for name in certified if name not in fresh.groups)
        return thresholds, missing, tuple(name for name in fresh.groups if name not in known)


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
    claims_within_groups = True

    groups: dict[str, Certificate] = field(default_factory=dict, repr=False, hash=False)
    # Further keys that stand for the group of missing values. Only the migration from format 1 sets any.
    missing_as: tuple[str, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "groups", ByGroup(self.groups))

    @classmethod
    def of(cls, rows: LabelledRows, epsilon: float, delta: Delta, method: str | None, advice: Depth) -> Self:
        delta = delta.among("groups", len(rows.groups))
        own = delta.for_one_of("groups")
        groups = {
            name: certify_sample(sample, epsilon, own, method, Depth.NONE) for name, sample in rows.groups.items()
        }
        if advice:
            refused = [name for name, part in groups.items() if not part.certified]
            for name in sorted(refused, key=lambda name: -groups[name].rows)[:MOST_ADVISED]:
                groups[name] = with_advice(groups[name], rows.groups[name])
        decision = GroupThresholds({name: part.threshold for name, part in groups.items()}, rows.sample.comparison)
        return cls(
            certified=any(part.certified for part in groups.values()),
            groups=groups,
            **rows.pooled(decision, groups)._asdict(),
            **cls.facts(rows.sample, epsilon, delta, next(iter(groups.values())).method),
        )

    @property
    def tests(self) -> list[Certificate]:
        return list(self.groups.values())

    def samples_tested(self, rows: LabelledRows) -> list[Sample]:
        return list(rows.groups.values())

    def decision(self) -> GroupThresholds:
        keys = self._keys()
        return self._decision({name: None if key is None else self.groups[key].threshold for name, key in keys.items()})

    def check_on(self, fresh: LabelledRows, epsilon: float | None, delta: Delta) -> "GroupCheck":
        epsilon = self.epsilon if epsilon is None else epsilon
        thresholds, missing, unseen = self._groups_met(fresh)
        delta = delta.among("groups", max(len(thresholds) + len(missing), 1))
        checks = {
            name: check_sample(fresh.groups[name], threshold, epsilon, delta.for_one_of("groups"))
            for name, threshold in thresholds.items()
        }
        answered = fresh.pooled(self.decision(), checks)
        return GroupCheck(
            verdict=joint_verdict([check.verdict for check in checks.values()], complete=not missing),
            accepted=answered.accepted,
            errors=answered.errors,
            coverage=answered.coverage,
            groups=checks,
            missing=missing,
            unseen=unseen,
            **GroupCheck.facts(fresh.sample, epsilon, delta),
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

    def _keys(self) -> dict[str, str | None]:
        """The key in `groups` for each group's name. None for a name that fits several, which is answered in none."""
        keys: dict[str, str | None] = {}
        for name, key in [*((group_name(key), key) for key in self.groups), *(("", key) for key in self.missing_as)]:
            keys[name] = None if name in keys else key
        return keys


@dataclass(frozen=True, kw_only=True)
class GroupCheck(FdrCheck):
    """A check of each certified group's threshold at δ/G.

    `missing` groups are certified but have no rows in the new data. `unseen` groups have rows there, but the
    certificate never met them, so they are never answered. `coverage` is over all the new rows.
    """

    groups: dict[str, Check] = field(hash=False)
    missing: tuple[str, ...]
    unseen: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "groups", ByGroup(self.groups))


def with_advice(group: Certificate, sample: Sample) -> Certificate:
    """A refused group's result again, with a size and a target to try."""
    return certify_sample(sample, group.epsilon, group.shared_delta, group.method, Depth.BRIEF)
