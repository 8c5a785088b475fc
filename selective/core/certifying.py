"""Finding the certificate of one threshold, on one sample or on the best of several."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal, TypeVar

from selective.core.arrays import MOST_EXAMPLES
from selective.core.certificate import Certificate, FdrCertificate
from selective.core.costs import COST_EPSILONS, Prices, priced
from selective.core.errors import InputError, checked_targets
from selective.core.methods import DEFAULT_METHOD, METHODS, method_for
from selective.core.methods.base import Method
from selective.core.refusal import Reason, Refusal, explain_refusal, fresh_chance, reason_for, rows_at_present_rates
from selective.core.samples.counts import Counts
from selective.core.samples.units import Sample, observed_fdr
from selective.core.sheet import SheetDesign

# How much a refusal says: its reason alone; a target and a size too; or also that size's chance and another method's.
Depth = Literal["none", "brief", "full"]
Found = TypeVar("Found", bound=FdrCertificate)
_FAR_FEWER = 2 / 3
_FAIR_CHANCE = 0.1


def certify_sample(
    sample: Sample, epsilon: float, delta: float, method: str | None, *, advice: Depth = "full"
) -> Certificate:
    epsilon, delta = checked_targets(epsilon, delta)
    procedure = method_for(sample, method)
    search = procedure.run(sample, epsilon, delta)
    threshold = None if search.threshold is None else sample.flip(search.threshold)
    errors, accepted = (0, 0) if threshold is None else sample.counts.at(threshold)
    refusal = Refusal()
    if threshold is None and advice == "none":
        refusal = reason_for(sample, epsilon, delta, procedure)
    elif threshold is None:
        refusal = explain_refusal(sample, epsilon, delta, procedure, search)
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
    return _advised(certificate, sample, procedure) if advice == "full" and isinstance(sample, Counts) else certificate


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
        name: certify_sample(sample, epsilon, delta / len(samples), method, advice="brief")
        for name, sample in samples.items()
    }
    return best_candidate(each, delta)


def merit(certificate: Certificate) -> float:
    """What candidates compete on: their cost if they have one, and otherwise their coverage."""
    return -certificate.costs.cost if certificate.costs else certificate.coverage


def best_candidate(each: dict[str, Certificate], delta: float) -> Certificate:
    chosen = max(each, key=lambda name: merit(each[name]))
    return replace(each[chosen], delta=delta, chosen=chosen, candidates=each)


def before_any_round(design: SheetDesign, epsilon: float, delta: float, method: str | None) -> Certificate:
    """The result for a sheet with too few complete rounds to go by."""
    design = replace(design, look=0)
    return _nothing("too_few_rows", epsilon, delta, method or DEFAULT_METHOD, pool_share=design.share, design=design)


def _nothing(reason: Reason, epsilon: float, delta: float, method: str, **fields: Any) -> Certificate:
    empty: dict[str, Any] = dict.fromkeys(("threshold", "bound", "rows_needed", "suggested_epsilon"))
    empty |= {
        "comparison": ">=",
        "rows": 0,
        "total_errors": 0,
        "accepted": 0,
        "errors": 0,
        "coverage": 0.0,
        "steps": (),
    }
    return Certificate(
        certified=False, reason=reason, epsilon=epsilon, delta=delta, level=delta, method=method, **empty | fields
    )


def cheapest(
    certify_at: Callable[[float, float], Found], everything: Sample, prices: Prices, delta: float
) -> Found | Certificate:
    """`certify_at` takes ε and δ. Every target gets a share of δ, so the one that is picked is certified."""
    found = [certify_at(epsilon, delta / len(COST_EPSILONS)) for epsilon in COST_EPSILONS]
    costs = priced([(each.epsilon, each.coverage, each.fdr) for each in found], everything, prices)
    if costs.epsilon is not None:
        return replace(found[COST_EPSILONS.index(costs.epsilon)], delta=delta, costs=costs)
    loosest = found[-1]
    kept = ("comparison", "rows", "total_errors", "evidence", "unlabelled", "pool_share", "design")
    fields = {name: getattr(loosest, name) for name in kept}
    return _nothing("review_is_cheaper", loosest.epsilon, delta, loosest.method, costs=costs, **fields)


def may_yet_pass(refusal: Certificate, sample: Sample, growth: float) -> bool:
    """Whether a sample that many times as large has a fair chance, at the refusal's own δ."""
    if refusal.reason in ("search_missed", "reversed_score"):
        return refusal.reason == "search_missed"
    if not isinstance(sample, Counts):
        return refusal.reason == "too_few_rows"
    rows = round(sample.rows * growth)
    return fresh_chance(sample, rows, refusal.epsilon, refusal.own_delta, METHODS[refusal.method]) >= _FAIR_CHANCE
