import gc
import weakref
from functools import partial

import pytest
from streamlit.proto.Common_pb2 import FileURLs
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import DeletedFile, UploadedFile, UploadedFileRec

from selective.dashboard import data_panel, session, widgets
from tests.dashboard.app import (
    asked,
    choose,
    click,
    go,
    labelled,
    metrics,
    open_page,
    run,
    send,
    set_epsilon,
    texts,
    workspace_of,
)
from tests.inputs.test_formats import ROWS, workbook
from tests.support import CASES, calibrated_rows, scores_csv

pytestmark = pytest.mark.slow


def test_it_opens_on_a_threshold_and_a_significant_rise():
    app = open_page()
    assert app.main.subheader[0].value.startswith("Answer when the score is ≥ 0.68711")
    assert list(metrics(app).values()) == ["0.68711", "79.3%", "4.16%", "4.995%"]
    assert app.dataframe[0].value["Evidence"].tolist() == ["significant"]
    assert len(app.get("vega_lite_chart")) == 1


def test_settings_come_from_the_url_and_go_back_to_it():
    app = open_page(epsilon="0.123", delta="0.001", method="scan", example="calibrated")
    assert "with 99.9% confidence, at most 12.3%" in app.main.subheader[0].value
    assert "5,000 rows" in texts(app)
    assert "".join(set_epsilon(app, "0,1%").query_params["epsilon"]) == "0.001"


def test_data_and_settings_survive_a_change_of_page():
    app = open_page(upload=scores_csv(*calibrated_rows(900)))
    set_epsilon(app, 0.11)
    before = metrics(run(app.radio("method").set_value("uniform")))
    assert metrics(go(go(app, "learn-abstain"), "explore")) == before
    assert before["Bound on the true FDR"] == "11%"


def test_a_refusal_is_its_cause_and_one_button():
    app = open_page(example="too_few_rows")
    assert "Too few rows: 40 rows" in texts(app) and "sgr needs 197" in texts(labelled(app.expander, "Details"))
    assert [each.label for each in app.main.button] == ["Draw a fresh sample"]
    assert not (app.metric or app.warning or app.error)
    assert click(app, "Draw a fresh").main.header[0].value == "Draw a sheet of rows to label"


def test_the_free_switch_is_one_button_after_a_refusal():
    app = choose(open_page(upload=scores_csv(range(150), [1] * 150)), "Assume: The labels are true")
    assert "The uniform method answers 100% of the rows" in texts(app)
    assert metrics(click(app, "Use the uniform method"))["Coverage"] == "100%"


def test_the_free_switch_is_one_button_after_a_certificate():
    app = open_page(upload=scores_csv(*calibrated_rows(500, seed=6)))
    stated = texts(app).partition("The uniform method answers ")[2].split()[0]
    assert metrics(app)["Coverage"] != stated == metrics(click(app, "Use the uniform method"))["Coverage"]
    assert "uniform method answers" not in texts(app)


def test_too_many_errors_offer_no_labelling():
    app = open_page(upload=scores_csv(range(120), [row % 3 > 0 for row in range(120)]))
    assert ("Too many errors" in texts(app), list(app.main.button)) == (True, [])


def test_a_reversed_score_is_switched_with_one_click():
    app = open_page(upload=(CASES / "reversed.csv").read_bytes())
    assert (
        "score is ≤" in choose(run(app.main.button[0].click()), "Assume: The labels are true").main.subheader[0].value
    )


def test_the_risk_coverage_view_gives_the_areas():
    app = open_page(upload=(CASES / "all_tied.csv").read_bytes())
    assert metrics(run(app.button_group("view").set_value("Risk–coverage")))["AURC"] == "0.3"


def test_a_failed_upload_keeps_the_previous_data():
    app = open_page(epsilon="0.07")
    before = metrics(app)
    assert metrics(send(app, b"\x80\x04pickle")) == before
    assert "never loaded" in texts(app)
    assert not asked(click(app, "Discard"))


