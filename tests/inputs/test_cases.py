"""Small files that trip other tools, at ε = 0.1 and δ = 0.05."""

import numpy as np
import pytest

import selective
from selective.diagnostics.profile import profile_sample
from tests.support import CASES, METHODS, read


@pytest.fixture
def certify(cli):
    return lambda name, *flags: cli("certify", CASES / f"{name}.csv", "--epsilon", 0.1, *flags)


@pytest.mark.parametrize("method", METHODS)
def test_all_tied(method):
    dataset = read((CASES / "all_tied.csv").read_bytes())
    for correct in (dataset.labelled.correct, np.sort(dataset.labelled.correct)[::-1]):
        result = selective.certify(dataset.labelled.scores, correct, epsilon=0.1, method=method)
        assert (result.certified, result.rows, result.total_errors) == (False, 200, 60)
    assert profile_sample(dataset.counts).aurc == pytest.approx(0.3)


def test_close_scores(certify):
    assert certify("close_scores", "--json").json()["threshold"] == 0.90004
    assert "score is ≥ 0.90004:" in certify("close_scores").out


@pytest.mark.parametrize(
    ("name", "reason", "says"),
    [
        ("too_few", "too_few_rows", "sgr needs 93"),
        ("coin_flip", "too_many_errors", "more labels are unlikely to help"),
        ("reversed", "reversed_score", "--lower-is-better"),
    ],
)
def test_refusals(certify, name, reason, says):
    assert certify(name, "--json").json()["reason"] == reason
    assert (certify(name).status, says in certify(name).out) == (3, True)


def test_reversed_is_certified_the_other_way(certify):
    assert "score is ≤" in certify("reversed", "--lower-is-better", "--assume", "true-labels").out


def test_blank_score(certify):
    assert "'score' needs a finite number: line 3 (blank)" in certify("blank_score").err
    assert "1 left out" in certify("blank_score", "--skip-bad-rows").out
    saved = certify("blank_score", "--skip-bad-rows", "--json").json()
    assert (saved["rows"], saved["input"]["rows_left_out"]) == (2, 1)


@pytest.mark.parametrize("name", ["pass_fail", "european_excel", "none_is_a_class", "trailing_comma", "odd_names"])
def test_three_rows_one_wrong(certify, name):
    saved = certify(name, "--json").json()
    assert (saved["rows"], saved["total_errors"]) == (3, 1)


def test_european_scores():
    assert read((CASES / "european_excel.csv").read_bytes()).labelled.scores.tolist() == [0.91, 0.62, 0.75]


def test_totals_row(certify):
    assert (certify("totals_row").status, "line 5 ('2')" in certify("totals_row").err) == (2, True)
