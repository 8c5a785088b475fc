"""A failed call that logs a perfect score is not answered unasked."""

import numpy as np
import pandas as pd
import pytest

import selective
from selective.core.classes import encode_groups
from selective.core.concerns import Question
from selective.core.samples.dependence import answers_of_one_score
from tests.inputs.following import first_flags
from tests.support import FIXTURES

BASE = pd.read_csv(FIXTURES / "lookalikes" / "logprob_base.csv")
NEW = pd.read_csv(FIXTURES / "lookalikes" / "zero_logprob.csv")
FAILED = NEW.prediction == "timeout"


def graded(rows):
    return pd.DataFrame({"logprob": rows.logprob, "correct": rows.prediction == rows.get("label")})


def as_entropy(rows):
    return rows.assign(logprob=-rows.logprob).rename(columns={"logprob": "entropy"})


def as_probability(rows):
    return rows.assign(logprob=np.exp(rows.logprob)).rename(columns={"logprob": "confidence"})


def often_perfect(rows):
    return rows.assign(logprob=rows.logprob.mask(rows.logprob > -0.05, 0))


@pytest.mark.parametrize("written", [pd.DataFrame.copy, graded, as_entropy, as_probability, often_perfect])
@pytest.mark.slow
def test_it_asks_and_the_remedy_leaves_out_just_those(cli, write, tmp_path, written):
    selective.save_certificate(selective.certify_file(written(BASE)), saved := tmp_path / "c.json")
    command = ["apply", saved, write(written(NEW).to_csv(index=False)), "--output", tmp_path / "out.csv", "--json"]
    run = cli(*command)
    assert (run.status, "51 rows have" in run.err, (tmp_path / "out.csv").exists()) == (2, True, False)
    assert cli(*command, *first_flags(run)).json()["rows"] == 449
    assert "Assumed: The rows that share" in cli(*command, "--assume", "real-answers").json()["warnings"][0]


@pytest.mark.parametrize("written", [pd.DataFrame.copy, often_perfect])
def test_failed_calls_with_many_different_messages(written):
    certificate = selective.certify_file(written(BASE))
    rows = written(NEW.assign(prediction=NEW.prediction.mask(FAILED, "error " + NEW.index.astype(str))))
    with pytest.raises(Question, match="51 rows have the answer 'error"):
        selective.apply_certificate(certificate, rows)
    with pytest.warns(UserWarning, match="Coverage is"):
        blanked = selective.apply_certificate(certificate, rows.assign(logprob=rows.logprob.mask(FAILED)))
    assert (blanked.accepted[FAILED].sum(), blanked.accepted.any()) == (0, True)


def test_the_remedy_takes_a_column_of_scores_with_text_in_it(cli, write, tmp_path):
    selective.save_certificate(selective.certify_file(graded(BASE)), saved := tmp_path / "c.json")
    rows = write(NEW[["logprob"]].to_csv(index=False) + "pending\n")
    command = ["apply", saved, rows, "--output", tmp_path / "out.csv", "--json"]
    assert cli(*command, *first_flags(cli(*command))).json()["rows"] == 450


@pytest.mark.parametrize("kinds", [4, 300, 10**9])
def test_honest_answers_with_a_perfect_score_raise_no_doubt(kinds):
    rng = np.random.default_rng(0)
    for _ in range(200):
        answers = encode_groups(np.minimum(rng.zipf(1.3, 500), kinds))
        assert not answers_of_one_score(answers, rng.random(500) < rng.uniform(0.02, 0.9)).any()


def test_perfect_scores_that_were_calibrated_are_answered():
    answered = selective.apply_certificate(selective.certify_file(often_perfect(BASE)), often_perfect(NEW[~FAILED]))
    assert answered.accepted.sum() == 371
