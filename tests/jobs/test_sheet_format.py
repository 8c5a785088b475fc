"""What a sheet carries, what a spreadsheet can do to it, and the sheets of earlier releases."""

import json

import numpy as np
import pandas as pd
import pytest

import selective
from tests.inputs.test_sides import CASES, POOL, RIGHT, graded
from tests.support import FIXTURES

SAVED = FIXTURES / "sheets"
RESULTS = json.loads((SAVED / "v1_results.json").read_text())


@pytest.mark.parametrize("name", RESULTS)
def test_version_1_gives_the_results_that_it_gave(name):
    saved = RESULTS[name]
    found = selective.certify_file(SAVED / name, **saved["keywords"])
    assert (found.decision().cuts, found.rows, found.errors) == (saved["cuts"], saved["rows"], saved["errors"])
    assert (found.coverage, found.design.left) == (pytest.approx(saved["coverage"]), saved["left"])


@pytest.mark.parametrize("name", ["v2_libreoffice.xlsx", "v2_libreoffice.csv"])
def test_a_spreadsheet_cannot_change_the_result(name):
    """These are v2_untouched.csv as LibreOffice saved it. It rounded 2/3 up, and made 7 of the group and class 007."""
    options = {"group": "topic", "epsilon": 0.15, "method": "uniform"}
    untouched, saved = (selective.certify_file(SAVED / each, **options) for each in ("v2_untouched.csv", name))
    assert saved.groups == untouched.groups
    assert (saved.decision().thresholds["007"], saved.decision().thresholds["@web"]) == (2 / 3, 2 / 3)
    assert 0 < saved.errors < 10
    assert selective.certify_file(SAVED / name, where={"topic": "007"}).rows == saved.groups["007"].rows


def test_rows_that_a_spreadsheet_saved_are_not_drawn_again(write):
    pool = pd.read_csv(CASES / "fragile_pool.csv", dtype=str)
    pool["prediction"] = pool.prediction.map({"blue": "-3x+1", "red": "007", "green": "1/2"})
    with pytest.warns(UserWarning, match="takes them all"):
        more = selective.sample_file(write(pool.to_csv(index=False)), after=SAVED / "v2_libreoffice.xlsx")
    assert sorted(more.id) == sorted(pool.id)


@pytest.mark.parametrize("sheet", [SAVED / "v1_rounds.csv", graded(selective.sample_file(POOL, budget=600, seed=0))])
@pytest.mark.parametrize("keywords", [{"where": {"unsure": "no"}}, {"group": "unsure"}, {"model": "unsure"}])
def test_a_column_that_the_labeller_added_chooses_no_rows(sheet, keywords):
    sheet = sheet.assign(unsure=np.where(sheet.correct, "no", "yes")) if isinstance(sheet, pd.DataFrame) else sheet
    with pytest.raises(selective.InputError, match="comes with the labels"):
        selective.certify_file(sheet, **keywords)


def test_a_pools_own_grades_do_not_fill_a_sheet(cli, tmp_path):
    assert (
        "left off the sheet"
        in cli("sample", CASES / "graded_log.csv", "--budget", 500, "--output", tmp_path / "s.csv").err
    )
    untouched = cli("certify", tmp_path / "s.csv")
    assert (untouched.status, "Label the 500 rows" in untouched.out) == (3, True)


def test_a_prefilled_label_counts_once_it_is_named_and_is_held_against_the_models_own():
    pool = POOL.rename(columns={"prediction": "label"})
    with pytest.warns(UserWarning, match="came with the pool"):
        sheet = graded(selective.sample_file(pool, budget=600, seed=0))
    corrected = sheet.assign(label=sheet.label.where(sheet.correct == 1, "pink"), correct=None)
    assert selective.certify_file(corrected).design.labelled == 0
    assert selective.certify_file(corrected, label="label").total_errors == (sheet.correct == 0).sum()


