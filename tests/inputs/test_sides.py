"""The outcome comes from the labels alone, all else from the rows alone, and what both have checks the join."""

import numpy as np
import pandas as pd
import pytest

import selective
from tests.support import FIXTURES

CASES = FIXTURES / "labels"
POOL = pd.read_csv(CASES / "pool.csv")
RIGHT = pd.Series(np.random.default_rng(0).random(len(POOL)) < POOL.confidence.to_numpy(), POOL.id)
OTHER = {"red": "green", "green": "blue", "blue": "red"}
TRUTH = POOL.prediction.where(RIGHT.to_numpy(), POOL.prediction.map(OTHER))
SOME = POOL.sample(600, random_state=0).index
GRADES = pd.DataFrame({"id": POOL.id, "correct": 1 * RIGHT.to_numpy()}).loc[SOME]
WRONG = int((GRADES.correct == 0).sum())


def counts(data, **keywords):
    certificate = selective.certify_file(data, **keywords)
    return certificate.rows, certificate.total_errors


def test_a_logs_own_grades_give_way_to_the_labels():
    assert counts(CASES / "graded_log.csv", labels=CASES / "graded_labels.csv") == (600, 77)


@pytest.mark.parametrize("own", [{"is_correct": 1}, {"label": POOL.prediction}, {"verdict": "pass"}, {"correct": None}])
@pytest.mark.parametrize(
    "theirs", [GRADES, GRADES.rename(columns={"correct": "ok"}), POOL[["id"]].assign(label=TRUTH).loc[SOME]]
)
@pytest.mark.slow
def test_whatever_each_side_calls_its_outcome(own, theirs):
    assert counts(POOL.assign(**own), labels=theirs) == (600, WRONG)


def test_the_models_answer_and_the_truth_may_both_be_called_label():
    log, labels = POOL.rename(columns={"prediction": "label"}), POOL[["id"]].assign(label=TRUTH).loc[SOME]
    certificate = selective.certify_file(log, labels=labels, epsilon=0.1)
    assert (certificate.total_errors, certificate.input["columns"]["prediction"]) == (WRONG, "label")
    fresh = POOL[["id"]].assign(label=TRUTH).drop(SOME)
    assert selective.check_certificate(certificate, log, labels=fresh).rows == 900


def test_labels_may_fill_the_blanks_of_a_logs_column():
    log = POOL.assign(correct=np.where(POOL.index.isin(SOME), np.nan, RIGHT))
    assert counts(log, labels=GRADES) == (600, WRONG)


def test_the_errors_that_a_log_knew_of_are_not_left_out():
    log = POOL.assign(correct=np.where(RIGHT | (POOL.id % 5 == 0).to_numpy(), np.nan, 0))
    the_rest = POOL[["id"]].assign(correct=1 * RIGHT.to_numpy())[log.correct.isna()]
    with pytest.raises(selective.InputError, match="left out for their outcome"):
        counts(log, labels=the_rest)


@pytest.mark.parametrize("name", ["human_correct", "human_ok"])
def test_labels_on_an_export_of_the_log_do_not_bring_its_own_grades_back(name):
    log = POOL.assign(correct=1 * (POOL.id % 100 > 0))
    assert counts(log, labels=log.loc[SOME].assign(**{name: GRADES.correct})) == (600, WRONG)


def test_two_grades_that_differ_are_a_question():
    with pytest.raises(selective.InputError, match="'correct' and 'correct_new' differ"):
        counts(POOL, labels=GRADES.assign(correct_new=GRADES.correct.to_numpy()[::-1]))


@pytest.mark.parametrize("name", ["intent", "completion", "label", "body", "model"])
def test_any_column_that_both_sides_have_checks_the_join(name):
    log = POOL.rename(columns={"prediction": name})
    assert counts(log, labels=GRADES.assign(**{name: log[name]}), assume="one-model") == (600, WRONG)
    with pytest.raises(selective.InputError, match="another model's answers"):
        counts(log, labels=GRADES.assign(**{name: log[name].map(OTHER)}))


