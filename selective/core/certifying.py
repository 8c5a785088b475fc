"""The one way to certify. Arrays, files and the dashboard differ only in how they get their rows.

    for each candidate, target and look:  certify at its share of δ;  keep the best

All those claims hold together, so whichever is kept is certified.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from selective.core.certificate import Certificate, FdrCertificate
from selective.core.costs import COST_EPSILONS, Prices, priced
from selective.core.delta import Delta
from selective.core.errors import InputError
from selective.core.groups import MOST_ADVISED
from selective.core.guarantee import Guarantee
from selective.core.methods import DEFAULT_METHOD, METHODS
from selective.core.methods.uniform import UNIFORM
from selective.core.refusal import Depth, Refusal, fresh_chance
from selective.core.samples.counts import Counts
from selective.core.samples.labelled import LabelledRows
from selective.core.samples.units import Sample
from selective.core.sheet import SheetDesign
from selective.core.triage.certificate import TriageCertificate, certify_zones
from selective.core.triage.counts import ClaimName

Kind = TypeVar("Kind", bound=FdrCertificate)
Found = TypeVar("Found", bound=Guarantee)
Look = TypeVar("Look", bound=LabelledRows)
_FAIR_CHANCE = 0.1
# As a share of the rows.
_CLEARLY_MORE = 0.05
_MANY_ERRORS = 2000


def certify(
    kind: type[Kind], rows: Look, target: float | Prices, delta: float, method: str | None, advice: Depth = Depth.FULL
) -> tuple[Kind, Look]:
    """Returns a certificate of that kind and the look that it rests on. `target` is ε, or the prices that choose it."""
    shared = rows.delta_to_certify(delta)
    looks = [look for look in rows.earlier_looks if kind.has_enough(look)]

    def at(epsilon: float, delta: Delta, advice: Depth, method: str | None = method) -> tuple[Kind, Look]:
        def on(look: Look) -> Kind:
            # An earlier look is kept only if it is certified, so it needs no advice.
            return kind.of(look, epsilon, delta, method, advice if look is rows else Depth.NONE)

        return _best_look(rows, looks, on)

    if not isinstance(target, Prices):
        certificate, look = at(target, shared, advice)
        if advice == Depth.FULL and _may_gain(certificate, look):
            others = [kind.of(each, target, shared, method, Depth.NONE) for each in (rows, *looks)] if looks else []
            if all(map(_can_switch, [certificate, *others])):
                certificate = _with_switch(certificate, at(target, shared, Depth.NONE, UNIFORM.name)[0].coverage)
        return _with_hope_for_later_rounds(certificate, look), look
    shared = shared.among("targets", len(COST_EPSILONS))
    found = {epsilon: at(epsilon, shared, Depth.NONE) for epsilon in COST_EPSILONS}
    costs = priced({epsilon: certificate for epsilon, (certificate, _) in found.items()}, rows, target)
    if costs.epsilon is None:
        loosest, _ = found[COST_EPSILONS[-1]]
        facts = kind.facts(rows.sample, loosest.epsilon, loosest.shared_delta, loosest.method)
        return _with_draw(kind(certified=False, refusal=Refusal("review_is_cheaper"), costs=costs, **facts), rows), rows
    certificate, look = found[costs.epsilon]
    return replace(certificate, costs=costs), look


def certify_best(
    candidates: Mapping[str, Callable[[], Look]], target: float | Prices, delta: float, method: str | None
) -> tuple[Certificate, Look]:
    """Keeps the first of the cheapest, or of those that answer most. Only the best one's rows so far are held."""
    if not candidates:
        raise InputError("There are no candidates to compare.")
    results: dict[str, Certificate] = {}
    may_switch, gained = not isinstance(target, Prices), 0.0
    for name, read in candidates.items():
        rows = read().among(len(candidates))
        results[name], look = certify(Certificate, rows, target, delta, method, Depth.BRIEF)
        may_switch = may_switch and not rows.earlier_looks and _can_switch(results[name])
        if may_switch and _may_gain(results[name], look):
            gained = max(gained, certify(Certificate, rows, target, delta, UNIFORM.name, Depth.NONE)[0].coverage)
        if max(results, key=lambda each: _merit(results[each])) == name:
            chosen, chosen_look = name, look
        del rows, look
    winner = _with_switch(results[chosen], gained) if may_switch else results[chosen]
    if winner.design:
        hopeful = any(result.design and result.design.hopeful for result in results.values())
        winner = replace(winner, design=replace(winner.design, hopeful=hopeful))
    listed = {name: _with_its_own_delta(each) for name, each in results.items()}
    return replace(winner, chosen=chosen, candidates=listed), chosen_look


