"""Every kind of certificate, and the one way to check each of them or a bare threshold."""

from typing import Literal, get_args

from selective.core.certificate import Certificate
from selective.core.check import Check, check_sample
from selective.core.classes import ByGroup
from selective.core.delta import Delta
from selective.core.errors import InputError, finite_number
from selective.core.groups import GroupCertificate, GroupCheck
from selective.core.overall import OverallCertificate, OverallCheck
from selective.core.samples.labelled import LabelledRows
from selective.core.triage.certificate import TriageCertificate
from selective.core.triage.check import TriageCheck

AnyFdrCertificate = Certificate | GroupCertificate | OverallCertificate
AnyCertificate = AnyFdrCertificate | TriageCertificate
AnyCheck = Check | GroupCheck | OverallCheck | TriageCheck

# With a threshold for each group, whether ε holds in each of them or for all the answers together.
Promise = Literal["each", "overall"]
PROMISE_KINDS: tuple[Promise, ...] = get_args(Promise)


def kind_for(promise: str) -> type[GroupCertificate | OverallCertificate]:
    if promise not in PROMISE_KINDS:
        raise InputError(f'promise must be "each" or "overall", not {promise!r}.')
    return GroupCertificate if promise == "each" else OverallCertificate


def check_rule(
    certificate: AnyCertificate, fresh: LabelledRows, epsilon: float | None, delta: float | None
) -> AnyCheck:
    """What is left out is the certificate's own."""
    fresh.require_drawn(certificate.decision().cuts)
    return certificate.check_on(fresh, epsilon, fresh.delta_to_check(certificate.delta if delta is None else delta))


def check_one_threshold(fresh: LabelledRows, threshold: float, epsilon: float, delta: float) -> Check:
    fresh.require_drawn([finite_number(threshold, "threshold")])
    return check_sample(fresh.sample, threshold, epsilon, fresh.delta_to_check(delta))


def describe_each(rows: LabelledRows, threshold: float, epsilon: float, delta: float) -> dict[str, Check]:
    """Each group at the whole δ, since a description claims nothing."""
    rows.require_drawn([finite_number(threshold, "threshold")])
    checks = {name: check_sample(sample, threshold, epsilon, Delta(delta)) for name, sample in rows.groups.items()}
    return ByGroup(checks)
