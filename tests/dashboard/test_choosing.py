"""Groups' three choices, and Plan's costs."""

import numpy as np
import pandas as pd
import pytest

import selective
from selective.wording.numbers import percent
from tests.dashboard.app import (
    click,
    go,
    keep,
    labelled,
    markdown,
    metrics,
    open_page,
    run,
    saved,
    show,
    slide,
    texts,
)
from tests.support import calibrated_rows, scores_csv, topics

pytestmark = pytest.mark.slow


def test_groups_shows_three_choices_and_the_price_of_picking():
    rows = topics(4000)
    app = open_page("groups", upload=rows.to_csv(index=False), epsilon="0.1", view="each", promise="overall")
    expected = [
        selective.certify_file(rows, epsilon=0.1, **keywords)
        for keywords in ({}, {"group": "topic"}, {"group": "topic", "promise": "overall"})
    ]
    assert list(metrics(app).values()) == [percent(each.coverage) for each in expected]
    assert "spends δ again" in markdown(app)
    assert keep(app).groups == saved(app).groups == expected[2].groups


def test_too_few_rows_for_one_promise_leave_the_other_choices():
    app = open_page("groups", upload=topics(300).to_csv(index=False), view="each", promise="overall")
    assert list(metrics(app).values())[2] == "not possible" and "from 500" in app.info[0].value


def test_explore_points_to_groups_only_where_they_would_help():
    rows = topics(4000)
    assert "'topic' differ greatly" in texts(open_page(upload=rows.to_csv(index=False)))
    assert "differ greatly" not in texts(open_page(upload=rows.to_csv(index=False), epsilon="0.3"))
    rows["topic"] = np.random.default_rng(0).permutation(rows.topic)
    assert "differ greatly" not in texts(open_page(upload=rows.to_csv(index=False)))


def test_any_refused_group_can_be_asked_about():
    scores, correct = calibrated_rows(900)
    rows = pd.DataFrame({"score": scores, "correct": correct, "site": [f"s{each % 30}" for each in range(900)]})
    app = open_page("groups", upload=rows.to_csv(index=False), view="each")
    box = labelled(app.selectbox, "What would it take")
    before = texts(app)
    assert "rows" in texts(run(box.select(box.options[-1]))).removeprefix(before)


def test_plan_keeps_the_cheapest_certificate_or_says_to_review():
    scores, correct = calibrated_rows(4000)
    app = open_page("plan", upload=scores_csv(scores, correct), view="costs", cost_wrong="20", cost_review="2")
    assert keep(app).costs == selective.certify(scores, correct, cost_wrong=20, cost_review=2).costs
    assert slide(app, "cost_wrong", "1,000,000").subheader[0].value.startswith("Review every row")


def test_scores_whose_names_suggest_no_pairs_are_paired_by_hand():
    scores, correct = calibrated_rows(3000)
    rows = pd.DataFrame(
        {"score": scores[::-1], "confidence": scores, "correct": 1 * np.roll(correct, 1), "is_correct": 1 * correct}
    )
    app = open_page("data", upload=rows.to_csv(index=False), epsilon="0.1")
    labelled(app.selectbox, "Score column").set_value("score")
    labelled(app.selectbox, "Outcome column").set_value("correct")
    app = show(go(click(app, "Read the file"), "compare"), "candidates")
    run(labelled(app.multiselect, "Score columns").set_value(["score", "confidence"]))
    boxes = [box for box in app.selectbox if box.label == "Its own column"]
    for box, column in zip(boxes, ["correct", "is_correct"], strict=True):
        box.set_value(column)
    kept = keep(click(app, "Use these outcomes"))
    assert (kept.chosen, kept.input["columns"]["correct"]) == ("confidence", "is_correct")
