"""A question offers what is plausible, and its own answers lead to the right result."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

import selective
from selective.core.concerns import UNLABELLED
from tests.inputs.following import asked, first_flags, follow
from tests.support import FIXTURES, ROOT, calibrated_rows, read, totals

LOOKALIKES = FIXTURES / "lookalikes"
SCORES, RIGHT = calibrated_rows(600, digits=4)
WRONG = int((~RIGHT).sum())
TRUTH = np.resize(["north", "south", "east"], 600)
ANSWER = np.where(RIGHT, TRUTH, np.roll(TRUTH, 1))


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def offered(question, role):
    return [
        remedy.changes[role] for remedy in question.concern.remedies if role in remedy.changes and not remedy.left_open
    ]


@pytest.mark.parametrize(
    ("name", "flags", "reading"),
    [
        ("call_succeeded.jsonl", "", "700 rows, 118 wrong"),
        ("setting_as_score.jsonl", "", "500 rows, 5 wrong"),
        ("choice_likelihoods.jsonl", "--correct acc", "300 rows"),
        ("worded_confidence.csv", "", "700 rows, 30 wrong"),
        ("response_lists.json", "--label label.responses", "500 rows, 68 wrong"),
        ("bars_in_last_cell.csv", "--score oof_p_a --correct y_a_correct", "400 rows, 45 wrong"),
    ],
)
def test_the_first_answers_lead_to_the_right_reading(cli, name, flags, reading):
    flags = flags.split()
    for _ in range(4):
        if (run := cli("certify", LOOKALIKES / name, *flags)).status != 2:
            break
        flags = [*flags[2 * ("(without --label)" in run.err.splitlines()[1]) :], *first_flags(run)]
    assert (f"Read {reading}" in run.err, "Warning" in run.err) == (True, False)


def test_a_reading_with_no_right_row_is_asked_about_however_it_was_named():
    text = csv(truth=[json.dumps([each]) for each in TRUTH], said=ANSWER, x=SCORES)
    named = {"label": "truth", "prediction": "said", "score": "x"}
    mend, confirm = asked(text, **named).concern.remedies
    assert (totals(follow(text, mend, **named)), totals(follow(text, confirm, **named))) == ((600, WRONG), (600, 600))


@pytest.mark.parametrize("status", [{"ok": np.arange(600) % 50 > 0}, {"success": True}, {"failed": np.arange(600) < 9}])
@pytest.mark.parametrize("classes", [(ANSWER, TRUTH), ((np.arange(600) % 2 == 0) == RIGHT, np.arange(600) % 2 == 0)])
def test_a_status_is_not_the_grade_beside_an_answer_and_its_key(status, classes):
    text = csv(**status, said=classes[0], key=classes[1], confidence=SCORES)
    compare, *_, by_status = asked(text).concern.remedies
    assert totals(follow(text, compare)) == (600, WRONG)
    assert follow(text, by_status, assume="true-labels").columns.outcome in status


def test_a_grade_that_its_answers_bear_out_is_taken():
    flags = np.random.default_rng(0).random((2, 600)) < [[0.5], [0.1]]
    assert totals(read(csv(passed=RIGHT, said=ANSWER, key=TRUTH, confidence=SCORES))) == (600, WRONG)
    assert totals(read(csv(passed=RIGHT, mobile=flags[0], app=flags[0] ^ flags[1], confidence=SCORES))) == (600, WRONG)


@pytest.mark.parametrize("rows", [3, 12, 600])
def test_no_id_label_or_constant_is_offered_as_the_score(rows):
    columns = {"doc_id": np.arange(600)[::-1], "k": np.arange(600), "target": np.arange(600) % 4, "top_p": 0.95}
    text = pd.DataFrame({**columns, "correct": RIGHT, "x": SCORES})[:rows].to_csv(index=False)
    assert offered(asked(text, correct="correct"), "score") == ["x"]


def test_the_numbers_inside_a_record_are_offered_by_their_names():
    records = [
        {"correct": bool(right), "steps": [{"ms": 3.5 + row, "n": row, "logprob": -score}] * (1 + row % 3)}
        for row, (score, right) in enumerate(zip(SCORES, RIGHT, strict=True))
    ]
    question = asked(json.dumps(records))
    assert offered(question, "fields")[:2] == [{"score": f"{each}(steps[*].logprob)"} for each in ("max", "avg")]
    assert follow(json.dumps(records), question.concern.remedies[0]).labelled.scores.tolist() == (-SCORES).tolist()


def test_words_are_numbered_by_their_meaning_and_never_by_their_errors():
    text = csv(certainty=np.resize(["Very high", "Low", "High"], 600), correct=RIGHT)
    assert follow(text, asked(text).concern.remedies[0]).labelled.scores[:3].tolist() == [3, 1, 2]
    assert follow(text, asked(text, score="certainty").concern.remedies[0]).labelled.scores[:3].tolist() == [3, 1, 2]
    unknown = asked(text.replace("Low", "dunno"))
    assert ("holds words" in str(unknown), offered(unknown, "fields")) == (True, [])


FRAUD = np.random.default_rng(1).random(600) < SCORES - 0.5


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ((ROOT / "data" / "partial_credit.csv").read_text(), {"credit": "credit"}),
        (csv(txn=range(600), p_fraud=SCORES - 0.5, is_fraud=1 * FRAUD), {"label": "is_fraud"}),
        (csv(cached=np.arange(600) % 2, confidence=SCORES, human=np.where(RIGHT, "yes", "no")), {"correct": "human"}),
        (csv(confidence=SCORES, said=ANSWER, key=TRUTH), {"label": "key", "prediction": "said"}),
    ],
    ids=["credit", "binary", "grade", "answer and key"],
)
def test_columns_that_could_be_outcomes_come_before_the_sheet(text, changes):
    concern = asked(text).concern
    assert (concern.kind, concern.remedies[0].changes) == (UNLABELLED, changes)
    assert follow(text, concern.remedies[0]).columns.outcome in changes.values()


@pytest.mark.parametrize("answers", [ANSWER, np.where(FRAUD, "yes", "no")])
def test_a_log_with_an_answer_column_hears_of_sheets_and_labels(cli, write, answers):
    run = cli("certify", write(csv(id=range(600), answer=answers, confidence=SCORES)))
    assert all(part in run.err for part in ("the model's own answer", "--labels FILE", "selective sample"))


def test_a_column_of_few_values_is_never_offered_as_an_id(cli):
    run = cli("certify", LOOKALIKES / "position_scores.csv", "--labels", LOOKALIKES / "position_inputs.csv")
    assert ("Both need an id" in run.err, "--on Late" in run.err) == (True, False)


@pytest.mark.parametrize("mark", "|;")
@pytest.mark.parametrize("title", ["", "Results of March\n"])
def test_rows_of_equal_width_decide_the_separator(mark, title):
    text = title + csv(a=SCORES, b=1 * RIGHT, why=f"size (wrong) {mark} label (right) {mark} score")
    assert totals(read(text, score="a", correct="b")) == (600, WRONG)


def test_a_text_of_two_lines_does_not_make_spaces_the_separator():
    text = csv(a=SCORES, correct=1 * RIGHT, text="Hello, my order [NUM] has a problem with  the [NUM] delivery\nHelp")
    assert totals(read(text, score="a")) == (600, WRONG)


def test_the_separator_is_offered_in_doubt():
    text = "a,b;c\n" + "0.9,1;2\n0.8,0;3\n"
    assert offered(asked(text), "separator") == [";", ","]
    assert "--separator" in str(asked(text, options={"separator": ";"}, score="a"))


@pytest.mark.parametrize(("value", "place"), [(-(2**63), "The cell C3"), (-1e17, "Row 3")])
def test_a_date_that_no_calendar_holds_is_named(value, place):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["score", "correct", "when"], [0.9, 1, 45000], [0.8, 0, value]):
        workbook.active.append(row)
    workbook.active["C3"].number_format = "yyyy-mm-dd"
    workbook.save(content)
    assert f"{place} of the sheet 'Sheet' has a date" in str(asked(content.getvalue()))


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("max(words)", "b"),
        ("sort(words)[0]", "12"),
        ("sort_by(items, &word)[0].word", "12"),
        ("max_by(items, &word).word", "b"),
        ("max_by(items, &number).word", "12"),
        ("max(items[*].number)", "10"),
    ],
)
def test_digits_among_words_are_text(expression, value):
    items = [{"word": "b", "number": "9"}, {"word": "12", "number": "10"}]
    record = json.dumps({"score": 0.9, "correct": 0, "words": ["b", "12"], "items": items})
    assert read(f"{record}\n" * 2, fields={"x": expression}).table.text("x").to_pylist() == [value] * 2


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_streamed_file_whose_first_accent_comes_late(write, tmp_path, monkeypatch, encoding):
    monkeypatch.setattr("selective.tables.source._ENCODING_SAMPLE", 1024)
    pool = write(csv(score=SCORES, text=["plain"] * 500 + ["café crème"] * 100).encode(encoding))
    selective.sample_file(pool, tmp_path / "sheet.csv", budget=600)
    assert (tmp_path / "sheet.csv").read_text("utf-8").count("café crème") >= 100


def test_a_pool_is_asked_whether_its_score_is_one_classes_probability():
    pool = pd.DataFrame({"prediction": np.where(SCORES > 0.7, "yes", "no"), "probability": SCORES - 0.5})
    with pytest.raises(selective.InputError, match="or the probability of the class 'yes'"):
        selective.sample_file(pool, budget=50, top=0.5)


def as_lines(**columns):
    return pd.DataFrame(columns).to_json(orient="records", lines=True)


@pytest.mark.parametrize("wrap", [lambda label: [label, "other"], lambda label: {"text": [label]}])
def test_a_status_beside_lists_of_accepted_answers(wrap):
    rows = as_lines(success=True, answers=list(map(wrap, TRUTH)), prediction=ANSWER, confidence=SCORES)
    assert totals(follow(rows, asked(rows).concern.remedies[0])) == (600, WRONG)


def test_a_list_of_the_choices_casts_no_doubt_on_a_grade():
    rows = as_lines(success=RIGHT, choices=[["north", "south", "east"]] * 600, prediction=ANSWER, confidence=SCORES)
    assert totals(read(rows)) == (600, WRONG)


@pytest.mark.parametrize("named", [{}, {"prediction": "generations"}])
def test_answers_in_a_list_are_pointed_into(named):
    rows = as_lines(gold=TRUTH, generations=[[answer] for answer in ANSWER], confidence=SCORES)
    assert totals(follow(rows, asked(rows, **named).concern.remedies[0], **named)) == (600, WRONG)


def test_answers_that_hold_the_label_among_other_words_are_not_read_as_all_wrong():
    cities = [f"City {number}" for number in range(600)]
    rows = csv(label=cities, prediction=[f"It is {city}." for city in cities], score=SCORES)
    assert "among other words" in str(asked(rows, label="label", prediction="prediction", score="score"))


def test_unfamiliar_words_of_confidence_are_not_ranked_by_the_alphabet():
    rows = csv(certainty=np.resize(["definitely", "maybe", "probably"], 600), correct=1 * RIGHT)
    title = asked(rows).concern.remedies[0].title
    assert (title.count("`N`"), "`1`" in title) == (3, False)
