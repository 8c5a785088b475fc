import numpy as np
import pandas as pd
import pytest
from scipy import special

from selective import InputError
from selective.inputs.dataset import dataset_of
from selective.inputs.scoring import score_rows
from selective.jobs.triage import TriageRequest, for_triage
from tests.inputs.following import asked, follow
from tests.support import read

RNG = np.random.default_rng(0)
LOGIT = RNG.normal(0, 2, 200)
CHANCE = special.expit(LOGIT)
POSITIVE = RNG.random(200) < CHANCE
LABEL, ANSWER = np.where(POSITIVE, "yes", "no"), np.where(LOGIT > 0, "yes", "no")
LAYOUTS = {
    "probability": ({"probability": CHANCE}, CHANCE),
    "logit": ({"logit": LOGIT}, CHANCE),
    "raw score": ({"score": 600 + 50 * LOGIT}, 600 + 50 * LOGIT),
    "named like an uncertainty": ({"distance": LOGIT}, LOGIT),
    "two probabilities": ({"p_yes": CHANCE, "p_no": 1 - CHANCE}, CHANCE),
    "two logits": ({"logit_no": -LOGIT / 2, "logit_yes": LOGIT / 2}, CHANCE),
    "beside a grade": ({"probability": CHANCE, "correct": LABEL == ANSWER}, CHANCE),
}


def csv(**columns):
    return pd.DataFrame({"label": LABEL, **columns}).to_csv(index=False)


def binary(dataset, positive=None):
    request = TriageRequest(reading=for_triage(dataset), max_missed=0.1).revised({"positive_class": positive})
    return dataset_of(dataset.file, request.binary_reading.columns)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("answers", [{}, {"prediction": ANSWER}], ids=["alone", "with predictions"])
def test_any_score_that_rises_with_the_positive_class(layout, answers):
    columns, expected = LAYOUTS[layout]
    dataset = read(csv(**columns, **answers), positive_only=True)
    assert dataset.labelled.scores == pytest.approx(expected)
    assert dataset.labelled.correct.tolist() == POSITIVE.tolist()
    assert (dataset.columns.positive_class, dataset.columns.lower_is_better, dataset.warnings) == ("yes", False, ())
    assert score_rows(dataset.table, dataset.columns).scores == pytest.approx(expected)
    assert read(csv(**columns, **answers), **vars(dataset.columns)).columns == dataset.columns


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_ordinary_reading_can_be_made_binary(layout):
    columns, expected = LAYOUTS[layout]
    rows = binary(read(csv(**columns, prediction=ANSWER))).labelled
    assert np.argsort(rows.scores).tolist() == np.argsort(expected).tolist()
    assert rows.correct.tolist() == POSITIVE.tolist()


def test_the_other_class_can_be_the_positive_one():
    rows = binary(read(csv(p_yes=CHANCE, p_no=1 - CHANCE)), "no").labelled
    assert (rows.scores.tolist(), rows.correct.tolist()) == (pytest.approx(1 - CHANCE), (~POSITIVE).tolist())


def test_the_positive_class_is_asked_for_where_the_labels_do_not_show_it():
    text = "label,score\ncat,3\ndog,-2\n"
    with pytest.raises(InputError, match="--positive-class"):
        read(text, positive_only=True)
    assert read(text, positive_only=True, positive_class="dog").labelled.correct.tolist() == [False, True]


@pytest.mark.parametrize("answers", [ANSWER, 1.0 * (LOGIT > 0), LOGIT > 0], ids=["words", "numbers", "booleans"])
def test_a_confidence_is_not_taken_for_the_positive_class_but_can_give_its_probability(answers):
    text = csv(prediction=answers, confidence=np.maximum(CHANCE, 1 - CHANCE))
    remedy = asked(text, positive_only=True).concern.remedies[0]
    mended = follow(text, remedy, positive_only=True)
    assert (mended.labelled.scores, mended.warnings) == (pytest.approx(CHANCE), ())
    with pytest.raises(InputError, match="rather than the probability of the class 'yes'"):
        binary(read(text, same_class={"1": "yes", "0": "no"}))


def test_a_raw_score_without_predictions_offers_both_readings():
    text = csv(score=LOGIT)
    by_sign, positive_only = (
        follow(text, remedy).labelled for remedy in asked(text).concern.remedies if not remedy.left_open
    )
    assert (by_sign.correct.tolist(), positive_only.correct.tolist()) == ((LABEL == ANSWER).tolist(), POSITIVE.tolist())
