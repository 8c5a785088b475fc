import numpy as np
import pandas as pd
import pytest

import selective
from selective.export.certificate_json import from_json, to_json
from selective.jobs.certify import missed_rare_class
from tests.support import certify_sample, read

RNG = np.random.default_rng(0)
CHANCE = (RNG.random(5000) ** 8 * 0.7).round(2)
FRAUD = RNG.random(5000) < CHANCE / 2
ROWS = pd.DataFrame({"label": np.where(FRAUD, "fraud", "ok"), "p_fraud": CHANCE})
ANSWERS = ROWS[["label"]].assign(prediction=np.where(CHANCE > 0.5, "fraud", "ok"), score=np.maximum(CHANCE, 1 - CHANCE))
LAYOUTS = {
    "probability": ROWS,
    "answers": ANSWERS,
    "grades": ANSWERS[["prediction", "score"]].assign(correct=ANSWERS["label"] == ANSWERS["prediction"]),
    "uncertainty": ANSWERS.assign(entropy=1 - ANSWERS["score"]).drop(columns="score"),
    "counts": ROWS.value_counts().reset_index(),
}


def hint(frame, epsilon):
    dataset = read(frame.to_csv(index=False), count="count" if "count" in frame else None)
    certificate = certify_sample(dataset.counts, epsilon, 0.05, "uniform")
    assert certificate.certified
    return missed_rare_class(dataset, certificate.threshold)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_rare_class_that_is_mostly_missed_is_counted(layout):
    assert hint(LAYOUTS[layout], 0.2) == ((FRAUD & (CHANCE <= 0.5)).sum(), FRAUD.sum())


def test_the_sentence_says_so_in_certify_and_in_triage():
    certificate = from_json(to_json(selective.certify_file(ROWS, epsilon=0.2)))
    assert f"misses the rare class: {hint(ROWS, 0.2)[0]} of its {FRAUD.sum()} rows" in str(certificate)
    assert f"misses {FRAUD.sum()} of the {FRAUD.sum()} positives" in str(
        selective.triage_file(ROWS, epsilon_negative=0.2)
    )
    assert "misses" not in str(selective.triage_file(ROWS, max_missed=0.2))


def test_rows_that_are_not_answered_are_not_missed():
    assert hint(ROWS, 0.015) is None


def test_other_models_get_no_hint():
    assert hint(ANSWERS.assign(label=np.where(np.arange(5000) % 100, ANSWERS["label"], "refund")), 0.2) is None
    assert hint(ANSWERS.assign(label=np.where(np.arange(5000) % 5 < 2, "fraud", "ok")), 0.6) is None
    assert hint(LAYOUTS["grades"].drop(columns="prediction"), 0.2) is None
