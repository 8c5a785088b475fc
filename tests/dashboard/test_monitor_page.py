import io

import pandas as pd
import pytest

import selective
from selective.export.certificate_json import to_json
from tests.dashboard.app import asked, choose, downloads, fill_in, follow, labelled, open_page, run, send, texts
from tests.support import ROOT

pytestmark = pytest.mark.slow

OWN = (ROOT / "data" / "calibrated.csv").read_text()
SAVED = to_json(selective.certify_file(ROOT / "data" / "calibrated.csv"))
LOG = pd.read_csv(ROOT / "data" / "drifting.csv", parse_dates=["date"])


def verdicts(app):
    return [box.value for box in (*app.error, *app.info, *app.success) if "larm" in box.value]


def test_the_example_is_shown_only_on_request():
    app = open_page("monitor", every="month")
    assert not verdicts(app)
    run(labelled(app.button, "Try the example").click())
    assert verdicts(app)[0].startswith("**Alarm since 2025-08:")


def test_a_saved_certificate_waits_for_the_visitors_rows_wherever_they_are_uploaded():
    app = open_page("monitor", log="upload", example="drifting")
    assert "is gone" in app.warning[-1].value
    assert not verdicts(send(app, SAVED, "certificate.json", "certificate"))
    app.query_params.pop("log")
    send(app, LOG[:3000].to_csv(index=False), "log.csv")
    assert verdicts(app)[0].startswith("**No alarm")
    assert not app.success
    assert verdicts(send(app, LOG[3000:].to_csv(index=False), "later.csv", "monitor"))[0].startswith("**Alarm")


def test_each_question_about_a_log_can_be_answered_on_the_page():
    log = LOG[LOG["date"].dt.day <= 12].rename(columns={"correct": "x", "score": "y"})
    content = log.to_csv(index=False, date_format="%d/%m/%Y") + "soon,0.9,1\n"
    app = send(open_page("monitor", upload=OWN), content, "log.csv", "monitor")
    fill_in(app, Score_column="y", Outcome_column="x")
    assert "day/month/year or month/day/year?" in texts(app)
    choose(app, "They are day/month")
    assert f"line {len(log) + 2} ('soon')" in texts(app)
    choose(app, "Leave out")
    expected = selective.monitor(
        selective.certify_file(ROOT / "data" / "calibrated.csv"), log["y"], log["date"], correct=log["x"]
    )
    assert verdicts(app) == [f"**{expected}**"]


def test_a_second_upload_adds_to_the_log_and_keeps_its_alarm_and_its_settings():
    app = send(
        open_page("monitor"), to_json(selective.certify_file(ROOT / "data" / "calibrated.csv")), uploader="certificate"
    )
    first, last = LOG[: len(LOG) - 200], LOG[-200:].assign(correct=1)
    assert verdicts(send(app, first.to_csv(index=False), "first.csv", "monitor"))[0].startswith("**Alarm")
    run(labelled(app.number_input, "Label delay").set_value(10))
    assert verdicts(send(app, last.to_csv(index=False), "last.csv", "monitor"))[0].startswith("**Alarm")
    assert labelled(app.number_input, "Label delay").value == 10
    assert history(app) == ["first.csv", "last.csv"] and f"Read {len(LOG):,} rows" in texts(app)
    assert f"Read {len(first):,} rows" in texts(remove(app, "last.csv")) and history(app) == ["first.csv"]
    assert not verdicts(remove(app, "first.csv")) and not app.warning


def test_lagging_labels_ask_for_the_delay_and_leave_the_form_closed():
    is_waiting = (LOG["date"] > LOG["date"].max() - pd.Timedelta(days=14)) & (LOG.index % 5 > 0)
    log = LOG.assign(correct=LOG["correct"].astype(str).mask(is_waiting))
    app = send(watching(), log.to_csv(index=False), "log.csv", "monitor")
    assert "Give the most days that a label takes, or 0 if all have come." in texts(app)
    assert not labelled(app.expander, "Say how").proto.expanded
    assert verdicts(run(labelled(app.number_input, "Label delay").set_value(14)))


def watching(**query):
    return send(open_page("monitor", **query), SAVED, uploader="certificate")


def add(app, rows, name, uploader="monitor"):
    return send(app, rows.to_csv(index=False), name, uploader)


