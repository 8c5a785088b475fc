"""The warnings about repeats, weights and missing labels, and the ordinary files that must get none."""

import numpy as np
import pandas as pd
import pytest

from selective.cli.arguments import worded
from tests.inputs.following import asked, follow
from tests.support import FIXTURES, calibrated_rows, read, totals


def frame(rows=600, digits=5, seed=0, **more):
    scores, correct = calibrated_rows(rows, seed, digits)
    return pd.DataFrame({"score": scores, "correct": 1 * correct, **more})


def csv(rows):
    return rows.to_csv(index=False)


def test_merged_copies_are_counted_and_a_cluster_settles_it():
    content = (FIXTURES / "guessing" / "repeated_merged.csv").read_bytes()
    dataset = read(content)
    assert (totals(dataset)[0], "160 of the 240 rows repeat an earlier one" in worded(dataset.concerns[0], None)) == (
        240,
        True,
    )
    assert "--cluster file" in worded(dataset.concerns[0], None)
    mended = follow(content, dataset.concerns[0].remedies[0])
    assert (mended.warnings, mended.sample.evidence.clusters) == ((), 80)


@pytest.mark.parametrize("name", ["id", "question_id", "patientID", "prompt", "Document"])
def test_an_id_repeats_though_the_rows_differ(name):
    assert f"540 of the 600 rows repeat an earlier one in {name!r}" in worded(
        read(csv(frame(**{name: np.arange(600) % 60}))).concerns[0], None
    )


@pytest.mark.parametrize("rows", [600, 30_000])
@pytest.mark.parametrize("marks", [lambda rows: [f"note {i}" for i in range(rows)], np.random.default_rng(0).random])
def test_copies_are_found_by_any_column_that_tells_rows_apart(rows, marks):
    once = frame(rows, digits=2, remark=marks(rows))
    merged = pd.concat([once, once[: rows // 3]]).assign(line=range(rows + rows // 3))
    assert f"{rows // 3:,} of the" in worded(read(csv(merged)).concerns[0], None)
    assert read(csv(merged), cluster="line").warnings == ()


def test_copies_are_found_without_an_id_when_ties_never_disagree():
    once = frame().assign(label="a", prediction=lambda rows: np.where(rows.pop("correct"), "a", "b"))
    assert "far more than tied scores explain" in worded(read(csv(pd.concat([once] * 3))).concerns[0], None)


@pytest.mark.parametrize("digits", [0, 1, 2, 3, 4])
@pytest.mark.parametrize("rows", [12, 300, 5000])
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
        assert read(csv(plain.assign(**columns))).warnings == ()


@pytest.mark.parametrize("name", ["weight", "sample_weight", "SamplingWeight", "ipw"])
def test_an_unused_weight_warns_until_it_is_used(name):
    text = csv(frame(**{name: np.linspace(1, 3, 600)}))
    dataset = read(text)
    assert f"--weight {name}" in worded(dataset.concerns[0], None)
    assert follow(text, dataset.concerns[0].remedies[0]).warnings == ()


def test_a_weight_is_no_count():
    whole, fractional = (csv(frame(weight=step * (1 + np.arange(600) % 3))) for step in (1, 0.7))
    dataset = read(whole, count="weight")
    assert "--weight weight (without --count)" in worded(dataset.concerns[0], None)
    assert totals(follow(whole, dataset.concerns[0].remedies[0], count="weight"))[0] == 600
    assert "--weight weight" in str(asked(whole))
    assert "skip-bad-rows" not in str(asked(fractional, count="weight"))


def test_a_chance_of_being_sampled_warns():
    assert "1 divided by it" in worded(
        read(csv(frame(inclusion_probability=np.linspace(0.1, 1, 600)))).concerns[0], None
    )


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
@pytest.mark.parametrize("columns", [{"skip_bad_rows": True}, {"judge": "llm"}])
def test_labels_that_are_missing_by_score(missing, warns, columns):
    rows = frame(llm=1)
    rows["correct"] = rows["correct"].mask(missing(rows["score"], np.random.default_rng(1).random(600)))
    assert ["clearly different scores" in text for text in read(csv(rows), **columns).warnings] == [True] * warns


def test_a_judge_taken_for_the_truth_warns():
    assert "--judge" in worded(read(csv(frame().rename(columns={"correct": "judge_correct"}))).concerns[0], None)


@pytest.mark.parametrize(("distinct", "warnings"), [(120_000, []), (110_000, ["10,000 of"])])
def test_ids_in_a_long_file(distinct, warnings):
    dataset = read(csv(frame(120_000, id=np.arange(120_000) % distinct)))
    assert [text[:9] for text in dataset.warnings] == warnings
