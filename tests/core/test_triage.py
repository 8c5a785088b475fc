import itertools
import math

import numpy as np
import pytest
from scipy import stats

import selective
from selective.core.errors import InputError
from selective.core.kinds import check_rule
from selective.core.methods import method_named
from selective.core.methods.crossing import cross
from selective.wording import triage as wording
from tests.support import labelled_rows


def triage(scores, labels, positive=None, negative=None, missed=None, delta=0.05, counts=None):
    targets = {"epsilon_positive": positive, "epsilon_negative": negative, "max_missed": missed}
    return selective.triage(scores, labels, **targets, delta=delta, counts=counts)


def calibrated(rows, seed=0):
    rng = np.random.default_rng(seed)
    scores = rng.random(rows)
    return scores, rng.random(rows) < scores


def by_brute_force(scores, labels, positive, negative, missed, delta):
    share = delta / sum(target is not None for target in (positive, negative, missed))

    def passes(wrong, target, level=None):
        level = level or method_named("uniform").level(len(scores), target, share)
        return stats.binom.cdf(wrong.sum(), len(wrong), target) <= level

    uppers = [t for t in np.unique(scores) if positive and passes(~labels[scores >= t], positive)]
    lowers = [
        t
        for t in np.unique(scores)
        if (negative or missed)
        and (not negative or passes(labels[scores <= t], negative))
        and (not missed or passes(scores[labels] <= t, missed, share))
    ]
    review, _, lower, upper = min(
        (((scores > lo) & (scores < up)).sum(), labels[scores <= lo].sum() + (~labels[scores >= up]).sum(), lo, up)
        for lo, up in itertools.product([-math.inf, *lowers], [*uppers, math.inf])
        if lo < up
    )
    return review, None if math.isinf(lower) else lower, None if math.isinf(upper) else upper


@pytest.mark.slow
def test_the_choice_is_the_best_of_all_pairs():
    rng, seen = np.random.default_rng(1), set()
    for _ in range(150):
        steps = rng.choice([1, 3, 12, 40])
        places = rng.integers(steps, size=160)
        bumpy = np.clip(np.linspace(-0.1, 1.1, steps) + rng.normal(0, rng.choice([0, 0.3]), steps), 0, 1)
        scores, labels = places - 2.0, rng.random(160) < rng.choice([bumpy, bumpy**4, bumpy**0.2])[places]
        targets = [rng.choice([None, 0.1, 0.3, 0.6]) for _ in range(3)]
        if not any(targets):
            continue
        found = triage(scores, labels, *targets, delta=0.2)
        assert (found.review, found.lower, found.upper) == by_brute_force(scores, labels, *targets, 0.2)
        assert (found.decide(scores) == "review").sum() == found.review
        totals, positives = np.bincount(places), np.bincount(places, labels)
        assert triage(np.arange(len(totals)) - 2.0, positives, *targets, delta=0.2, counts=totals) == found
        seen |= {found.lower_reason, found.upper_reason, found.review == 0}
    assert seen >= {None, True, False, "no_target", "too_many_errors", "too_few_rows"}


def test_overlapping_sides_meet_at_the_cut_with_the_fewest_errors():
    scores, labels = calibrated(50_000)
    found, order = triage(scores, labels, 0.4, 0.4), np.argsort(scores)
    cut = np.cumsum(np.where(labels[order], 1, -1)).argmin()
    assert (found.lower, found.upper, found.review) == (*scores[order][cut : cut + 2], 0)


def test_the_level_is_exact_beyond_512_errors():
    # These counts decide the reference value for 6,512 rows, and fail at the level of the large-sample bound.
    found = triage([0, 1], [0, 626], 0.1, 0.02, counts=[5842, 670])
    assert (found.upper, found.claims["positive"].errors) == (1, 44)
    assert 0.99 * 0.025 < cross(6512, 0.1, found.claims["positive"].level, exact_errors=10**4) <= 0.025


@pytest.mark.slow
def test_all_claims_hold_together_within_delta():
    # The chance of a positive equals the score, so each true share is known exactly.
    false = naive = 0
    for seed in range(400):
        scores, labels = calibrated(600, seed)
        found = triage(scores, labels, 0.2, 0.2, 0.15, delta=0.1)
        lower, upper = found.lower or 0, found.upper or 1
        false += (1 - upper) / 2 > 0.2 or lower / 2 > 0.2 or lower**2 > 0.15
        naive += np.quantile(scores[labels], 0.15) ** 2 > 0.15
    assert 0 < false <= 0.1 * 400 < naive


