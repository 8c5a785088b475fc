"""Finding the certificate of one threshold, on one sample or on the best of several."""

from collections.abc import Mapping
from dataclasses import replace

from selective.core.arrays import MOST_EXAMPLES
from selective.core.certificate import Certificate
from selective.core.errors import InputError, checked_targets
from selective.core.methods import DEFAULT_METHOD, METHODS, method_for
from selective.core.methods.base import Method
from selective.core.refusal import Refusal, explain_refusal, fresh_chance, rows_at_present_rates
from selective.core.samples.counts import Counts
from selective.core.samples.units import Sample, observed_fdr
from selective.core.sheet import SheetDesign

_FAR_FEWER = 2 / 3
_FAIR_CHANCE = 0.1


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
    unlabelled = sample.counts.unlabelled
    certificate = Certificate(
        certified=threshold is not None,
        comparison=sample.comparison,
        rows=sample.rows,
        unscored=sample.counts.unscored,
        unlabelled=unlabelled.total if unlabelled else 0,
        unlabelled_answered=int(unlabelled.at_least(threshold)) if unlabelled and threshold is not None else 0,
        pool_share=float(sample.counts.pool_share),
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
    return best_candidate(each, delta)


def best_candidate(each: dict[str, Certificate], delta: float) -> Certificate:
    chosen = max(each, key=lambda name: each[name].coverage)
    return replace(each[chosen], delta=delta, chosen=chosen, candidates=each)


def before_any_round(design: SheetDesign, epsilon: float, delta: float, method: str | None) -> Certificate:
    """The result for a sheet with no complete round."""
    return Certificate(
        certified=False,
        threshold=None,
        comparison=">=",
        bound=None,
        level=delta / len(design.sizes),
        rows=0,
        total_errors=0,
        accepted=0,
        errors=0,
        coverage=0.0,
        pool_share=design.share,
        design=design,
        method=method or DEFAULT_METHOD,
        epsilon=epsilon,
        delta=delta,
        reason="too_few_rows",
        rows_needed=None,
        suggested_epsilon=None,
        steps=(),
    )


def may_yet_pass(refusal: Certificate, sample: Sample, growth: float) -> bool:
    """Whether a sample that many times as large has a fair chance, at the refusal's own δ."""
    if refusal.reason in ("search_missed", "reversed_score"):
        return refusal.reason == "search_missed"
    if not isinstance(sample, Counts):
        return refusal.reason == "too_few_rows"
    rows = round(sample.rows * growth)
    return fresh_chance(sample, rows, refusal.epsilon, refusal.own_delta, METHODS[refusal.method]) >= _FAIR_CHANCE
