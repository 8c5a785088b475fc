import numpy as np
import pandas as pd
import pytest

import selective
from tests.dashboard.app import (
    go,
    keep,
    labelled,
    markdown,
    metrics,
    open_page,
    run,
    saved,
    slide,
    texts,
    visit_of,
)
from tests.support import ROOT

pytestmark = pytest.mark.slow

ROWS = pd.read_csv(ROOT / "data" / "fraud.csv")
POSITIVE = ROWS["label"] == "fraud"


def current(app):
    return (
        keep(app)
        if any(each.label == "Use this certificate" for each in app.button)
        else visit_of(app).kept.certificate
    )


def test_other_data_gets_no_result_and_one_click_opens_the_example():
    app = open_page("triage")
    assert not app.metric
    assert "Which column holds the true class?" in texts(app)
    run(labelled(app.button, "Try the fraud example").click())
    expected = selective.triage(ROWS["p_fraud"], POSITIVE, epsilon_positive=0.2, max_missed=0.1)
    assert metrics(app)["Left to review"] == f"{expected.review / len(ROWS):.1%}"
    assert (current(app).lower, current(app).upper) == (expected.lower, expected.upper)


def test_targets_come_from_the_url_return_to_it_and_outlast_other_pages():
    app = open_page("triage", example="fraud", epsilon_positive="off", epsilon_negative="0.0123", delta="0.1")
    slide(app, "max_missed", "30%")
    go(go(app, "save"), "triage")
    found = current(app)
    assert (found.epsilon_positive, found.epsilon_negative, found.max_missed) == (None, 0.0123, 0.3)
    link = {name: str(np.ravel(value)[0]) for name, value in app.query_params.items()}
    assert link.items() >= {"epsilon_positive": "off", "epsilon_negative": "0.0123", "max_missed": "0.3"}.items()
    app.query_params.update(epsilon_negative="off", max_missed="off")
    assert run(app).main.subheader[0].value == "Set at least one target."
    assert saved(app) == found


def test_a_raw_score_is_used_once_its_class_is_chosen_and_classes_stay_text():
    names = np.array(["ok", "**[x](y)**"])
    frame = pd.DataFrame({"label": names[1 * POSITIVE], "prediction": names[1 * (ROWS["p_fraud"] > 0.5)]})
    app = open_page("data", upload=frame.assign(score=ROWS["p_fraud"] * 700).to_csv(index=False))
    assert not go(app, "triage").metric
    run(labelled(app.selectbox, "Positive class").select(names[1]))
    assert current(app).positives == POSITIVE.sum()
    assert (
        current(app).review == selective.triage(ROWS["p_fraud"], POSITIVE, epsilon_positive=0.2, max_missed=0.1).review
    )
    assert names[1] not in markdown(app)


def test_other_evidence_is_refused():
    assert "cannot use weights" in texts(open_page("triage", example="weighted"))
