"""Ordinary slips: each is asked about, and the first remedy that the command prints gives the right reading."""

import io
import json
import shlex
import zipfile

import numpy as np
import pandas as pd
import pytest

import selective
from selective.core.concerns import ASSUMPTIONS
from selective.export.certificate_json import from_json
from tests.inputs.following import asked, follow
from tests.inputs.test_formats import workbook
from tests.support import FIXTURES, ROOT, read, totals

SLIPS = FIXTURES / "slips"
TRIAGE = "triage --max-missed 0.1"
# The command, the file, words of the question, and what is read after following its first remedy.
MENDED = [
    ("certify", "both_missing.csv", "Is it a class?", "486 rows, 56 wrong"),
    (f"{TRIAGE} --positive-class 1", "triage_unlabelled.csv", "has no label", "1,258 rows, 182 positive"),
    (f"{TRIAGE} --positive-class 1", "rare_class_lost.csv", "has no label", "1,258 rows, 182 positive"),
    ("certify", "no_score.csv", "Which column is the score?", "600 rows"),
    ("certify", "stacked_models.csv", "stack several models", "600 rows"),
    ("certify", "dotted_id.csv", "repeat an earlier one", "600 rows in 300 clusters, 76 wrong"),
    ("certify", "wrong_left_blank.csv", "A blank means wrong", "600 rows, 185 wrong"),
    (
        "certify --probabilities probability --positive-class Win",
        "third_spelling.csv",
        "Lose=Loss",
        "600 rows, 93 wrong",
    ),
    ("certify", "label_sets.csv", "look like sets", "600 rows, 99 wrong"),
    ("certify", "own_abstention.csv", "113 answers are 'fallback'", "487 rows, 51 wrong"),
    ("certify", "accepted_answers.jsonl", "lists of accepted answers", "400 rows, 52 wrong"),
    ("certify", "keyed_by_id.json", "values(judged)", "300 rows, 51 wrong"),
]
STOPPED = [
    ("certify", "no_truth.csv", "may have no true class"),
    ("certify --weight sampling_probability", "chance_as_weight.csv", "--sampling-chance sampling_probability"),
    ("certify --judge judge --epsilon 0.12", "judge_passed_only.csv", "not a random sample"),
    (
        "certify --prediction pred_a --candidates conf_a conf_b --delta 0.05",
        "side_by_side.csv",
        "'conf_b' with 'pred_b'",
    ),
    ("certify", "regression.csv", "--tolerance"),
    ("certify", "true_class_score.csv", "213 rows are wrong"),
    ("certify --score score", "grade_as_score.json", "score alone decides"),
    ("certify --label intent", "intent_successes.json", "Not one of the 501"),
    ("certify --skip-bad-rows", "multi_hot.npz", "multi-label"),
    ("certify --skip-bad-rows", "wrong_left_blank.csv", "--grade =wrong"),
    ("certify", "scores_in_rows.csv", "Pivot"),
    ("certify", "log.csv", "another file"),
]
READ = [
    ("certify", "vector_struct.jsonl", "600 rows, 142 wrong"),
    ("certify", "inner_separator.csv", "600 rows, 83 wrong"),
    (TRIAGE, "risk_score.csv", "1,800 rows, 150 positive"),
    ("certify --tolerance 10", "regression.csv", "600 rows, 83 wrong"),
]


@pytest.mark.parametrize(("command", "name", "question", "reading"), MENDED)
@pytest.mark.slow
def test_the_first_remedy_mends_it(cli, command, name, question, reading):
    run = cli(*command.split(), SLIPS / name)
    assert (run.status, question in run.err) == (2, True)
    remedy = next(line for line in run.err.splitlines() if line.startswith("  "))
    run = cli(*command.split(), SLIPS / name, *shlex.split(remedy[remedy.index(": --") + 2 :]))
    assert (run.status in (0, 3), f"Read {reading}" in run.err) == (True, True)


