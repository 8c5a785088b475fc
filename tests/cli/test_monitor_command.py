import numpy as np
import pandas as pd
import pytest

from tests.support import ROOT

DRIFTING = ROOT / "data" / "drifting.csv"
ROWS = pd.read_csv(DRIFTING, parse_dates=["date"])


@pytest.fixture
def saved(cli, write):
    def make(*command):
        run = cli(*(command or ("certify", ROOT / "data" / "calibrated.csv")), "--json")
        assert run.status == 0, run.err
        return write(run.out, "certificate.json"), run.json()

    return make


def weekly(rows, flags):
    sums = flags.groupby(rows["date"].dt.to_period("W-SUN").dt.start_time).sum()
    return {str(start.date()): count for start, count in sums.items()}


def column(periods, key):
    return {period["start"]: period[key] for period in periods}


def test_the_example_alarms_soon_after_it_drifts_and_not_before(cli, write, saved):
    path, certificate = saved()
    run = cli("monitor", DRIFTING, "--certificate", path, "--time", "date", "--every", "week", "--json")
    answered = ROWS["score"] >= certificate["threshold"]
    assert run.status == 3
    assert "2025-08-04" <= run.json()["alarm"] < "2025-09-01"
    assert column(run.json()["periods"], "accepted") == weekly(ROWS, answered)
    assert column(run.json()["periods"], "errors") == weekly(ROWS, answered & (ROWS["correct"] == 0))
    earlier = write(ROWS[ROWS["date"] < "2025-08-04"].to_csv(index=False))
    assert cli("monitor", earlier, "--certificate", path, "--json").json()["periods"] == run.json()["periods"][:30]
    quiet = cli("monitor", earlier, "--certificate", path)
    assert (quiet.status, quiet.out[:20]) == (0, "No alarm in 30 weeks")


@pytest.mark.parametrize("form", ["parquet", "xlsx", "jsonl", "zoned", "american", "counts"])
@pytest.mark.slow
def test_exports_of_the_same_rows_give_the_same_periods(cli, tmp_path, saved, form):
    rows, (certificate, _), flags = ROWS[::5].sample(frac=1, random_state=0), saved(), []
    rows.to_csv(plain := tmp_path / "plain.csv", index=False)
    rows, path = rows.assign(date=rows["date"] + pd.Timedelta(hours=23)), tmp_path / f"log.{form}"
    if form == "parquet":
        rows.to_parquet(path, index=False)
    elif form == "xlsx":
        rows.to_excel(path, index=False)
    elif form == "jsonl":
        rows.assign(date=(rows["date"] - pd.Timestamp(0)) // pd.Timedelta("1ms")).to_json(
            path, orient="records", lines=True
        )
    elif form == "zoned":
        rows.assign(date=rows["date"].dt.tz_localize("UTC").dt.tz_convert("Europe/Paris")).to_csv(path, index=False)
    elif form == "american":
        rows.to_csv(path, index=False, date_format="%m/%d/%y %I:%M %p")
    else:
        rows.value_counts().reset_index().to_csv(path, index=False)
        flags = ["--count", "count"]
    found, expected = (
        cli("monitor", *file, "--certificate", certificate, "--json") for file in ([path, *flags], [plain])
    )
    assert found.json()["periods"] == expected.json()["periods"]


@pytest.mark.parametrize("missing", ["", "NA"])
def test_unlabelled_rows_inform_coverage_only(cli, write, saved, missing):
    (path, certificate), known = saved(), ROWS.index % 3 == 0
    log = write(ROWS.assign(correct=ROWS["correct"].where(known)).to_csv(index=False, na_rep=missing))
    periods = cli("monitor", log, "--certificate", path, "--json").json()["periods"]
    answered = ROWS["score"] >= certificate["threshold"]
    assert column(periods, "answered") == weekly(ROWS, answered)
    assert column(periods, "accepted") == weekly(ROWS, answered & known)


def test_a_log_with_no_label_yet(cli, write, saved):
    run = cli(
        "monitor", write("date,score,correct\n2025-01-01,0.99,\n2025-01-02,,\n"), "--certificate", saved()[0], "--json"
    )
    (period,) = run.json()["periods"]
    assert (run.status, period["rows"], period["answered"], period["accepted"]) == (0, 2, 1, 0)
    assert "No answer has a label" in run.err


