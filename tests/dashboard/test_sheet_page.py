import io

import pandas as pd
import pytest

import selective
from tests.dashboard.app import click, downloads, go, keep, open_page, run, send, show, texts, visit_of
from tests.support import calibrated_rows

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def truth():
    scores, correct = calibrated_rows(8000, digits=5)
    return pd.DataFrame({"id": range(8000), "score": scores, "correct": 1 * correct})


def csv(frame):
    return frame.to_csv(index=False)


def sheet_of(app):
    return pd.read_csv(io.BytesIO(downloads(app)["The sheet"]()))


def test_a_file_without_labels_leads_to_a_sheet_and_the_sheet_to_a_certificate(truth, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 1)
    app = click(open_page(upload=csv(truth[["id", "score"]]), epsilon="0.1"), "Draw a sheet")
    app.query_params.update(view="sheet", budget="2000", rounds="2", top="0.8")
    sheet = sheet_of(go(app, "plan"))
    assert sheet.selective_round.value_counts().to_dict() == {"1 of 2": 1000, "2 of 2": 1000}

    grades = truth.correct[sheet.id].to_numpy()
    sheet.loc[:399, "correct"] = grades[:400]
    send(go(app, "explore"), csv(sheet))
    assert "Label the 600 rows left in round 1 of 2" in texts(app)
    assert app.get("progress")[0].value == 20

    # The second round's errors are on its best scores, so the first look wins, and the chart must be of its rows.
    sheet["correct"] = grades
    sheet.loc[sheet[1000:].score.sort_values(ascending=False).index, "correct"] = sorted(grades[1000:])
    certificate = keep(send(app, csv(sheet)))
    assert (certificate.rows, certificate.design.complete) == (1000, 2)
    assert certificate.threshold == selective.certify_file(sheet, epsilon=0.1).threshold
    for page in ("compare", "groups", "triage", "plan", "data", "save", "check", "monitor"):
        go(app, page)


def test_a_refusal_goes_on_in_rounds(truth):
    app = open_page(upload=csv(truth[:60]))
    assert "voids the guarantee" in texts(app)
    app.query_params.update(view="sheet", start="after")
    sheet = sheet_of(send(go(app, "plan"), csv(truth[["id", "score"]]), uploader="pool"))
    assert (len(sheet), sheet.correct.notna().sum(), sheet.id.is_unique) == (480, 60, True)


def test_a_pilot_shows_what_each_design_would_buy(truth):
    table = show(open_page("plan", upload=csv(truth), epsilon="0.03", method="uniform"), "sheet").table[0].value
    coverage = table.set_index("Drawn from").map(lambda cell: int("".join(filter(str.isdigit, cell))))
    assert coverage.loc["the best 20%"].max() <= 20
    assert coverage.loc["all rows", "4 rounds"] < coverage.loc["all rows", "1 round"] < coverage["1 round"].max()


def test_labels_are_joined_by_a_second_uploader(truth):
    labels = truth[["id", "correct"]].sample(3000, random_state=0)
    app = send(open_page(upload=csv(truth[["id", "score"]]), epsilon="0.1"), csv(labels), "labels.csv", "labels_data")
    certificate = keep(app)
    assert (certificate.rows, certificate.unlabelled) == (3000, 5000)
    more = truth[["id", "correct"]].drop(labels.index).sample(500, random_state=0)
    send(go(app, "data"), csv(more), "labels.csv", "labels_data")
    assert visit_of(app).contest.own.dataset.counts.rows == 3500
    assert visit_of(click(app, "Remove them")).contest.own.dataset.counts.rows == 500
    send(go(app, "check"), csv(truth[["id", "score"]]), uploader="check")
    fresh = truth[["id", "correct"]].drop(labels.index)
    assert run(send(app, csv(fresh), "later.csv", "labels_check")).metric[0].label == "Coverage"


def test_every_draw_is_new_and_of_the_size_that_was_typed(truth):
    app = send(open_page("plan", view="sheet", budget="1,234"), csv(truth[["id", "score"]]), uploader="pool")
    first = sheet_of(app)
    assert len(first) == 1234 and first.equals(sheet_of(run(app)))
    second = sheet_of(click(app, ":primary[Draw another"))
    third = sheet_of(send(app, csv(second.assign(correct=truth.correct[second.id].to_numpy()))))
    assert len({tuple(sheet.id) for sheet in (first, second, third)}) == 3
    assert "Your labelled sheet" in texts(app) and "1,234 of the sheet's 1,234 rows" in app.get("progress")[0].text