def certify_triage(rows: Look, targets: Mapping[ClaimName, float], delta: float) -> tuple[TriageCertificate, Look]:
    shared = rows.delta_to_certify(delta)
    return _best_look(rows, list(rows.earlier_looks), lambda look: certify_zones(look.binary_counts, targets, shared))


def before_any_round(kind: type[Kind], design: SheetDesign, epsilon: float, delta: float, method: str | None) -> Kind:
    """The result for a sheet with too few complete rounds to go by."""
    return kind(
        certified=False,
        refusal=Refusal("too_few_rows"),
        rows=0,
        epsilon=epsilon,
        delta=delta,
        delta_divisors=Delta(delta).among("rounds", len(design.sizes)).divisors,
        method=method or DEFAULT_METHOD,
        design=replace(design, look=0),
    )


def _best_look(latest: Look, earlier: list[Look], certify_look: Callable[[Look], Found]) -> tuple[Found, Look]:
    """The look whose rule answers most of the latest one's rows. In a tie, it is the later."""

    def answered(result: tuple[Found, Look]) -> int:
        certificate, _ = result
        if not certificate.certified:
            return 0
        return int(certificate.decision().answers(latest.rows.scores, latest.row_groups).sum())

    results = [(certify_look(look), look) for look in (latest, *reversed(earlier))]
    certificate, look = max(results, key=answered) if earlier else results[0]
    return _with_draw(certificate, look), look


def _with_draw(certificate: Found, look: LabelledRows) -> Found:
    draw = look.draw
    if draw.unlabelled is None:
        return replace(certificate, design=draw.design) if draw.design else certificate
    answered = look.unlabelled_answered(certificate.decision()) if certificate.certified else 0
    return replace(certificate, design=draw.design, unlabelled=len(draw.unlabelled), unlabelled_answered=answered)


def _can_switch(certificate: FdrCertificate) -> bool:
    """Whether taking `uniform` after seeing this result spends nothing.

    Where no test's level is above uniform's, whatever passed here passes there too, so both claims hold on the same
    event. That depends on the number of rows, ε and δ alone.
    """
    return bool(METHODS[certificate.method].alternative) and all(
        test.level <= UNIFORM.level(test.rows, test.epsilon, test.shared_delta.share)
        for test in certificate.tests
        if test.rows
    )


def _may_gain(certificate: FdrCertificate, look: LabelledRows) -> bool:
    """A quick look, which spares most results the work on uniform's level. That passes nothing that all of δ fails."""
    tests = certificate.tests
    if not METHODS[certificate.method].alternative or len(tests) > MOST_ADVISED:
        return False
    # With so many rows the switch is hardly ever free, and gains little.
    if any(test.rows * test.epsilon > _MANY_ERRORS for test in tests):
        return False
    gain = 0
    for test, sample in zip(tests, certificate.samples_tested(look), strict=True):
        loosest = UNIFORM.choose(sample, test.epsilon, test.shared_delta.share)
        gain += 0 if loosest is None else sample.counts.at(loosest).accepted - test.accepted
    return gain > _CLEARLY_MORE * certificate.certified * sum(test.rows for test in tests)


def _with_switch(certificate: Kind, coverage: float) -> Kind:
    is_clear = coverage > certificate.coverage + _CLEARLY_MORE * certificate.certified
    return replace(certificate, uniform_coverage=coverage) if is_clear else certificate


def _with_hope_for_later_rounds(certificate: Kind, look: LabelledRows) -> Kind:
    """After a refusal, a sheet's design says whether its remaining rounds are worth labelling."""
    design = certificate.design
    if certificate.certified or not (design and design.left):
        return certificate
    growth = sum(design.sizes) / sum(design.sizes[: design.look])
    tests = zip(certificate.tests, certificate.samples_tested(look), strict=True)
    hopeful = any(_may_yet_pass(test, sample, growth) for test, sample in tests)
    return replace(certificate, design=replace(design, hopeful=hopeful))


def _may_yet_pass(refused: Certificate, sample: Sample, growth: float) -> bool:
    """Whether a sample that many times as large has a fair chance."""
    if refused.reason in ("search_missed", "reversed_score"):
        return refused.reason == "search_missed"
    if not isinstance(sample, Counts):
        return refused.reason == "too_few_rows"
    rows = round(sample.rows * growth)
    chance = fresh_chance(sample, rows, refused.epsilon, refused.shared_delta.share, METHODS[refused.method])
    return chance >= _FAIR_CHANCE


def _merit(certificate: Certificate) -> float:
    return -certificate.costs.cost if certificate.costs else certificate.coverage


def _with_its_own_delta(candidate: Certificate) -> Certificate:
    """Gives a candidate its own δ, as it is listed beside the others."""
    own = candidate.shared_delta.for_one_of("candidates")
    return replace(candidate, delta=own.total, delta_divisors=own.divisors)
