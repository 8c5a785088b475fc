"""What is set for one page or one file stays there, and a verdict is about the rows that it names."""

import pandas as pd
import pytest

import selective
from tests.dashboard.app import (
    asked,
    choose,
    click,
    follow,
    go,
    labelled,
    open_page,
    run,
    saved,
    send,
    set_epsilon,
    texts,
    type_threshold,
    visit_of,
)
from tests.dashboard.test_joints import csv, model_rows

pytestmark = pytest.mark.slow

BAD = model_rows(1).assign(correct=lambda rows: (rows.correct == 1) & (rows.index % 4 > 0))


def test_a_typed_threshold_is_checked_on_the_pages_own_file():
    app = open_page("check", threshold="0.8")
    assert "Supported" in app.success[0].value and "On the example confident_errors.csv" in texts(app.main)
    send(app, csv(BAD), "new.csv", "check")
    assert app.error[0].value == f"**{selective.check_threshold(BAD.score, BAD.correct, threshold=0.8)}**"
    assert not app.success and "On new.csv: Read" in texts(app.main)
    assert "Supported" in click(app, ":primary[Use other rows").success[0].value


def test_that_file_is_read_by_the_sidebars_score():
    own = model_rows(0).rename(columns={"score": "entropy"}).assign(entropy=lambda rows: 1 - rows.entropy)
    app = open_page("check", upload=csv(own), threshold="0.2")
    assert asked(send(app, csv(BAD), "new.csv", "check")) and not (app.success or app.error)
    send(click(app, ":primary[Use other rows"), csv(BAD.assign(entropy=1 - BAD.score)), "new.csv", "check")
    assert "at score ≤ 0.2 is above" in app.error[0].value


def test_each_page_has_its_own_typed_threshold():
    app = type_threshold(open_page("check", check="threshold"), "0.8")
    assert follow(app, "groups").main.subheader[0].value.startswith("At τ = 0.68711")
    assert type_threshold(app, "0.9").main.subheader[0].value.startswith("At τ = 0.9")
    follow(app, "check").query_params["check"] = "threshold"
    assert "score ≥ 0.8 " in run(app).success[0].value


@pytest.mark.parametrize("link", [{}, {"method": "walk"}])
def test_an_examples_method_does_not_outlast_it(link):
    app = open_page(example="weighted", **link)
    assert "method" not in app.query_params
    assert saved(send(app, csv(model_rows(0)))).method == "sgr"


def test_the_data_page_turns_no_candidate_round():
    first, second = model_rows(0), model_rows(1)
    sides = {"conf_a": first.score, "correct_a": first.correct, "conf_b": second.score, "correct_b": second.correct}
    app = choose(open_page(upload=csv(pd.DataFrame(sides)), epsilon="0.1"), "Compare")
    before = saved(app)
    visit_of(app).submit(visit_of(app).contest.draft.revised({"lower_is_better": True}))
    assert labelled(go(app, "compare").multiselect, "Lower is better").value == []
    assert [part.threshold for part in saved(app).candidates.values()] == [
        part.threshold for part in before.candidates.values()
    ]


def test_a_note_follows_the_sliders_but_not_another_file():
    app = open_page("save", upload=csv(model_rows(0)))
    visit_of(app).notes[visit_of(app).contest.draft.file_id] = "v2"
    certificate = saved(set_epsilon(app, 0.1))
    assert (certificate.note, certificate.epsilon) == ("v2", 0.1)
    assert saved(send(app, csv(model_rows(1)))).note is None
