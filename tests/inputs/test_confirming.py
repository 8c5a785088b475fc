"""A guess that the values contradict is asked about, and the advice works. An honest file is read in silence."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from scipy import special

from selective import InputError
from selective.cli.arguments import as_flags
from selective.wording.refusals import mend_reversed
from tests.inputs.following import asked, follow
from tests.support import FIXTURES, certify_sample, read, totals

EXPORTS = FIXTURES / "guessing"
ROWS = 400
RNG = np.random.default_rng(1)
CHANCE = special.expit(RNG.normal(0, 2.5, ROWS)).round(5)
TRUTH, ANSWER = 1 * (RNG.random(ROWS) < CHANCE), 1 * (CHANCE > 0.5)
SURE, EAGER, COIN = np.maximum(CHANCE, 1 - CHANCE), 1 * (CHANCE > 0.2), RNG.integers(0, 2, ROWS)
MATRIX = special.softmax(RNG.normal(0, 3, (ROWS, 12)), axis=1).round(6)
CLASS, TOP = (MATRIX.cumsum(axis=1) < 0.999 * RNG.random((ROWS, 1))).sum(axis=1), MATRIX.argmax(axis=1)
RANKED, AS_TEXT = -np.sort(-MATRIX), sorted(range(12), key=str)
WRONG, EAGER_WRONG, TOP_WRONG = (TRUTH != ANSWER).sum(), (TRUTH != EAGER).sum(), (CLASS != TOP).sum()
ROUNDED_WRONG = ((CHANCE.round(1) > 0.5) != TRUTH).sum()
YES, PET, LETTER = np.array(["No", "Yes"]), np.array(["dog", "cat"]), np.array(list("abcdefghijkl"))


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def each(prefix, matrix, classes):
    return {f"{prefix}{name}": column for name, column in zip(classes, matrix.T, strict=False)}


def lists(matrix):
    return [json.dumps(row) for row in matrix.tolist()]


def advised(cli, path, *flags):
    """Run the command again with the flags on the first line of its advice."""
    first = cli("certify", path, *flags)
    assert first.status == 2
    line = next(line for line in first.err.splitlines() if line.startswith("  ") and ": --" in line)
    return first.err, cli("certify", path, "--json", *flags, *shlex.split(line[line.index(": --") + 2 :]))


@pytest.mark.parametrize(
    ("name", "flags", "says", "wrong"),
    [
        ("azure_scored_labels.csv", [], "model's own answers", 85),
        ("azure_scored_labels.csv", ["--probabilities", "Scored Probabilities"], "model's own answers", 85),
        ("own_cutoff_best_answer.csv", [], "'bestAnswer'", 70),
        ("own_cutoff_best_answer.csv", ["--label", "trueLabel"], "'bestAnswer'", 70),
        ("pycaret2_label_score.csv", [], "never below ½", 20),
        ("pycaret2_label_score.csv", ["--label", "Cancelled"], "never below ½", 20),
        ("pycaret2_label_score.csv", ["--label", "Cancelled", "--score", "Score"], "never below ½", 20),
        ("feature_named_category.csv", [], "--label Late", 22),
        ("text_sorted_classes.jsonl", [], "--classes 0 1 10 11 2 3", 45),
        ("ranked_zero_shot.jsonl", [], "ranked", 32),
        ("ranked_mlnet.txt", [], "ranked", 31),
        ("ranked_mlnet.txt", ["--label", "Label"], "ranked", 31),
        ("label_01_prediction_yes_no.csv", ["--label", "Late"], "--same-class Yes=1", 22),
        ("label_prefix_fasttext.csv", [], "--same-class __label__stay=stay", 24),
    ],
)
@pytest.mark.slow
def test_exports_are_asked_about_and_the_flags_work(cli, name, flags, says, wrong):
    question, second = advised(cli, EXPORTS / name, *flags)
    assert says in question
    assert (second.json()["rows"], second.json()["total_errors"], "Warning" in second.err) == (300, wrong, False)


KINDS = {
    "own answers": (csv(churned=TRUTH, label=ANSWER, probability=CHANCE), {}, WRONG),
    "own answers, truth in other words": (csv(pet=PET[TRUTH], label=ANSWER, probability=CHANCE), {}, WRONG),
    "own answers at another cut-off": (csv(paid=TRUTH, final_class=EAGER, prob=CHANCE), {}, EAGER_WRONG),
    "own likeliest class": (csv(kind=LETTER[CLASS], label=LETTER[TOP], **each("p_", MATRIX, LETTER)), {}, TOP_WRONG),
    "own answers, rounded": (csv(churned=TRUTH, label=ANSWER, probability=CHANCE.round(1)), {}, ROUNDED_WRONG),
    "own answers twice": (csv(paid=TRUTH, label=ANSWER, prediction=ANSWER, confidence=SURE), {}, WRONG),
    "a grade that is a cut-off": (csv(score=SURE, passed=SURE > 0.8, audit=TRUTH == ANSWER), {}, WRONG),
    "unused answers": (csv(target=TRUTH, flagged=EAGER, probability=CHANCE), {}, EAGER_WRONG),
    "unused answers in other words": (csv(target=TRUTH, flag=YES[EAGER], p_0=1 - CHANCE, p_1=CHANCE), {}, EAGER_WRONG),
    "confidence": (csv(y_true=YES[TRUTH], decision=YES[ANSWER], probability=SURE), {}, WRONG),
    "rescaled confidence": (csv(y_true=TRUTH, decision=ANSWER, score=2 * SURE - 1), {}, WRONG),
    "feature with the same classes": (csv(risk_class=COIN, late=TRUTH, pred=ANSWER, conf=SURE), {}, WRONG),
    "feature beside a probability": (csv(target=COIN, late=YES[TRUTH], probability=CHANCE), {}, WRONG),
    "feature, with a named score": (csv(y=COIN, late=TRUTH, pred=ANSWER, x=SURE), {"score": "x"}, WRONG),
    "classes sorted as text": (csv(label=CLASS, probs=lists(MATRIX[:, AS_TEXT])), {}, TOP_WRONG),
    "columns in another order": (csv(y=CLASS, **each("prob", MATRIX[:, ::-1], range(12))), {}, TOP_WRONG),
    "ranked columns": (csv(label=CLASS, best=TOP, **each("score_", RANKED, range(1, 13))), {}, TOP_WRONG),
    "the first three ranks": (csv(label=CLASS, best=TOP, **each("score_", RANKED, range(1, 4))), {}, TOP_WRONG),
    "ranked lists": (
        csv(
            gold=LETTER[CLASS], options=[str(row) for row in LETTER[np.argsort(-MATRIX)].tolist()], probs=lists(RANKED)
        ),
        {"classes": tuple(LETTER)},
        TOP_WRONG,
    ),
    "numbers against names": (csv(label=CLASS, prediction=LETTER[TOP], score=RANKED[:, 0]), {}, TOP_WRONG),
    "a prefix": (csv(label=TRUTH, prediction=np.char.add("LABEL_", ANSWER.astype(str)), score=SURE), {}, WRONG),
    "negative numbers": (csv(label=PET[TRUTH], prediction=2 * ANSWER - 1, score=SURE), {}, WRONG),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_other_files_of_those_kinds(kind):
    text, given, wrong = KINDS[kind]
    first, *_, as_read = asked(text, **given).concern.remedies
    mended = follow(text, first, **given)
    assert (totals(mended), mended.warnings) == ((ROWS, wrong), ())
    # With every role named it goes on, but not in silence.
    if kind != "the first three ranks":
        confirmed = follow(text, as_read, **given)
        assert confirmed.warnings or confirmed.columns.assume


@pytest.mark.parametrize("kind", ["own answers, truth in other words", "ranked lists", "negative numbers"])
def test_awkward_values_survive_the_command_line(cli, write, kind):
    text, _, wrong = KINDS[kind]
    assert advised(cli, write(text))[1].json()["total_errors"] == wrong


APART, RARE = np.where(TRUTH, SURE, 1 - SURE) * 0.6 + 0.4 * TRUTH, CHANCE / 5
HABIT = np.where(RNG.random(ROWS) < 0.2, COIN, TRUTH)
HONEST = {
    "perfect": csv(label=TRUTH, probability=APART),
    "perfect, with a telling feature": csv(smoker=HABIT, label=TRUTH, probability=APART),
    "perfect answers": csv(smoker=HABIT, label=TRUTH, prediction=TRUTH, confidence=RNG.random(ROWS)),
    "coin flips": csv(label=COIN, probability=CHANCE, site=LETTER[CLASS]),
    "coin flips, with a telling feature": csv(label=TRUTH, smoker=HABIT, probability=RNG.random(ROWS)),
    "reversed": csv(label=TRUTH, probability=1 - CHANCE),
    "always wrong": csv(label=TRUTH, prediction=1 - TRUTH, confidence=SURE),
    "a rare class": csv(label=1 * (RNG.random(ROWS) < RARE), p_0=1 - RARE, p_1=RARE),
    "likely positives only": csv(label=TRUTH[CHANCE > 0.5], probability=CHANCE[CHANCE > 0.5]),
    "answers that agree": csv(label=TRUTH, decision=YES[ANSWER], probability=CHANCE),
    "a feature that drives the model": csv(survived_label=TRUTH, female=ANSWER ^ (CLASS == 0), probability=CHANCE),
    "grades that follow the score": csv(score=SURE, correct=SURE > 0.7, mobile=COIN),
    "a few rows": "label,flag,probability\n1,1,0.55\n0,1,0.45\n1,1,0.9\n0,0,0.1\n",
    "counts": "label,prediction,score,count\n" + "".join(f"{i % 2},{i // 2 % 2},0.{i},9\n" for i in range(40)),
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_file_is_doubted_only_if_it_is_too_good(name):
    too_good = name.startswith(("perfect", "grades that"))
    dataset = read(
        HONEST[name], count="count" if name == "counts" else None, assume="true-labels" if too_good else None
    )
    assert (dataset.warnings, bool(dataset.columns.assume)) == ((), too_good)


def test_own_answers_with_no_other_truth_do_not_pass_in_silence():
    assert "own answers" in str(
        asked(csv(label=ANSWER, probability=CHANCE), label="label", probabilities="probability")
    )
    assert "--label" in str(asked(csv(scored_label=ANSWER, probability=CHANCE)))


def test_naming_the_answers_settles_a_cut_off():
    assert totals(read((EXPORTS / "own_cutoff_best_answer.csv").read_bytes(), prediction="bestAnswer")) == (300, 70)


@pytest.mark.parametrize(
    "text",
    [
        (EXPORTS / "signed_margin.csv").read_text(),
        csv(y_true=PET[TRUTH], y_pred=PET[ANSWER], score=900 * (0.5 - CHANCE)),
        csv(y_true=TRUTH, y_pred=ANSWER, **{"risk score": 100 * CHANCE}),
    ],
    ids=["export", "large and falling", "percent"],
)
def test_a_signed_margin_warns_and_offers_its_size(text):
    dataset = read(text)
    mended = follow(text, dataset.concerns[0].remedies[0])
    assert (totals(mended), mended.warnings) == (totals(dataset), ())
    middle = 50 if "risk" in text else 0
    size = np.abs(dataset.labelled.scores - middle)
    assert np.corrcoef(size.argsort().argsort(), mended.labelled.scores.argsort().argsort())[0, 1] > 0.999


def test_a_class_left_over_on_each_side_is_pointed_out():
    text = csv(label=TRUTH, prediction=2 * ANSWER - 1, score=SURE)
    assert totals(follow(text, read(text).concerns[0].remedies[0])) == (ROWS, WRONG)


@pytest.mark.parametrize("pairs", [{"Yes": "1", "No": 0}, {1: "Yes", "0.0": "No"}])
def test_a_pair_of_spellings_may_be_given_either_way(pairs):
    assert totals(read(csv(label=TRUTH, prediction=YES[ANSWER], score=SURE), same_class=pairs)) == (ROWS, WRONG)


@pytest.mark.parametrize("pairs", [{"0": "1", "1": "0"}, {"0": "1"}, {"0": ""}])
def test_pairs_cannot_hide_the_errors(pairs):
    with pytest.raises(InputError, match=r"pairs that are one class|Both spellings"):
        read(csv(label=TRUTH, prediction=ANSWER, score=SURE), same_class=pairs)


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (csv(label=TRUTH, probability=1 - CHANCE), "--positive-class 0"),
        (csv(label=YES[TRUTH], logit=-special.logit(CHANCE.clip(1e-6, 1 - 1e-6))), "--positive-class No"),
        (csv(score=1 - SURE, correct=TRUTH == ANSWER), "--lower-is-better"),
        (csv(entropy=SURE, correct=TRUTH == ANSWER), "--higher-is-better"),
    ],
    ids=["probability", "logit", "score", "uncertainty"],
)
def test_a_reversed_score_is_mended_by_its_advice(text, flags):
    dataset = read(text)
    assert certify_sample(dataset.sample, 0.15, 0.05, None).reason == "reversed_score"
    remedy = mend_reversed(dataset.columns)
    assert as_flags(remedy.changes) == flags
    assert certify_sample(follow(text, remedy).sample, 0.15, 0.05, None).certified
