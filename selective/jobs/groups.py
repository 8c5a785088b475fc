"""Describe each group at one threshold."""

from dataclasses import dataclass
from typing import NamedTuple

from selective.core.certificate import Certificate
from selective.core.check import Check
from selective.core.groups import describe_each
from selective.inputs.dataset import Dataset
from selective.jobs.certify import certify_single
from selective.jobs.check import require_drawn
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
        certificate = certify_single(dataset, settings).certificate
        if (threshold := certificate.threshold) is None:
            return Described(None, {}, certificate)
    require_drawn(dataset, [threshold])
    return Described(threshold, describe_each(dataset.groups, threshold, settings.epsilon, settings.delta), certificate)