def test_labels_in_two_columns_are_a_question():
    sheet = graded(selective.sample_file(POOL, budget=600, seed=0))
    label = sheet.prediction.where(sheet.correct == 1, "pink")
    with pytest.raises(selective.InputError, match="others only in 'label'"):
        selective.certify_file(sheet.assign(label=label, correct=sheet.correct[:5]))


def test_sorting_only_some_columns_is_noticed():
    sheet = graded(selective.sample_file(POOL, budget=600, seed=0))
    visible = ["id", "confidence", "prediction", "correct"]
    sheet[visible] = sheet[visible].sort_values("confidence").to_numpy()
    with pytest.raises(selective.InputError, match="only some columns were sorted"):
        selective.certify_file(sheet)


@pytest.mark.parametrize("change", [lambda cell: cell[:-8], str.lower, lambda cell: ""])
def test_a_damaged_data_cell_is_named(change):
    sheet = graded(selective.sample_file(POOL, budget=100, seed=0))
    sheet.loc[6, "selective_data"] = change(sheet.selective_data[6])
    with pytest.raises(selective.InputError, match=r"'selective_data' was changed: row 7"):
        selective.certify_file(sheet)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"sizes":[100]', '"sizes":[19000000]', "damaged"), ('"version":2', '"version":3', "Upgrade")],
)
def test_a_design_that_no_draw_gave_is_refused_at_once(old, new, message):
    sheet = graded(selective.sample_file(POOL, budget=100, seed=0))
    with pytest.raises(selective.InputError, match=message):
        selective.certify_file(sheet.assign(selective_design=sheet.selective_design.str.replace(old, new)))


@pytest.mark.slow
def test_long_texts_and_many_classes_fit_a_spreadsheets_cells():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(40, 4000))
    pool = pd.DataFrame({"prompt": ["é" * 20_000 + str(n) for n in range(40)], "logits": list(map(list, logits))})
    sheet = selective.sample_file(pool, budget=40, seed=0)
    assert sheet.filter(like="selective_").astype(str).map(len).max(axis=None) <= 32_767
    assert "selective_data_2" in sheet
    found = selective.certify_file(sheet.assign(logits="lost", correct=[0, 1] * 20))
    assert (found.rows, found.input["columns"]["logits"]) == (40, ["logits"])


def test_nested_keys_and_fields_reach_the_rule(cli, write, tmp_path):
    lines = [{"id": row.id, "out": {"confidence": row.confidence, "ps": [row.confidence]}} for row in POOL.itertuples()]
    pool = write("\n".join(map(json.dumps, lines)), "pool.jsonl")
    sheet = graded(selective.sample_file(pool, budget=600, seed=0))
    assert selective.certify_file(sheet).input["places"]["out.confidence"]["path"] == ["out", "confidence"]
    made = selective.certify_file(sheet, fields={"p": 'max("out.ps")'}, score="p", epsilon=0.2)
    assert made.threshold == selective.certify_file(sheet, epsilon=0.2).threshold is not None


def test_a_sheet_keeps_its_design_as_the_labels_of_its_pool():
    sheet = graded(selective.sample_file(POOL, budget=800, rounds=2, top=0.8, seed=0))
    sheet.loc[700:, "correct"] = None
    alone, joined = selective.certify_file(sheet, epsilon=0.1), selective.certify_file(POOL, labels=sheet, epsilon=0.1)
    assert (joined.threshold, joined.design, joined.level) == (alone.threshold, alone.design, alone.level)
    with pytest.raises(selective.InputError, match="differs from the labels'"):
        selective.certify_file(POOL.assign(prediction="red"), labels=sheet)
    with pytest.raises(selective.InputError, match="one draw"):
        selective.certify_file(POOL, labels=[sheet, graded(selective.sample_file(POOL, budget=100, seed=1))])


