import pytest

from selective import InputError
from selective.inputs.description import describe
from selective.inputs.examples import EXAMPLES, TEMPLATES, example_source
from tests.support import read, totals

# Each holds the scores 0.9, 0.8 and 0.7, and only the second answer is wrong. A bar ends a line.
SAME_ROWS = [
    "confidence,is_correct|0.9,TRUE|0.8,false|0.7,True",
    "grade,confidence_level|Correct,0.9|Wrong,0.8|correct,0.7",
    "score,error|0.9,0|0.8,1|0.7,0",
    "score,is_wrong|0.9,no|0.8,yes|0.7,correct",
    "score,not_correct|0.9,0|0.8,1|0.7,0",
    "score,judgement|0.9,pass|0.8,fail|0.7,pass",
    "y_true,y_pred,prob|1,1.0,0.9|2,3.0,0.8|3.0,3,0.7",
    "label,prediction,score|NA,NA,0.9|None,NA,0.8|None,None,0.7",
    "label,prediction,score|1.1,1.1,0.9|007,7,0.8|a,a,0.7|,,",
    "label,prediction,score|Cat,cat,0.9|Dog,cat,0.8|Dog,dog,0.7",
    "label,prediction,score|True,1,0.9|False,1,0.8|False,0,0.7",
    "true_label,label,score|a,a,0.9|b,a,0.8|c,c,0.7",
    "answer,prediction,confidence|A,A,0.9|B,C,0.8|D,D,0.7",
    "correct_answer,model_answer,confidence|A,A,0.9|B,C,0.8|D,D,0.7",
    "correct,prediction,score|2,2,0.9|1,0,0.8|0,0,0.7",
    "correct,p_cat,p_dog|cat,0.9,0.1|cat,0.2,0.8|dog,0.3,0.7",
    "label,p_cat,p_dog|cat,0.9,0.1|cat,0.2,0.8|dog,0.3,0.7",
    "Label,P Cat,P Dog|cat,0.9,0.1|cat,0.2,0.8|dog,0.3,0.7",
    "truth,.pred_class,.pred_a b,.pred_c|a b,a b,0.9,0.1|a b,c,0.2,0.8|c,c,0.3,0.7",
    "obs,cat,dog,bird|cat,0.9,0.1,0|cat,0.1,0.1,0.8|dog,0.3,0.7,0",
    "label,0,1,2|0,0.9,0.1,0|0,0.1,0.1,0.8|1,0.3,0.7,0",
    "label,prob0,prob1,prob2|1,0.9,0.1,0|1,0.1,0.1,0.8|3,0.3,0,0.7",
    "label,cat_prob,dog_prob|cat,0.9,0.1|cat,0.2,0.8|dog,0.3,0.7",
    'label,probs|0,"[0.9, 0.1]"|0,"[0.2, 0.8]"|1,"[0.3, 0.7]"',
    "target,prediction|1,0.9|1,0.2|0,0.3",
    "y,p_0|0,0.9|0,0.2|1,0.3",
    "label,p_spam|spam,0.9|spam,0.2|ham,0.3",
    "churned_label,probability|Yes,0.9|Yes,0.2|No,0.3",
    "y_true,y_pred,y_prob|1,1,0.9|1,0,0.2|0,0,0.3",
    "y_true,y_pred,y_prob,correct|1,1,0.9,1|1,0,0.2,0|0,0,0.3,1",
    "target,prediction,score,verbalized_confidence|A,A,1,0.9|B,A,0,0.8|C,C,1,0.7",
    "score,count,errors|0.9,1,0|0.8,1,1|0.7,1,0",
    "score,n,n_correct|0.9,1,1|0.8,1,0|0.7,1,1",
]


def read_lines(text, **columns):
    return read(text.replace("|", "\n"), **columns)


