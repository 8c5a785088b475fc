"""Describe each group at one threshold."""

from dataclasses import dataclass
from typing import NamedTuple

from selective.core.certificate import Certificate
from selective.core.check import Check
from selective.core.kinds import describe_each
from selective.inputs.dataset import Dataset
from selective.jobs.certify import certify_dataset
from selective.jobs.request import Settings, TargetRequest


@dataclass(frozen=True, kw_only=True)
class GroupsRequest(TargetRequest):
    # By default, the one that is certified for all rows together.
    threshold: float | None = None


class Described(NamedTuple):
    # None, with no groups, if the threshold was to be certified and none was.
    threshold: float | None
    groups: dict[str, Check]
    certificate: Certificate | None


def describe_dataset(dataset: Dataset, threshold: float | None, settings: Settings) -> Described:
    certificate = None
    if threshold is None:
        certificate = certify_dataset(Certificate, dataset, settings).certificate
        if (threshold := certificate.threshold) is None:
            return Described(None, {}, certificate)
    return Described(threshold, describe_each(dataset, threshold, settings.epsilon, settings.delta), certificate)