def test_bad_rows_can_be_graded_or_left_out():
    app = open_page(upload="score,correct\n0.8,1\n,0\n0.6,Unsure\n")
    assert "line 3 (blank)" in texts(app)
    choose(app, "'Unsure' means wrong")
    choose(app, "Leave out")
    assert "Read 2 rows, 1 wrong, 1 left out." in texts(go(app, "plan"))


def test_an_ambiguous_file_is_asked_about():
    app = open_page(upload="a,b\n0.9,1\n0.8,0\n0.7,0\n")
    labelled(app.selectbox, "Outcome column").set_value("b")
    labelled(app.selectbox, "That column").set_value("wrong")
    labelled(app.selectbox, "Score column").set_value("a")
    assert "Read 3 rows, 1 wrong" in texts(run(labelled(app.button, "Read the file").click()))


def test_a_sheet_can_be_chosen():
    app = open_page(upload=workbook(first=ROWS, second=ROWS[:2]))
    labelled(app.selectbox, "Sheet").set_value("second")
    assert "1 row from the sheet 'second'" in texts(run(labelled(app.button, "Read the file").click()))


@pytest.mark.parametrize("example", ["confident_errors", "fashion_mnist", "digits_naive_bayes"])
def test_submitting_the_data_form_untouched_changes_nothing(example):
    app = open_page("data", example=example)
    before = workspace_of(app).dataset.columns
    assert workspace_of(run(labelled(app.button, "Read the file").click())).dataset.columns == before


def test_a_replaced_file_is_released_and_visitors_share_nothing():
    first, second = open_page(upload="score,correct\n1,1\n"), open_page(upload="score,correct\n1,0\n")
    assert ("0 wrong" in texts(run(first)), "1 wrong" in texts(run(second))) == (True, True)
    old = weakref.ref(workspace_of(first).dataset)
    gc.disable()
    try:
        send(first, "score,correct\n2,1\n")
    finally:
        gc.enable()
    assert old() is None


def test_a_file_that_raised_a_question_is_released_once_discarded():
    app = open_page(upload="a,b,correct\n0.1,0.2,1\n0.3,0.5,0\n")
    source = weakref.ref(app.session_state["visit"].stopped.draft.source)
    run(labelled(app.button, "Discard this file").click())
    gc.collect()
    assert source() is None


def test_an_upload_outlasts_a_rerun_that_skips_its_callback():
    app = open_page()
    app.session_state["visit"].actions.clear()
    send(app, "score,correct\n2,1\n1,0\n")
    assert workspace_of(app).dataset.counts.rows == 2


def test_an_upload_outlasts_a_rerun_that_brings_it_again_once_it_is_let_go(monkeypatch):
    callbacks = []
    monkeypatch.setattr(session, "action", lambda act, *arguments: callbacks.append(act) or partial(act, *arguments))
    app = open_page()
    hand_over = next(each for each in callbacks if getattr(each, "__name__", "") == "hand_over")
    visitor = app.session_state["visit"]
    file = UploadedFile(UploadedFileRec("1", "late.csv", "text/csv", b"score,correct\n2,1\n1,0\n"), FileURLs())
    with monkeypatch.context() as outside_a_run:
        for module in (widgets, data_panel):
            outside_a_run.setattr(module, "visit", lambda: visitor)
        drafts = []
        for held in (file, file, DeletedFile("1")):
            outside_a_run.setattr(session, "widget", lambda key, held=held: held)
            hand_over()
            drafts.append(visitor.waiting)
    assert drafts == [drafts[0]] * 3
    assert workspace_of(run(app)).dataset.name == "late.csv"


def test_streamlit_lets_go_of_an_upload(monkeypatch):
    removed = []
    monkeypatch.setattr(MemoryUploadedFileManager, "remove_file", lambda *arguments: removed.append(arguments))
    open_page(upload="score,correct\n0.9,1\n")
    assert len(removed) == 1