@pytest.mark.parametrize("text", SAME_ROWS)
def test_layouts_are_guessed(text):
    rows = read_lines(text).labelled
    assert rows.scores == pytest.approx([0.9, 0.8, 0.7])
    assert rows.correct.tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("text", "question", "answer", "expected"),
    [
        ("score,confidence,correct|1,2,1", "(?s)'score', 'confidence'.*--score", {"score": "Confidence"}, (1, 0)),
        ("a,b|0.5,1", "--correct", {"score": "a", "wrong": "b"}, (1, 1)),
        ("correct,prediction,score|1,0,0.9|0,0,0.8", "true class", {"label": "correct"}, (2, 1)),
        ("correct,prediction|1,0.2|0,0.3", "true class", {"label": "correct"}, (2, 1)),
        ("label,confidence|1,0.9|0,0.8", "--correct label", {"correct": "label"}, (2, 1)),
        ("label,cat,dog|cat,0.9,0.7|dog,0.8,0.3", "--logits", {"logits": ("cat", "dog")}, (2, 1)),
        ("label,probability|cat,0.9|dog,0.8", "--positive-class", {"positive_class": "dog"}, (2, 1)),
        ("label,p_x,p_y|cat,0.9,0.1|dog,0.8,0.2", "--classes", {"classes": ("cat", "dog")}, (2, 1)),
        ("label,prediction,score|a,a,0.9|A,a,0.8", "--match-case", {"ignore_case": False}, (2, 1)),
        ("label,prediction,score|a,a,0.9|b,b.,0.8", "--ignore-case", {"ignore_case": True}, (2, 0)),
        ("label,prediction,score,error|a,a,0.9,0|b,a,0.8,0", "disagrees", {"label": "label"}, (2, 1)),
        ("score,correct,size|0.9,1,50|0.9,0,7", "--count", {"count": "size"}, (57, 7)),
        ("confidence,success,judge_correct|0.9,true,0|0.8,true,1", "--correct", {"correct": "judge_correct"}, (2, 1)),
        ("correct,score,margin_a,margin_b|1,1,0.2,3|0,0,0.1,4", "margin_a", {"score": "margin_a"}, (2, 1)),
        ("correct,gold_prob|1,0.9|0,0.1", "--score", {"score": "gold_prob"}, (2, 1)),
        ("label,prob_not_spam|ham,0.9|spam,0.8", "--positive-class", {"positive_class": "ham"}, (2, 1)),
        ("score,error,count|0.9,0,50|0.9,1,7", "--count", {"count": "count"}, (57, 7)),
        ("score,correct|0.9,1|0.8,Unsure", "--grade Unsure=wrong", {"grades": {"unsure": False}}, (2, 1)),
        ("label,probability|1,0.9|0,0.8|1,0.6|0,0.1|2,0.7", r"line 6 \('2'\)", {"skip_bad_rows": True}, (4, 1)),
        ("score,count,errors|0.9,5,1|0.8,5,6", "line 3", {"skip_bad_rows": True}, (5, 1)),
    ],
)
def test_doubt_is_asked_about_and_can_be_settled(text, question, answer, expected):
    with pytest.raises(InputError, match=question):
        read_lines(text)
    assert totals(read_lines(text, assume=("judge", "left-out"), **answer)) == expected


def test_logits_are_known_by_name_and_probabilities_may_be_rounded():
    assert read_lines("label,logit_a,logit_b|a,0,0|b,-1000,1000").labelled.scores.tolist() == [0.5, 1]
    assert read_lines("label,p_a,p_b|a,1.00001,0|b,0.33,0.66").labelled.scores.tolist() == [1.00001, 0.66]
    with pytest.raises(InputError, match="probability from 0 to 1"):
        read_lines("label,a,b|a,3,-1", probabilities=("a,b",))


def test_positive_only_certifies_precision():
    rows = read_lines("label,probability|1,0.9|0,0.6|0,0.1", positive_only=True).labelled
    assert (rows.scores.tolist(), rows.correct.tolist()) == ([0.9, 0.6, 0.1], [True, False, False])


def test_an_uncertainty_goes_with_any_layout():
    for text in (
        "entropy,correct|0.1,1|2,0",
        "label,prediction,uncertainty|a,a,0.1|a,b,2",
        "entropy,n,errors|0.1,1,0|2,1,1",
    ):
        assert read_lines(text).counts.at(-0.1) == (0, 1)
    chosen = read_lines("label,p_a,p_b,u|a,0.6,0.4,0.1|a,0.1,0.9,2", score="u", lower_is_better=True)
    assert chosen.counts.at(-0.1) == (0, 1)
    assert "lower is better" in describe(chosen)


def test_a_prediction_that_is_not_the_likeliest_class_is_what_counts():
    dataset = read_lines("label,pred,p_a,p_b|a,a,0.9,0.1|b,b,0.1,0.9|a,b,0.6,0.4")
    assert totals(dataset) == (3, 1)
    assert "kept as the answer" in dataset.warnings[0]


def test_warnings_about_classes():
    assert "No prediction ever matches" in read_lines("label,prediction,score|cat,0,0.9|dog,1,0.8").warnings[0]
    assert "'fish'" in read_lines("label,p_cat,p_dog|cat,0.9,0.1|fish,0.8,0.2").warnings[0]


def test_a_billion_rows_as_counts_are_not_expanded():
    assert totals(read_lines("score,count,errors|0.9,1000000000,12|0.5,3,3")) == (1_000_000_003, 15)


def test_templates_and_examples_need_no_choices():
    assert [read(template).counts.total_errors for template in TEMPLATES.values()] == [1, 1, 1, 1, 451]
    for name, example in EXAMPLES.items():
        assert read(example_source(name).content, **vars(example.columns)).warnings == ()


@pytest.mark.parametrize("name", ["n", "row_number"])
def test_a_row_number_is_not_a_count(name):
    assert totals(read(f"{name},score,errors\n" + "".join(f"{i + 1},0.{i},{i % 2}\n" for i in range(10)))) == (10, 5)


def test_the_outcome_cannot_form_groups():
    with pytest.raises(InputError, match="not known when the model answers"):
        read_lines("label,prediction,score|a,a,0.9", group="label")
