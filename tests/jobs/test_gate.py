"""Apply, check and monitor hold new rows to the same tests, in the same words."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import selective
from selective.core.applied import confident_limit
from selective.export.certificate_json import from_json, to_json
from selective.rules.code import write_rule
from selective.rules.rule import rule_of
from tests.support import FIXTURES, ROOT, calibrated_rows

SLIPS = FIXTURES / "slips"
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def rows(seed, size=3000, **more):
    scores, correct = calibrated_rows(size, seed, digits=5)
    days = np.datetime64("2026-01-05") + np.arange(size) // 100 + 40 * seed
    return pd.DataFrame({"day": days.astype(str), "score": scores, "correct": 1 * correct, **more})


def risks(seed, size=3000):
    frame = rows(seed, size)[["day"]]
    rng = np.random.default_rng(seed)
    chance = rng.beta(0.3, 1.5, size)
    return frame.assign(risk_score=(1000 * chance).round(2), label=1 * (rng.random(size) < chance))


def uses(certificate, frame, **keywords):
    yield lambda: selective.apply_certificate(certificate, frame, **keywords)
    yield lambda: selective.check_certificate(certificate, frame, **keywords)
    yield lambda: selective.monitor_file(certificate, frame, **keywords)


SITES = {"site": np.resize(["a", "b"], 3000)}
ONE = selective.certify_file(rows(0), epsilon=0.1)
GROUPS = selective.certify_file(rows(0, **SITES), group="site", epsilon=0.1)
MODEL = selective.certify_file(rows(0, model="A"), where={"model": "A"}, epsilon=0.1)
TRIAGE = selective.triage_file(risks(0), max_missed=0.1, epsilon_positive=0.4)
AS_THEY_ARE = {"any_scale": True, "assume": "random-labels"}
STOPPED = {
    "percentages": (ONE, rows(1).eval("score = score * 100"), "first is row 1,", {"any_scale": True}),
    "percentages in groups": (GROUPS, rows(1, **SITES).eval("score = score * 100"), "far beyond", {"any_scale": True}),
    "triage's low end": (TRIAGE, risks(1).eval("risk_score = risk_score - 9999"), "far beyond", AS_THEY_ARE),
    "a collapse": (TRIAGE, risks(1).eval("risk_score = risk_score / 1000"), "sliver", AS_THEY_ARE),
    "another model": (MODEL, rows(1, model="B"), "has none of those", {"assume": "same-population"}),
}


@pytest.mark.parametrize("name", STOPPED)
def test_all_three_stop_with_the_same_words_until_overruled(name):
    certificate, frame, words, overruling = STOPPED[name]
    messages = set()
    for use in uses(certificate, frame):
        with pytest.raises(selective.InputError, match=words) as raised:
            use()
        messages.add(str(raised.value))
    assert len(messages) == 1
    assert all(use() is not None for use in uses(certificate, frame, **overruling))


def test_a_few_failed_calls_abstain_and_the_run_says_so(cli, write, tmp_path):
    saved = write(cli("certify", SLIPS / "sentinel.csv", "--epsilon", "0.1", "--json").out, "c.json")
    run = cli("apply", saved, SLIPS / "sentinel_new.csv", "--output", tmp_path / "out.csv", "--json")
    answered = pd.read_csv(tmp_path / "out.csv")
    assert (run.status, run.json()["off_scale"], answered.accepted[answered.entropy < 0].any()) == (3, 41, False)
    assert "first is line 8" in run.err and "The score is 'entropy'" in run.err


def test_percentages_in_a_column_of_probabilities():
    fraud = pd.read_csv(ROOT / "data" / "fraud.csv")
    with pytest.raises(selective.InputError, match="far beyond"):
        selective.apply_certificate(selective.triage_file(fraud, max_missed=0.1), fraud.eval("p_fraud = p_fraud * 100"))


@pytest.mark.parametrize("draw", ["exponential", "normal", "random"])
@pytest.mark.parametrize("side", [1, -1])
def test_honest_scores_stay_within_the_limit(draw, side):
    scores = side * (3 + 2 * getattr(np.random.default_rng(0), draw)(size=(500, 5100)))
    tripped = [each[100:].max() > confident_limit(each[:100].min(), each[:100].max()) for each in scores]
    assert np.mean(tripped) < 0.01


def test_a_cluster_above_the_proviso_is_a_question():
    certificate = selective.certify_file(rows(0, document=np.arange(3000) // 3), cluster="document", epsilon=0.15)
    for use in list(uses(certificate, rows(1, document=np.arange(3000) // 4)))[:2]:
        with pytest.raises(selective.InputError, match="no cluster has more than 3 rows"):
            use()
    assert selective.apply_certificate(certificate, rows(1)).accepted.any()


@pytest.mark.parametrize(("certificate", "make"), [(ONE, rows), (TRIAGE, risks)])
def test_the_calibration_rows_are_known_in_any_order_and_inside_a_log(certificate, make):
    own = make(0)
    resaved = own.sample(frac=1, random_state=0).astype({own.columns[1]: np.float32})
    for frame, reused in ((resaved, True), (pd.concat([make(2), own, make(1)]), True), (make(1), False)):
        for use in list(uses(from_json(to_json(certificate)), frame, assume="fresh-rows"))[1:]:
            assert any("was made from" in text for text in use().warnings) == reused


@pytest.mark.parametrize("blank", [False, True])
def test_fresh_labels_for_answered_rows_only_are_fine(blank):
    fresh = rows(1)
    answered = ONE.accepts(fresh.score)
    frame = fresh.assign(correct=fresh.correct.where(answered)) if blank else fresh[answered]
    check = selective.check_certificate(ONE, frame, skip_bad_rows=blank)
    assert (check.accepted, check.warnings) == (answered.sum(), ())


def test_no_wrong_row_is_a_doubt_only_where_the_certificate_expects_some():
    right = rows(1).query("correct == 1")
    for use in list(uses(ONE, right))[1:]:
        with pytest.raises(selective.InputError, match="all but impossible"):
            use()
    rarely = selective.certify_file(rows(0).assign(correct=np.arange(3000) > 0))
    assert selective.check_certificate(rarely, right).verdict == "supported"


def test_a_log_repeated_five_times_raises_no_alarm():
    with pytest.raises(selective.InputError, match="repeat an earlier one"):
        selective.monitor_file(ONE, pd.concat([rows(1)] * 5))


def test_pending_labels_and_hours_in_a_log(cli, write):
    saved = write(cli("certify", SLIPS / "fresh_topics.csv", "--epsilon", "0.12", "--json").out, "c.json")
    command = ["monitor", "--certificate", saved]
    assert "--unlabelled pending" in cli(*command, SLIPS / "pending_label.csv").err
    run = cli(*command, SLIPS / "pending_label.csv", "--unlabelled", "pending")
    assert (run.status, "961 labelled" in run.err) == (0, True)
    periods = cli(*command, SLIPS / "hour_stamp.csv", "--time", "hour", "--json").json()["periods"]
    assert (len(periods), periods[0]["start"]) == (20, "2026-01-05")
    assert "--grade =wrong" in cli(*command, SLIPS / "wrong_left_blank.csv").err


def test_a_log_in_yes_and_no_meets_a_certificate_in_1_and_0():
    words = risks(1).replace({"label": {1: "yes", 0: "no"}})
    with pytest.raises(selective.InputError, match=r"same_class=\{'(no|yes)'"):
        selective.check_certificate(TRIAGE, words)
    mended = selective.check_certificate(TRIAGE, words, same_class={"yes": "1", "no": "0"})
    assert mended.claims == selective.check_certificate(TRIAGE, risks(1)).claims


def test_all_three_name_unseen_and_refused_groups(cli, write, tmp_path):
    sites = np.where(np.arange(3000) < 20, "small", "large")
    saved = write(to_json(selective.certify_file(rows(0, site=sites), group="site", epsilon=0.1)), "c.json")
    new = write(rows(1, site=np.resize(["small", "large", "new"], 3000)).to_csv(index=False))
    for command in (
        ["apply", saved, new, "--output", tmp_path / "o.csv"],
        *([name, new, "--certificate", saved] for name in ("check", "monitor")),
    ):
        said = cli(*command).err
        assert all(words in said for words in ("never saw 'new'", "no threshold for 'small'", "score is 'score'"))


def test_single_precision_is_named_and_shift_is_not_blamed(tmp_path):
    tied = pd.DataFrame({"score": np.repeat([0.9, 0.6], 500), "correct": np.arange(1000) % 499 > 0})
    tied.loc[500::2, "correct"] = False
    applied = selective.apply_certificate(
        selective.certify_file(tied), tied.astype({"score": np.float32}), tmp_path / "o.csv"
    )
    assert [text[:48] for text in applied.warnings] == ["500 rows would be answered but for rounding: one"]


def test_a_failed_call_gets_no_answer_in_any_form_of_the_rule():
    frame = pd.read_csv(SLIPS / "both_missing.csv", keep_default_na=False)
    certificate = selective.certify_file(frame, unlabelled="NA", skip_bad_rows=True, epsilon=0.2)
    accepted = selective.apply_certificate(certificate, frame).accepted.tolist()
    assert sum(accepted) == certificate.accepted
    exec(write_rule(rule_of(certificate), "python"), scope := {})
    assert list(map(scope["accepts"], frame.to_dict("records"))) == accepted
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("rows", database)
        found = database.execute(f"SELECT {write_rule(rule_of(certificate), 'sql', 'sqlite')} FROM rows")
        assert [bool(value) for (value,) in found] == accepted
