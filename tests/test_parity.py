"""One request gives one answer in the library, the command and the dashboard, and one rule in every form."""

import shlex
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import selective
from selective.cli.arguments import as_flags
from selective.core.concerns import concern_of
from selective.export.certificate_json import from_json, to_json
from tests.dashboard.app import asked, choose, fill_in, go, keep, labelled, open_page, run, show, slide, texts

pytestmark = pytest.mark.slow

ROWS = 6000
# Each of these files has only the columns that its request is about.
PLAIN = ["score", "correct"]
BINARY = ["p_yes", "label"]
TRIAGE = {"epsilon_positive": 0.2, "max_missed": 0.1}
TEST_ROWS = {"where": {"split": "test"}}
OVERALL = {"promise": "overall"}
COSTS = {"cost_wrong": 8, "cost_review": 1}
CONFIDENCES, ANSWERS, GRADES = ["conf_a", "conf_b"], ["pred_a", "pred_b"], ["ok_a", "ok_b"]
REQUESTS = {
    "plain": (PLAIN, {}),
    "filter": ([*PLAIN, "split"], TEST_ROWS),
    "groups": ([*PLAIN, "site"], {"group": "site"}),
    "groups and filter": ([*PLAIN, "site", "split"], {"group": "site", **TEST_ROWS}),
    "groups by prediction": (BINARY, {"group_by_prediction": True}),
    "one promise": ([*PLAIN, "site"], {"group": "site", **OVERALL}),
    "one promise and filter": ([*PLAIN, "site", "split"], {"group": "site", **OVERALL, **TEST_ROWS}),
    "one promise by prediction": (BINARY, {"group_by_prediction": True, **OVERALL}),
    "costs": (PLAIN, COSTS),
    "costs and weights": ([*PLAIN, "w"], {"weight": "w", **COSTS}),
    "costs and models": ([*PLAIN, "model"], {"model": "model", **COSTS}),
    "answers side by side": ([*CONFIDENCES, *ANSWERS, "label"], {"candidates": CONFIDENCES, "predictions": ANSWERS}),
    "grades side by side": ([*CONFIDENCES, *GRADES], {"candidates": CONFIDENCES, "outcomes": GRADES}),
    "scores of models": (["sure", "surer", "correct", "model"], {"candidates": ["sure", "surer"], "model": "model"}),
    "candidates": (["sure", "surer", "correct"], {"candidates": ["sure", "surer"]}),
    "candidates with gaps": (["sure", "gappy", "correct"], {"candidates": ["sure", "gappy"], "skip_bad_rows": True}),
    "candidates and weights": (["sure", "surer", "correct", "w"], {"candidates": ["sure", "surer"], "weight": "w"}),
    "models": ([*PLAIN, "model"], {"model": "model"}),
    "models and filter": ([*PLAIN, "model", "split"], {"model": "model", **TEST_ROWS}),
    "models and clusters": ([*PLAIN, "model", "document"], {"model": "model", "cluster": "document"}),
    "weights": ([*PLAIN, "w"], {"weight": "w"}),
    "weights and groups": ([*PLAIN, "w", "site"], {"weight": "w", "group": "site"}),
    "clusters": ([*PLAIN, "document"], {"cluster": "document"}),
    "clusters and weights": ([*PLAIN, "document", "w"], {"cluster": "document", "weight": "w"}),
    "judge": (["score", "truth", "verdict"], {"correct": "truth", "judge": "verdict"}),
    "an assumption": ([*PLAIN, "document"], {"assume": ("independent",)}),
    "triage": (BINARY, TRIAGE),
    "triage and filter": ([*BINARY, "split"], TRIAGE | TEST_ROWS),
}
REFUSED = {
    "judge and weights": ([*PLAIN, "verdict", "w"], {"judge": "verdict", "weight": "w"}),
    "an empty filter": ([*PLAIN, "split"], {"where": {"split": "other"}}),
    "repeats": ([*PLAIN, "document"], {}),
    "bad rows": (["gappy", "correct"], {"score": "gappy"}),
    "triage and weights": ([*BINARY, "w"], TRIAGE | {"weight": "w"}),
    "triage on a confidence": (["label", "prediction", "confidence"], TRIAGE),
}
BOXES = {"score": "Score column", "correct": "Outcome column", "weight": "Column with each row's weight"}
BOXES |= {"cluster": "Column that names it", "judge": "Column with the judge"}


