import json

import numpy as np
import pandas as pd
import pytest

import selective
from tests.support import ROOT, calibrated_rows, recount

SCORES, CORRECT = calibrated_rows(4000)
FRAME = pd.DataFrame({"score": SCORES, "correct": CORRECT})


def fresh(seed, **columns):
    scores, correct = calibrated_rows(4000, seed)
    return pd.DataFrame({"score": scores, "correct": correct, **columns})


def test_the_certificates_own_grades_are_used_beside_a_likelier_name():
    certificate = selective.certify_file(FRAME.rename(columns={"correct": "reviewed"}), correct="reviewed")
    new = fresh(1, reviewed=np.arange(4000) % 5 > 0)
    check = selective.check_certificate(certificate, new)
    assert (check.verdict, check.errors) == ("violated", recount(new.score, new.reviewed, certificate.threshold)[0])
    with pytest.warns(UserWarning, match="graded by 'reviewed', and these by 'correct'"):
        assert selective.check_certificate(certificate, new, correct="correct").errors < check.errors / 3


@pytest.mark.parametrize("method", ["sgr", "uniform", "walk"])
def test_the_same_rows_are_noticed_after_their_errors_were_relabelled(method):
    certificate = selective.certify_file(FRAME, method=method)
    relabelled = FRAME.assign(correct=FRAME.correct | (FRAME.score > 0.95)).drop(index=7)
    with pytest.raises(selective.InputError, match="no new evidence"):
        selective.check_certificate(certificate, relabelled)


@pytest.mark.parametrize("digits", [1, 2, 3, 4, 5, 9])
def test_fresh_rows_that_share_rounded_scores_are_not_taken_for_its_own(digits):
    certificate = selective.certify_file(FRAME.round(digits), epsilon=0.1)
    for seed in range(1, 8):
        assert selective.check_certificate(certificate, fresh(seed).round(digits)).warnings == ()


def test_the_same_rows_are_noticed_in_another_file(tmp_path):
    certificate = selective.certify_file(FRAME)
    FRAME[::-1].to_csv(tmp_path / "copy.csv", index=False)
    with pytest.raises(selective.InputError, match="no new evidence"):
        selective.check_certificate(certificate, tmp_path / "copy.csv")
    assert selective.check_certificate(certificate, fresh(1)).warnings == ()


@pytest.mark.filterwarnings("ignore:The certificate never saw", "ignore:Assumed")
def test_a_group_check_shares_delta_and_names_unseen_groups(cli, tmp_path):
    certificate = selective.certify_file(FRAME.assign(site=np.resize(["a", "b"], 4000)), group="site")

    # 59 right answers show an FDR under 5% at δ = 0.05, but at δ/2 it takes 72.
    def verdict(rows):
        new = pd.DataFrame({"score": 1.0, "correct": 1, "site": ["a", "b", "c"] * rows})
        return selective.check_certificate(certificate, new, assume="true-labels").verdict

    assert (verdict(71), verdict(72)) == ("inconclusive", "supported")
    new = fresh(1, site=np.resize(["a", "b", "c"], 4000))
    new.loc[(new.site == "b") & (new.index % 4 == 0), "correct"] = False
    new.to_csv(tmp_path / "new.csv", index=False)
    selective.save_certificate(certificate, tmp_path / "c.json")
    run = cli("check", tmp_path / "new.csv", "--certificate", tmp_path / "c.json")
    assert (run.status, "above 5% in 1 group" in run.out, "never saw 'c'" in run.err) == (3, True, True)
    assert "of 4,000 rows" in run.out and "selective monitor" in run.out


