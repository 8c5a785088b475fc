"""Whatever a visitor does, the card, Save and Apply agree, and looking at a page changes nothing."""

import random

import pandas as pd
import pytest

import selective
from selective.dashboard.frame import CHOOSE, USE
from selective.export.certificate_json import to_json
from tests.dashboard.app import (
    answered,
    answers,
    card,
    fill_in,
    follow,
    go,
    labelled,
    open_page,
    run,
    saved,
    send,
    set_epsilon,
    show,
    type_threshold,
    visit_of,
)
from tests.dashboard.test_joints import csv, model_rows

pytestmark = pytest.mark.slow

STEPS = 30


def rich(seed, **more):
    rows = model_rows(seed, **more)[:1500]
    rows["margin"] = (rows.score * 2 - 1 + (rows.index % 7) / 50).round(4)
    return rows


FILES = [rich(0), rich(1).drop(columns="margin"), pd.concat([rich(2, model="A"), rich(3, skill=0.9, model="B")])]
NEW_ROWS = pd.concat([rich(4, model="A")[:200], rich(5, model="B")[:200]], ignore_index=True).drop(columns="correct")
SAVED = [
    to_json(selective.certify_file(FILES[0], score="score", epsilon=0.1, **more)) for more in ({}, {"group": "site"})
]


def press(app, rng, *labels):
    if buttons := [each for each in app.button if each.label.startswith(labels)]:
        run(rng.choice(buttons).click())


def upload(app, rng):
    send(app, csv(rng.choice(FILES)), f"file{rng.randrange(99)}.csv")


def add_file(app, rng):
    send(show(go(app, "compare"), "candidates"), csv(rng.choice(FILES[:2])), f"more{rng.randrange(99)}.csv", "model")


def change_settings(app, rng):
    set_epsilon(go(app, "explore"), rng.choice([0.04, 0.08, 0.12]))
    run(app.radio("method").set_value(rng.choice(["sgr", "scan", "walk"])))


def change_columns(app, rng):
    box = labelled(go(app, "data").selectbox, "Score column")
    fill_in(app, Score_column=rng.choice([name for name in box.options if name in ("score", "margin")]))


def turn_round(app, rng):
    """On Data, while candidates are compared."""
    if (contest := visit_of(app).contest).draft.scores and not contest.draft.further:
        before = directions(app)
        visit_of(app).submit(contest.draft.revised({"lower_is_better": rng.choice([True, False])}))
        assert directions(go(app, "data")) == before


def directions(app):
    return {name: each.dataset.counts.comparison for name, each in visit_of(app).contest.candidates.items()}


def type_a_threshold(app, rng):
    """On Check or on Groups, which must leave the other as it was."""
    typed_on, other = rng.sample(["check", "groups"], 2)

    def box(path):
        follow(app, path).query_params.update(check="threshold", view="overall")
        return next((each.value for each in run(app).text_input if each.key.startswith("threshold")), None)

    before = box(other)
    if box(typed_on) is not None:
        type_threshold(app, f"0.{rng.randrange(6, 10)}")
    assert box(other) == before
    app.query_params.clear()


def choose_a_period(app, rng):
    """On Monitor's example, where it must outlast another page."""

    def monitor():
        follow(app, "monitor").query_params["log"] = "example"
        return [each for each in run(app).main.button_group if each.key.startswith("every")]

    if monitor():
        show(app, every := rng.choice(["week", "month"]), "every")
        follow(app, "data")
        assert monitor()[0].value == every
    app.query_params.clear()


def pass_through_an_example(app, rng):
    """One that allows only walk."""
    method = visit_of(app).settings.method
    run(app.menu_button("example").click("weighted"))
    send(app, csv(FILES[1]))
    assert visit_of(app).settings.method == method == "".join(app.query_params.get("method", "sgr"))


def keep_something(app, rng):
    if go(app, page := rng.choice(["explore", "compare", "groups"])) and page == "groups":
        show(app, "each")
    press(app, rng, "Use this")


def load(app, rng):
    send(go(app, rng.choice(list(USE))), rng.choice(SAVED), uploader="certificate")


def undo(app, rng):
    press(go(app, rng.choice(["compare", "save"])), rng, "Remove", ":primary[Stop", "Let it go")


ACTS = [upload, add_file, change_settings, change_columns, turn_round, type_a_threshold, pass_through_an_example]
ACTS += [choose_a_period, keep_something, load, undo]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_random_walk(seed, monkeypatch):
    monkeypatch.setattr("selective.core.planning.TRIALS", 5)
    rng = random.Random(seed)
    app = send(open_page("apply", upload=csv(FILES[1]), epsilon="0.1"), csv(NEW_ROWS), uploader="apply")
    seen = set()
    for _ in range(STEPS):
        kept = visit_of(app).kept
        step = rng.choice(ACTS)
        step(app, rng)
        if visit_of(app).stopped:
            run(rng.choice([*answers(app).values(), labelled(app.button, "Discard")]).click())
        assert step in (keep_something, load, undo) or visit_of(app).kept is kept
        certificate = saved(app)
        shown = card(app)
        assert shown[0] == str(certificate) and shown[1].startswith(f"From {certificate.input['name']}")
        go(app, rng.choice([*CHOOSE, "check", "monitor", "learn-abstain"]))
        assert card(go(app, "apply")) == shown
        if certificate.certified:
            expected = selective.apply_certificate(certificate, NEW_ROWS)
            assert answered(app).accepted.tolist() == expected.accepted.tolist()
        seen.add(shown)
    assert len(seen) > 3
