"""Partial credit, weights, clusters and a judge, against the test and the walk worked out from their definitions."""

import hashlib
import math

import numpy as np
import pandas as pd
import pytest

import selective
from selective.core.inspection import inspect_threshold
from selective.core.inspection import tested_bounds as bounds_of_tested
from selective.core.samples.gaffke import p_value
from selective.core.samples.rows import checked_rows
from selective.core.samples.units import sample_of
from tests.support import calibrated_rows, certify_sample

# Samples without an error make the arithmetic plain.
pytestmark = pytest.mark.filterwarnings("ignore:Not one of the")

ROWS, EPSILON, DELTA = 1500, 0.1, 0.05
SCORES, RIGHT = calibrated_rows(ROWS, digits=3)
INDEX = np.arange(ROWS)
GRADES = np.where(INDEX % 4, RIGHT, (RIGHT + 0.9) / 2)
JUDGE = np.where(INDEX % 11, RIGHT, 0.8)
KINDS = {
    "plain": (RIGHT, {}),
    "credit": (GRADES, {"partial_credit": True}),
    "weights": (RIGHT, {"weights": 1 + INDEX % 3}),
    "stated weight": (RIGHT, {"weights": 1 + INDEX % 3, "max_weight": 8}),
    "by score": (RIGHT, {"weights": np.where(SCORES > 0.8, 1, 9), "weights_by_score": True}),
    "clusters": (RIGHT, {"clusters": INDEX // 4}),
    "all three": (GRADES, {"partial_credit": True, "weights": 1 + INDEX % 2, "clusters": INDEX // 3}),
    "judge": (np.where(INDEX % 3, np.nan, RIGHT), {"judge": JUDGE}),
    "judged credit": (np.where(INDEX % 3, np.nan, GRADES), {"judge": JUDGE, "partial_credit": True}),
}


def values_by_hand(kind, threshold, epsilon, among=True, losses=lambda loss: loss):
    correct, options = KINDS[kind]
    kept, loss, weights = (threshold <= SCORES) & among, losses(1 - correct), options.get("weights", np.ones(ROWS))
    if "judge" in options:
        share, guess = 1 / 3, 0.6 * (losses(1 - JUDGE) - epsilon)
        values = np.where(np.isnan(correct), guess, guess + (loss - epsilon - guess) / share)
        return values[kept], (1 - 0.4 * epsilon) / share - 0.6 * epsilon
    values, largest = weights * (loss - epsilon), options.get("max_weight", weights.max())
    if "clusters" in options:
        by_cluster = np.bincount(options["clusters"][kept], values[kept])
        return by_cluster, np.bincount(options["clusters"], weights).max() * (1 - epsilon)
    if "weights_by_score" in options:
        largest = weights[SCORES[threshold > SCORES].max(initial=0) <= SCORES].max()
    return values[kept], largest * (1 - epsilon)


def p_by_hand(*arguments, times=1, **options):
    values, top = values_by_hand(*arguments, **options)
    values, counts = np.unique(values, return_counts=True)
    return p_value(values, counts * float(times), top)


def walk_by_hand(kind):
    placing = testing = np.ones(ROWS, dtype=bool)
    if (clusters := KINDS[kind][1].get("clusters")) is not None:
        names = sorted(set(clusters), key=lambda name: hashlib.sha256(str(name).encode()).hexdigest())
        placing = np.isin(clusters, names[: math.ceil(len(names) / 10)])
        testing = ~placing
    falling = np.sort(SCORES[placing])[::-1]
    thresholds = [falling[math.ceil(j * len(falling) / 50) - 1] for j in range(1, 51)]
    clean = {"among": placing, "losses": np.zeros_like, "times": 1 if clusters is None else 9}
    first = next(j for j in range(1, 51) if p_by_hand(kind, thresholds[j - 1], EPSILON, **clean) <= 0.4 * DELTA)
    level, passed, stops = 0, False, []
    for j, threshold in enumerate(thresholds, 1):
        level = level * passed + DELTA * (0.2 / 50 + 0.4 * (j == first) + 0.4 * (j == math.ceil(math.sqrt(50 * first))))
        passed = p_by_hand(kind, threshold, EPSILON, among=testing) <= level
        stops.append((threshold, pytest.approx(level), passed))
    return stops


def certified(kind, **changes):
    correct, options = KINDS[kind]
    return selective.certify(SCORES, correct, **{"epsilon": EPSILON, "method": "walk", **options, **changes})


@pytest.mark.parametrize("kind", KINDS)
def test_walk_follows_its_definition(kind):
    result, stops = certified(kind), walk_by_hand(kind)
    assert [(stop.threshold, stop.level, stop.passed) for stop in result.tested] == stops
    assert (result.threshold, result.level, True) == [stop for stop in stops if stop[2]][-1]
    assert (result.bound, result.accepted) == (EPSILON, (result.threshold <= SCORES).sum())
    weights = KINDS[kind][1].get("weights")
    assert result.coverage == pytest.approx(np.average(result.threshold <= SCORES, weights=weights))
    assert values_by_hand(kind, result.threshold, result.fdr)[0].sum() == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("threshold", [0.6, 0.801, 0.85])
def test_a_checks_bounds_are_where_p_is_delta(kind, threshold):
    correct, options = KINDS[kind]
    check = selective.check_threshold(SCORES, correct, threshold=threshold, epsilon=0.06, **options)
    assert p_by_hand(kind, threshold, check.upper) == pytest.approx(DELTA, rel=1e-4)
    assert p_by_hand(kind, threshold, 1 - check.lower, losses=lambda loss: 1 - loss) == pytest.approx(DELTA, rel=1e-4)
    assert check.verdict == (
        "supported" if check.upper <= 0.06 else "violated" if check.lower > 0.06 else "inconclusive"
    )


@pytest.mark.parametrize("kind", ["by score", "clusters", "judge"])
def test_direction_and_row_order_change_nothing(kind):
    (correct, options), order = KINDS[kind], np.random.default_rng(0).permutation(ROWS)
    options = {name: value[order] if np.ndim(value) else value for name, value in options.items()}
    turned = selective.certify(-SCORES[order], correct[order], epsilon=EPSILON, lower_is_better=True, **options)
    assert (turned.method, -turned.threshold) == ("walk", certified(kind).threshold)


@pytest.mark.parametrize("scale", [1e-90, 0.37, 1e90])
def test_scaling_the_weights_changes_nothing(scale):
    assert certified("weights", weights=scale * (1 + INDEX % 3)).threshold == certified("weights").threshold


def test_many_equal_weights_give_the_plain_bound():
    scores, correct = calibrated_rows(70_000)
    plain, weighted = (
        selective.check_threshold(scores, correct, threshold=0.7, weights=w) for w in (None, scores * 0 + 2)
    )
    assert (weighted.lower, weighted.upper) == pytest.approx((plain.lower, plain.upper), rel=1e-7)


@pytest.mark.parametrize("kind", ["plain", "weights", "clusters", "judge"])
def test_the_drawn_bound_is_under_epsilon_exactly_where_a_threshold_is_certified(kind):
    (correct, options), result = KINDS[kind], certified(kind)
    sample = sample_of(checked_rows(SCORES, correct, **options))
    thresholds, bounds, passed = bounds_of_tested(sample, result)
    assert set(thresholds[passed]) == {stop.threshold for stop in result.tested if stop.passed}
    for index in (0, np.argmax(passed) - 1, np.argmax(passed), 25):
        seen = inspect_threshold(sample, result, thresholds[index])
        assert (seen.bound, seen.covered) == (bounds[index], seen.bound <= EPSILON)
    between = inspect_threshold(sample, result, thresholds[25] - 1e-9)
    assert (between.passes, between.covered) == (True, False)


def test_the_evidence_records_the_condition_on_the_claim():
    def condition(kind, **changes):
        evidence = certified(kind, **changes).evidence
        return evidence.max_weight, evidence.max_cluster_size, evidence.limit_from_sample

    assert certified("plain").evidence is None
    assert condition("weights") == (3, None, True)
    assert condition("stated weight") == (8, None, False)
    assert condition("by score") == (9, None, False)
    assert condition("clusters") == (None, 4, True)
    assert condition("clusters", max_cluster_size=10) == (None, 10, False)
    assert condition("all three", max_weight=7) == (7, 7, True)


def test_a_useless_judge_is_told_from_a_good_one():
    good = certified("judge").evidence
    assert (good.labelled, good.judge_helps) == (500, True)
    assert good.agreement == pytest.approx(np.mean(((JUDGE > 0.5) == RIGHT)[::3]))
    assert certified("judge", judge=np.ones(ROWS)).evidence.judge_helps is False


def test_too_few_clusters_says_how_many_would_do():
    def certify(clusters):
        return selective.certify(
            np.zeros(20 * clusters), np.ones(20 * clusters), clusters=np.arange(20 * clusters) // 20
        )

    result = certify(12)
    assert (result.reason, result.evidence.unit, result.rows_needed) == ("too_few_rows", "cluster", 20 * 96)
    assert (certify(result.units_needed).certified, certify(result.units_needed - 12).certified) == (True, False)
    assert not certify(1).certified


def test_too_few_true_labels_says_how_many_would_do():
    correct = np.where(INDEX % 100, np.nan, RIGHT)
    result = selective.certify(SCORES, correct, judge=JUDGE)
    assert (result.reason, result.evidence.unit) == ("too_few_rows", "true label")
    # Copies of one draw would pass for labels that were not drawn at random, so this skips that test.
    scores, correct, judge = (np.resize(column, result.rows_needed) for column in (SCORES, correct, JUDGE))
    assert np.isfinite(correct).sum() == result.units_needed
    assert certify_sample(sample_of(checked_rows(scores, correct, judge=judge)), 0.05, 0.05, None).certified


def test_a_reversed_score_is_noticed():
    assert certified("credit", lower_is_better=True).reason == "reversed_score"


def test_a_group_keeps_the_limits_of_all_the_rows():
    groups, weights = INDEX % 2, 1 + 4 * (INDEX % 2)
    result = selective.certify_groups(SCORES, RIGHT, groups, epsilon=EPSILON, weights=weights)
    alone = selective.certify(
        SCORES[::2], RIGHT[::2], epsilon=EPSILON, delta=DELTA / 2, weights=weights[::2], max_weight=5
    )
    assert result.groups[0].tested == alone.tested
    assert result.coverage == pytest.approx(np.average(result.accepts(SCORES, groups), weights=weights))
    spanning = selective.certify_groups(SCORES, RIGHT, groups, clusters=INDEX // 4)
    assert {(part.evidence.clusters, part.evidence.max_cluster_size) for part in (spanning, spanning.groups[1])} == {
        (375, 4)
    }


def test_a_groups_weight_by_score_comes_from_all_the_rows():
    # The heavy bin reaches above the threshold, but gave no row to the first group.
    scores, weights = np.repeat([0.9, 0.6], [200, 1]), np.repeat([1, 50], [200, 1])
    options = {"threshold": 0.5, "weights": weights, "weights_by_score": True}
    assert selective.describe_groups(scores, np.ones(201), weights, **options)[1].verdict == "inconclusive"


def test_a_group_without_a_true_label_is_refused():
    correct, options = KINDS["judge"]
    result = selective.certify_groups(SCORES, correct, INDEX % 3 == 1, epsilon=0.15, **options)
    unlabelled = result.groups[True]
    assert (unlabelled.certified, unlabelled.reason, unlabelled.evidence.labelled) == (False, "too_few_rows", 0)
    assert (result.groups[False].certified, result.evidence.labelled) == (True, 500)
    check = selective.describe_groups(SCORES, correct, INDEX % 3 == 1, threshold=0.9, **options)[True]
    assert (check.verdict, check.fdr, check.lower, check.upper) == ("inconclusive", None, 0, 1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_threshold_that_accepts_nothing_shows_nothing(kind):
    check = selective.check_threshold(SCORES, KINDS[kind][0], threshold=2, **KINDS[kind][1])
    assert (check.verdict, check.fdr, check.upper, check.coverage) == ("inconclusive", None, None, 0)


def test_the_tradeoff_repeats_certify():
    correct, options = KINDS["all three"]
    (point,), result = (
        selective.coverage_tradeoff(SCORES, correct, epsilons=[EPSILON], **options),
        certified("all three"),
    )
    assert (point.threshold, point.coverage) == (result.threshold, result.coverage)


@pytest.mark.parametrize(
    ("correct", "options", "message"),
    [
        ([1, 0.5], {}, "partial_credit=True"),
        ([1, 0.5], {"weights": [1, 1]}, "partial_credit=True"),
        ([1, 1.5], {"partial_credit": True}, "from 0 to 1, but position 1"),
        ([1, None], {"partial_credit": True}, "position 1"),
        ([1, 1], {"weights": [1, 0]}, "positive and finite, but position 1"),
        ([1, 1], {"weights": [np.inf, 1]}, "positive and finite"),
        ([1, 1], {"weights": [1]}, "weights has 1"),
        ([1, 1], {"weights": [1, 3], "max_weight": 2}, "already reaches 3"),
        ([1, 1], {"weights": [1, 3], "max_weight": np.nan}, "finite"),
        ([1, 1], {"max_weight": 2}, "need the weights"),
        ([1, 1], {"weights_by_score": True}, "need the weights"),
        ([1, 1], {"clusters": ["a", " "]}, "position 1 is blank"),
        ([1, 1], {"clusters": ["a", pd.NA]}, "position 1 is blank"),
        ([1, 1], {"clusters": [1, 1.0], "max_cluster_size": 1}, "already reaches 2"),
        ([1, 1], {"max_cluster_size": 2}, "needs the clusters"),
        ([1, 1], {"judge": [1, None]}, "on every row"),
        ([None, pd.NA], {"judge": [1, 1]}, "No row has a true label"),
        ([1, None], {"judge": [1, 1], "weights": [1, 1]}, "cannot be combined"),
        ([1, None], {"judge": [1, 1], "clusters": [1, 2]}, "cannot be combined"),
        ([1, 1], {"weights": [1, 1], "counts": [1, 1]}, "table of counts"),
        ([1, 1], {"weights": [1, 1], "method": "sgr"}, "With weights, use the method walk"),
        ([1, 1], {"partial_credit": True, "method": "uniform"}, "With partial credit"),
    ],
)
def test_bad_evidence_is_named(correct, options, message):
    with pytest.raises(selective.InputError, match=message):
        selective.certify([0.5, 0.6], correct, **options)
