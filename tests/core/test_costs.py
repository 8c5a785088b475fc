import numpy as np
import pytest

import selective
from tests.support import calibrated_rows, consistent_with_at_most, recount, sgr_by_hand

SCORES, CORRECT = calibrated_rows(3000)
TARGETS = [float(f"{0.001 * 500 ** (step / 23):.2g}") for step in range(24)]


@pytest.mark.parametrize(("wrong", "review"), [(10, 1), (3, 2), (400, 25), (1, 5)])
def test_the_pick_is_the_cheapest_of_24_targets_at_a_share_of_delta(wrong, review):
    thresholds = {epsilon: sgr_by_hand(SCORES, CORRECT, epsilon, 0.05 / 24) for epsilon in TARGETS}
    counts = {epsilon: recount(SCORES, CORRECT, cut or 2) for epsilon, cut in thresholds.items()}
    cost = {epsilon: (k * wrong + (3000 - m) * review) / 3000 for epsilon, (k, m) in counts.items()}
    best = min(TARGETS, key=cost.get)
    certificate = selective.certify(SCORES, CORRECT, cost_wrong=wrong, cost_review=review)
    assert (certificate.epsilon, certificate.threshold, certificate.delta) == (best, thresholds[best], 0.05)
    costs, share = certificate.costs, counts[best][1] / 3000
    assert {option.epsilon: option.cost for option in costs.options} == pytest.approx(cost)
    assert costs.cost_at_epsilon == pytest.approx(share * best * wrong + (1 - share) * review)
    assert costs.answer_everything == pytest.approx(wrong * (~CORRECT).mean())


def test_weights_count_in_the_cost():
    weights = np.where(SCORES > 0.9, 1.0, 2.0)
    certificate = selective.certify(SCORES, CORRECT, weights=weights, cost_wrong=6, cost_review=1)
    each_row = np.where(certificate.accepts(SCORES), 6 * ~CORRECT, 1)
    assert certificate.certified and certificate.costs.cost == pytest.approx(np.average(each_row, weights=weights))


def test_if_nothing_beats_a_review_it_says_so_and_can_be_saved(tmp_path):
    certificate = selective.certify(SCORES, CORRECT & (np.arange(3000) % 20 > 0), cost_wrong=100, cost_review=1)
    assert (certificate.certified, certificate.reason, certificate.costs.epsilon) == (False, "review_is_cheaper", None)
    assert str(certificate).startswith("Review every row")
    selective.save_certificate(certificate, tmp_path / "c.json")
    assert selective.load_certificate(tmp_path / "c.json") == certificate


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cost_wrong": 5}, "cost_review"),
        ({"cost_wrong": 5, "cost_review": 1, "epsilon": 0.1}, "choose ε"),
        ({"cost_wrong": 5, "cost_review": 0}, "above 0"),
        ({"cost_wrong": float("nan"), "cost_review": 1}, "wrong answer"),
        ({"cost_wrong": 5, "cost_review": 1, "delta": 3}, "delta|δ"),
    ],
)
def test_bad_costs_are_named(options, message):
    with pytest.raises(selective.InputError, match=message):
        selective.certify(SCORES, CORRECT, **options)


@pytest.mark.slow
@pytest.mark.parametrize("steps", [4, 10_000])
def test_the_picked_target_is_false_at_most_delta_of_the_time(steps):
    """Each step has its own FDR, just above one of the targets, so that there are many ways to be wrong."""
    rng, repeats, false, certified = np.random.default_rng(1), 250, 0, 0
    rates = np.repeat([0.381, 0.291, 0.221, 0.171], steps // 4)
    for _ in range(repeats):
        scores = rng.integers(steps, size=400)
        options = {"cost_wrong": 3, "cost_review": 1, "delta": 0.1, "method": "uniform"}
        found = selective.certify(scores, rng.random(400) > rates[scores], **options)
        certified += found.certified
        false += found.certified and rates[int(found.threshold) :].mean() > found.epsilon
    assert certified > 200 and consistent_with_at_most(false, repeats, 0.1)
