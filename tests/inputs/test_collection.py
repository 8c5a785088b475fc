"""Partial credit, weights, clusters and a judge, from a file's columns."""

import numpy as np
import pandas as pd
import pytest

from selective import InputError
from selective.inputs.description import describe, first_rows
from selective.inputs.examples import EXAMPLES, example_source
from tests.inputs.following import asked, follow
from tests.support import ROOT, certify_sample, read


def lines(text, **columns):
    return read(text.replace("|", "\n"), **columns)


def overall_fdr(dataset):
    return dataset.sample.fdr(np.array([-np.inf]))[0]


@pytest.mark.parametrize(
    ("text", "columns", "fdr", "says"),
    [
        ("score,f1|0.9,1|0.8,0.5|0.7,25%|0.6,wrong", {"credit": "f1"}, 2.25 / 4, "3 short of full credit"),
        ("score,harm|0.9,0|0.8,0.5|0.7,true|0.6,correct", {"loss": "harm"}, 1.5 / 4, "each answer's loss"),
        ("score,correct,w|0.9,1,1|0.8,0,3|0.7,1,4", {"weight": "w"}, 3 / 8, "'w' holds sampling weights"),
        ("score,correct,doc|0.9,1,a|0.8,0,a|0.7,1,b", {"cluster": "doc"}, 1 / 3, "3 rows in 2 clusters, 1 wrong"),
        ("score,f1,w,doc|0.9,1,1,a|0.8,0.5,3,b", {"credit": "f1", "weight": "w", "cluster": "doc"}, 3 / 8, "cluster"),
    ],
)
def test_the_observed_fdr_follows_the_columns(text, columns, fdr, says):
    dataset = lines(text, **columns)
    assert overall_fdr(dataset) == pytest.approx(fdr)
    assert says in describe(dataset)
    assert dataset.warnings == ()


@pytest.mark.parametrize(
    ("text", "columns", "truth"),
    [
        ("score,llm,correct|0.9,pass,1|0.8,0.3,|0.7,no,0", {}, [1, np.nan, 0]),
        ("score,llm,label,prediction|0.9,1,a,a|0.8,0.3,,b|0.7,0,a,b", {}, [1, np.nan, 0]),
        ("score,llm,f1|0.9,1,0.5|0.8,0.3,|0.7,0,0", {"credit": "f1"}, [0.5, np.nan, 0]),
    ],
)
def test_with_a_judge_a_blank_outcome_is_an_unlabelled_row(text, columns, truth):
    dataset = lines(text, judge="llm", **columns)
    np.testing.assert_array_equal(dataset.rows.correct, truth)
    assert dataset.rows.judge.tolist() == [1, 0.3, 0]
    assert "3 rows, 2 with a true label" in describe(dataset)
    assert first_rows(dataset, 2)[2][-2:] == ["no true label", "credit 0.3"]


def test_groups_keep_the_evidence_and_the_limits_of_the_whole_file():
    dataset = lines("score,correct,w,site|0.9,1,1,a|0.8,0,3,a|0.7,1,9,b", weight="w", group="site")
    first = dataset.groups["a"]
    assert (first.fdr(np.array([0.0]))[0], first.evidence.max_weight) == (pytest.approx(0.75), 9)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"weight": "w"}, r"'w' needs a weight above 0: line 3 \('0'\), line 4 \('-1'\)"),
        ({"credit": "f1"}, r"'f1' needs a grade from 0 to 1: line 2 \('1.5'\)"),
        ({"cluster": "doc"}, r"'doc' names no cluster: line 4 \(blank\)"),
        ({"judge": "llm"}, r"'llm' needs the judge's grade, from 0 to 1: line 3 \(blank\)"),
        ({"judge": "n", "correct": "none"}, r"'none' has no grade: line 2 .* No row has a true label"),
        ({"judge": "llm", "weight": "n"}, "'llm' cannot be combined with the weight column 'n'"),
        ({"judge": "llm", "cluster": "doc"}, "'llm' cannot be combined with the cluster column 'doc'"),
        ({"cluster": "doc", "count": "n"}, "'doc' needs one row per answer, but 'n' makes this a table of counts"),
        ({"weight": "n", "max_weight": 0.5}, r"'n' exceeds the largest weight given, 0.5: line 2"),
        ({"cluster": "n", "max_cluster_size": 2}, r"'n' has a cluster with 3 rows.*line 2"),
        ({"weight": "n", "max_weight": np.nan}, "max_weight must be a finite number"),
        ({"weight_by_score": True}, "--weight"),
        ({"max_cluster_size": 3}, "--cluster"),
        ({"credit": "f1", "correct": "correct"}, "Choose one column"),
        ({"judge": "llm", "group": "llm"}, "not known when the model answers"),
    ],
)
def test_bad_input_names_the_column_and_the_lines(columns, message):
    text = "score,correct,w,f1,doc,llm,none,n|0.9,1,2,1.5,a,1,,1|0.8,0,0,1,a,,,1|0.7,1,-1,0,,0,,1"
    with pytest.raises(InputError, match=message):
        lines(text, **columns)


@pytest.mark.parametrize("skip", [False, True])
@pytest.mark.parametrize(("header", "flag", "fdr"), [("correct", "--credit", 0.45), ("error", "--loss", 0.55)])
def test_fractional_grades_are_never_left_out(header, flag, fdr, skip):
    text = f"score,{header}\n0.9,1\n0.8,0\n0.7,0.7\n0.1,0.5\n"
    question = asked(text, skip_bad_rows=skip)
    assert (f"{flag} {header}" in str(question), "skip-bad-rows" in str(question)) == (True, False)
    assert overall_fdr(follow(text, question.concern.remedies[0])) == pytest.approx(fdr)


@pytest.mark.parametrize("role", ["correct", "loss"])
def test_grades_on_another_scale_are_never_left_out(role):
    with pytest.raises(InputError, match="by the highest one possible"):
        read("score,stars\n" + "".join(f"0.{i},{i % 5}\n" for i in range(40)), skip_bad_rows=True, **{role: "stars"})


def test_a_row_of_means_is_no_fractional_grade():
    assert lines("score,correct|0.9,1|0.7,0|0.8,0.5", skip_bad_rows=True, assume="left-out").labelled.left_out == 1


def test_blank_grades_beside_a_judge_lead_to_it():
    text = example_source("judged").content
    assert follow(text, asked(text).concern.remedies[-2]).sample.evidence.labelled == 1200


@pytest.mark.parametrize("name", ["partial_credit", "weighted", "clustered", "judged"])
def test_each_kind_has_an_example_that_certifies(name):
    sample = read(example_source(name).content, **vars(EXAMPLES[name].columns)).sample
    assert sample.evidence is not None
    assert 0.3 < certify_sample(sample, 0.05, 0.05, None).coverage < 0.99


def test_the_example_with_several_scores_matches_the_class_probabilities():
    chances = pd.read_csv(ROOT / "data" / "fashion_mnist.csv", nrows=5000).iloc[:, 1:].to_numpy()
    example = EXAMPLES["several_scores"]
    dataset = read(example_source("several_scores").content, **vars(example.columns))
    assert dataset.labelled.scores == pytest.approx(chances.max(axis=1))
    assert (dataset.columns.score, *dataset.other_scores) == example.candidates
