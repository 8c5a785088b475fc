"""What every page shares: the sidebar, and how a question looks."""

import pandas as pd
import pytest

from tests.dashboard.app import answers, asked, choose, go, keep, labelled, open_page, run, texts, workspace_of
from tests.dashboard.test_joints import csv, model_rows

pytestmark = pytest.mark.slow

EVERYTHING = ["epsilon", "delta", "method"]


def controls(app):
    keys = [each.proto.id for each in app.sidebar.get("bidi_component")] + [each.key for each in app.sidebar.radio]
    return [name for name in EVERYTHING if any(name in key for key in keys)]


def stacked(models):
    return csv(pd.concat([model_rows(seed, model=f"m{seed}")[:500] for seed in range(models)]))


@pytest.mark.parametrize(
    ("path", "query", "shown"),
    [
        ("explore", {}, EVERYTHING),
        ("data", {}, []),
        ("triage", {"example": "fraud"}, ["delta"]),
        ("plan", {"view": "costs"}, ["delta", "method"]),
        ("check", {"threshold": "0.8"}, ["epsilon", "delta"]),
        ("learn-abstain", {}, []),
    ],
)
def test_the_sidebar_has_only_the_controls_that_play_a_part(path, query, shown):
    app = open_page(path, epsilon="0.07", **query)
    assert controls(app) == shown
    assert "at most 7%" in go(app, "explore").main.subheader[0].value


def test_a_kept_certificate_needs_no_controls():
    app = open_page("save")
    assert controls(app) == EVERYTHING
    keep(app)
    assert controls(app) == []


@pytest.mark.parametrize(("path", "shown"), [("explore", ["epsilon", "delta"]), ("triage", [])])
def test_check_offers_other_targets_only_where_it_can_use_them(path, shown):
    app = open_page(path, example="fraud")
    keep(app)
    assert controls(go(app, "check")) == shown


def test_the_sidebar_names_the_file_in_use():
    assert open_page(upload=csv(model_rows(0))).sidebar.text[0].value == "scores.csv"
    assert "fraud" in run(open_page().menu_button("example").click("fraud")).sidebar.text[0].value.lower()


def test_a_question_is_no_error_and_each_button_says_its_answer():
    app = open_page(upload=stacked(2))
    assert asked(app) and not (app.error or app.warning)
    assert list(answers(app))[:3] == ["Compare the models", "Keep only 'm0'", "Keep only 'm1'"]
    assert not labelled(app.expander, "Say how").proto.expanded


def test_many_values_to_keep_are_a_list_of_them_all():
    app = open_page(upload=stacked(6))
    box = labelled(app.selectbox, "Keep only")
    assert box.options == [f"m{seed}" for seed in range(6)]
    assert not any(text.startswith("Keep") for text in answers(app))
    assert workspace_of(run(box.set_value("m5"))).draft.reading.options.where == {"model": "m5"}


def test_the_form_opens_when_it_is_the_only_way_or_the_chosen_one():
    assert labelled(open_page(upload="x,correct\na,1\nb,0\n").expander, "Say how").proto.expanded
    app = open_page(upload=csv(model_rows(0).rename(columns={"correct": "judge_correct"})))
    assert not labelled(app.expander, "Say how").proto.expanded
    before = list(answers(app))
    assert labelled(choose(app, "Name them").expander, "Say how").proto.expanded
    assert list(answers(app)) == before and before[-1].startswith("Assume")


def test_a_button_shows_users_text_as_it_is():
    odd = "![x](x.png) $a$ :smile: -> *b*"
    app = open_page(upload=f"score,correct\n0.8,1\n0.7,0\n0.6,{odd}\n")
    label = answers(app)[f"{odd!r} means wrong"].label
    assert not any(part in label for part in ("![", " $a", ":smile", "->", " *b"))
    assert odd in texts(app)