def history(app):
    return [text.value for box in app.expander if box.label.startswith("The history") for text in box.text]


def remove(app, name):
    buttons = [button for button in app.button if "Remove" in button.label]
    return run(buttons[history(app).index(name)].click())


def test_the_sidebars_log_stays_in_the_history_until_it_is_removed():
    app = send(watching(), LOG[:-200].to_csv(index=False), "log.csv")
    assert history(app) == ["log.csv"]
    assert verdicts(add(app, LOG[-200:].assign(correct=1), "last.csv"))[0].startswith("**Alarm")
    assert history(app) == ["log.csv", "last.csv"]
    assert history(remove(remove(app, "log.csv"), "last.csv")) == []


def test_one_click_removes_the_sidebars_log():
    app = send(watching(), LOG.to_csv(index=False), "log.csv")
    assert history(remove(app, "log.csv")) == []


def test_files_of_labels_add_up():
    log = LOG.assign(id=range(len(LOG)))
    app = add(watching(), log.drop(columns="correct"), "log.csv")
    add(app, log[["id", "correct"]][:-200], "earlier.csv", "labels_monitor")
    add(app, log[["id", "correct"]][-200:], "latest.csv", "labels_monitor")
    assert history(app) == ["log.csv", "earlier.csv", "latest.csv"]
    assert verdicts(app) == verdicts(add(watching(), LOG, "whole.csv"))


@pytest.mark.parametrize(
    ("spoil", "answer"),
    [(lambda rows: rows.assign(date="soon"), "Leave out"), (lambda rows: rows.assign(score=90), "They are the same")],
)
def test_an_answer_holds_for_the_file_that_it_was_given_for(spoil, answer):
    app = add(watching(), pd.concat([LOG[:1000], spoil(LOG[1000:1001])]), "first.csv")
    assert verdicts(choose(app, answer))
    assert verdicts(add(app, LOG[1001:2000], "clean.csv"))
    add(app, pd.concat([LOG[2000:2100], spoil(LOG[2100:])]), "spoilt.csv")
    assert not verdicts(app) and asked(app)


def test_the_period_outlasts_a_visit_to_another_page():
    app = add(watching(every="month"), LOG, "log.csv")
    assert verdicts(follow(follow(app, "explore"), "monitor"))[0].startswith("**Alarm since 2025-08:")


def test_weekly_sheets_are_drawn_labelled_and_watched_on_the_page():
    app = watching()
    for week, is_wrong in enumerate([False, True]):
        app.query_params["view"] = "sheet"
        add(run(app), LOG[["score"]][week * 1000 : week * 1000 + 1000], f"week{week}.csv", "week")
        assert "Drew 40 rows" in app.success[0].value and "such sheets to notice" in app.success[0].value
        sheet = pd.read_csv(io.BytesIO(downloads(app)["The sheet"]()))
        app.query_params["view"] = "watch"
        add(run(app), sheet, f"{week}.csv")
        assert f"{week}.csv has 40 rows to label" in texts(app)
        add(app, sheet.assign(correct=[int(not (is_wrong and row % 2)) for row in range(40)]), f"{week} done.csv")
    assert verdicts(app)[0].startswith("**Alarm since sheet 2 of 2")


def test_apply_goes_on_without_scores_off_the_scale_and_keeps_their_rows():
    scores = [*LOG["score"][:300], *[97.5] * 100, "timeout"]
    app = add(follow(watching(), "apply"), pd.DataFrame({"score": scores}), "new.csv", "apply")
    answered = pd.read_csv(io.BytesIO(downloads(choose(app, "Leave those rows out"))["Answered file"]()))
    assert (len(answered), answered["accepted"][300:].any(), answered["accepted"].any()) == (401, False, True)


def test_the_audit_rate_is_typed_as_a_percentage():
    fraud = pd.read_csv(ROOT / "data" / "fraud.csv")
    app = send(open_page("monitor"), to_json(selective.triage_file(fraud, max_missed=0.2)), "c.json", "certificate")
    add(app, fraud.sample(3000, random_state=0).assign(date="2025-03-03"), "log.csv")
    run(labelled(app.number_input, "Audit rate").set_value(7.0))
    assert app.session_state["visit"].answers["monitor"].request.audit_rate == 0.07
    assert labelled(app.number_input, "Audit rate").value == pytest.approx(7)
