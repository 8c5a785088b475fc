"""Where capabilities meet: scope, shared δ and the visitor's answers carry from one page to the next."""

import numpy as np
import pandas as pd
import pytest

import selective
from selective.core.planning import tradeoff_of
from selective.dashboard.drafts import Draft
from selective.dashboard.workspace import read_draft
from selective.export.certificate_json import to_json
from selective.jobs.candidates import AS_READ
from selective.jobs.certify import CertifyRequest
from selective.jobs.request import Settings
from selective.tables.source import Source
from tests.dashboard.app import (
    answered,
    card,
    choose,
    click,
    fill_in,
    go,
    keep,
    labelled,
    markdown,
    open_page,
    run,
    saved,
    send,
    set_epsilon,
    show,
    texts,
    visit_of,
    workspace_of,
)
from tests.inputs.test_formats import workbook
from tests.support import FIXTURES, ROOT, calibrated_rows

pytestmark = pytest.mark.slow

ROWS = 4000


def model_rows(seed, skill=1.0, **more):
    scores, _ = calibrated_rows(ROWS, seed, digits=4)
    rng = np.random.default_rng(seed + 100)
    right = rng.random(ROWS) < skill * scores
    return pd.DataFrame({"score": scores, "correct": 1 * right, "site": rng.choice(["north", "south"], ROWS), **more})


def csv(frame):
    return frame.to_csv(index=False)


STACKED = pd.concat([model_rows(0, model="A"), model_rows(1, 0.8, model="B")])
TWO_SCORES = model_rows(0).assign(confidence=lambda rows: (rows.score + np.sin(rows.index) / 9).round(4))


def winner_kept(frame, **query):
    app = choose(open_page("compare", upload=csv(frame), **query), "Compare the models")
    keep(app)
    return app


def two_scores():
    app = choose(open_page("compare", upload=csv(TWO_SCORES)), "It is 'score'")
    keep(app)
    return app


def test_groups_of_a_winning_model_answer_no_other_model():
    app = winner_kept(STACKED)
    run(labelled(go(app, "groups").selectbox, "Group by").select("site"))
    certificate = keep(show(app, "each"))
    assert [part.shared_delta.share for part in certificate.groups.values()] == pytest.approx([0.05 / 4] * 2)
    rows = answered(send(go(app, "apply"), csv(STACKED), uploader="apply"))
    assert rows.groupby("model").accepted.sum().to_dict() == {"A": certificate.accepted, "B": 0}


def test_triage_of_a_winning_model_decides_no_other_model():
    fraud = pd.read_csv(ROOT / "data" / "fraud.csv")[["label", "p_fraud"]]
    stacked = pd.concat([fraud.assign(model="A"), fraud.assign(model="B", p_fraud=fraud.p_fraud.to_numpy()[::-1])])
    app = winner_kept(stacked, epsilon="0.01")
    certificate = keep(go(app, "triage"))
    assert (certificate.rows, certificate.delta_divisors["candidates"]) == (len(fraud), 2)
    rows = answered(send(go(app, "apply"), csv(stacked), uploader="apply"))
    assert set(rows[rows.model == "B"].decision) == {"review"} != set(rows[rows.model == "A"].decision)


def test_a_further_file_is_read_by_the_first_files_filter_and_direction():
    def splits(seed, test_skill):
        rows = pd.concat([model_rows(seed, 2, split="train"), model_rows(seed + 1, test_skill, split="test")])
        return csv(rows.assign(score=-rows.score))

    app = fill_in(open_page("data", upload=splits(0, 1)), Keep_only="split = test", Direction=True)
    send(show(go(app, "compare"), "candidates"), splits(5, 0.8), "overfitted.csv", "model")
    certificate = keep(app)
    assert certificate.chosen == "scores.csv"
    assert {(part.rows, part.comparison) for part in certificate.candidates.values()} == {(ROWS, "<=")}


def test_a_further_workbook_is_read_on_the_first_files_sheet():
    def book(rows):
        return workbook(
            train=[["score", "correct"], [0.9, 1]], test=[["score", "correct"], *[[0.9, 1], [0.6, 0]] * rows]
        )

    app = fill_in(open_page("compare", upload=book(2), view="candidates"), Sheet="test")
    send(send(app, book(3), "second.xlsx", "model"), "score,correct\n0.9,1\n", "third.csv", "model")
    assert app.dataframe[0].value.Rows.tolist() == [4, 6, 1]


