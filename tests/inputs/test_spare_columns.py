import io

import numpy as np
import pandas as pd
import pytest

from selective import InputError
from tests.support import read

ROWS = 300


def graded_file(**more):
    rng = np.random.default_rng(0)
    truth = rng.choice(["cat", "dog", "bird"], ROWS)
    prediction = np.where(rng.random(ROWS) < 0.8, truth, "cat")
    known = {"truth": truth, "right": 1 * (truth == prediction), "code": pd.factorize(truth)[0]}
    frame = pd.DataFrame({"id": range(ROWS), "size": rng.random(ROWS), "floor": rng.integers(0, 3, ROWS)})
    frame = frame.assign(prediction=prediction, confidence=rng.random(ROWS), site=rng.choice(["a", "b"], ROWS))
    return frame.assign(**{name: known.get(value, value) for name, value in more.items()}).to_csv(index=False)


@pytest.mark.parametrize(
    ("columns", "unknown"),
    [
        ({"correct": "right", "label": "truth"}, "label"),
        ({"correct": "right", "actual_species": "truth"}, "actual_species"),
        ({"correct": "right", "animal": "truth"}, "animal"),
        ({"correct": "right", "is_correct": "right"}, "is_correct"),
        ({"correct": "right", "judge_verdict": "right"}, "judge_verdict"),
        ({"label": "truth", "animal_number": "code"}, "animal_number"),
    ],
)
def test_what_is_known_only_afterwards_is_never_a_group(columns, unknown):
    text = graded_file(**columns)
    assert read(text).group_columns == (
        "site",
        "floor",
    )
    with pytest.raises(InputError, match="not known when the model answers"):
        read(text, group=unknown)


def test_an_empty_column_is_not_offered_as_a_group():
    assert read(graded_file(label="truth", correct="", remarks=""), label="label").group_columns == ("site", "floor")


def test_a_topic_may_be_named_like_a_label():
    text = graded_file(correct="right", category="history", target_language="de")
    assert read(text, group="category").group_columns == (
        "site",
        "floor",
        "category",
        "target_language",
    )


def test_a_label_that_is_the_answer_can_be_grouped_by_as_advised():
    text = "label,score,correct\na,0.9,1\nb,0.8,0\n"
    with pytest.raises(InputError, match="--prediction label --group-by-prediction"):
        read(text, group="label")
    dataset = read(text, prediction="label", group_by_prediction=True)
    assert list(dataset.groups) == ["a", "b"]


def test_other_scores_leave_out_grades_and_what_needs_the_truth():
    text = "confidence,token_prob_mean,entropy_bits,true_prob,judge_score,em_score,correct\n"
    dataset = read(text + "0.9,0.8,0.1,0.9,0.7,1,1\n0.6,0.7,1.2,0.1,0.2,0,0\n")
    assert dataset.other_scores == ("token_prob_mean", "entropy_bits")
    assert read("label,p_a,p_b\na,0.9,0.1\nb,0.3,0.7\n").other_scores == ()


def test_a_date_is_the_last_choice_of_group():
    rows = pd.read_csv(io.StringIO(graded_file(correct="right")))
    rows.insert(0, "date", np.resize(["2026-01-05", "2026-01-06"], ROWS))
    assert read(rows.to_csv(index=False)).group_columns == ("site", "floor", "date")