def test_flat_labels_join_a_nested_log_and_are_checked_against_it():
    log = POOL.rename(columns={"id": "meta.request_id", "prediction": "response.answer"})
    labels = GRADES.rename(columns={"id": "request_id"})
    assert counts(log, labels=labels.assign(answer=POOL.prediction)) == (600, WRONG)
    with pytest.raises(selective.InputError, match="another model's answers"):
        counts(log, labels=labels.assign(answer=POOL.prediction.map(OTHER)))


def test_a_text_that_was_cut_short_or_given_line_breaks_is_the_same_text():
    log = POOL.assign(text=POOL.id.map("Order {} has not come,\nand I would like my money back".format))
    for text in (log.text.str[:40] + "…", log.text.str.replace("\n", "<br>")):
        assert counts(log, labels=GRADES.assign(text=text)) == (600, WRONG)


@pytest.mark.parametrize(
    ("name", "easy", "others", "kind"),
    [
        ("review", "pending", "validated", "true-labels"),
        ("split", "train", "test", "unseen"),
        ("fold", "train_2024", "test_2024", "unseen"),
        ("is_test", False, True, "unseen"),
    ],
)
@pytest.mark.parametrize("side", ["rows", "labels", "sheet"])
def test_copied_labels_and_training_rows_are_noticed_on_either_side(name, easy, others, kind, side):
    rows = selective.sample_file(POOL, budget=len(POOL), seed=0) if side == "sheet" else POOL
    is_easy = rows.id.astype(int).to_numpy() % 3 > 0
    both = rows.assign(correct=1 * (graded(rows).correct | is_easy), **{name: np.where(is_easy, easy, others)})
    with pytest.raises(selective.InputError, match=kind):
        counts(POOL, labels=both[["id", "correct", name]]) if side == "labels" else counts(both)


def test_a_group_that_waits_for_its_labels_is_no_easy_group():
    is_easy = POOL.id.to_numpy() % 3 > 0
    rows = POOL.assign(correct=1 * (RIGHT.to_numpy() | is_easy))
    assert counts(rows.assign(kind=np.where(is_easy, "print", "scan")), group="kind")[0] == len(POOL)
    with pytest.raises(selective.InputError, match="true-labels"):
        counts(rows.assign(kind=np.where(is_easy, "pending", "validated")), group="kind")


def test_a_sign_is_a_difference_but_a_time_or_the_truth_is_none():
    with pytest.raises(selective.InputError, match="another model's answers"):
        counts(POOL.assign(prediction="x+3"), labels=GRADES.assign(prediction="x-3"))
    log = POOL.rename(columns={"prediction": "label"}).assign(created_at="2025-01-01")
    assert counts(log, labels=GRADES.assign(label=TRUTH, created_at="2025-02-02")) == (600, WRONG)
    log = POOL.assign(intent=POOL.prediction).drop(columns="prediction").assign(guess=POOL.prediction)
    truth = POOL[["id"]].assign(intent=TRUTH).loc[SOME]
    assert counts(log, labels=truth, label="intent", prediction="guess") == (600, WRONG)


def graded(sheet):
    return sheet.assign(correct=1 * RIGHT[sheet.id.astype(int)].to_numpy())


def test_a_sheet_of_one_part_does_not_label_the_whole_log():
    sheet = graded(selective.sample_file(POOL[:700], budget=300, seed=0))
    assert counts(POOL[:700], labels=sheet)[0] == 300
    with pytest.raises(selective.InputError, match="a pool of 700 rows"):
        counts(POOL, labels=sheet)


