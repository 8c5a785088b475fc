"""Whether new rows were labelled as a triage certificate's claim on missed positives needs."""

import numpy as np

from selective.core.arrays import Floats, Ints
from selective.core.concerns import Concern, Question, Remedy, doubt, supply
from selective.core.kinds import AnyCertificate
from selective.core.triage.audit import ByZone, thinned_zone, uneven_labels
from selective.core.triage.certificate import TriageCertificate
from selective.wording.numbers import percent, setting

_ENOUGH_FOR_A_RATE = 20


def require_auditable(certificate: AnyCertificate, audit_rate: float | None, on_sheets: bool = False) -> None:
    remedy = Remedy("Go on without", {"audit_rate": None})
    if audit_rate is not None and not certificate.is_two_sided:
        raise Question(
            "An audit rate is for a triage certificate. Other claims need a random sample of the answers.", remedy
        )
    if on_sheets and audit_rate not in (None, 1):
        raise Question("A sheet is drawn evenly from all the rows, so it is no audit.", remedy)


def audit_doubt(
    certificate: AnyCertificate, scores: Floats, totals: Ints, labelled: Ints, audit_rate: float | None
) -> Concern | None:
    """Each entry stands for `totals` rows, of which `labelled` have a label."""
    if not (isinstance(certificate, TriageCertificate) and certificate.needs_audit):
        return None
    negative = certificate.decision().counted(scores, None)["called_negative"]
    other = np.isfinite(scores) & ~negative
    rows, known = (ByZone(int(sizes[negative].sum()), int(sizes[other].sum())) for sizes in (totals, labelled))
    if (ratio := uneven_labels(rows, known, audit_rate or 1)) and not (audit_rate and rows == known):
        inside, outside = (percent(part / whole) for part, whole in zip(known, rows, strict=True))
        unlike = f", which is not an audit rate of {setting(audit_rate)}" if audit_rate else ""
        text = (
            f"{inside} of the rows called negative have a label, and {outside} of the others{unlike}. Unless that is "
            "allowed for, the share of missed positives comes out wrong."
        )
        return doubt("random-labels", text, *_rates(ratio, is_exact=known.negative >= _ENOUGH_FOR_A_RATE))
    # A stated rate has been confirmed by the unlabelled rows, or says that every row is there.
    if audit_rate == 1 or (audit_rate and rows != known):
        return None
    certified = ByZone(certificate.called_negative, certificate.rows - certificate.called_negative)
    if ratio := thinned_zone(rows, certified, audit_rate or 1):
        every = Remedy("Every row is here, and the data has changed", {"audit_rate": 1.0})
        here, there = (percent(zones.negative / max(sum(zones), 1)) for zones in (rows, certified))
        unlike = f", which an audit rate of {setting(audit_rate)} does not explain" if audit_rate else ""
        text = (
            f"{here} of these rows are called negative, against {there} of the certificate's{unlike}. If the file "
            "holds only the rows that someone looked at, it hides missed positives."
        )
        return doubt("random-labels", text, *_rates(ratio, is_exact=False), every)
    return None


def _rates(ratio: float, is_exact: bool) -> list[Remedy]:
    """A ratio that rests on the certificate's zones would take a real change for a rate."""
    title = "Give the share of the rows called negative that is audited"
    exact = [Remedy("The audit took that share at random", {"audit_rate": float(f"{ratio:.2g}")})] if is_exact else []
    return [*exact, supply("audit_rate", title)] if ratio < 1 else []