def test_missed_positives_alone_use_nearly_all_of_delta():
    false = sum(triage(*calibrated(400, seed), missed=0.1, delta=0.2).lower ** 2 > 0.1 for seed in range(500))
    assert stats.binom.ppf(0.001, 500, 0.14) < false < stats.binom.ppf(0.999, 500, 0.2)


def test_decisions_include_their_thresholds_and_review_what_is_missing():
    found = triage(*calibrated(2000), 0.1, 0.1)
    scores = [found.lower, np.nextafter(found.lower, 1), found.upper, None, np.inf, -np.inf]
    assert list(found.decide(scores)) == ["negative", "review", "positive", "review", "review", "review"]


@pytest.mark.parametrize("targets", [(0.001, None, None), (None, 0.001, 0.001), (None, 0.2, 0.004), (None, None, 1e-4)])
def test_suggested_targets_are_certified(targets):
    scores, labels = calibrated(3000)
    refused = triage(scores, labels ^ (np.arange(3000) % 12 == 0), *targets)
    assert not refused.certified
    assert refused.review == 3000
    advised = {name: claim.suggested_target or claim.target for name, claim in refused.claims.items()}
    assert triage(scores, labels ^ (np.arange(3000) % 12 == 0), **advised).certified


@pytest.mark.parametrize(("rows", "target"), [(100, 0.1), (300, 0.06), (4000, 0.03)])
@pytest.mark.slow
def test_the_rows_needed_are_enough_at_the_same_rates(rows, target):
    totals, positives = np.array([rows, rows]), np.array([rows // 2, rows - int(0.9 * target * rows)])
    copies = triage([0, 1], positives, target, counts=totals).claims["positive"].rows_needed // (2 * rows)
    assert triage([0, 1], copies * positives, target, counts=copies * totals).certified
    assert not triage([0, 1], copies // 2 * positives, target, counts=copies // 2 * totals).certified


def test_reasons():
    scores, labels = calibrated(3000)
    assert triage(-scores, labels, 0.1, 0.1).upper_reason == "reversed_score"
    assert "overlap the other side" in wording.refusals(triage(np.zeros(3000), labels, 0.6, 0.6))[0]
    few = triage(np.arange(100), np.arange(100) >= 90, missed=0.1)
    assert (few.lower_reason, few.upper_reason) == ("too_few_positives", "no_target")
    assert few.claims["missed"].rows_needed == 29
    assert triage(np.arange(100), np.arange(100) >= 71, missed=0.1).lower == 70
    assert (few.claims["missed"].suggested_target, "Label a larger" in few._repr_html_()) == (0.26, True)


def test_a_check_shares_delta_among_the_certified_claims():
    certificate = triage(*calibrated(3000), 0.1, 0.1, 0.05)
    scores, labels = calibrated(20_000, seed=1)
    check = check_rule(certificate, labelled_rows(scores, labels), None, 0.06)
    missed = (scores[labels] <= certificate.lower).sum()
    assert check.verdict == "supported"
    assert check.claims["missed"].upper == pytest.approx(stats.beta.isf(0.02, missed + 1, labels.sum() - missed))
    drifted = check_rule(certificate, labelled_rows(scores, labels & (scores < 0.95)), None, 0.06)
    assert (drifted.verdict, drifted.claims["negative"].verdict) == ("violated", "supported")
    assert str(drifted) == "Violated: with 94% confidence, more than 10% of the rows called positive are negative."
    assert check_rule(certificate, labelled_rows([0.5], [1]), None, 0.06).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [0, 1]), "at least one target"),
        (([1, 2], [0, 2], 0.1), "positive must hold 0 and 1"),
        (([1, 2], [0], 0.1), "positive has 1"),
        (([1, np.nan], [0, 1], 0.1), "finite"),
        (([1, 2], [0, 1], None, None, 5), "max_missed must be above 0"),
        (([1, 2], [0, 3], 0.1, None, None, 0.05, [2, 2]), "positive cannot exceed counts"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        triage(*arguments)