@pytest.mark.parametrize("command", ["sample", "apply", "curve"])
@pytest.mark.parametrize("name", ["v1_rounds.csv", "v2_libreoffice.csv"])
@pytest.mark.slow
def test_no_command_writes_over_labels(cli, write, command, name):
    path = write((SAVED / name).read_bytes(), "sheet.csv")
    certificate = write(cli("certify", CASES / "calibration.csv", "--json").out, "c.json")
    arguments = {
        "sample": ["sample", CASES / "pool.csv", "--budget", 10, "--output", path],
        "apply": ["apply", certificate, CASES / "pool.csv", "--output", path],
        "curve": ["certify", CASES / "calibration.csv", "--curve", path],
    }
    refused = cli(*arguments[command])
    assert (refused.status, "a sheet with labels" in refused.err) == (2, True)
    assert path.read_bytes() == (SAVED / name).read_bytes()


def test_a_blank_sheet_may_be_drawn_again(tmp_path):
    designs = [selective.sample_file(POOL, tmp_path / "sheet.csv", budget=budget) for budget in (10, 20)]
    assert len(pd.read_csv(tmp_path / "sheet.csv")) == 20 and designs[0].seed != designs[1].seed


def test_going_on_keeps_what_round_1_assumed_and_left_out():
    said = {"skip_bad_rows": True, "assume": ["left-out", "random-labels"]}
    sheet = selective.sample_file(CASES / "pool.csv", after=CASES / "first_try.csv", **said)
    sheet["correct"] = np.where(sheet.correct.isna(), graded(sheet).correct, sheet.correct)
    saved = selective.certify_file(sheet, epsilon=0.1).input
    assert (saved["rows_left_out"], set(saved["columns"]["assume"])) == (14, set(said["assume"]))


def test_rounds_that_differ_beyond_chance_are_a_question():
    sheet = graded(selective.sample_file(POOL, budget=1000, rounds=2, seed=0))
    sheet.loc[:499, "correct"] = 1
    with pytest.raises(selective.InputError, match="Random rounds cannot differ so"):
        selective.certify_file(sheet)
    with pytest.raises(selective.InputError, match="Not one of the 500"):
        selective.certify_file(sheet[:500])


def test_what_repeats_in_the_pool_is_no_doubt_on_a_sheet():
    sheet = selective.sample_file(POOL.assign(question=POOL.id // 3), budget=900, seed=0)
    assert selective.certify_file(graded(sheet)).assumed == ()


def test_progress_counts_every_label_and_names_the_rows_that_hold_a_round_back():
    sheet = graded(selective.sample_file(POOL, budget=1000, rounds=2, seed=0)).astype({"correct": float})
    sheet.loc[[16, 402], "correct"] = None
    result = selective.certify_file(sheet)
    assert (result.design.labelled, result.design.left) == (998, 2)
    assert "selective_row 17, 403" in result._repr_html_()


def test_a_filter_on_a_version_1_sheet_is_a_question():
    sheet = pd.read_csv(SAVED / "v1_rounds.csv", dtype=str)
    sheet.insert(1, "hard", np.where(sheet.correct == "0", "yes", "no"))
    with pytest.raises(selective.InputError, match="which columns came with its pool"):
        selective.certify_file(sheet, where={"hard": "no"})


def test_labels_in_a_column_of_the_pool_are_not_overwritten(tmp_path):
    pool, path = POOL.assign(is_correct=np.where(POOL.id % 3, np.nan, RIGHT)), tmp_path / "sheet.csv"
    with pytest.warns(UserWarning, match="came with the pool"):
        for _ in range(2):
            selective.sample_file(pool, path, budget=100)
    pd.read_csv(path, dtype=str).assign(is_correct=1).to_csv(path, index=False)
    with pytest.raises(selective.InputError, match="never overwritten"):
        selective.sample_file(pool, path, budget=100)


def test_classes_that_a_spreadsheet_ran_together_are_a_question():
    versions = POOL.prediction.map({"red": "1.1", "green": "1.10", "blue": "2"})
    sheet = selective.sample_file(POOL.assign(prediction=versions), budget=300, seed=0)
    sheet["prediction"] = sheet["true_label"] = sheet.prediction.astype(float).map("{:g}".format)
    with pytest.raises(selective.InputError, match="of each of"):
        selective.certify_file(sheet)
