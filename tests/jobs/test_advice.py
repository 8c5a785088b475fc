"""A refusal's cause is true, its one step fits that cause, and the switch to uniform is free."""

import shlex

import numpy as np
import pandas as pd
import pytest

import selective
from selective.core.methods import METHODS
from selective.export.certificate_json import from_json, to_json
from selective.wording.refusals import TWO_TRIES, advice
from tests.support import calibrated_rows, consistent_with_at_most, cross_by_hand, scores_csv, topics


def noise(rows, rate, seed):
    rng = np.random.default_rng(seed)
    return rng.random(rows), rng.random(rows) > rate


def test_noise_is_told_of_its_errors_and_sold_no_labels():
    results = [selective.certify(*noise(120, 0.37, seed)) for seed in range(120)]
    assert sum(each.reason == "too_many_errors" for each in results) >= 117
    assert not any(each.reason == "too_few_rows" and not each.cause_unclear for each in results)
    assert {advice(each).remedy for each in results if each.reason != "reversed_score"} == {None}


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_a_stricter_target_never_makes_the_cause_milder(seed):
    rows = noise(120, 0.2, seed) if seed % 2 else calibrated_rows(150, seed)
    results = [selective.certify(*rows, epsilon=epsilon) for epsilon in (0.2, 0.1, 0.05, 0.02, 0.01, 0.001)]
    gravity = [2 * (each.reason == "too_many_errors") + each.cause_unclear for each in results]
    assert gravity == sorted(gravity)


def test_too_many_errors_are_followed_by_no_way_to_label_more(cli, write):
    path = write(scores_csv(*noise(120, 0.37, 0)))
    run, as_json = cli("certify", path), cli("certify", path, "--json")
    cause, step = run.out.splitlines()[1:3]
    assert (cause.startswith("Too many errors"), step) == (True, "Find a better score or a better model.")
    assert "selective sample" not in run.out + as_json.err
    assert all(cause in each and step in each for each in (as_json.err, selective.certify_file(path)._repr_html_()))


def test_a_score_that_works_is_offered_a_looser_target():
    rows = calibrated_rows(2000)
    scores, right = rows[0], rows[1] & (np.arange(2000) % 20 > 0)
    refusal = selective.certify(scores, right, epsilon=0.01)
    assert f"would pass ε = {refusal.suggested_epsilon:g}" in advice(refusal).step
    assert selective.certify(scores, right, epsilon=refusal.suggested_epsilon).certified


@pytest.mark.filterwarnings("ignore:Not one of the")
def test_a_fresh_sample_of_the_advised_size_is_mostly_certified():
    outcomes = []
    for seed in range(60):
        found = advice(selective.certify(*noise(60, 0.002, seed), epsilon=0.02))
        if found.remedy and "budget" in found.remedy.changes:
            assert TWO_TRIES in found.step
            fresh = selective.certify(*noise(found.remedy.changes["budget"], 0.002, 100 + seed), epsilon=0.02)
            outcomes.append(fresh.certified or bool(fresh.uniform_coverage))
    assert (len(outcomes) > 40, np.mean(outcomes) > 0.8) == (True, True)


def test_the_switch_after_a_refusal_is_one_flag(cli, write):
    path = write(scores_csv(np.arange(600), np.arange(600) % 38 > 0))
    run = cli("certify", path)
    assert (run.status, "answers 100% of the rows" in run.out, TWO_TRIES in run.out) == (3, True, False)
    flags = shlex.split(run.out.splitlines()[3].partition(": ")[2])
    assert (flags, cli("certify", path, *flags, "--json").json()["coverage"]) == (["--method", "uniform"], 1)


@pytest.mark.parametrize(
    "request_", [{}, {"group": "topic"}, {"group": "topic", "promise": "overall"}, {"candidates": ["score", "other"]}]
)
@pytest.mark.slow
def test_the_stated_coverage_is_uniforms_own_and_no_clear_gain_is_missed(request_):
    offered = 0
    for seed in range(12):
        plain = pd.DataFrame(dict(zip(("score", "correct"), calibrated_rows(300, seed), strict=True)))
        rows = topics(700, seed) if "group" in request_ else plain.assign(other=plain.score.round(1))
        first, second = (
            selective.certify_file(rows, epsilon=0.1, method=name, **request_) for name in ("sgr", "uniform")
        )
        gains = second.coverage > first.coverage + 0.05 * first.certified
        assert (first.uniform_coverage, second.uniform_coverage) == (second.coverage if gains else None, None)
        assert from_json(to_json(first)).uniform_coverage == first.uniform_coverage
        offered += gains
    assert offered


def test_the_switch_is_offered_only_where_uniforms_theorem_covers_both():
    assert cross_by_hand(600, 0.05, METHODS["sgr"].level(600, 0.05, 0.05)) <= 0.05
    # The surest half is too often wrong, so the search walks away, and with so many rows uniform's level is the lower.
    refusal = selective.certify([0.6, 0.9], [39_900, 37_600], counts=[40_000, 40_001])
    assert (refusal.reason, refusal.uniform_coverage, TWO_TRIES in advice(refusal).step) == (
        "search_missed",
        None,
        True,
    )


@pytest.mark.slow
def test_taking_the_switch_keeps_the_guarantee():
    claims = [selective.certify(*noise(500, 0.0505, seed)) for seed in range(500)]
    false = sum(each.certified or each.uniform_coverage is not None for each in claims)
    assert (false > sum(each.certified for each in claims), consistent_with_at_most(false, 500, 0.05)) == (True, True)


def test_a_hint_that_is_a_second_try_says_so(cli, write):
    by_topic = cli("certify", write(topics(2000).to_csv(index=False))).out
    assert f"far more. {TWO_TRIES}\n  Try it: --group topic --promise overall" in by_topic
    scores, right = calibrated_rows(2000)
    several = pd.DataFrame({"score": scores, "entropy": 1 - scores, "correct": right}).to_csv(index=False)
    assert f"'entropy'. {TWO_TRIES}" in cli("certify", write(several), "--score", "score").out