def population(seed):
    rng = np.random.default_rng(seed)
    score = (0.5 + 0.5 * rng.beta(2, 0.6, ROWS)).round(4)
    model = rng.choice(["A", "B"], ROWS)
    correct = 1 * (rng.random(ROWS) < score * np.where(model == "A", 1, 0.95))
    p_yes = rng.beta(0.3, 0.6, ROWS).round(4)
    columns = {
        "score": score,
        "correct": correct,
        "sure": (score + rng.normal(0, 0.1, ROWS)).round(4),
        "surer": score,
        # Scored only where it is at its best, so that it would win on its own rows.
        "gappy": np.where(score > 0.96, score, np.nan),
        "model": model,
        "site": rng.choice(["north", "<NA>", ""], ROWS),
        "split": rng.choice(["train", "test", "test"], ROWS),
        "w": rng.choice([1, 1.5], ROWS),
        "document": np.arange(ROWS) // 2,
        "verdict": np.where(rng.random(ROWS) < 0.97, correct, 1),
        "truth": np.where(rng.random(ROWS) < 0.4, correct, np.nan),
        "p_yes": p_yes,
        "label": np.where(rng.random(ROWS) < p_yes, "yes", "no"),
        "prediction": np.where(p_yes > 0.5, "yes", "no"),
        "confidence": np.maximum(p_yes, 1 - p_yes),
    }
    label, other = columns["label"], np.where(columns["label"] == "yes", "no", "yes")
    for tag, confidence, right in (("a", columns["sure"], rng.random(ROWS) < score - 0.05), ("b", score, correct == 1)):
        columns |= {f"conf_{tag}": confidence, f"pred_{tag}": np.where(right, label, other), f"ok_{tag}": 1 * right}
    return pd.DataFrame(columns)


def is_triage(keywords):
    return "max_missed" in keywords


def complete(keywords):
    return keywords if is_triage(keywords) or "cost_wrong" in keywords else {"epsilon": 0.1, **keywords}


def by_library(path, keywords):
    return (selective.triage_file if is_triage(keywords) else selective.certify_file)(path, **complete(keywords))


def by_command(cli, path, keywords):
    flags = as_flags(
        {name: tuple(value) if isinstance(value, list) else value for name, value in complete(keywords).items()}
    )
    return cli("triage" if is_triage(keywords) else "certify", path, "--json", *shlex.split(flags))


def by_dashboard(path, keywords):
    """Leaves the app on the page with the result, or with what stopped it."""
    app = open_page("data", upload=path.read_bytes(), epsilon="0.1")
    if keywords.keys() & {"predictions", "outcomes"}:
        return go(choose(app, "Compare the models, pairing"), "compare")
    boxes = {BOXES[name]: value for name, value in keywords.items() if name in BOXES}
    if "candidates" in keywords:
        boxes["Score column"] = keywords["candidates"][0]
    if "where" in keywords:
        boxes["Keep only"] = "\n".join(map(" = ".join, keywords["where"].items()))
    labelled(app.checkbox, "Leave out bad rows").set_value("skip_bad_rows" in keywords)
    if asked(fill_in(app, **boxes)) and "model" in keywords:
        choose(app, "Compare the models")
    if "assume" in keywords:
        choose(app, "Assume")
    if app.error or asked(app):
        return app
    if "candidates" in keywords:
        return run(
            labelled(show(go(app, "compare"), "candidates").multiselect, "Score columns").set_value(
                keywords["candidates"]
            )
        )
    if keywords.keys() & {"group", "group_by_prediction"}:
        run(labelled(go(app, "groups").selectbox, "Group by").select(keywords.get("group", " (predicted class)")))
        return show(show(app, "each"), keywords.get("promise", "each"), "promise")
    if "cost_wrong" in keywords:
        return slide(show(go(app, "plan"), "costs"), "cost_wrong", keywords["cost_wrong"])
    return go(app, "compare" if "model" in keywords else "triage" if is_triage(keywords) else "explore")


