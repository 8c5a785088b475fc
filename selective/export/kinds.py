"""The kinds of certificate, each with what saving it and making its rule need to know."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from selective.core.certificate import Certificate
from selective.core.classes import ByGroup, group_name
from selective.core.errors import InputError
from selective.core.groups import GroupCertificate
from selective.core.triage.certificate import TriageCertificate, supports_claims
from selective.core.verification import supports_claim
from selective.export import schema
from selective.inputs.columns import Columns
from selective.rules.rule import Decision, GroupThresholds, OneThreshold, Zones
from selective.wording import certificates, triage

AnyCertificate = Certificate | GroupCertificate | TriageCertificate


class Kind(NamedTuple):
    # The saved `kind`.
    name: str
    result: type[AnyCertificate]
    saved: type[Struct]
    adds_up: Callable[[Any], bool]
    assumptions: Callable[[Any], Sequence[str]]
    decision: Callable[[Any], Decision]
    # What the rule of a certificate from arrays reads.
    plain_columns: Columns


def _group_thresholds(certificate: GroupCertificate) -> GroupThresholds:
    # Format 1 spelled groups from arrays as Python prints them. A name that then fits several is answered in none.
    groups = ByGroup(certificate.groups)
    names = dict.fromkeys([*map(group_name, groups), *[""] * ("" in groups)])
    return GroupThresholds({name: groups[name].threshold if name in groups else None for name in names})


KINDS = (
    Kind(
        "threshold",
        Certificate,
        schema.OneThreshold,
        supports_claim,
        certificates.assumptions,
        lambda certificate: OneThreshold(certificate.threshold),
        Columns(score="score", prediction="prediction"),
    ),
    Kind(
        "groups",
        GroupCertificate,
        schema.PerGroup,
        supports_claim,
        certificates.assumptions,
        _group_thresholds,
        Columns(score="score", prediction="prediction", group="group"),
    ),
    Kind(
        "triage",
        TriageCertificate,
        schema.Triage,
        supports_claims,
        lambda _: triage.ASSUMPTIONS,
        lambda certificate: Zones(certificate.lower, certificate.upper),
        Columns(score="score", positive_only=True),
    ),
)


def kind_of(certificate: object) -> Kind:
    for kind in KINDS:
        if isinstance(certificate, kind.result):
            return kind
    raise InputError(f"This needs a certificate, not {type(certificate).__name__}. load_certificate opens a saved one.")