@pytest.mark.parametrize(("command", "name", "question"), STOPPED)
def test_it_stops_and_names_the_cause(cli, command, name, question):
    run = cli(*command.split(), SLIPS / name)
    assert (run.status, run.out, question in run.err) == (2, "", True)


@pytest.mark.parametrize(("command", "name", "reading"), READ)
def test_it_is_read_rightly(cli, command, name, reading):
    assert f"Read {reading}" in cli(*command.split(), SLIPS / name).err


TOPICS = pd.read_csv(SLIPS / "fresh_topics.csv")
SOME = np.arange(600) % 7 == 0


@pytest.mark.parametrize("word", ["null", "-1", "Pending review", "not labelled", "?"])
def test_a_word_for_no_label_is_never_counted_unasked(word):
    rows = TOPICS.assign(label=TOPICS.label.mask(SOME, word))
    with pytest.raises(selective.InputError, match=r"has no label|Is it a class"):
        selective.certify_file(rows)
    certificate = selective.certify_file(rows, unlabelled=word, skip_bad_rows=True)
    assert (certificate.rows, certificate.assumed) == ((~SOME).sum(), (ASSUMPTIONS["left-out"],))


@pytest.mark.parametrize("word", ["NA", "-1", "pending"])
def test_the_same_word_is_a_class_if_the_model_predicts_it(word):
    assert (
        selective.certify_file(TOPICS.replace("billing", word)).total_errors
        == (TOPICS.label != TOPICS.prediction).sum()
    )
    columns = pd.DataFrame({"label": [word, "a", "b"], f"p_{word}": 0.6, "p_a": 0.3, "p_b": 0.1})
    assert selective.certify_file(columns, classes=[word, "a", "b"]).total_errors == 2


@pytest.mark.parametrize("name", ["response.cost", "output.time", "output_length"])
def test_a_number_about_the_output_is_not_its_score(name):
    with pytest.raises(selective.InputError, match="Which column is the score"):
        selective.certify_file(pd.DataFrame({name: TOPICS.confidence, "correct": SOME}))


def test_neither_a_models_name_nor_a_constant_is_taken_unasked():
    with pytest.raises(selective.InputError, match="where is the model's prediction"):
        selective.certify_file(TOPICS.rename(columns={"prediction": "output.model"}))
    with pytest.raises(selective.InputError, match="Which column is the score"):
        selective.certify_file(TOPICS.assign(confidence=1.0, x=TOPICS.confidence))


def test_a_mostly_wrong_file_is_asked_whether_1_marks_the_errors():
    text = TOPICS[["confidence"]].assign(correct=1 * (TOPICS.label != TOPICS.prediction)).to_csv(index=False)
    assert totals(follow(text, asked(text).concern.remedies[0])) == totals(read(TOPICS.to_csv(index=False)))
    assert totals(read(text, correct="correct"))[1] > 300


def test_grades_from_1_to_5_can_be_declared_and_1_is_not_taken_for_yes():
    stars = np.resize([5, 4, 1, 3, 2, 5], 600)
    text = TOPICS[["confidence"]].assign(grade=stars).to_csv(index=False)
    remedy = next(each for each in asked(text).concern.remedies if each.title == "From 4 up is right")
    assert totals(follow(text, remedy)) == (600, (stars < 4).sum())
    assert "'1'" in str(asked(text, grades={"5": True, "4": True, "3": False, "2": False}))


@pytest.mark.parametrize(("tolerance", "wrong"), [(0.1, 2), ("10%", 1), (0, 3)])
def test_a_tolerance_takes_in_its_own_edge(tolerance, wrong):
    rows = pd.DataFrame({"actual": [0.3, 100, -50, 7.5], "predicted": [0.4, 110, -55, 7.5], "confidence": 0.9})
    assert selective.certify_file(rows, tolerance=tolerance).total_errors == wrong


YEARS = "score,correct,split,year,day,income\n" + "".join(
    f"0.9,1,{split},{year},{year}-03-01 10:00,{income}\n"
    for split, year, income in [("train", 2023, ">50K"), ("test", 2024, "<=50K"), ("dev", 2025, ">50K"), ("", 999, "")]
).replace("999-", "0999-")


