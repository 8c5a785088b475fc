"""A failed call that logs a perfect score is not answered unasked."""

import numpy as np
import pandas as pd
import pytest

import selective
from selective.core.concerns import Question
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
def test_it_asks_and_the_remedy_leaves_out_just_those(cli, write, tmp_path, written):
    selective.save_certificate(selective.certify_file(written(BASE)), saved := tmp_path / "c.json")
    command = ["apply", saved, write(written(NEW).to_csv(index=False)), "--output", tmp_path / "out.csv", "--json"]
    run = cli(*command)
    assert (run.status, "51 rows have" in run.err, (tmp_path / "out.csv").exists()) == (2, True, False)
    assert cli(*command, *first_flags(run)).json()["rows"] == 449
    assert "Assumed: The rows that share" in cli(*command, "--assume", "real-answers").json()["warnings"][0]


def test_failed_calls_with_many_different_messages():
    rows = NEW.assign(prediction=NEW.prediction.mask(FAILED, "error " + NEW.index.astype(str)))
    with pytest.raises(Question, match="exactly 0, which no row of the certificate had"):
        selective.apply_certificate(selective.certify_file(BASE), rows)


def test_perfect_scores_that_were_calibrated_are_answered():
    answered = selective.apply_certificate(selective.certify_file(often_perfect(BASE)), often_perfect(NEW[~FAILED]))
    assert answered.accepted.sum() == 371
