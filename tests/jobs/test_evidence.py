"""Other evidence and reading warnings, from the flags to the saved certificate, the report and the answers."""

import pandas as pd
import pytest

import selective
from tests.support import ROOT

pytestmark = pytest.mark.slow

DATA = ROOT / "data"
KINDS = {
    "partial_credit": (["--credit", "credit"], "the answers lose at most 5% of the credit on average"),
    "weighted": (["--weight", "weight", "--max-weight", 20], "provided no row has a weight above 20"),
    "clustered": (["--cluster", "document"], "provided no document has more than 10 rows"),
    "judged": (["--judge", "judge"], "wrong by the true labels"),
}


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_is_certified_saved_checked_and_applied(cli, write, tmp_path, name):
    (flags, promise), file = KINDS[name], DATA / f"{name}.csv"
    saved = cli("certify", file, *flags, "--json", "--report", tmp_path / "r.html", "--curve", tmp_path / "curve.csv")
    found, certificate = saved.json(), write(saved.out, "c.json")
    assert (saved.status, found["method"], found["warnings"]) == (0, "walk", [])
    assert promise in found["summary"] and promise in (tmp_path / "r.html").read_text("utf-8")
    assert "The labels are right." in found["assumptions"]
    chosen = pd.read_csv(tmp_path / "curve.csv").query("chosen")
    assert (chosen.passes.item(), chosen.fdr.item()) == (True, pytest.approx(found["fdr"]))
    check = cli("check", file, "--certificate", certificate, "--json", "--assume", "fresh-rows").json()
    assert (check["fdr"], check["evidence"]) == (found["fdr"], found["evidence"])
    assert (
        cli("apply", certificate, file, "--output", tmp_path / "o.csv", "--json").json()["accepted"]
        == found["accepted"]
    )
    assert repr(found["threshold"]) in cli("rule", certificate, "--language", "python").out
    assert "walk" in cli("certify", file, *flags, "--method", "uniform").err


@pytest.mark.parametrize(("name", "lacking"), [("clustered", "documents"), ("judged", "true labels")])
def test_a_refusal_speaks_of_what_is_lacking(cli, name, lacking):
    run = cli("certify", DATA / f"{name}.csv", *KINDS[name][0], "--epsilon", 0.003)
    assert (run.status, f"Too few {lacking}" in run.out, "Too few rows" in run.out) == (3, True, False)


def test_a_cluster_column_with_an_odd_name_stays_out_of_the_sentence():
    frame = pd.read_csv(DATA / "clustered.csv").rename(columns={"document": "[x](y)"})
    assert "provided no cluster has more than 10 rows" in str(selective.certify_file(frame, cluster="[x](y)"))


@pytest.mark.parametrize(
    ("delta", "method", "said"), [(0.001, "sgr", True), (0.01, "sgr", False), (0.001, "uniform", False)]
)
def test_a_small_delta_points_to_the_proved_method(cli, delta, method, said):
    run = cli("certify", DATA / "confident_errors.csv", "--delta", delta, "--method", method)
    assert ("uniform is the proved choice" in run.out) == said


def test_the_advice_for_a_probability_of_the_other_class_works(cli, write):
    frame = pd.read_csv(DATA / "fraud.csv")
    swapped = pd.DataFrame({"label": 1 * (frame.label == "fraud"), "probability": 1 - frame.p_fraud})
    file = write(swapped.to_csv(index=False))
    first = cli("certify", file)
    assert "--positive-class 0" in first.out + first.err and "--lower-is-better" not in first.out + first.err
    assert (
        cli("certify", file, "--positive-class", 0, "--json").json()["total_errors"]
        == (((1 - swapped.probability) >= 0.5) != swapped.label).sum()
    )