@pytest.mark.parametrize("names", [("gpt_{}", "llama_{}"), ("{}_v1", "{}_v2")])
@pytest.mark.parametrize("answer", ["answer", "intent"])
def test_each_model_gets_a_grade_whatever_its_answers_are_called(names, answer):
    columns = {name.format("confidence"): POOL.confidence for name in names}
    columns |= {name.format(answer): each for name, each in zip(names, (POOL.prediction, TRUTH), strict=True)}
    sheet = selective.sample_file(pd.DataFrame(columns), budget=50, seed=0)
    assert sum(name.startswith("correct_") for name in sheet) == 2


def test_naming_a_column_of_the_rows_does_not_set_the_labels_aside():
    with pytest.raises(selective.InputError, match="from the labels alone"):
        selective.certify_file(POOL.assign(auto=1), labels=GRADES, correct="auto")


def test_a_score_that_comes_with_the_labels_is_never_guessed():
    labels = GRADES.assign(probability=GRADES.correct * 0.5 + 0.3)
    assert selective.certify_file(POOL, labels=labels).input["columns"]["score"] == "confidence"
    with pytest.raises(selective.InputError, match="comes with the labels"):
        selective.certify_file(POOL, labels=labels, score="probability")


def test_weights_that_come_with_the_labels_are_seen():
    labels = GRADES.assign(sample_weight=1 + GRADES.id % 3)
    with pytest.raises(selective.InputError, match="named like a sampling weight"):
        selective.certify_file(POOL, labels=labels)
    assert selective.certify_file(POOL, labels=labels, weight="sample_weight").evidence.max_weight == 3


def test_each_side_keeps_its_own_decimal_mark(write):
    labels = write(GRADES.assign(correct=GRADES.correct * 0.75 + 0.25).to_csv(index=False, sep=";", decimal=","))
    certificate = selective.certify_file(CASES / "pool.csv", labels=labels, credit="correct", epsilon=0.2)
    assert certificate.fdr == pytest.approx(0.75 * certificate.errors / certificate.accepted)


def test_grades_of_another_models_answers_are_a_question():
    with pytest.raises(selective.InputError, match=r"'prediction' differs from the labels' on 98 "):
        selective.certify_file(CASES / "newer_log.csv", labels=CASES / "older_labels.csv")


def test_renumbered_ids_are_a_question_that_leads_on(cli):
    command = ["certify", CASES / "renumbered_log.csv", "--labels", CASES / "renumbered_labels.csv", "--epsilon", 0.1]
    first, second = cli(*command), cli(*command, "--on", "text")
    assert (first.status, "--on text" in first.err) == (2, True)
    assert (second.status, "--assume random-labels" in second.err) == (2, True)


@pytest.mark.parametrize(
    "copy",
    [
        {"confidence": POOL.confidence.round(2)},
        {"confidence": POOL.confidence.astype(np.float32)},
        {"confidence": POOL.confidence.map("{:.2E}".format)},
        {"prediction": POOL.prediction.str.upper() + " "},
        {"prediction": POOL.prediction.where(POOL.id % 2 == 0)},
        {"date": "2025-04-01", "status": "done"},
    ],
)
@pytest.mark.slow
def test_rounding_spelling_and_the_labellers_own_records_are_no_difference(copy):
    assert counts(POOL.assign(date="2025-03-01", status="ok"), labels=GRADES.assign(**copy)) == (600, WRONG)


@pytest.mark.parametrize("name", ["request_id", "trace", "key"])
def test_the_one_shared_id_is_taken_whatever_its_name(name):
    log, labels = (each.rename(columns={"id": name}).assign(site=each.id % 2) for each in (POOL, GRADES))
    assert selective.certify_file(log, labels=labels).input["options"]["on"] == name


def test_neither_few_values_nor_a_files_own_numbering_are_taken_for_an_id():
    log, labels = (each.assign(site=each.id % 2) for each in (POOL, GRADES))
    with pytest.raises(selective.InputError, match="share no id") as raised:
        selective.certify_file(log.drop(columns="id"), labels=labels.drop(columns="id"))
    assert "site" not in str(raised.value)
    with pytest.raises(selective.InputError, match="on='Unnamed: 0'"):
        selective.certify_file(
            log.rename(columns={"id": "Unnamed: 0"}), labels=labels.rename(columns={"id": "Unnamed: 0"})
        )