@pytest.mark.parametrize(
    ("conditions", "rows"),
    [
        ("split!=train", 3),
        ("year>=2024", 2),
        ("year>2024", 1),
        ("'year < 2024'", 2),
        ("year>1000 year<=2024", 2),
        ("day<=2024-03-01", 3),
        ("income=>50K", 2),
        ("split==dev", 1),
    ],
)
def test_a_condition_is_taken_as_typed(cli, write, conditions, rows):
    flags = [f"--where={each}" for each in shlex.split(conditions)]
    assert cli("certify", write(YEARS), *flags, "--assume", "unseen", "--json").json()["rows"] == rows


@pytest.mark.parametrize(
    "flags", [["--where", "split>test"], ["--where", "split~=test"], ["--where", "correct!=0"], ["--score=-score"]]
)
def test_punctuation_is_never_swallowed(cli, write, flags):
    assert cli("certify", write(YEARS), *flags).status == 2


def test_a_saved_condition_of_format_2_stays_an_equality():
    document = json.loads((FIXTURES / "certificates" / "v2_single.json").read_text())
    document["input"]["options"]["where"] = {"year>": "2024"}
    assert from_json(json.dumps(document)).input["options"]["where"] == {"year": "2024"}


def test_unicode_is_read_as_such_and_anything_else_is_said(cli, write, tmp_path):
    rows = TOPICS.replace("billing", "Dvořák")
    assert "Dvořák" in read("label,prediction,score\nDvořák,b,0.9\n").classes("label").names
    flags = ["--encoding", "cp1250", "--epsilon", "0.12", "--json"]
    saved = write(cli("certify", write(rows.to_csv(index=False).encode("cp1250")), *flags).out, "c.json")
    for encoding in ("cp1250", "utf-8"):
        run = cli(
            "apply", saved, write(rows[1:].to_csv(index=False).encode(encoding)), "--output", tmp_path / "out.csv"
        )
        assert "Dvořák" in (tmp_path / "out.csv").read_text("utf-8")
        assert ("read as cp1250" in run.err) == (encoding == "cp1250")


@pytest.mark.parametrize(
    "text", ["{id},score,correct\n1,0.9,1\n2,0.8,0\n", "label,prediction,score\n[UNK],[UNK],0.9\na,[UNK],0.8\n"]
)
def test_brackets_alone_are_not_json(text):
    assert totals(read(text)) == (2, 1)


def test_a_truth_value_among_a_frames_scores_is_no_number():
    with pytest.raises(selective.InputError, match="needs a finite number"):
        selective.certify_file(pd.DataFrame({"score": [0.9, True], "correct": [1, 0]}))


@pytest.mark.parametrize("others", ["", '<c r="B{row}"><v>0</v></c>'])
def test_an_array_formula_that_was_never_calculated(others):
    first = '<c r="B2"><f t="array" ref="B2:B11">A2:A11&lt;0.5</f><v>0</v></c>'
    rows = "".join(
        f'<row r="{row}"><c r="A{row}"><v>0.{row}</v></c>{first if row == 2 else others.format(row=row)}</row>'
        for row in range(2, 12)
    )
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(only=[["score", "wrong"]]))) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", f"{rows}</sheetData>".encode()))
    assert "never calculated" in str(asked(content.getvalue()))


def test_a_threshold_on_a_binary_file_is_asked_which_score_it_means(cli):
    command = ["check", ROOT / "data" / "fraud.csv", "--threshold", "0.6"]
    assert "--positive-only" in cli(*command).err
    flagged, either = cli(*command, "--positive-only"), cli(*command, "--assume", "both-classes")
    assert (flagged.status, "probability of class 'fraud'" in flagged.out) == (3, True)
    assert (either.status, "max(p, 1 − p)" in either.out) == (0, True)


def test_a_usage_error_is_one_line(cli):
    assert cli("certify", "--epsilon", "five").err.count("\n") == 1
