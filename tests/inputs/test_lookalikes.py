"""Files that look like an honest sample are asked about, under any names, and honest ones that look wrong are not."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import selective
from selective.core.concerns import ASSUMPTIONS, Question
from selective.core.samples.dependence import agree_beyond_chance, are_even
from tests.inputs.following import asked, first_flags, follow
from tests.support import FIXTURES, calibrated_rows, consistent_with_at_most, read, totals

LOOKALIKES = FIXTURES / "lookalikes"


def frame(rows=1500, seed=0, **more):
    scores, correct = calibrated_rows(rows, seed, 5)
    return pd.DataFrame({"score": scores, "correct": 1 * correct, **more})


def csv(rows):
    return rows.to_csv(index=False)


def size(rows):
    return len(rows), int((rows.correct == 0).sum())


@pytest.mark.parametrize(
    ("name", "flags", "reading"),
    [
        ("training_rows.csv", "--where split=test", "400 rows, 66 wrong"),
        ("prefilled_labels.csv", "--where status=validated", "292 rows, 47 wrong"),
        ("stacked_versions.csv", "--model version", "150 rows, 4 wrong"),
        ("resample_rows.csv", "--model mtry", "140 rows"),
    ],
)
@pytest.mark.slow
def test_the_first_remedy_mends_it(cli, name, flags, reading):
    run = cli("certify", LOOKALIKES / name)
    assert (run.status, first_flags(run)) == (2, flags.split())
    assert f"Read {reading}" in cli("certify", LOOKALIKES / name, *flags.split()).err


@pytest.mark.parametrize(("name", "wrong"), [("id_within_set.csv", 9), ("one_filler_value.csv", 142)])
def test_an_honest_lookalike_is_read_in_silence(name, wrong):
    dataset = read((LOOKALIKES / name).read_bytes())
    assert (totals(dataset), dataset.warnings) == ((600, wrong), ())


PART = np.arange(1500) % 3


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("fold", ["Training", "Training", "Validation"]),
        ("subset", ["train_set", "val", "test"]),
        ("is_train", [True, True, False]),
        ("part", ["TRAIN", "TRAIN", ""]),
    ],
)
def test_training_rows_are_asked_about_even_with_errors(column, values):
    rows = frame(**{column: np.array(values)[PART]})
    concern = asked(csv(rows)).concern
    assert (concern.kind, totals(follow(csv(rows), concern.remedies[0]))) == ("unseen", size(rows[PART == 2]))


@pytest.mark.parametrize(("trained", "fresh"), [("fit", "score"), ("seen", "unseen"), ("fine-tuned", "eval")])
def test_other_words_for_training_rows_count_if_those_have_far_fewer_errors(trained, fresh):
    rows = frame(6000, phase=np.resize([trained, trained, fresh], 6000))
    assert totals(read(csv(rows))) == size(rows)
    rows.loc[(rows.phase == trained) & (rows.index % 5 > 0), "correct"] = 1
    concern = asked(csv(rows)).concern
    assert (concern.kind, totals(follow(csv(rows), concern.remedies[0]))) == ("unseen", size(rows[rows.phase == fresh]))


@pytest.mark.parametrize("values", [["train"], ["train", "bus", "car"], ["test", "validation"]])
def test_a_train_is_not_always_a_split(values):
    assert read(csv(frame(domain=np.resize(values, 1500)))).warnings == ()


@pytest.mark.parametrize("marks", [{"split": "train"}, {"is_train": True}])
def test_nothing_but_training_rows(marks):
    rows = csv(frame(**marks))
    assert [remedy.changes for remedy in asked(rows).concern.remedies] == [{"assume": ("unseen",)}]
    assert read(rows, assume="unseen").columns.assume == ("unseen",)


def prefilled(rows):
    return rows.assign(correct=np.where(PART == 2, rows.correct, 1))


@pytest.mark.parametrize(
    "marks",
    [
        np.where(PART == 2, 1, 0),
        np.where(PART == 2, np.resize(["ann", "bo", "cy", "di"], 1500), ""),
        np.where(PART == 2, [f"2025-03-01 10:{second // 60}:{second % 60}" for second in range(1500)], ""),
        np.where(PART == 2, np.where(frame().correct, "confirmed", "amended"), "unreviewed"),
    ],
    ids=["flag", "reviewer", "time of review", "verdict"],
)
def test_a_block_with_no_error_is_found_by_its_values(marks):
    rows = prefilled(frame(x=marks))
    concern = asked(csv(rows)).concern
    assert (concern.kind, "None of the 1,000 rows" in concern.text) == ("true-labels", True)
    assert totals(follow(csv(rows), concern.remedies[0])) == size(rows[PART == 2])


@pytest.mark.parametrize("batch_size", [100, 150])
def test_a_block_that_is_spread_over_many_small_batches(batch_size):
    rows = frame(6000, batch=np.arange(6000) // batch_size)
    assert totals(read(csv(rows))) == size(rows)
    concern = asked(csv(rows.assign(correct=rows.correct.mask(rows.index >= 2400, 1)))).concern
    assert (concern.kind, "in 'batch' came out wrong" in concern.text) == ("true-labels", True)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("healthy", [0.01, 0.03])
def test_the_good_days_of_a_log_that_got_worse_are_no_block(seed, healthy):
    day = np.arange(4200) // 60
    right = np.random.default_rng(seed).random(4200) > np.where(day < 28, healthy, 0.3)
    rows = frame(4200, day=np.datetime64("2026-01-05") + day).assign(correct=1 * right)
    assert totals(read(csv(rows))) == size(rows)


def test_a_stray_correction_does_not_hide_a_block():
    rows = prefilled(frame(status=np.where(PART == 2, "reviewed", "accepted")))
    rows.loc[0, "correct"] = 0
    concern = asked(csv(rows)).concern
    assert "Only 1 of the 1,000 rows" in concern.text
    assert totals(follow(csv(rows), concern.remedies[0])) == size(rows[PART == 2])


@pytest.mark.parametrize("form", ["data/{}/cat/{}.jpg", "{}_{}"])
def test_training_rows_that_only_their_ids_mark(form):
    rows = frame(file=[form.format("val" if part == 2 else "train", row) for row, part in enumerate(PART)])
    assert totals(read(csv(rows))) == size(rows)
    concern = asked(csv(prefilled(rows))).concern
    assert (concern.kind, totals(follow(csv(prefilled(rows)), concern.remedies[0]))) == (
        "unseen",
        size(rows[PART == 2]),
    )


def test_a_nightly_batch_and_a_topic_of_equal_sizes_are_no_repeated_cases():
    part = np.arange(6000) // 100
    right = 1 * (np.random.default_rng(0).random(6000) > 0.1 + part / 200)
    by_day = frame(6000, date=np.datetime64("2026-01-05") + part, batch=[f"b{each}" for each in part])
    by_topic = frame(6000, subject=[chr(97 + each // 26) + chr(97 + each % 26) for each in part])
    for rows in (by_day.assign(correct=right), by_topic.assign(correct=right)):
        assert totals(read(csv(rows))) == size(rows)


def test_a_weaker_models_grade_is_no_block():
    rows = frame(3000).rename(columns={"correct": "correct_a"})
    rows["correct_b"] = rows.correct_a.mask(np.arange(3000) % 3 == 0, 0)
    assert totals(read(csv(rows), correct="correct_a")) == (3000, (rows.correct_a == 0).sum())


def test_the_top_of_a_second_score_is_no_block():
    rows = frame(3000)
    rows["margin"] = np.where((rows.correct == 1) & (rows.index % 2 == 0), 0.9, 0.5)
    assert totals(read(csv(rows), score="score")) == size(rows)


def test_a_block_in_a_table_of_counts():
    lines = [f"0.{step},100,{errors},{site}\n" for step in (7, 8, 9) for errors, site in ((0, "a"), (20, "b"))]
    assert "None of the 300 rows with 'a'" in str(asked("score,count,errors,site\n" + "".join(lines)))


@pytest.mark.parametrize(
    "marks",
    [
        lambda rows: np.where(rows.correct, "none", np.resize(["minor", "major"], 1500)),
        lambda rows: np.where(rows.correct, np.resize(["TP", "TN"], 1500), np.resize(["FP", "FN"], 1500)),
        lambda rows: rows.score > rows.score[rows.correct == 0].max(),
    ],
    ids=["kind of error", "cell of the confusion matrix", "band of the score"],
)
def test_a_column_that_restates_the_outcome_or_the_score_is_no_block(marks):
    rows = frame()
    assert totals(read(csv(rows.assign(x=marks(rows))))) == size(rows)


def stacked(cases, models, seed=0, noise=1.0):
    """Each model has its own scale and its own luck, and they share only how hard a case is."""
    rng = np.random.default_rng(seed)
    chance = special.expit(np.tile(rng.normal(2, 1, cases), models) + rng.normal(0, noise, cases * models))
    variant = np.repeat(np.arange(models), cases)
    right = 1 * (rng.random(len(chance)) < chance)
    rows = {"x": np.tile(rng.permutation(cases), models), "v": variant, "score": chance + variant, "correct": right}
    return pd.DataFrame(rows)


@pytest.mark.parametrize("name", ["x", "n", "obs_id", "question_id", "Unnamed: 0"])
@pytest.mark.parametrize(("cases", "models"), [(150, 2), (60, 8)])
def test_each_case_several_times_under_any_name(name, cases, models):
    rows = stacked(cases, models).sample(frac=0.97, random_state=0).rename(columns={"x": name})
    compare, cluster, _ = asked(csv(rows), correct="correct").concern.remedies
    assert (compare.changes, cluster.changes) == ({"model": "v"}, {"cluster": name})
    unmarked = rows.assign(score=rows.score - rows.v).drop(columns="v")
    assert asked(csv(unmarked), correct="correct").concern.remedies[0] == cluster


def test_each_case_several_times_in_a_long_file():
    with pytest.raises(Question, match="100,000 of the 150,000 rows repeat an earlier one in 'x'"):
        selective.certify_file(stacked(50_000, 3))


@pytest.mark.parametrize(
    "column",
    [
        lambda rows: {"on": (np.datetime64("2025-01-01") + rows.x.to_numpy()).astype(str)},
        lambda rows: {"week": rows.x},
        lambda rows: {"true_class": rows.x},
        lambda rows: {"percentile": rows.score.rank() // 9},
        lambda rows: {"batch": np.arange(900) // 9},
        lambda rows: {"tokens": (rows.score * 200 + np.random.default_rng(0).normal(0, 20, 900)).astype(int)},
    ],
    ids=["dates", "weeks", "balanced classes", "percentile", "batches", "a length that follows the score"],
)
def test_even_counts_or_agreement_alone_are_no_doubt(column):
    rows = stacked(100, 9).assign(score=lambda rows: rows.score - rows.v)
    assert totals(read(csv(rows[["score", "correct"]].assign(**column(rows))))) == size(rows)


def test_ids_that_start_again_pass_only_beside_their_sets():
    sizes = [700, 500, 300]
    rows = frame(id=[f"q{number}" for count in sizes for number in range(count)], task=np.repeat(list("abc"), sizes))
    rows["score"] -= 0.3 * (rows.task == "c")
    assert totals(read(csv(rows))) == totals(read(csv(rows), group="task")) == size(rows)
    assert asked(csv(rows.drop(columns="task"))).concern.kind == "independent"


@pytest.mark.parametrize("filler", ["", "-1", "0", "unknown"])
def test_a_filler_is_no_id(filler):
    rows = frame(request_id=np.where(np.arange(1500) % 12, np.arange(1500).astype(str), filler))
    assert totals(read(csv(rows))) == size(rows)


@pytest.mark.slow
def test_agreement_is_rare_by_chance_and_about_as_keen_as_an_analysis_of_variance():
    rng, codes, ours, theirs = np.random.default_rng(0), np.arange(300) % 100, [], []
    for shared in np.resize([0, 0, 0, 0.6], 1200):
        scores = rng.normal(0, shared, 100)[codes] + rng.normal(size=300)
        ours.append(agree_beyond_chance(codes, np.zeros_like(codes), scores, rng.random(300) > 0.02))
        theirs.append(shared and stats.f_oneway(*scores.reshape(3, 100).T).pvalue < 0.001)
    found = sum(ours[3::4])
    assert (consistent_with_at_most(sum(ours) - found, 900, 0.001), found > 0.8 * sum(theirs)) == (True, True)


@pytest.mark.parametrize("rows", [300, 1000, 5000, 50_000])
def test_random_draws_are_not_even(rows):
    assert not are_even(np.unique(np.random.default_rng(0).integers(1000, size=rows), return_counts=True)[1])


def test_no_wrong_row_is_a_question_exactly_when_it_would_certify(cli, write):
    path = write(csv(frame(40).assign(correct=1)))
    assert cli("certify", path).status == 3
    for flags in (["--epsilon", "0.3"], ["--cost-wrong", "2", "--cost-review", "1"]):
        run = cli("certify", path, *flags)
        assert (run.status, first_flags(run)) == (2, ["--assume", "true-labels"])
    assert selective.certify_file(path, epsilon=0.3, assume="true-labels").assumed == (ASSUMPTIONS["true-labels"],)
    assert cli("certify", LOOKALIKES / "few_successes.json", "--method", "uniform").status == 2
