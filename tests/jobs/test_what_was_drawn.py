"""A result says no more than the way its rows were drawn allows."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import selective
from selective.cli import main
from selective.core.sheet import top_rank
from tests.support import ROOT, topics

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def binary(rows, seed):
    rng = np.random.default_rng(seed)
    risk = rng.random(rows)
    return pd.DataFrame({"id": range(rows), "score": risk}), 1 * (rng.random(rows) < risk**2)


def triage_sheet(**design):
    pool, truth = binary(20_000, 1)
    sheet = selective.sample_file(pool, budget=4000, seed=0, **design)
    return sheet.assign(label=truth[sheet.id])


@pytest.fixture(scope="module")
def triage():
    pool, truth = binary(4000, 0)
    return selective.triage_file(pool.assign(label=truth), max_missed=0.1)


def test_triage_is_not_checked_on_the_top_alone(triage):
    for top in (0.3, 0.9):
        with pytest.raises(selective.InputError, match=r"drawn only from|top alone"):
            selective.check_certificate(triage, triage_sheet(top=top))


def test_a_sheet_is_no_audit(triage):
    sheet = triage_sheet(rounds=4)
    with pytest.raises(selective.InputError, match="no audit"):
        selective.check_certificate(triage, sheet, audit_rate=0.6)
    for audit_rate in (None, 1):
        missed = selective.check_certificate(triage, sheet, audit_rate=audit_rate).claims["missed"]
        assert missed.upper == pytest.approx(stats.beta.isf(0.05 / 4, missed.errors + 1, missed.among - missed.errors))


@pytest.mark.parametrize("audit_rate", [0.05, 0.5])
def test_an_audit_tests_the_labelled_positives_against_their_own_chance(audit_rate):
    certificate = selective.triage([0.1, 0.9], [100, 900], counts=[9000, 1000], max_missed=0.4)
    chance = 0.4 * audit_rate / (0.4 * audit_rate + 1 - 0.4)

    def verdict(missed):
        rows = pd.DataFrame({"score": [0.1] * 2000 + [0.9] * 1000})
        rows["label"] = [1] * missed + [0] * (2000 - missed) + [1] * (1000 - missed) + [0] * missed
        return selective.check_certificate(certificate, rows, audit_rate=audit_rate, assume="random-labels").verdict

    # The last count that is supported, and the first that is violated.
    most, least = int(stats.binom.ppf(0.05, 1000, chance)) - 1, int(stats.binom.isf(0.05, 1000, chance)) + 1
    verdicts = [verdict(missed) for missed in (most, most + 1, least - 1, least)]
    assert verdicts == ["supported", "inconclusive", "inconclusive", "violated"]


def test_a_threshold_just_below_the_cut_is_not_checked(tmp_path, capsys):
    closeness = np.geomspace(1e-12, 1e-5, 4000)
    sheet = selective.sample_file(pd.DataFrame({"score": 1 - closeness}), budget=800, top=0.35, seed=0)
    sheet.assign(correct=[0, *[1] * 799]).to_csv(tmp_path / "sheet.csv", index=False)
    assert main(["check", str(tmp_path / "sheet.csv"), "--threshold", "0.999999"]) == 2
    assert "drawn only from" in capsys.readouterr().err
    assert main(["check", str(tmp_path / "sheet.csv"), "--threshold", repr(float(sheet.score.min()))]) == 0


@pytest.mark.parametrize(("share", "rows", "rank"), [(0.35, 10, 4), (0.07, 100, 7), (0.001, 10, 1), (0.999, 10, 10)])
def test_the_top_share_is_rounded_up(share, rows, rank):
    assert top_rank(share, rows) == rank


def sheet_of_topics(deleted):
    pool = topics(9000)
    sheet = selective.sample_file(pool.drop(columns="correct").assign(id=range(9000)), budget=3000, seed=0)
    return sheet.assign(correct=pool.correct.to_numpy()[sheet.id])[deleted:]


@pytest.mark.parametrize("options", [{}, {"group": "topic"}, {"group": "topic", "promise": "overall"}])
def test_deleted_rows_count_once_and_as_wrong(options):
    sheet = sheet_of_topics(deleted=10)
    certificate = selective.certify_file(sheet, epsilon=0.2, assume="deleted-wrong", **options)
    accepted = selective.apply_certificate(certificate, sheet).accepted
    wrong = sheet.correct == 0
    assert (certificate.rows, certificate.total_errors) == (3000, wrong.sum() + 10)
    assert (certificate.accepted, certificate.errors) == (accepted.sum() + 10, (accepted & wrong).sum() + 10)


def test_one_promise_is_tested_on_the_deleted_rows_too():
    options = {"epsilon": 0.15, "group": "topic", "promise": "overall", "assume": "deleted-wrong"}
    sheet = sheet_of_topics(deleted=300)
    assert selective.certify_file(sheet[["score", "topic", "correct"]], **options).certified
    assert not selective.certify_file(sheet, **options).certified


@pytest.mark.parametrize("options", [{}, {"group": "topic"}, {"group": "topic", "promise": "overall"}])
@pytest.mark.parametrize("credit", [{}, {"credit": "correct"}])
@pytest.mark.slow
def test_deleted_rows_can_violate_nothing(options, credit):
    certificate = selective.certify_file(topics(3000, seed=1), epsilon=0.25, **options)
    sheet = sheet_of_topics(deleted=800)
    check = selective.check_certificate(certificate, sheet, assume="deleted-wrong", **credit)
    assert (check.verdict, check.errors / check.accepted > 0.3) == ("inconclusive", True)
    worse = sheet.assign(correct=sheet.correct * (sheet.id % 5 == 0))
    assert selective.check_certificate(certificate, worse, assume="deleted-wrong", **credit).verdict == "violated"


def test_costs_say_what_was_searched_and_what_is_not_promised():
    rows = pd.read_csv(ROOT / "data" / "too_few_rows.csv")
    picked = selective.certify_file(rows, cost_wrong=10, cost_review=1, assume="true-labels")
    assert picked.costs.cost_at_epsilon > 1 and "The saving is not promised" in picked._repr_html_()
    refused = selective.certify_file(topics(300), cost_wrong=1e6, cost_review=1, epsilon=None)
    assert "none of the 24 targets that were tried, from 0.1% to 50%" in str(refused)