@pytest.mark.parametrize("name", REQUESTS)
def test_one_request_gives_one_certificate(name, cli, write):
    columns, keywords = REQUESTS[name]
    path = write(population(0)[columns].to_csv(index=False))
    certificate = by_library(path, keywords)
    assert certificate.certified
    assert from_json(by_command(cli, path, keywords).out) == certificate
    assert keep(by_dashboard(path, keywords)) == certificate


@pytest.mark.parametrize("name", REFUSED)
def test_one_request_meets_one_concern(name, cli, write):
    columns, keywords = REFUSED[name]
    path = write(population(0)[columns].to_csv(index=False))
    with pytest.raises(selective.InputError) as raised:
        by_library(path, keywords)
    text = concern_of(raised.value).text
    command = by_command(cli, path, keywords)
    assert (command.status, text in command.err) == (2, True)
    assert text in texts(by_dashboard(path, keywords))


@pytest.mark.parametrize("name", REQUESTS)
def test_every_form_of_a_rule_accepts_the_same_rows(name, cli, write, tmp_path):
    columns, keywords = REQUESTS[name]
    certificate = by_library(write(population(0)[columns].to_csv(index=False)), keywords)
    file = write(to_json(certificate), "certificate.json")
    fresh = population(1)[columns]
    if "where" in keywords:
        fresh = fresh[fresh.split == "test"]
    path = write(fresh.to_csv(index=False), "fresh.csv")

    assert cli("apply", file, path, "--output", tmp_path / "out.csv").status == 0
    applied = pd.read_csv(tmp_path / "out.csv")
    expected = (applied.decision != "review" if is_triage(keywords) else applied.accepted.astype(bool)).tolist()
    assert 0 < sum(expected) < len(fresh)
    assert by_arrays(certificate, fresh, keywords).tolist() == expected

    check = selective.check_certificate(certificate, path, assume="fresh-rows")
    assert (check.rows - check.review if is_triage(keywords) else check.accepted) == sum(expected)

    exec(cli("rule", file, "--language", "python").out, scope := {})
    decide = scope["decide" if is_triage(keywords) else "accepts"]
    assert [decide(row) not in (False, "review") for row in fresh.to_dict("records")] == expected

    with closing(sqlite3.connect(":memory:")) as database:
        fresh.to_sql("rows", database, index=False)
        code = cli("rule", file, "--language", "sql", "--dialect", "sqlite").out
        found = database.execute(f"SELECT\n{code}\nFROM rows").fetchall()
    assert [value not in (0, "review") for (value,) in found] == expected


def by_arrays(certificate, fresh, keywords):
    """The caller works out the score, and picks the model's rows."""
    if is_triage(keywords):
        return certificate.decide(fresh.p_yes) != "review"
    if "group_by_prediction" in keywords:
        return certificate.accepts(np.maximum(fresh.p_yes, 1 - fresh.p_yes), np.where(fresh.p_yes > 0.5, "yes", "no"))
    if "group" in keywords:
        return certificate.accepts(fresh.score, fresh.site)
    accepted = certificate.accepts(fresh[certificate.input["columns"]["score"]])
    return accepted & (fresh.model == certificate.input["model"][1]).to_numpy() if "model" in keywords else accepted


def test_a_candidates_blank_scores_count_against_its_coverage(write):
    columns, keywords = REQUESTS["candidates with gaps"]
    rows = population(0)[columns]
    certificate = by_library(write(rows.to_csv(index=False)), keywords)
    assert certificate.chosen == "sure"
    assert certificate.candidates["gappy"].coverage == pytest.approx(rows.gappy.notna().mean())


@pytest.mark.filterwarnings("ignore:Labels and predictions differ")
def test_classes_that_differ_in_case_are_read_alike_from_arrays_and_files():
    frame = pd.DataFrame({"label": ["Cat", "Dog", "Cat"], "p_cat": [0.9, 0.2, 0.3], "p_dog": [0.1, 0.8, 0.7]})
    _, correct = selective.from_probabilities(frame[["p_cat", "p_dog"]], ["cat", "dog"], frame.label)
    assert (~correct).sum() == selective.certify_file(frame).total_errors == 1
