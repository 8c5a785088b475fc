"""Whether a saved certificate's numbers support its claim.

This catches a changed ε, δ or count. A changed threshold can only be caught against the data.
"""

import math
from collections.abc import Collection

from selective.core.arrays import MOST_EXAMPLES
from selective.core.bounds import passes
from selective.core.certificate import Certificate
from selective.core.errors import checked_targets
from selective.core.groups import GroupCertificate
from selective.core.methods import method_named
from selective.core.methods.base import SLACK, Search


def supports_claim(certificate: Certificate | GroupCertificate) -> bool:
    """Raises InputError for an ε, δ or method that no certificate could have."""
    checked_targets(certificate.epsilon, certificate.delta)
    method = method_named(certificate.method)
    if not _counted(certificate) or (certificate.evidence and not method.takes_evidence):
        return False
    if isinstance(certificate, GroupCertificate):
        parts = certificate.groups.values()
        return (
            _share_delta(certificate, parts)
            and all(part.comparison == certificate.comparison for part in parts)
            and certificate.certified == any(part.certified for part in parts)
        )
    if certificate.candidates or certificate.chosen is not None:
        winner = certificate.candidates.get(certificate.chosen) if certificate.chosen is not None else None
        return (
            winner is not None
            and _share_delta(certificate, certificate.candidates.values())
            and _claim(certificate) == _claim(winner)
        )
    search = Search(*(getattr(certificate, name) for name in Search._fields))
    settings = certificate.rows, certificate.epsilon, certificate.delta
    return 0 < certificate.level <= 0.5 * SLACK and _passed(certificate) and method.supports(search, *settings)


def _counted(certificate: Certificate | GroupCertificate) -> bool:
    if not (0 <= certificate.errors <= certificate.accepted <= certificate.rows <= MOST_EXAMPLES and certificate.rows):
        return False
    if certificate.evidence and certificate.evidence.weighted:
        return 0 <= certificate.coverage <= SLACK
    return math.isclose(certificate.coverage, certificate.accepted / certificate.rows)


def _share_delta(whole: Certificate | GroupCertificate, parts: Collection[Certificate]) -> bool:
    return (
        math.isclose(sum(part.delta for part in parts), whole.delta)
        and all((part.epsilon, part.method) == (whole.epsilon, whole.method) for part in parts)
        and all(map(supports_claim, parts))
    )


def _claim(certificate: Certificate) -> tuple[object, ...]:
    fields = ("certified", "threshold", "comparison", "bound", "level", "rows", "accepted", "errors", "evidence")
    return tuple(getattr(certificate, name) for name in fields)


def _passed(certificate: Certificate) -> bool:
    if certificate.threshold is None or certificate.bound is None:
        return not certificate.certified and certificate.threshold is None and certificate.accepted == 0
    if not (certificate.certified and 0 < certificate.bound <= certificate.epsilon):
        return False
    if certificate.evidence is None:
        level = min(certificate.level, certificate.delta) * SLACK
        return bool(passes(certificate.errors, certificate.accepted, certificate.bound, level))
    # The units are not saved. With clusters, the FDR shown includes those that were set aside and never tested.
    evidence = certificate.evidence
    units = evidence.clusters or certificate.accepted
    enough = evidence.judged or bool(passes(0, units, certificate.bound, certificate.delta * SLACK))
    return enough and (evidence.clustered or (certificate.fdr or 0) < certificate.bound)
