"""Finding the certificate of one threshold, on one sample or on the best of several."""

from collections.abc import Mapping
from dataclasses import replace

from selective.core.arrays import MOST_EXAMPLES
from selective.core.certificate import Certificate
from selective.core.errors import InputError, checked_targets
from selective.core.methods import method_for
from selective.core.methods.base import Method
from selective.core.refusal import Refusal, explain_refusal, fresh_chance, rows_at_present_rates
from selective.core.samples.counts import Counts
from selective.core.samples.units import Sample, observed_fdr

_FAR_FEWER = 2 / 3


def certify_sample(
    sample: Sample, epsilon: float, delta: float, method: str | None, *, advise: bool = True
) -> Certificate:
    """Without `advise`, a refusal leaves out the slower advice: a fresh sample's chance, and another method's size."""
    epsilon, delta = checked_targets(epsilon, delta)
    procedure = method_for(sample, method)
    search = procedure.run(sample, epsilon, delta)
    threshold = None if search.threshold is None else sample.flip(search.threshold)
    errors, accepted = (0, 0) if threshold is None else sample.counts.at(threshold)
    refusal = explain_refusal(sample, epsilon, delta, procedure, search) if threshold is None else Refusal()
    certificate = Certificate(
        certified=threshold is not None,
        comparison=sample.comparison,
        rows=sample.rows,
        unscored=sample.counts.unscored,
        total_errors=sample.total_errors,
        accepted=accepted,
        errors=errors,
        fdr=None if threshold is None else observed_fdr(sample, threshold),
        coverage=0.0 if threshold is None else float(sample.coverage(threshold)),
        method=procedure.name,
        epsilon=epsilon,
        delta=delta,
        evidence=sample.evidence,
        **search._asdict(),
        **refusal._asdict(),
    )
    return _advised(certificate, sample, procedure) if advise and isinstance(sample, Counts) else certificate


def _advised(certificate: Certificate, counts: Counts, method: Method) -> Certificate:
    needed = certificate.rows_needed
    targets = (certificate.epsilon, certificate.delta)
    if needed and needed <= MOST_EXAMPLES:
        certificate = replace(certificate, rows_needed_chance=fresh_chance(counts, needed, *targets, method))
    if certificate.reason == "too_few_rows" and (other := method.alternative):
        certifies_now = other.threshold(counts, *targets) is not None
        fewer = counts.rows if certifies_now else rows_at_present_rates(counts, *targets, other)
        if fewer and (needed is None or fewer <= _FAR_FEWER * needed):
            certificate = replace(certificate, uniform_rows_needed=fewer)
    return certificate


def certify_candidates(samples: Mapping[str, Sample], epsilon: float, delta: float, method: str | None) -> Certificate:
    """Certify each of S candidates at δ/S, and keep the first of those with the most coverage."""
    epsilon, delta = checked_targets(epsilon, delta)
    if not samples:
        raise InputError("There are no candidates to compare.")
    each = {
        name: certify_sample(sample, epsilon, delta / len(samples), method, advise=False)
        for name, sample in samples.items()
    }
    chosen = max(each, key=lambda name: each[name].coverage)
    return replace(each[chosen], delta=delta, chosen=chosen, candidates=each)
