"""The form that says how to read a file, and the questions and warnings that lead to it."""

import pytest

from selective.core.concerns import ASSUMPTIONS
from selective.inputs.examples import EXAMPLES
from tests.dashboard.app import (
    answers,
    asked,
    choose,
    click,
    go,
    labelled,
    markdown,
    open_page,
    run,
    texts,
    workspace_of,
)
from tests.inputs.test_formats import workbook
from tests.support import FIXTURES, totals

pytestmark = pytest.mark.slow

EXPORTS = FIXTURES / "guessing"


def data_page(upload, **query):
    return open_page("data", upload=upload, **query)


def submit(app):
    return run(labelled(app.button, "Read the file").click())


def dataset(app):
    assert not asked(app), texts(app)
    return workspace_of(app).dataset


def open_sections(app):
    return [each.label.split()[0] for each in app.main.expander if each.proto.expanded]


def test_a_plain_file_meets_no_further_options():
    assert open_sections(data_page("score,correct\n0.9,1\n")) == []


def test_a_link_opens_the_section_on_collection():
    assert open_sections(open_page("data", section="collection")) == ["How"]


@pytest.mark.parametrize(("kind", "first_score"), [("logits", 0.5498), ("probabilities", 0.9)])
def test_the_answer_on_logits_is_heard(kind, first_score):
    app = data_page("label,cat,dog\ncat,0.9,0.7\ndog,0.8,0.3\n")
    assert "logits or probabilities" in texts(submit(app))
    assert dataset(choose(app, f"They are {kind}")).labelled.scores[0] == pytest.approx(first_score, abs=1e-4)


def test_a_good_reading_survives_the_form():
    app = data_page("y_true,y_pred,probability\ncat,cat,0.9\ncat,dog,0.2\ndog,dog,0.3\n")
    before = dataset(app).columns
    assert dataset(submit(app)).columns == before
    labelled(app.checkbox, "Leave out bad rows").check()
    assert (dataset(submit(app)).columns.classes, totals(dataset(app))) == (before.classes, (3, 1))


@pytest.mark.parametrize("example", ["partial_credit", "clustered"])
def test_an_example_shows_how_it_was_collected_and_keeps_it(example):
    app = open_page("data", example=example)
    before = dataset(app)
    assert (open_sections(app), workspace_of(app).draft.reading.columns) == (["How"], EXAMPLES[example].columns)
    labelled(app.checkbox, "Leave out bad rows").check()
    assert dataset(submit(app)).sample.evidence == before.sample.evidence


def test_choices_for_one_sheet_do_not_reach_another():
    first, second = (
        [["score", "correct", "ok"], [0.9, 1, 1]],
        [["confidence", "correct", "ok"], [0.9, 1, 0], [0.8, 1, 0]],
    )
    app = data_page(workbook(first=first, second=second))
    labelled(app.selectbox, "Sheet").set_value("first")
    labelled(submit(app).selectbox, "Outcome column").set_value("ok")
    labelled(submit(app).selectbox, "Sheet").set_value("second")
    assert dataset(submit(app)).columns.used == {"confidence", "correct"}


def test_nested_values_and_chosen_rows():
    records = '{"split": "a", "correct": 1, "lp": [-1, -3]}, {"split": "b", "correct": 0, "lp": [-9]}'
    app = data_page(f'{{"log": {{"one": [{records}], "two": [{records}]}}}}')
    assert "Nested" in open_sections(app)
    labelled(app.text_input, "Where a JSON").set_value("log.one")
    labelled(app.text_area, "New columns").set_value("confidence = avg(lp)")
    labelled(app.text_area, "Keep only").set_value("split = a")
    assert dataset(submit(app)).labelled.scores.tolist() == [-2]


def test_spellings_can_be_typed():
    app = data_page("label,prediction,score\n1,Yes,0.9\n0,Yes,0.8\n0,No,0.7\n")
    assert "--" not in texts(app)
    labelled(app.text_area, "Spellings").set_value("Yes = 1\nNo=0")
    assert totals(dataset(submit(app))) == (3, 1)


@pytest.mark.parametrize(("name", "wrong"), [("azure_scored_labels.csv", 85), ("ranked_zero_shot.jsonl", 32)])
def test_a_proposed_answer_takes_one_click(name, wrong):
    app = data_page((EXPORTS / name).read_bytes())
    assert totals(dataset(choose(app, ""))) == (300, wrong)


def test_a_doubt_goes_once_its_remedy_is_chosen():
    app = open_page(upload=(EXPORTS / "repeated_merged.csv").read_bytes())
    assert ("160 of the 240 rows repeat" in texts(app), "--cluster" in texts(app)) == (True, False)
    assert dataset(choose(app, "Rows that share")).columns.cluster == "file"
    assert "repeat an earlier" not in texts(go(app, "data"))


def test_a_column_leaves_its_old_part_for_a_new_one():
    app = data_page("score,judge_correct,human,f1\n0.9,1,1,0.5\n0.8,1,,\n0.7,0,0,0\n")
    labelled(app.selectbox, "Column with the judge").set_value("judge_correct")
    labelled(app.selectbox, "Column with grades").set_value("f1")
    assert dataset(submit(app)).columns.used == {"score", "judge_correct", "f1"}
    labelled(app.selectbox, "Outcome column").set_value("human")
    assert dataset(submit(app)).columns.used == {"score", "judge_correct", "human"}


def test_an_error_opens_the_section_that_caused_it():
    app = data_page("score,correct,w\n0.9,1,2\n0.8,0,5\n")
    labelled(app.selectbox, "Column with each row's weight").set_value("w")
    labelled(app.number_input, "Largest weight").set_value(3.0)
    assert "exceeds the largest weight given" in texts(submit(app))
    assert open_sections(app) == ["Say", "How"]


def test_proposed_answers_stay_text():
    app = data_page("score ![x](x.png),score *x.png*,correct\n0.9,0.8,1\n")
    assert ("It is 'score ![x](x.png)'" in answers(app), "x.png" in markdown(app)) == (True, False)


def test_several_grades_are_defined_in_one_form():
    app = data_page("score,correct\n0.9,1\n0.8,timeout\n0.7,good\n0.6,\n")
    assert "means" not in "".join(each.label for each in app.button)
    for box, meaning in zip(
        (each for each in app.selectbox if each.label == "It means"), ["wrong", "wrong", "correct"], strict=True
    ):
        box.set_value(meaning)
    assert dataset(click(app, "Use these meanings")).labelled.correct.tolist() == [True, False, True, False]


def test_an_assumption_shows_on_the_card():
    app = choose(data_page((EXPORTS / "repeated_merged.csv").read_bytes()), "Assume")
    assert ASSUMPTIONS["independent"] in texts(go(app, "apply").main)