def test_made_columns_carry_over_to_check_and_apply(cli, write, tmp_path):
    def log(frame, labelled=True):
        records = ({"steps": [s, s], **({"grades": [bool(c)]} if labelled else {})} for s, c in frame.values)
        return "\n".join(map(json.dumps, records))

    made = ["--field", "m=avg(steps)", "--field", "ok=grades[0]", "--score", "m", "--correct", "ok"]
    saved = cli("certify", write(log(FRAME), "a.jsonl"), *made, "--json")
    certificate, new = write(saved.out, "c.json"), fresh(1)
    errors, accepted = recount(new.score, new.correct, saved.json()["threshold"])
    check = cli("check", write(log(new), "b.jsonl"), "--certificate", certificate, "--json").json()
    assert (check["errors"], check["accepted"]) == (errors, accepted)
    run = cli("apply", certificate, write(log(new, False), "c.jsonl"), "--output", tmp_path / "out.csv", "--json")
    assert (run.json()["accepted"], list(pd.read_csv(tmp_path / "out.csv"))) == (accepted, ["steps", "accepted"])
    flat = ["apply", certificate, write("m\n0.999\n"), "--output", tmp_path / "out.csv"]
    assert "m = avg(steps)" in cli(*flat).err and "shifted" not in cli(*flat).err
    assert "Answered 1 of 1" in cli(*flat, "--field", "m=m").out


def test_a_split_is_checked_on_the_other_split_without_a_warning():
    frame = FRAME.assign(split=np.resize(["cal", "test"], 4000))
    certificate = selective.certify_file(frame, where={"split": "cal"})
    check = selective.check_certificate(certificate, frame, where={"split": "test"})
    assert (certificate.rows, check.rows, check.warnings) == (2000, 2000, ())
    with pytest.warns(UserWarning, match="no new evidence"):
        assert selective.check_certificate(certificate, frame, assume="fresh-rows").accepted == certificate.accepted
    with pytest.raises(selective.InputError, match="has none of those"):
        selective.check_certificate(certificate, fresh(1, split="live"))
    with pytest.warns(UserWarning, match="Assumed: The new rows"):
        assert selective.check_certificate(certificate, fresh(1, split="live"), assume="same-population").rows == 4000


def test_a_rule_for_one_model_leaves_the_others_unanswered():
    frame = FRAME.assign(system=np.resize(["a", "b"], 4000))
    certificate = selective.certify_file(frame, where={"system": "a"})
    answered = selective.apply_certificate(certificate, frame)
    assert answered.groupby("system").accepted.sum().to_dict() == {"a": certificate.accepted, "b": 0}
    with pytest.raises(selective.InputError, match="may be another model's"):
        selective.apply_certificate(certificate, frame.rename(columns={"system": "engine"}))
    with pytest.raises(selective.InputError, match="says nothing about another model"):
        selective.apply_certificate(certificate, frame, where={"system": "b"})


def test_rule_says_what_the_code_leaves_out(cli, write):
    file = write(FRAME.assign(split="cal").to_csv(index=False))
    run = cli("rule", write(cli("certify", file, "--where", "split=cal", "--json").out, "c.json"), "--language", "sql")
    assert ("It does not test that" in run.out, "The code does not test that" in run.err) == (True, True)


@pytest.mark.parametrize("choice", [{"where": {"correct": True}}, {"model": "correct"}, {"model": "label"}])
def test_rows_cannot_be_chosen_by_their_outcome(choice):
    with pytest.raises(selective.InputError, match="not known when the model answers"):
        selective.certify_file(FRAME.assign(label=np.arange(4000) % 2), correct="correct", **choice)


@pytest.mark.parametrize(
    ("name", "role", "column"), [("clustered", "cluster", "document"), ("weighted", "weight", "weight")]
)
def test_a_check_never_falls_back_to_plain_rows_unasked(name, role, column):
    frame = pd.read_csv(ROOT / "data" / f"{name}.csv")
    certificate = selective.certify_file(frame[: len(frame) // 2], epsilon=0.1, **{role: column})
    later = frame[len(frame) // 2 :]
    expected = selective.check_threshold(
        later.score, later.correct, threshold=certificate.threshold, epsilon=0.1, **{f"{role}s": later[column]}
    )
    assert selective.check_certificate(certificate, later).upper == expected.upper
    with pytest.raises(selective.InputError, match=f"(?s){role}=.*independent_rows=True"):
        selective.check_certificate(certificate, fresh(1))
    assert selective.check_certificate(certificate, fresh(1), independent_rows=True).evidence is None


def test_a_saved_condition_matches_the_rows_that_it_matched_when_reading():
    frame = FRAME.assign(tuned=np.resize([True, False], 4000))
    certificate = selective.certify_file(frame, where={"tuned": 1})
    answered = selective.apply_certificate(certificate, frame)
    assert answered.groupby("tuned").accepted.sum().to_dict() == {True: certificate.accepted, False: 0}
