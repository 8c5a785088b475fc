import numpy as np
import pandas as pd
import pytest
from scipy import special

import selective
from tests.support import ROOT

FRAUD = ROOT / "data" / "fraud.csv"
TARGETS = ["--epsilon-positive", 0.2, "--max-missed", 0.1]
ROWS = pd.read_csv(FRAUD)
POSITIVE, CHANCE = ROWS["label"] == "fraud", ROWS["p_fraud"]
EXPECTED = selective.triage(CHANCE, POSITIVE, epsilon_positive=0.2, max_missed=0.1)
ZONES = ["called_negative", "review", "called_positive"]
LAYOUTS = {
    "probability": (ROWS, []),
    "numbered": (pd.DataFrame({"target": 1 * POSITIVE, "prediction": CHANCE}), []),
    "two columns": (ROWS.assign(p_genuine=1 - CHANCE), ["--positive-class", "fraud"]),
    "logit": (pd.DataFrame({"label": POSITIVE, "logit": special.logit(CHANCE.clip(1e-9, 1 - 1e-9))}), []),
    "points": (pd.DataFrame({"label": POSITIVE, "risk": CHANCE * 800 - 50}), ["--score", "risk"]),
    "beside an answer": (ROWS.assign(prediction=np.where(CHANCE > 0.5, "fraud", "genuine")), []),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.slow
def test_what_is_certified_is_what_is_applied_and_checked(cli, write, tmp_path, layout):
    frame, flags = LAYOUTS[layout]
    path = write(frame.to_csv(index=False))
    run = cli("triage", path, *TARGETS, *flags, "--json")
    assert run.status == 0, run.err
    assert [run.json()[zone] for zone in ZONES] == [getattr(EXPECTED, zone) for zone in ZONES]
    saved = write(run.out, "triage.json")
    assert cli("apply", saved, path, "--output", tmp_path / "out.csv").status == 0
    assert pd.read_csv(tmp_path / "out.csv")["decision"].tolist() == EXPECTED.decide(CHANCE).tolist()
    checked = cli("check", path, "--certificate", saved, "--json", "--assume", "fresh-rows").json()
    assert checked["claims"]["missed"]["errors"] == (CHANCE[POSITIVE] <= EXPECTED.lower).sum()


def test_a_table_of_counts_gives_the_same_thresholds(cli, write):
    path = write(ROWS.value_counts().reset_index().to_csv(index=False))
    found = cli("triage", path, *TARGETS, "--count", "count", "--json").json()
    assert (found["lower"], found["upper"], found["review"]) == (EXPECTED.lower, EXPECTED.upper, EXPECTED.review)


def test_a_refusal_gives_each_sides_reason_and_advice_that_works(cli):
    strict = ["--epsilon-positive", 0.01, "--max-missed", 0.001]
    run = cli("triage", FRAUD, *strict, "--json")
    found = run.json()
    assert (run.status, found["lower"], found["upper"], found["review"]) == (3, None, None, len(ROWS))
    assert found["lower_reason"] == "too_few_positives"
    assert found["upper_reason"]
    lines = cli("triage", FRAUD, *strict).out.splitlines()
    advice = [word for line in lines if "would pass" in line for word in line.split("pass ")[1].split(":")[0].split()]
    followed = cli("triage", FRAUD, *advice, "--json").json()
    assert [claim["certified"] for claim in followed["claims"].values()] == [True, True]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "at least one target"),
        (["--max-missed", 5], "below 1"),
        ([*TARGETS, "--weight", "w"], "cannot use weights"),
        ([*TARGETS, "--cluster", "w"], "cannot use clusters"),
        ([*TARGETS, "--judge", "w"], "cannot use a judge"),
        ([*TARGETS, "--credit", "w"], "cannot use partial credit"),
        ([*TARGETS, "--lower-is-better"], "rises with the positive class"),
        ([*TARGETS, "--correct", "w"], "true class"),
    ],
)
def test_what_triage_cannot_use_is_refused(cli, write, flags, message):
    run = cli("triage", write("label,probability,w\n1,0.9,1\n0,0.2,1\n"), *flags)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_a_confidence_in_place_of_a_probability_is_noticed(cli, write):
    frame = pd.DataFrame({"label": 1 * POSITIVE, "confidence": np.maximum(CHANCE, 1 - CHANCE)})
    assert "No score is below 0.5" in cli("triage", write(frame.to_csv(index=False)), *TARGETS).err


def test_a_reversed_score_is_noticed_even_where_a_claim_passes(cli):
    run = cli("triage", FRAUD, "--max-missed", 0.1, "--positive-class", "genuine")
    assert (run.status, "Positives score lower" in run.err) == (0, True)
