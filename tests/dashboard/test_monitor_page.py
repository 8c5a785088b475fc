import pandas as pd

import selective
from selective.export.certificate_json import to_json
from tests.dashboard.app import choose, fill_in, labelled, open_page, run, send, texts
from tests.support import ROOT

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
    assert verdicts(send(app, LOG.to_csv(index=False), "later.csv", "monitor"))[0].startswith("**Alarm")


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
    assert "The log: first.csv, last.csv" in texts(app) and f"Read {len(LOG):,} rows" in texts(app)
    assert f"Read {len(first):,} rows" in texts(run(labelled(app.button, "Remove the latest").click()))