def test_several_files_of_labels_add_up(cli, write):
    parts = [GRADES[:250], GRADES[200:].assign(correct=GRADES.correct.where(GRADES.id % 2 == 0)), GRADES[250:]]
    first, second, third = (write(part.to_csv(index=False), f"{number}.csv") for number, part in enumerate(parts))
    for flags in (["--labels", first, second, third], ["--labels", third, "--labels", first, "--labels", second]):
        found = cli("certify", CASES / "pool.csv", *flags, "--json").json()
        assert (found["rows"], found["total_errors"]) == (600, WRONG)
    with pytest.raises(selective.InputError, match="Keep one label"):
        selective.certify_file(POOL, labels=[GRADES, GRADES[:1].assign(correct=1 - GRADES.correct)])


@pytest.mark.parametrize("flag", ["--report", "--curve"])
def test_no_other_flag_keeps_the_last_of_two_files(cli, flag):
    assert "given twice" in cli("certify", CASES / "calibration.csv", flag, "a", flag, "b").err


def test_quotas_are_a_question_unless_each_group_has_its_own_promise():
    quota = {"path": CASES / "quota_log.csv", "labels": CASES / "quota_labels.csv", "epsilon": 0.08}
    for keywords in ({}, {"group": "topic", "promise": "overall"}):
        with pytest.raises(selective.InputError, match=r"(?s)50% of the labelled rows.*'topic'.*random-labels"):
            selective.certify_file(**quota, **keywords)
    assert selective.certify_file(**quota, group="topic").certified


@pytest.mark.slow
def test_a_random_sample_of_a_log_is_hardly_ever_questioned():
    rng, asked = np.random.default_rng(7), 0
    log = POOL.assign(topic=rng.choice(list("abcdefgh"), len(POOL), p=[0.6, 0.2, 0.1, 0.05, 0.02, 0.01, 0.01, 0.01]))
    for seed in range(200):
        labels = (
            log[["id"]].assign(correct=1 * RIGHT.to_numpy()).sample(int(rng.choice([60, 200, 900])), random_state=seed)
        )
        try:
            selective.certify_file(log, labels=labels, epsilon=0.01, method="scan")
        except selective.InputError:
            asked += 1
    assert asked <= 1


def test_one_grade_cannot_serve_two_models():
    paired = {"candidates": ["conf_a", "conf_b"], "predictions": ["pred_a", "pred_b"]}
    with pytest.raises(selective.InputError, match="as these do on 533 rows"):
        selective.certify_file(CASES / "one_grade_two_models.csv", **paired)


def test_a_sheet_of_two_models_has_a_grade_for_each(cli, write):
    rng = np.random.default_rng(1)
    pool = POOL.rename(columns={"confidence": "conf_a", "prediction": "pred_a"})
    pool = pool.assign(conf_b=rng.permutation(pool.conf_a), pred_b=TRUTH.where(rng.random(len(pool)) < 0.6, "red"))
    sheet = selective.sample_file(pool, budget=900, seed=0)
    assert "correct" not in sheet and sheet[["correct_a", "correct_b"]].isna().all(axis=None)
    truth = TRUTH.set_axis(POOL.id)[sheet.id].to_numpy()
    graded = sheet.assign(correct_a=1 * (sheet.pred_a == truth), correct_b=1 * (sheet.pred_b == truth))
    asked = cli("certify", write(graded.to_csv(index=False)))
    assert "--outcomes correct_a correct_b" in asked.err
    scores = {"candidates": ["conf_a", "conf_b"], "epsilon": 0.1}
    by_grades = selective.certify_file(graded, outcomes=["correct_a", "correct_b"], **scores)
    by_label = selective.certify_file(sheet.assign(label=truth), predictions=["pred_a", "pred_b"], **scores)
    assert by_grades.candidates["conf_b"].total_errors == by_label.candidates["conf_b"].total_errors > 200
    with pytest.raises(selective.InputError, match="seems to belong with"):
        selective.certify_file(graded, score="conf_b", correct="correct_a")


