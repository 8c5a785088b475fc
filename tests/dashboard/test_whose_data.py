"""Every result names its data and its certificate, and none comes from data that the visitor did not mean."""

import numpy as np
import pandas as pd
import pytest

import selective
from selective.dashboard.frame import CHOOSE, USE
from selective.export.certificate_json import to_json
from selective.wording.checks import verdict
from tests.dashboard.app import (
    asked,
    card,
    choose,
    click,
    fill_in,
    go,
    keep,
    labelled,
    markdown,
    metrics,
    open_page,
    run,
    send,
    show,
    texts,
    type_threshold,
)
from tests.support import FIXTURES, ROOT, calibrated_rows, scores_csv

pytestmark = pytest.mark.slow

SINGLE, GROUPS = ((FIXTURES / "certificates" / f"v1_{name}.json").read_bytes() for name in ("single", "groups"))
EXAMPLE = (ROOT / "data" / "confident_errors.csv").read_bytes()
MINE = scores_csv(*calibrated_rows(3000))


def checking(certificate, rows=None, **query):
    app = send(open_page("check", check="certificate", **query), certificate, uploader="certificate")
    return send(app, rows, uploader="check") if rows else app


def applying(certificate, rows):
    app = open_page("apply")
    return send(send(app, certificate, uploader="certificate"), rows, uploader="apply")


def test_after_a_reload_the_file_is_asked_for_and_nothing_is_shown():
    app = open_page(epsilon="0.1")
    assert "Example data" in markdown(app)
    query = {name: "".join(value) for name, value in send(app, MINE).query_params.items()}
    assert (query, "Example data" in markdown(app)) == ({"epsilon": "0.1", "data": "upload"}, False)
    reloaded = open_page(**query)
    for path in CHOOSE | USE:
        shown = markdown(go(reloaded, path)) + texts(reloaded)
        assert not reloaded.metric and not reloaded.get("vega_lite_chart") and "6,000" not in shown
    assert "that file is gone" in markdown(go(reloaded, "explore"))
    assert metrics(send(reloaded, MINE, uploader="again")) == metrics(app)


def test_check_asks_for_rows_rather_than_use_the_examples():
    app = checking(SINGLE)
    assert not app.metric
    assert "Violated" in markdown(send(app, MINE))


def test_apply_asks_rather_than_use_the_examples_threshold():
    app = send(open_page("apply"), "score\n0.99\n", uploader="apply")
    assert "comes from example data" in app.info[0].value and "Answered" not in markdown(app)
    assert "Answered 1 of 1" in markdown(send(app, MINE))


def test_a_threshold_that_these_rows_choose_is_flagged_without_a_visit_to_explore():
    assert "same rows" in open_page("check", threshold="0.68711").warning[0].value
    app = open_page("check", threshold="0,8")
    assert "Supported" in app.success[0].value and not app.warning
    assert app.dataframe[0].value["score"].tolist()[:2] == [0.9856, 0.98447]
    assert metrics(type_threshold(app, "2"))["Observed FDR"] == "undefined"


def test_check_says_whose_epsilon_it_uses():
    app = checking(SINGLE, EXAMPLE, epsilon="0.02")
    assert "no new evidence" in texts(app) and not app.success
    run(next(button for button in app.button if "check_question" in (button.key or "")).click())
    assert "no new evidence" in app.warning[0].value and "at most 5%" in app.success[0].value
    assert "above 2%" in run(app.radio("check_targets").set_value("sidebar")).error[0].value
    assert "cannot be used" in send(app, "{}", uploader="certificate").error[0].value and not app.metric


def test_check_grades_by_the_certificates_column_as_the_command_does():
    scores, correct = calibrated_rows(3000)
    certificate = selective.certify_file(pd.DataFrame({"score": scores, "reviewed": correct}), correct="reviewed")
    new = pd.DataFrame({"score": calibrated_rows(3000, 1)[0], "correct": 1, "reviewed": np.arange(3000) % 5 > 0})
    for rows in (new, new.drop(columns="correct")):
        app = checking(to_json(certificate), rows.to_csv(index=False))
        assert app.error[0].value == f"**{verdict(selective.check_certificate(certificate, rows), is_headline=True)}**"


