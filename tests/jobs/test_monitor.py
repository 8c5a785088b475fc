"""Logs as they really come: late labels, audits, a file a week, and slips in the dates."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import selective
from tests.support import consistent_with_at_most

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

START = np.datetime64("2025-01-06")
PLAIN = selective.certify([0.9], [980], counts=[1000])


def log_of(error_rates, per_week=200, seed=0, **columns):
    rng = np.random.default_rng(seed)
    weeks = np.repeat(np.arange(len(error_rates)), per_week)
    dates = (START + 7 * weeks + rng.integers(7, size=len(weeks))).astype(str)
    correct = 1.0 * (rng.random(len(weeks)) > np.array(error_rates)[weeks])
    return pd.DataFrame(
        {"date": dates, "score": rng.uniform(0.9, 1, len(weeks)).round(5), "correct": correct, **columns}
    )


@pytest.mark.slow
def test_with_the_delay_stated_daily_reruns_raise_few_false_alarms():
    rng, runs, delay = np.random.default_rng(0), 30, 20
    days = np.arange(90).repeat(20)
    alarms = {None: 0, delay: 0}
    for _ in range(runs):
        correct = rng.random(len(days)) > 0.05
        arrives = days + np.where(correct, rng.integers(10, delay + 1, len(days)), 1)
        for stated in alarms:
            alarms[stated] += any(
                selective.monitor(
                    PLAIN,
                    np.ones(20 * today),
                    START + days[days < today],
                    correct=np.where(arrives < today, correct, np.nan)[days < today],
                    label_delay=stated,
                ).alarm
                for today in range(1, 91)
            )
    assert consistent_with_at_most(alarms[delay], runs, 0.05)
    assert alarms[None] > runs / 2


def test_rows_up_to_the_delay_old_wait_and_still_count_for_coverage():
    days = START + np.arange(10)
    result = selective.monitor(PLAIN, np.ones(10), days, correct=np.zeros(10), every="day", label_delay=3)
    found = [(period.answered, period.accepted, period.waiting) for period in result.periods]
    assert found == [(1, 1, 0)] * 6 + [(1, 0, 1)] * 4


def test_labels_that_lag_are_pointed_to_the_delay():
    log = log_of([0.03] * 10)
    log.loc[(log.index >= 1700) & (log.index % 4 > 0), "correct"] = np.nan
    with pytest.raises(selective.InputError, match="label_delay"):
        selective.monitor_file(PLAIN, log)


def population(rng, rows, missed):
    """One row in five is positive, and that share of the positives scores low."""
    label = rng.random(rows) < 0.2
    low = rng.random(rows) < np.where(label, missed, 0.9)
    return pd.DataFrame(
        {"score": np.where(low, rng.choice([0.05, 0.1], rows), rng.choice([0.8, 0.9], rows)), "label": 1.0 * label}
    )


TRIAGE = selective.triage_file(population(np.random.default_rng(0), 20_000, 0.05), max_missed=0.1)


def audited(missed, seed=1, rows=15_000):
    rng = np.random.default_rng(seed)
    log = population(rng, rows, missed).assign(date=START + np.arange(rows) * 70 // rows)
    return log.assign(label=log.label.where((log.score > 0.5) | (rng.random(rows) < 0.05)))


@pytest.mark.parametrize("labelled_only", [False, True])
def test_an_audit_is_asked_about_and_then_shows_the_missed_positives(labelled_only):
    log = audited(0.23).dropna() if labelled_only else audited(0.23)
    for use in (selective.check_certificate, selective.monitor_file):
        with pytest.raises(selective.InputError, match="audit_rate"):
            use(TRIAGE, log)
        with pytest.raises(selective.InputError, match="audit rate of 50%"):
            use(TRIAGE, log, audit_rate=0.5)
    check = selective.check_certificate(TRIAGE, log, audit_rate=0.05)
    claim = check.claims["missed"]
    assert (check.verdict, claim.target) == ("violated", 0.1)
    assert claim.rate == pytest.approx(20 * claim.errors / (19 * claim.errors + claim.among))
    assert 0.1 < claim.lower < 0.23 < claim.upper
    assert check.coverage == pytest.approx(0.766, abs=0.02)
    assert selective.monitor_file(TRIAGE, log, audit_rate=0.05).alarm


@pytest.mark.slow
def test_under_an_audit_neither_verdict_is_false_too_often():
    logs = [audited(0.1, seed, 6000) for seed in range(120)]
    verdicts = [selective.check_certificate(TRIAGE, log, audit_rate=0.05).verdict for log in logs]
    alarms = sum(bool(selective.monitor_file(TRIAGE, log, audit_rate=0.05).alarm) for log in logs)
    for false in (verdicts.count("supported"), verdicts.count("violated"), alarms):
        assert consistent_with_at_most(false, len(logs), 0.05)


def test_the_table_shows_the_claims_own_quantity(cli, write, tmp_path):
    selective.save_certificate(TRIAGE, tmp_path / "c.json")
    run = cli(
        "monitor", write(audited(0.23).to_csv(index=False)), "--certificate", tmp_path / "c.json", "--audit-rate", 0.05
    )
    assert (run.status, run.out.count("Positives missed")) == (3, 2)


def test_the_headline_names_every_group_that_has_failed_by_now():
    groups = selective.certify_groups([0.9] * 3, [990] * 3, list("abc"), counts=[1000] * 3)
    rates = {"a": [0.3] * 9, "b": [0.02] * 4 + [0.3] * 5, "c": [0.02] * 7 + [0.3] * 2}
    log = pd.concat(log_of(each, seed=ord(name), group=name) for name, each in rates.items())
    assert "in 3 of 3 groups ('a', 'b', 'c')" in str(selective.monitor_file(groups, log))


def test_labels_that_have_stopped_are_no_all_clear():
    log = log_of([0.02] * 10)
    log.loc[800:, "correct"] = np.nan
    assert str(selective.monitor_file(PLAIN, log)).startswith(
        "Not watched any more: no answer has a label after the week of 2025-01-27"
    )
    assert str(selective.monitor_file(PLAIN, log, label_delay=45)).startswith("No alarm")


def test_a_file_a_week_is_one_log(cli, write, tmp_path):
    log = log_of([0.02, 0.02, 0.2, 0.02])
    selective.save_certificate(PLAIN, tmp_path / "c.json")
    weeks = [write(log[200 * week :][:200].to_csv(index=False), f"{week}.csv") for week in range(3)]
    log[600:].rename(columns=str.title).to_parquet(last := tmp_path / "3.parquet")

    def monitor(*files):
        return cli("monitor", *files, "--certificate", tmp_path / "c.json", "--json")

    whole = monitor(everything := write(log.to_csv(index=False))).json()
    assert whole["alarm"] and monitor(last, *weeks).json() == whole
    twice = monitor(*weeks, last, weeks[2])
    assert (twice.json()["periods"], "2.csv repeats another" in twice.err) == (whole["periods"], True)
    assert "1.csv and scores.csv hold the same rows" in monitor(weeks[1], everything).err
    assert (
        "line 3 of bad.csv" in monitor(*weeks, write("date,score,correct\n2025-01-27,1,1\nsoon,1,1\n", "bad.csv")).err
    )


def test_a_blank_prediction_is_a_bad_row_only_where_the_score_would_answer():
    rng = np.random.default_rng(0)
    rows = log_of([0.02] * 10).assign(score=rng.random(2000), label=rng.choice(["a", "b", "c"], 2000))
    rows["prediction"] = np.where((rows.pop("correct") == 1) & (rng.random(2000) < 2 * rows.score), rows.label, "d")
    certificate = selective.certify_file(rows, epsilon=0.08)
    log = rows.assign(prediction=rows.prediction.where(rows.score >= certificate.threshold))
    assert selective.monitor_file(certificate, log).periods == selective.monitor_file(certificate, rows).periods
    assert selective.check_certificate(certificate, log, assume="fresh-rows").coverage == certificate.coverage
    log.loc[log.score.idxmax(), "prediction"] = None
    with pytest.raises(selective.InputError, match="1 row cannot be used"):
        selective.monitor_file(certificate, log)


@pytest.mark.parametrize("typed", ["2015-01-08", "2024-01-08", "2052-01-08"])
def test_a_date_far_from_the_rest_is_a_question(typed):
    log = log_of([0.1] * 6)
    log.loc[5, "date"] = typed
    with pytest.raises(selective.InputError, match=f"far from all the others: row 6 .'{typed}'"):
        selective.monitor_file(PLAIN, log)
    with pytest.raises(selective.InputError, match="position 5"):
        selective.monitor(PLAIN, log.score, log.date, correct=log.correct)
    assert selective.monitor_file(PLAIN, log, assume="dates").periods


def test_a_pause_or_a_row_a_month_is_no_question():
    paused = log_of([0.02] * 40)
    assert selective.monitor_file(PLAIN, pd.concat([paused[:600], paused[-600:]])).alarm is None
    months = pd.DataFrame(
        {"date": pd.date_range("2025-01-01", periods=12, freq="MS"), "score": 0.9, "count": 99, "errors": 2}
    )
    assert selective.monitor_file(PLAIN, months).alarm is None


def test_a_workbook_that_mixes_dates_and_text_is_a_question(tmp_path):
    book = openpyxl.Workbook()
    for row in (["date", "score", "correct"], [pd.Timestamp("2025-12-03"), 0.9, 1], ["13/03/2025", 0.95, 0]):
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    with pytest.raises(selective.InputError, match="mixes real dates with text"):
        selective.monitor_file(PLAIN, tmp_path / "log.xlsx")


def test_a_zone_by_name_alone_is_a_question_and_any_other_date_has_a_format():
    log = log_of([0.02] * 3)
    expected = selective.monitor_file(PLAIN, log).periods
    with pytest.raises(selective.InputError, match="names its zone"):
        selective.monitor_file(PLAIN, log.assign(date=log.date + " 23:30 (EST)"))
    odd = log.assign(date=pd.to_datetime(log.date).dt.strftime("%Y, day %j"))
    with pytest.raises(selective.InputError, match="date_format"):
        selective.monitor_file(PLAIN, odd)
    assert selective.monitor_file(PLAIN, odd, date_format="%Y, day %j").periods == expected
    with pytest.raises(selective.InputError, match="not a date format"):
        selective.monitor_file(PLAIN, odd, date_format="%Q")


def labels_for(log, chances, seed=0):
    return log[np.random.default_rng(seed).random(len(log)) < chances][["id", "correct"]]


def test_labels_that_favour_some_scores_are_a_question():
    log = log_of([0.03] * 8, id=range(1600))
    labels = labels_for(log, np.where(log.score < 0.93, 0.8, 0.1))
    for rows, more in ((log.drop(columns="correct"), {"labels": labels}), (log.assign(correct=labels.correct), {})):
        with pytest.raises(selective.InputError, match="clearly different scores"):
            selective.monitor_file(PLAIN, rows, **more)
        assert selective.monitor_file(PLAIN, rows, assume="random-labels", **more).alarm is None


def test_quotas_are_a_question_unless_each_group_has_its_own_claim():
    log = log_of([0.03] * 8, 500, id=range(4000), group=np.resize(["common"] * 9 + ["rare"], 4000))
    labels = labels_for(log, np.where(log.group == "rare", 0.9, 0.1))
    with pytest.raises(selective.InputError, match="have 'rare' in 'group'"):
        selective.monitor_file(PLAIN, log.drop(columns="correct"), labels=labels)
    each = selective.certify_groups([0.9, 0.9], [980, 980], ["common", "rare"], counts=[1000, 1000])
    assert selective.monitor_file(each, log.drop(columns="correct"), labels=labels).alarm is None


@pytest.mark.parametrize("seed", range(5))
def test_labelling_more_while_the_data_drifts_is_no_question(seed):
    is_late = np.arange(4000) >= 2000
    log = log_of([0.03] * 8, 500, seed, id=range(4000), topic=np.where(is_late, "new", "old"))
    log.loc[is_late, "score"] -= 0.04
    labels = labels_for(log, np.where(is_late, 0.7, 0.1), seed + 10)
    assert selective.monitor_file(PLAIN, log.drop(columns="correct"), labels=labels).alarm is None
