import numpy as np
import pandas as pd
import pytest

import selective
from tests.support import ROOT, calibrated_rows

SCORES, CORRECT = calibrated_rows(4000)
NOISY = SCORES + np.random.default_rng(1).normal(0, 0.15, 4000)
FRAME = pd.DataFrame({"stated": NOISY, "entropy": 1 - SCORES, "doubt": -NOISY, "correct": CORRECT})
STACKED = pd.DataFrame(
    {"model": np.repeat(["old", "new"], 4000), "score": [*NOISY, *SCORES], "correct": [*CORRECT] * 2}
)


@pytest.mark.slow
def test_the_winner_is_certified_at_a_share_of_delta_and_can_be_used(cli, write, tmp_path):
    file = write(FRAME.to_csv(index=False))
    flags = ["--candidates", "stated", "entropy", "doubt", "--direction", "doubt=lower"]
    saved = cli("certify", file, *flags, "--json", "--report", tmp_path / "r.html")
    found, alone = saved.json(), selective.certify(1 - SCORES, CORRECT, delta=0.05 / 3, lower_is_better=True)
    assert (found["chosen"], found["threshold"], found["delta"]) == ("entropy", alone.threshold, 0.05)
    assert [part["comparison"] for part in found["candidates"].values()] == [">=", "<=", "<="]
    assert found["candidates"]["doubt"]["coverage"] == found["candidates"]["stated"]["coverage"] < found["coverage"]
    assert all(word in (tmp_path / "r.html").read_text("utf-8") for word in ("Candidates", "stated", "δ/3"))
    certificate = selective.load_certificate(write(saved.out, "c.json"))
    assert selective.apply_certificate(certificate, FRAME[["entropy"]]).accepted.sum() == alone.accepted


def test_only_the_winning_model_of_a_stacked_file_is_checked_and_answered():
    certificate = selective.certify_file(STACKED, model="model")
    assert (certificate.chosen, certificate.threshold) == (
        "new",
        selective.certify(SCORES, CORRECT, delta=0.025).threshold,
    )
    answered = selective.apply_certificate(certificate, STACKED)
    assert answered.groupby("model").accepted.sum().to_dict() == {"new": certificate.accepted, "old": 0}
    with pytest.warns(UserWarning, match="Assumed"):
        alone = selective.apply_certificate(certificate, STACKED[4000:][["score"]], assume="same-population")
    assert alone.accepted.sum() == certificate.accepted
    with pytest.warns(UserWarning, match="no new evidence"):
        assert selective.check_certificate(certificate, STACKED, assume="fresh-rows").rows == 4000
    with pytest.raises(selective.InputError, match="no rows where 'model' is 'new'"):
        selective.check_certificate(certificate, STACKED[:4000])


def test_candidates_take_a_judge():
    frame = FRAME.assign(judge=CORRECT, correct=np.where(np.arange(4000) % 3, np.nan, CORRECT))
    certificate = selective.certify_file(frame, candidates=["stated", "entropy"], judge="judge", epsilon=0.1)
    alone = selective.certify(1 - SCORES, frame.correct, judge=CORRECT, epsilon=0.1, delta=0.025, lower_is_better=True)
    assert (certificate.chosen, certificate.method, certificate.threshold) == ("entropy", "walk", alone.threshold)


def test_bins_of_one_score_are_not_claimed_for_another():
    frame = FRAME.assign(w=np.where(SCORES > 0.9, 1, 5))
    certificate = selective.certify_file(frame, candidates=["stated", "entropy"], weight="w", weight_by_score=True)
    assert not any(part.evidence.weights_by_score for part in certificate.candidates.values())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"candidates": ["stated", "nope"]}, "no column 'nope'"),
        ({"candidates": ["stated", "correct"], "correct": "correct"}, "With the score 'correct'"),
        ({"candidates": ["stated"], "score": "entropy"}, "score=None"),
        ({"candidates": ["stated"], "directions": {"doubt": "lower"}}, "not among the candidates"),
        ({"candidates": ["stated"], "group": "doubt"}, "leave out the grouping"),
        ({"candidates": []}, "0 candidates"),
        ({"model": "stated"}, "4,000 candidates"),
    ],
)
def test_what_cannot_be_compared_is_named(options, message):
    with pytest.raises(selective.InputError, match=message):
        selective.certify_file(FRAME, **options)


def test_other_scores_are_pointed_out_with_flags_that_work(cli):
    file = ROOT / "data" / "several_scores.csv"
    advice = cli("certify", file, "--score", "margin").out.partition("Compare them: ")[2].splitlines()[0]
    assert set(cli("certify", file, *advice.split(), "--json").json()["candidates"]) == {
        "top_probability",
        "margin",
        "entropy",
    }
    assert "plausible" not in cli("certify", ROOT / "data" / "calibrated.csv").out