def labelled_sheet():
    sheet = selective.sample_file(POOL, budget=600, seed=0)
    return sheet.assign(correct=1 * RIGHT[sheet.id.astype(POOL.id.dtype)].to_numpy())


@pytest.mark.slow
def test_copies_of_a_sheet_add_up_and_may_not_disagree():
    sheet = labelled_sheet()
    whole, is_odd = (600, int((sheet.correct == 0).sum())), sheet.index % 2 == 1
    by_cells = [sheet.assign(correct=sheet.correct.mask(half)) for half in (is_odd, ~is_odd)]
    for copies in (by_cells, [sheet[is_odd], sheet[~is_odd]], [sheet[:400], sheet[200:]]):
        assert counts(POOL, labels=copies) == counts(copies) == whole
    for copies in ([sheet, sheet.assign(correct=1)], [sheet.assign(correct=1), sheet]):
        with pytest.raises(selective.InputError, match="Keep one label for each row"):
            counts(POOL, labels=copies)


def test_one_grade_in_two_spellings_is_no_conflict():
    assert counts(POOL, labels=[GRADES, GRADES.astype({"correct": bool})]) == (600, WRONG)


def test_a_sheet_goes_on_in_its_own_pool_only():
    other = POOL.assign(id=[f"later-{row}" for row in POOL.index])
    with pytest.warns(UserWarning, match="only 900 rows to draw from"):
        assert len(selective.sample_file(POOL, after=labelled_sheet())) == len(POOL)
    with pytest.raises(selective.InputError, match="drawn from another pool"):
        selective.sample_file(other, after=labelled_sheet())


@pytest.mark.parametrize("column", ["model", "version"])
def test_stacked_models_each_get_their_own_grades(column):
    log = pd.concat([POOL.assign(**{column: "a"}), POOL.assign(**{column: "b"})])
    worse = GRADES.assign(correct=GRADES.correct.mask(GRADES.index % 3 == 0, 0))
    labels = pd.concat([GRADES.assign(**{column: "a"}), worse.assign(**{column: "b"})])
    found = selective.certify_file(log, labels=labels, model=column).candidates
    assert [part.total_errors for part in found.values()] == [WRONG, (worse.correct == 0).sum()]
    with pytest.raises(selective.InputError, match="One grade cannot serve several models"):
        selective.certify_file(log, labels=GRADES, model=column, assume="shared-ids")


def test_the_true_class_serves_every_stacked_model():
    log = pd.concat([POOL.assign(model="a"), POOL.assign(model="b")])
    assert counts(log, labels=POOL[["id"]].assign(label=TRUTH).loc[SOME], model="model") == (600, WRONG)


def test_answers_check_the_join_under_another_name():
    assert counts(POOL, labels=GRADES.assign(model_answer=POOL.prediction)) == (600, WRONG)
    assert counts(POOL, labels=GRADES.assign(response="I would say " + POOL.prediction)) == (600, WRONG)
    with pytest.raises(selective.InputError, match="for another model's answers"):
        counts(POOL, labels=GRADES.assign(model_answer=TRUTH))


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M", "%m/%d/%Y"])
def test_labels_on_the_first_days_alone_are_no_random_sample(form):
    log = POOL.assign(when=pd.date_range("2026-01-01", periods=len(POOL), freq="3h").strftime(form))
    assert counts(log, labels=GRADES) == (600, WRONG)
    with pytest.raises(selective.InputError, match="from other days than the rest"):
        counts(log, labels=pd.DataFrame({"id": POOL.id, "correct": 1 * RIGHT.to_numpy()})[:500])