def test_a_class_called_none_is_a_label(cli, write, saved):
    path, _ = saved(
        "certify",
        write("label,prediction,score\n" + "None,None,0.9\ncat,cat,0.9\n" * 200 + "None,cat,0.5\n", "own.csv"),
    )
    log = write("day,label,prediction,score\n2025-01-01,None,None,1\n2025-01-01,None,cat,1\n2025-01-01,NA,cat,1\n")
    (period,) = cli("monitor", log, "--certificate", path, "--json").json()["periods"]
    assert (period["answered"], period["accepted"], period["errors"]) == (3, 2, 1)


def test_each_group_is_watched_at_its_own_threshold(cli, write, saved):
    sides = np.where(ROWS.index % 2, "True", "east")
    own = pd.read_csv(ROOT / "data" / "calibrated.csv").assign(side=sides[:5000])
    path, certificate = saved("certify", write(own.to_csv(index=False), "own.csv"), "--group", "side")
    rows = ROWS.assign(side=sides, correct=ROWS["correct"].where(sides == "east", 1))
    log = write(rows.to_csv(index=False))
    found = cli("monitor", log, "--certificate", path, "--json", "--assume", "true-labels").json()
    east = (sides == "east") & (ROWS["score"] >= certificate["groups"]["east"]["threshold"])
    assert column(found["claims"]["east"]["periods"], "accepted") == weekly(ROWS, east)
    assert (found["alarm_at"], found["claims"]["true"]["alarm"]) == (40, None)
    assert found["alarm"] == found["claims"]["east"]["alarm"] is not None


def test_a_triage_certificate_is_watched_per_claim(cli, write, saved):
    fraud = ROOT / "data" / "fraud.csv"
    path, certificate = saved("triage", fraud, "--epsilon-positive", 0.2, "--max-missed", 0.1)
    rows = pd.read_csv(fraud).assign(date=pd.Timestamp("2025-01-06") + pd.to_timedelta(np.arange(10_000) // 100, "D"))
    rows.loc[7000:, "p_fraud"] /= 20
    found = cli("monitor", write(rows.to_csv(index=False)), "--certificate", path, "--json").json()
    positive, missed = rows["label"] == "fraud", found["claims"]["missed"]
    assert column(missed["periods"], "accepted") == weekly(rows, positive)
    assert column(missed["periods"], "errors") == weekly(rows, positive & (rows["p_fraud"] <= certificate["lower"]))
    assert (missed["alarm"] >= "2025-03-17", found["claims"]["positive"]["alarm"]) == (True, None)


def test_dates_in_doubt_are_asked_about_and_bad_ones_located(cli, write, saved):
    command = ["monitor", write("when,score,correct\n01/02/2025,1,1\nsoon,1,0\n\n03/04/2025,1,\n"), "--json"]
    command += ["--certificate", saved()[0], "--time", "when", "--every", "month"]
    assert "--date-order dmy" in cli(*command).err
    assert "line 3 ('soon')" in cli(*command, "--date-order", "dmy").err
    found = cli(*command, "--date-order", "dmy", "--skip-bad-rows").json()
    assert column(found["periods"], "rows") == {"2025-02-01": 1, "2025-03-01": 0, "2025-04-01": 1}
    assert found["rows_left_out"] == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "It is 'asked': --time asked"),
        (["--time", "nope"], "no column 'nope'"),
        (["--time", "w"], "No row can be used"),
        (["--time", "asked", "--weight", "w"], "cannot use weights"),
        (["--time", "asked", "--delta", 2], "delta must be"),
    ],
)
def test_bad_input_is_named(cli, write, saved, flags, message):
    log = write("asked,graded,score,correct,w\n2025-01-01,2025-01-09,0.99,1,2\n")
    run = cli("monitor", log, "--certificate", saved()[0], *flags)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_a_certificate_from_other_evidence_is_refused(cli, write, saved):
    path, _ = saved("certify", write("score,correct,w\n" + "1,1,1\n1,1,2\n" * 300 + "1,0,1\n"), "--weight", "w")
    assert "Monitoring needs independent, unweighted rows" in cli("monitor", DRIFTING, "--certificate", path).err
