"""Keeping a deployed certificate watched: a sheet of answered rows each week, and histories of logs and labels."""

import json
import shlex
from datetime import date

import numpy as np
import pandas as pd
import pytest

import selective
from selective.core.monitor.alarms import periods_to_alarm
from selective.core.results import summarize
from tests.inputs.test_sides import CASES
from tests.support import consistent_with_at_most

pytestmark = pytest.mark.slow

ROWS = 1000


def week(number, fdr=0.02, dated=True, top=0.25):
    """A week's log, and the truth by id. Scores from 0.9 are wrong at that rate, and the others half of the time."""
    rng = np.random.default_rng(number)
    is_sure = rng.random(ROWS) < top
    score = np.where(is_sure, rng.choice([0.9, 0.95, 0.99], ROWS), rng.uniform(0.1, 0.6, ROWS).round(3))
    log = pd.DataFrame({"request_id": [f"r{number}-{row}" for row in range(ROWS)], "confidence": score})
    log["topic"] = rng.choice(["tax", "law"], ROWS)
    if dated:
        log["date"] = (pd.Timestamp("2026-01-05") + pd.to_timedelta(7 * number + np.arange(ROWS) * 7 // ROWS, "D")).date
    return log, pd.Series(1 * (rng.random(ROWS) > np.where(is_sure, fdr, 0.5)), log.request_id)


def labelled(rows, truth):
    return rows.assign(correct=truth[rows.request_id].to_numpy())


def calibration():
    return pd.concat([labelled(*week(number)) for number in range(100, 104)]).drop(columns="date")


CERTIFICATE = selective.certify_file(calibration(), method="uniform")


def sheet(number, certificate=CERTIFICATE, **how):
    log, truth = week(number, **how)
    return labelled(selective.sample_file(log, certificate=certificate, budget=40, seed=number), truth)


@pytest.mark.parametrize("dated", [True, False])
def test_ten_weeks_on_the_command_line_with_a_failure_in_the_fifth(cli, tmp_path, monkeypatch, dated):
    monkeypatch.chdir(tmp_path)
    selective.save_certificate(CERTIFICATE, "cert.json")
    statuses = []
    for number in range(10):
        log, truth = week(number, 0.3 if number >= 4 else 0.02, dated)
        log.astype({"date": str} if dated else {}).to_json("log.jsonl", orient="records", lines=True)
        drawn = cli("sample", "log.jsonl", "--certificate", "cert.json", "--budget", 40, "--output", f"{number}.csv")
        assert "such sheets to notice an FDR of 10%" in drawn.out
        rows = pd.read_csv(f"{number}.csv")
        assert len(rows) == 40 and CERTIFICATE.accepts(rows.confidence).all()
        command = shlex.split(drawn.out.split("too: selective ")[1])
        command[1:2] = [f"{each}.csv" for each in range(number + 1)]
        assert f"{number}.csv has 40 rows to label" in cli(*command).err
        labelled(rows, truth).to_csv(f"{number}.csv", index=False)
        statuses.append(cli(*command).status)
    assert (statuses[:4], statuses[7:]) == ([0] * 4, [3] * 3)
    found = cli(*command, "--json").json()
    assert [(period["rows"], period["accepted"]) for period in found["periods"]] == [(ROWS, 40)] * 10
    assert found["periods"][9]["answered"] == CERTIFICATE.accepts(log.confidence).sum()
    assert cli("check", "9.csv", "--certificate", "cert.json").out.startswith(("Violated", "Inconclusive"))


def test_an_unfinished_sheet_adds_no_evidence_until_it_is_whole():
    whole = sheet(1, fdr=0.6)
    errors_first = whole.assign(correct=whole.correct.where(whole.correct == 0))
    for unfinished, why in ((errors_first, "rows to label"), (whole[whole.correct == 0], "lacks")):
        with pytest.warns(UserWarning, match=f"{why}|no alarm can") as warned:
            assert selective.monitor_file(CERTIFICATE, [sheet(0), unfinished]).alarm is None
        assert any(why in str(each.message) for each in warned)
    with pytest.warns(UserWarning, match="repeats another"):
        assert selective.monitor_file(CERTIFICATE, [sheet(0), whole, errors_first]).alarm == date(2026, 1, 12)


@pytest.mark.filterwarnings("ignore:.*rows to label")
def test_this_weeks_sheet_may_wait_but_last_weeks_leaves_the_claim_unwatched():
    sheets = [sheet(0), *(sheet(number).assign(correct=None) for number in (1, 2))]
    assert str(selective.monitor_file(CERTIFICATE, sheets[:2])).startswith("No alarm")
    assert str(selective.monitor_file(CERTIFICATE, sheets)).startswith("Not watched any more")


def test_sheets_may_be_the_labels_of_their_logs():
    sheets = [sheet(0), sheet(1, fdr=0.5)]
    alone = selective.monitor_file(CERTIFICATE, sheets)
    joined = selective.monitor_file(CERTIFICATE, [week(0)[0], week(1)[0]], labels=sheets)
    assert (joined.periods, joined.alarm) == (alone.periods, date(2026, 1, 12))
    with pytest.raises(selective.InputError, match="sheets as their labels"):
        selective.monitor_file(CERTIFICATE, [week(0)[0], sheets[0]])


def test_such_a_sheet_serves_only_its_own_certificate():
    looser = selective.certify_file(calibration(), epsilon=0.3, method="uniform")
    for use in (
        selective.certify_file,
        lambda rows: selective.check_certificate(looser, rows),
        lambda rows: selective.monitor_file(looser, rows),
    ):
        with pytest.raises(selective.InputError, match="only check or monitor that certificate"):
            use(sheet(0))


@pytest.mark.parametrize("promise", ["each", "overall"])
def test_a_threshold_for_each_group_is_watched_in_the_same_way(promise):
    certificate = selective.certify_file(calibration(), group="topic", promise=promise, epsilon=0.06, method="uniform")
    sheets = [sheet(number, certificate, fdr=0.5 if number else 0.02) for number in range(3)]
    assert all(certificate.accepts(each.confidence, each.topic).all() for each in sheets)
    assert selective.monitor_file(certificate, sheets).alarm == date(2026, 1, 12)
    check = selective.check_certificate(certificate, sheets[1])
    assert check.coverage == pytest.approx(certificate.accepts(week(1)[0].confidence, week(1)[0].topic).mean())


def test_triage_and_designs_that_do_not_fit_are_refused():
    triage = selective.triage([0.1, 0.9], [10, 900], counts=[9000, 1000], max_missed=0.1)
    with pytest.raises(selective.InputError, match="audit"):
        selective.sample_file(week(0)[0], certificate=triage, budget=40)
    with pytest.raises(selective.InputError, match="one draw"):
        selective.sample_file(week(0)[0], certificate=CERTIFICATE, budget=40, rounds=2)


def alarm_times(rate, labels, runs, rng):
    certificate = selective.certify([0.9], [980], counts=[1000])
    weeks = pd.date_range("2026-01-05", periods=80, freq="7D")
    alarms = []
    for _ in range(runs):
        right = labels - rng.binomial(labels, rate, len(weeks))
        found = selective.monitor(certificate, [0.9] * len(weeks), weeks, correct=right, counts=[labels] * len(weeks))
        alarms.append(np.inf if found.alarm is None else (found.alarm - weeks[0].date()).days / 7 + 1)
    return np.array(alarms)


@pytest.mark.parametrize("labels", [15, 40, 200])
def test_the_stated_delay_is_about_the_median_and_false_alarms_stay_rare(labels):
    rng = np.random.default_rng(0)
    stated = periods_to_alarm(labels, 0.1, 0.05, 0.05, 1)
    assert np.median(alarm_times(0.1, labels, 200, rng)) == pytest.approx(stated, rel=0.25, abs=1)
    assert consistent_with_at_most(np.isfinite(alarm_times(0.05, labels, 200, rng)).sum(), 200, 0.05)


def test_a_fall_in_coverage_can_fail_the_run(cli, write, tmp_path):
    selective.save_certificate(CERTIFICATE, tmp_path / "c.json")
    paths = [write(sheet(n, top=0.25 if n < 4 else 0.045).to_csv(index=False), f"{n}.csv") for n in range(5)]
    flags = ["--certificate", tmp_path / "c.json", "--min-coverage", 0.15]
    assert [cli("monitor", *paths[:count], *flags).status for count in (4, 5)] == [0, 3]


def test_a_later_export_of_the_same_rows_updates_them():
    (first, truth), second = week(0), labelled(*week(1))
    early = labelled(first, truth).assign(correct=lambda rows: rows.correct.where(rows.index < 300))
    late = labelled(first, truth).assign(labelled_at=lambda rows: rows.date.where(rows.index > 9))
    expected = selective.monitor_file(CERTIFICATE, [labelled(first, truth), second]).periods
    for files in ([early, second, late], [late, early, second]):
        assert selective.monitor_file(CERTIFICATE, files, time="date").periods == expected


@pytest.mark.filterwarnings("ignore:Assumed")
def test_ids_that_start_again_each_week_are_other_rows():
    weeks = [labelled(*week(number)).assign(request_id=range(ROWS)) for number in range(2)]
    result = selective.monitor_file(CERTIFICATE, weeks, assume="independent")
    assert [period.rows for period in result.periods] == [ROWS, ROWS]


@pytest.fixture
def saved(cli, write):
    return write(cli("certify", CASES / "calibration.csv", "--epsilon", 0.04, "--json").out, "c.json")


@pytest.mark.parametrize("every", ["day", "week", "month"])
def test_labels_that_lag_are_a_question_and_no_alarm(cli, saved, every):
    command = ["monitor", CASES / "late_log.csv", "--certificate", saved, "--every", every]
    asked = cli(*command)
    assert (asked.status, "--label-delay" in asked.err) == (2, True)
    assert cli(*command, "--label-delay", 21).status == 0


def test_one_row_dated_ahead_does_not_end_the_waiting(cli, saved):
    assert (
        cli("monitor", CASES / "late_log_one_future_date.csv", "--certificate", saved, "--label-delay", 21).status == 0
    )


@pytest.mark.parametrize("form", ["%Y-%M-%d", "%Y-%m", "%m-%d", "%Y-%m-%S"])
def test_a_date_format_must_give_a_whole_date(form):
    with pytest.raises(selective.InputError, match="does not give the year"):
        selective.monitor_file(CERTIFICATE, labelled(*week(0)).astype({"date": str}), time="date", date_format=form)


@pytest.mark.parametrize("word", ["today", "now"])
@pytest.mark.parametrize("form", [None, "%Y-%m-%d"])
def test_a_word_is_no_date(word, form):
    rows = labelled(*week(0)).astype({"date": str})
    rows.loc[:99, "date"] = word
    with pytest.raises(selective.InputError, match="needs a date"):
        selective.monitor_file(CERTIFICATE, rows, time="date", date_format=form)


@pytest.mark.parametrize("chosen", [{"model": "model"}, {"where": {"model": "small"}}])
def test_rows_that_do_not_say_whose_they_are_are_a_question(chosen):
    rows = calibration()
    certificate = selective.certify_file(rows.assign(model=["small", "large"] * 2000), epsilon=0.1, **chosen)
    log, truth = week(0)
    for use, data in ((selective.apply_certificate, log), (selective.monitor_file, labelled(log, truth))):
        with pytest.raises(selective.InputError, match="may be another model's"):
            use(certificate, data)
    with pytest.warns(UserWarning, match="Assumed"):
        drawn = labelled(
            selective.sample_file(log, certificate=certificate, budget=40, assume="same-population"), truth
        )
    with pytest.warns(UserWarning, match="Assumed"):
        assert selective.monitor_file(certificate, drawn).periods[0].accepted == 40


def test_what_the_certificate_assumed_is_not_asked_again():
    def by_judge(rows):
        return rows.rename(columns={"correct": "judge_correct"})

    certificate = selective.certify_file(
        by_judge(calibration()), correct="judge_correct", assume="judge", method="uniform"
    )
    assert selective.monitor_file(certificate, by_judge(labelled(*week(0)))).alarm is None


def test_a_check_on_the_calibration_rows_is_a_question():
    with pytest.raises(selective.InputError, match="fresh-rows"):
        selective.check_certificate(CERTIFICATE, calibration())


def test_apply_writes_json_lines_with_each_record_as_it_was(tmp_path):
    records = [
        {"id": "007", "confidence": score, "out": {"text": "é", "tokens": [1, None]}} for score in (0.99, 0.2) * 2
    ]
    (tmp_path / "in.jsonl").write_text("\n\n".join(map(json.dumps, records)))
    pd.DataFrame(records)[["id", "confidence"]].to_parquet(tmp_path / "in.parquet")
    for name, keys in (("in.jsonl", ["id", "confidence", "out"]), ("in.parquet", ["id", "confidence"])):
        selective.apply_certificate(CERTIFICATE, tmp_path / name, tmp_path / "out.jsonl")
        found = list(map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines()))
        assert found == [{key: each[key] for key in keys} | {"accepted": each["confidence"] > 0.9} for each in records]
    selective.apply_certificate(CERTIFICATE, tmp_path / "out.jsonl", tmp_path / "again.jsonl", earlier="replace")
    assert (tmp_path / "again.jsonl").read_text("utf-8") == (tmp_path / "out.jsonl").read_text("utf-8")


def test_a_sheet_among_the_labels_does_not_hide_that_the_others_lag(saved):
    log = pd.read_csv(CASES / "late_log.csv").assign(id=lambda rows: rows.index)
    labels, log = log[["id", "correct"]].dropna(), log.drop(columns="correct")
    certificate = selective.load_certificate(saved)
    drawn = selective.sample_file(log, certificate=certificate, budget=10, seed=0)
    drawn["correct"] = labels.correct.reindex(drawn.id.astype(int)).fillna(1).to_numpy()
    with pytest.raises(selective.InputError, match="label_delay"):
        selective.monitor_file(certificate, log, labels=[labels, drawn])


@pytest.mark.parametrize("dated", [True, False])
def test_two_sheets_of_one_log_are_a_question(dated):
    log, truth = week(0, dated=dated)
    sheets = [labelled(selective.sample_file(log, certificate=CERTIFICATE, budget=80, seed=n), truth) for n in (1, 2)]
    with pytest.raises(selective.InputError, match="some of the same rows"):
        selective.monitor_file(CERTIFICATE, sheets)


def test_sheets_go_together_although_their_logs_were_written_differently(write):
    log, truth = week(1)
    path = write(log.rename(columns={"confidence": "sureness"}).to_csv(index=False, sep=";", decimal=","))
    later = labelled(selective.sample_file(path, certificate=CERTIFICATE, budget=40, seed=1, score="sureness"), truth)
    first = write(sheet(0).to_csv(index=False), "first.csv")
    expected = selective.monitor_file(CERTIFICATE, [sheet(0), sheet(1)]).periods
    assert selective.monitor_file(CERTIFICATE, [first, later]).periods == expected


@pytest.mark.filterwarnings("ignore:.*rows to label")
def test_of_unfinished_sheets_that_were_drawn_on_one_day_only_the_last_waits():
    sheets = [sheet(number, dated=False) for number in range(3)]
    sheets[1:] = [each.assign(correct=None) for each in sheets[1:]]
    assert str(selective.monitor_file(CERTIFICATE, sheets)).startswith("Not watched any more")


def test_a_sheet_is_no_audit_in_the_monitor_either():
    log = week(1)[0].rename(columns={"confidence": "probability"})
    log["label"] = 1 * (np.random.default_rng(0).random(ROWS) < log.probability)
    certificate = selective.triage_file(log[:500], max_missed=0.3)
    drawn = selective.sample_file(log[500:].drop(columns="label"), budget=300, seed=0)
    drawn = drawn.drop(columns="correct").assign(label=log.set_index("request_id").label[drawn.request_id].to_numpy())
    with pytest.raises(selective.InputError, match="so it is no audit"):
        selective.monitor_file(certificate, drawn, audit_rate=0.9)


def test_a_sheet_does_not_wipe_out_the_alarm_of_logs_with_their_own_grades():
    failing = [labelled(*week(number, 0.3)) for number in (0, 1)]
    alarm = selective.monitor_file(CERTIFICATE, failing).alarm
    assert alarm == date(2026, 1, 5)
    for latest in (week(2)[0], labelled(*week(2))):
        with pytest.raises(selective.InputError, match="can hide an alarm"):
            selective.monitor_file(CERTIFICATE, [*failing, latest], labels=sheet(2))
        with pytest.warns(UserWarning, match="against 100% earlier"):
            found = selective.monitor_file(CERTIFICATE, [*failing, latest], labels=[*failing, sheet(2)], label_delay=0)
        assert (found.alarm, found.periods[2].accepted > 0) == (alarm, True)


@pytest.mark.parametrize("logs", [[0], [3]])
def test_a_sheet_beside_other_weeks_logs_asks_for_its_own(logs):
    with pytest.raises(selective.InputError, match="Add its own log, or give the sheets with no log"):
        selective.monitor_file(CERTIFICATE, [week(number)[0] for number in logs], labels=[sheet(0), sheet(1)])


def test_the_coverage_of_a_checked_sheet_is_said_to_be_of_its_log():
    figures = dict(summarize(selective.check_certificate(CERTIFICATE, sheet(1))).figures)
    assert figures["Coverage"].endswith("of all rows, of which 40 are labelled")
