"""Models in one row: each score is graded by its own answers."""

import shlex

import numpy as np
import pandas as pd
import pytest

import selective
from tests.support import FIXTURES, calibrated_rows, consistent_with_at_most

SLIP = FIXTURES / "slips" / "side_by_side.csv"
SCORES = ["conf_a", "conf_b"]


def two_models(rows=4000, seed=0):
    """b is the better one."""
    (a, a_right), (b, b_right) = calibrated_rows(rows, seed, 4), calibrated_rows(rows, seed + 1, 4)
    rng = np.random.default_rng(seed + 2)
    a_right &= rng.random(rows) < 0.97
    label = rng.integers(3, size=rows)
    pets = np.array(["cat", "dog", "eel"])
    answers = {"pred_a": pets[(label + ~a_right) % 3], "pred_b": pets[(label + 2 * ~b_right) % 3]}
    return pd.DataFrame({"label": pets[label], "conf_a": a, "conf_b": b, **answers, "ok_a": a_right, "ok_b": b_right})


FRAME = two_models()
BY_ANSWERS = FRAME.drop(columns=["ok_a", "ok_b"])
BY_GRADES = FRAME[[*SCORES, "ok_a", "ok_b"]]


@pytest.mark.parametrize("given", [[], ["--candidates", *SCORES], ["--candidates", *SCORES, "--prediction", "pred_a"]])
def test_without_a_pairing_it_asks_and_the_proposed_one_works(cli, given):
    asked = cli("certify", SLIP, *given)
    assert asked.status == 2
    proposed = next(line for line in asked.err.splitlines() if "pairing" in line).partition(": ")[2].partition(" (")[0]
    found = cli("certify", SLIP, *shlex.split(proposed), "--json").json()
    assert {name: part["total_errors"] for name, part in found["candidates"].items()} == {"conf_a": 74, "conf_b": 135}
    assert not found["certified"]


@pytest.mark.parametrize(
    ("frame", "pairs"),
    [
        (BY_ANSWERS, {"predictions": ["pred_a", "pred_b"]}),
        (BY_GRADES, {"outcomes": ["ok_a", "ok_b"]}),
        (FRAME, {"outcomes": ["ok_a", "ok_b"]}),
        (FRAME[SCORES].assign(wrong_a=~FRAME.ok_a, wrong_b=~FRAME.ok_b), {"outcomes": ["wrong_a", "wrong_b"]}),
    ],
)
def test_each_is_certified_on_its_own_outcome_and_the_winners_columns_are_used(frame, pairs):
    certificate = selective.certify_file(frame, candidates=SCORES, **pairs)
    for name, tag in zip(SCORES, "ab", strict=True):
        alone = selective.certify(FRAME[name], FRAME[f"ok_{tag}"], delta=0.025)
        assert (certificate.candidates[name].threshold, certificate.candidates[name].errors) == (
            alone.threshold,
            alone.errors,
        )
    assert certificate.chosen == "conf_b"
    fresh = two_models(seed=5)
    fresh = fresh.assign(wrong_a=~fresh.ok_a, wrong_b=~fresh.ok_b)
    accepted = fresh.conf_b >= certificate.threshold
    check = selective.check_certificate(certificate, fresh[frame.columns])
    assert (check.accepted, check.errors) == (accepted.sum(), (accepted & ~fresh.ok_b).sum())
    answered = selective.apply_certificate(certificate, fresh[frame.columns])
    assert answered.accepted.tolist() == accepted.tolist()
    if "pred_b" in frame:
        assert answered.answer[accepted].tolist() == fresh.pred_b[accepted].tolist()


@pytest.mark.parametrize("frame", [BY_ANSWERS, BY_GRADES])
def test_several_answers_or_grades_need_a_pairing(frame):
    with pytest.raises(selective.InputError, match=r"pairing 'conf_a' with '(pred|ok)_a', 'conf_b' with '(pred|ok)_b'"):
        selective.certify_file(frame, candidates=SCORES)


def test_names_that_suggest_no_pairs_still_ask():
    frame = BY_ANSWERS.set_axis(["label", "confidence", "certainty", "prediction_1", "prediction_2"], axis=1)
    with pytest.raises(selective.InputError, match="predictions="):
        selective.certify_file(frame, candidates=["confidence", "certainty"], prediction="prediction_1")


def test_pairs_must_be_as_many_as_the_candidates():
    with pytest.raises(selective.InputError, match="2 candidates and 1 predictions"):
        selective.certify_file(BY_ANSWERS, candidates=SCORES, predictions=["pred_a"])


def test_every_score_of_every_stacked_model_competes():
    noise = np.random.default_rng(3).random(8000).round(4)
    stacked = pd.DataFrame({"model": np.repeat(["a", "b"], 4000), "stated": noise})
    stacked = stacked.assign(margin=[*FRAME.conf_a, *FRAME.conf_b], correct=[*FRAME.ok_a, *FRAME.ok_b])
    certificate = selective.certify_file(stacked, model="model", candidates=["stated", "margin"])
    assert list(certificate.candidates) == ["a: stated", "a: margin", "b: stated", "b: margin"]
    alone = selective.certify(FRAME.conf_b, FRAME.ok_b, delta=0.05 / 4)
    assert (certificate.chosen, certificate.threshold) == ("b: margin", alone.threshold)
    answered = selective.apply_certificate(certificate, stacked)
    assert answered.groupby("model").accepted.sum().to_dict() == {"a": 0, "b": alone.accepted}


@pytest.mark.slow
@pytest.mark.parametrize("steps", [3, 10_000])
def test_the_best_of_hopeless_models_is_certified_at_most_delta_of_the_time(steps):
    rng, repeats, false = np.random.default_rng(1), 100, 0
    scores, grades = ([f"{kind}_{tag}" for tag in "abcde"] for kind in ("conf", "ok"))
    for _ in range(repeats):
        columns = {name: rng.integers(steps, size=200) / steps for name in scores}
        frame = pd.DataFrame(columns | {name: rng.random(200) > 0.301 for name in grades})
        options = {"epsilon": 0.3, "delta": 0.1, "method": "uniform", "assume": ["independent"]}
        false += selective.certify_file(frame, candidates=scores, outcomes=grades, **options).certified
    assert consistent_with_at_most(false, repeats, 0.1)
