"""Each doubt stops the job until its remedy or an assumption answers it, and ordinary files raise none."""

import numpy as np
import pandas as pd
import pytest

import selective
from selective.core.concerns import ASSUMPTIONS, Question
from selective.core.errors import InputError
from tests.inputs.following import asked, follow
from tests.support import calibrated_rows, read


def frame(rows=600, digits=5, seed=0, **more):
    scores, correct = calibrated_rows(rows, seed, digits)
    return pd.DataFrame({"score": scores, "correct": 1 * correct, **more})


def kind_raised(content, **columns):
    try:
        read(content, **columns)
    except Question as question:
        return question.concern.kind
    return None


def csv(rows):
    return rows.to_csv(index=False)


@pytest.mark.parametrize("name", ["id", "question_id", "patientID", "prompt", "Document"])
def test_an_id_repeats_though_the_rows_differ(name):
    assert f"540 of the 600 rows repeat an earlier one in {name!r}" in str(
        asked(csv(frame(**{name: np.arange(600) % 60})))
    )


@pytest.mark.parametrize("rows", [600, 30_000])
@pytest.mark.parametrize("marks", [lambda rows: [f"note {i}" for i in range(rows)], np.random.default_rng(0).random])
@pytest.mark.slow
def test_copies_are_found_by_any_column_that_tells_rows_apart(rows, marks):
    once = frame(rows, digits=2, remark=marks(rows))
    merged = pd.concat([once, once[: rows // 3]]).assign(line=range(rows + rows // 3))
    assert f"{rows // 3:,} of the" in str(asked(csv(merged)))
    assert read(csv(merged), cluster="line").warnings == ()


def test_copies_are_found_without_an_id_when_ties_never_disagree():
    once = frame().assign(label="a", prediction=lambda rows: np.where(rows.pop("correct"), "a", "b"))
    assert "far more than tied scores explain" in str(asked(csv(pd.concat([once] * 3))))


@pytest.mark.parametrize("digits", [0, 1, 2, 3, 4])
@pytest.mark.parametrize("rows", [12, 300, 5000])
@pytest.mark.slow
def test_tied_scores_are_no_repeats(digits, rows):
    rng, plain = np.random.default_rng(rows), frame(rows, digits)
    others = {"id": range(rows), "site": rng.choice(["a", "b"], rows), "tokens": rng.integers(1, 300, rows)}
    others |= {"rank": plain["score"].rank(method="min"), "cost": (plain["correct"] - plain["score"]) ** 2}
    others |= {
        "fold_id": np.arange(rows) % 2,
        "weight_kg": rng.random(rows),
        "weight": 1,
        "class_id": np.arange(rows) % 40,
    }
    for columns in ({}, *({name: values} for name, values in others.items())):
        assert read(csv(plain.assign(**columns)), score="score", assume="true-labels").warnings == ()


@pytest.mark.parametrize(
    ("missing", "warns"),
    [
        (lambda score, luck: (score < 0.8) & (luck < 0.7), True),
        (lambda score, luck: (abs(score - 0.9) > 0.09) & (luck < 0.7), True),
        (lambda score, luck: luck < 0.4, False),
        (lambda score, luck: score == score.min(), False),
    ],
    ids=["low scores", "both ends", "at random", "one row"],
)
@pytest.mark.parametrize("columns", [{"skip_bad_rows": True, "assume": "left-out"}, {"judge": "llm"}])
def test_labels_that_are_missing_by_score(missing, warns, columns):
    rows = frame(llm=1)
    rows["correct"] = rows["correct"].mask(missing(rows["score"], np.random.default_rng(1).random(600)))
    assert kind_raised(csv(rows), **columns) == ("random-labels" if warns else None)


@pytest.mark.parametrize(("distinct", "kind"), [(120_000, None), (110_000, "independent")])
@pytest.mark.slow
def test_ids_in_a_long_file(distinct, kind):
    assert kind_raised(csv(frame(120_000, id=np.arange(120_000) % distinct))) == kind


ROWS = frame()
VARIED = np.linspace(0.1, 1, 600)
NAMED = {"score": "score", "correct": "correct"}
DOUBTS = {
    "copies": ("independent", ROWS.assign(question=np.arange(600) // 3), NAMED),
    "an unused weight": ("unweighted", ROWS.assign(SamplingWeight=1 / VARIED), NAMED),
    "an unused chance": ("unweighted", ROWS.assign(inclusion_probability=VARIED), NAMED),
    "a weight as a count": ("unweighted", ROWS.assign(weight=1 + np.arange(600) % 3), NAMED | {"count": "weight"}),
    "chances as weights": ("weights", ROWS.assign(pi=VARIED), NAMED | {"weight": "pi"}),
    "stacked models": ("one-model", ROWS.assign(model_version=np.arange(600) % 2), NAMED),
    "another model's grade": (
        "same-answers",
        ROWS.assign(p_new=ROWS.score, ok_old=ROWS.correct, ok_new=ROWS.correct),
        {"score": "p_new", "correct": "ok_old"},
    ),
    "a judge as the truth": ("judge", ROWS.rename(columns={"correct": "grader_pass"}), {"correct": "grader_pass"}),
    "no wrong row": ("true-labels", ROWS[ROWS.correct == 1], NAMED),
    "a cut-off as the grade": ("true-labels", ROWS.assign(correct=ROWS.score > 0.7), NAMED),
    "the true class's percentage": (
        "confidence",
        ROWS.assign(score=100 * np.where(ROWS.correct, VARIED, VARIED / 2)),
        NAMED,
    ),
    "timeouts left out": (
        "left-out",
        ROWS.assign(correct=np.where(np.arange(600) % 9, ROWS.correct, "timeout")),
        NAMED | {"skip_bad_rows": True},
    ),
}


@pytest.mark.parametrize("name", DOUBTS)
@pytest.mark.slow
def test_a_doubt_stops_named_columns_until_it_is_answered(name):
    kind, rows, given = DOUBTS[name]
    first, *_, last = (remedies := asked(csv(rows), **given).concern.remedies) * 2
    assert last.changes == {"assume": (kind,)}
    assert follow(csv(rows), last, **given).columns.assume == (kind,)
    assert kind_raised(csv(rows), assume=tuple(ASSUMPTIONS.keys() - {kind}), **given) == kind
    if len(remedies) > 1 and not first.left_open and "model" not in first.changes:
        assert follow(csv(rows), first, **given).columns.assume == ()


@pytest.mark.slow
def test_what_was_assumed_reaches_every_output(cli, write, tmp_path):
    path, sentence = write(csv(frame(3000, id=np.arange(3000) // 2))), ASSUMPTIONS["independent"]
    flags = ["--assume", "independent", "--assume", "judge", "--epsilon", "0.1"]
    saved = cli("certify", path, *flags, "--json", "--report", tmp_path / "r.html")
    assert saved.json()["input"]["columns"]["assume"] == ["independent"]
    file = write(saved.out, "c.json")
    outputs = [
        saved.json()["assumptions"],
        cli("certify", path, *flags).out,
        (tmp_path / "r.html").read_text("utf-8"),
        cli("apply", file, path, "--output", tmp_path / "out.csv").err,
        *(cli("rule", file, "--language", language).out for language in ("python", "sql")),
    ]
    assert all(sentence in output for output in outputs)


def test_a_chance_gives_what_its_weight_would():
    by_chance = selective.certify_file(ROWS.assign(pi=VARIED), sampling_chance="pi", epsilon=0.3)
    by_weight = selective.certify_file(ROWS.assign(w=1 / VARIED), weight="w", epsilon=0.3)
    assert by_chance.certified and (by_chance.threshold, by_chance.fdr) == (by_weight.threshold, by_weight.fdr)
    fresh = frame(seed=1, pi=VARIED)
    accepted = fresh.score >= by_chance.threshold
    expected = np.average(1 - fresh.correct[accepted], weights=1 / VARIED[accepted])
    assert selective.check_certificate(by_chance, fresh).fdr == pytest.approx(expected)


@pytest.mark.parametrize("digits", [2, 9])
def test_weights_that_follow_more_than_the_score_cannot_be_called_bins(digits):
    rows = frame(digits=digits, w=np.resize([1, 4], 600))
    with pytest.raises(InputError, match="not sampled by bins"):
        selective.certify_file(rows, weight="w", weight_by_score=True)
    with pytest.raises(InputError, match="not sampled by bins"):
        selective.certify(rows.score, rows.correct, weights=rows.w, weights_by_score=True)


def test_arrays_that_are_too_good_only_warn():
    with pytest.warns(UserWarning, match="Not one of the 600"):
        assert selective.certify(ROWS.score, np.ones(600)).certified