def test_a_question_about_a_further_file_is_answered_for_that_file_alone():
    app = open_page("compare", upload=csv(model_rows(0, 0.95)), view="candidates")
    send(app, csv(model_rows(1)) + "oops,1,north\n", "second.csv", "model")
    assert "second.csv\n1 row cannot be used" in texts(app)
    contest = visit_of(choose(app, "Leave out")).contest
    assert (contest.draft.reading.keywords, contest.draft.further[0].reading.keywords) == ({}, {"skip_bad_rows": True})
    assert keep(app).chosen == "second.csv"


def test_a_removed_model_is_no_longer_shown():
    app = open_page("compare", upload=csv(model_rows(0, 0.95)), view="candidates")
    send(app, csv(model_rows(1)), "second.csv", "model")
    assert "second.csv" in texts(go(app, "explore").main) and "second.csv" in texts(app.sidebar)
    click(go(app, "compare"), "Remove")
    assert "second.csv" not in texts(go(app, "explore"))
    assert saved(app).input["name"] == "scores.csv"


def test_the_shared_delta_outlasts_the_data_form_and_holds_in_the_table_of_methods():
    app = two_scores()
    best = selective.certify_file(TWO_SCORES, candidates=["score", "confidence"])
    labelled(go(app, "data").checkbox, "Leave out bad rows").check()
    click(click(go(click(app, "Read the file"), "save"), "Let it go"), "Use this")
    assert saved(app).candidates == best.candidates
    shown = labelled(show(go(app, "compare"), "methods").metric, "sgr").proto.delta_description
    assert float(shown.split("= ")[1]) == best.threshold != selective.certify_file(TWO_SCORES, score="score").threshold


def test_the_score_as_read_is_weighted_like_the_other_candidates():
    rows = pd.read_csv(ROOT / "data" / "weighted.csv").assign(other=lambda rows: rows.score.round(1))
    expected = selective.certify_file(rows, weight="weight", weight_by_score=True, candidates=["score", "other"])
    draft = Draft(
        "data",
        Source.of(rows),
        CertifyRequest.of({"score": "score", "weight": "weight", "weight_by_score": True}),
        scores={AS_READ: "higher", "other": "higher"},
    )
    found = read_draft(draft).best(Settings(0.05, 0.05, None)).certificate
    assert list(found.candidates.values()) == list(expected.candidates.values())


def test_opening_triage_leaves_save_alone_and_apply_takes_what_was_kept_last():
    app = open_page("save", upload=(ROOT / "data" / "fraud.csv").read_bytes())
    before = saved(app)
    assert saved(go(app, "triage")) == before
    send(app, (FIXTURES / "certificates" / "v1_single.json").read_bytes(), uploader="certificate")
    kept = keep(go(app, "triage"))
    assert card(go(app, "apply"))[0] == str(kept)


def test_a_kept_certificate_is_frozen_and_the_card_says_when_the_sidebar_differs():
    app = open_page(upload=csv(model_rows(0)))
    kept = keep(app)
    assert "sidebar now has" not in markdown(go(app, "save"))
    send(set_epsilon(app, 0.2), csv(model_rows(1)), "other.csv")
    assert "Explore now has ε = 20% and other rows" in markdown(app)
    assert saved(app) == kept


@pytest.mark.parametrize("page", ["apply", "check"])
def test_another_score_column_holds_until_the_rule_reads_another(page):
    app = send(go(two_scores(), page), csv(TWO_SCORES[:1000]), uploader=page)
    usual = markdown(app)
    renamed = markdown(fill_in(app, Score_column="confidence"))
    assert usual != renamed == markdown(go(go(app, "explore"), page))
    other = selective.certify_file(TWO_SCORES.rename(columns={"score": "p"}), score="p")
    assert "reads the column 'p'" in texts(send(app, to_json(other), uploader="certificate"))


def test_plan_follows_a_kept_certificate_per_group(monkeypatch):
    monkeypatch.setattr("selective.core.planning.TRIALS", 10)
    app = open_page("groups", upload=csv(model_rows(0)), view="each")
    certificate = keep(app)
    assert labelled(go(app, "plan").selectbox, "In the group").options == ["north", "south"]
    (point,) = tradeoff_of(workspace_of(app).grouped("site"), 0.05, "sgr", [0.05])
    assert point.coverage == certificate.coverage


def test_monitors_example_leaves_the_certificate_and_the_sidebar_alone():
    app = open_page(upload=csv(model_rows(0)))
    kept = keep(app)
    assert "Alarm" in click(go(app, "monitor"), "Try the example").error[0].value
    assert (saved(app), workspace_of(app).dataset.name) == (kept, "scores.csv")


def test_two_filters_on_one_column_are_refused():
    app = fill_in(open_page("data", upload=csv(model_rows(0))), Keep_only="site = north\nsite = south")
    assert "'site' is given twice" in texts(app)
    assert workspace_of(app).dataset.counts.rows == ROWS