def test_a_certificate_can_be_checked_and_applied_on_a_renamed_score():
    app = checking(SINGLE, MINE.replace("score", "confidence"))
    assert asked(app)
    assert "Violated" in markdown(fill_in(app, Score_column="confidence"))
    app = applying(GROUPS, "p,source\n0.99,web\n0.1,web\n,web\n")
    assert "has 'p', 'source'" in texts(app)
    assert "Answered 1 of 3 rows" in fill_in(app, Score_column="p").success[0].value


def test_a_group_check_gives_overall_coverage_and_unseen_groups():
    shown = texts(checking(GROUPS, EXAMPLE.replace(b"email", b"fax")))
    assert "Coverage: 62.7% of 6,000 rows" in shown and "never saw 'fax'" in shown


def test_apply_is_not_green_when_nothing_is_answered_and_names_the_unseen_groups():
    app = applying(GROUPS, "score,source\n" + "0.9,Web\n" * 50)
    assert (app.success.len, "Answered 0 of 50" in app.warning[0].value) == (0, True)
    assert "never saw 'Web'" in texts(app)


def test_apply_holds_back_scores_on_another_scale():
    app = applying(SINGLE, "score\n" + "41\n95\n" * 50)
    assert asked(app) and not app.get("download_button")
    assert "from 41 to 95" in texts(app)
    assert "Answered 100 of 100" in markdown(choose(app, "They are the same score"))


def test_a_certificate_per_group_is_the_one_that_is_saved_and_applied():
    app = open_page("groups", upload=EXAMPLE)
    table = app.dataframe[0].value
    assert table.iloc[0][["Group", "Standing"]].tolist() == ["scanned", "clearly above ε"] and table.FDR.dtype == float
    keep(show(app, "each"))
    for path in USE:
        assert "with one threshold per 'source'" in card(go(app, path))[1]
    send(go(app, "apply"), "score,source\n0.99,scanned\n0.99,web\n", uploader="apply")
    assert "Answered 1 of 2 rows (50%). 1 abstained for a group without a threshold" in markdown(app)
    assert "Answered 2 of 2" in markdown(click(app, "Let it go"))


def test_groups_offers_neither_the_truth_nor_an_id():
    scores, correct = calibrated_rows(3000)
    rows = {"id": range(3000), "label": np.resize(["a", "b"], 3000), "site": np.resize(["x", "y", "z"], 3000)}
    app = open_page("groups", upload=pd.DataFrame(rows | {"score": scores, "correct": correct}).to_csv(index=False))
    assert (labelled(app.selectbox, "Group by").options, asked(app)) == (["site"], False)


def test_labels_for_answered_rows_only_are_not_accused_of_choosing_the_threshold():
    scores, correct = calibrated_rows(6000)
    app = open_page("check", scores_csv(scores[scores >= 0.9], correct[scores >= 0.9]), threshold="0.9")
    assert (app.success.len, app.warning.len) == (1, 0)


def test_groups_names_a_large_bad_group_ahead_of_many_tiny_ones():
    rows = [f"0.8,{index % 2},tiny {index // 2}" for index in range(80)]
    rows += [f"0.9,{int(index >= 259)},big" for index in range(2159)]
    app = open_page("groups", upload="\n".join(["score,correct,site", *rows]), threshold="0,5")
    assert app.dataframe[0].value.Group[0] == "big" and "Clearly above ε: 'big'." in texts(app)
    assert app.main.subheader[0].value.startswith("At τ = 0.5,")


def test_groups_speaks_of_a_mean_loss_with_partial_credit():
    rows = pd.read_csv(ROOT / "data" / "partial_credit.csv").assign(site=lambda rows: rows.index % 2)
    app = go(fill_in(open_page("data", upload=rows.to_csv(index=False)), Column_with_grades="credit"), "groups")
    assert "mean loss" in app.dataframe[0].value and "FDR" not in app.main.header[0].value + app.main.subheader[0].value


def test_a_check_of_weighted_rows_says_that_its_count_is_unweighted():
    app = open_page("check", example="weighted", threshold="0.8")
    (coverage,) = (metric for metric in app.metric if metric.label == "Coverage")
    assert coverage.proto.delta_description.endswith("rows, before weighting")
