import io

import numpy as np
import pandas as pd
import pytest

from selective.diagnostics.profile import profile_sample
from selective.inputs.examples import FOLDER
from selective.jobs.explain import in_common, report_lines, wrong_rows, wrong_rows_csv
from selective.wording import patterns as wording
from tests.support import calibrated_rows, consistent_with_at_most, read, runs_to_catch_twice

SCORES, CORRECT = calibrated_rows(2000, digits=2)


def dataset_of(given=None, **columns):
    return read(pd.DataFrame(columns).to_csv(index=False), **(given or {}))


def test_the_opening_example_points_at_the_scanned_source():
    path = FOLDER / "confident_errors.csv"
    dataset, frame = read(path.read_bytes()), pd.read_csv(path)
    regions = profile_sample(dataset.sample).regions
    above = frame[frame.score >= regions[0].start]
    scanned = above[above.source == "scanned"]
    (found,) = in_common(dataset, regions[0].start).patterns
    assert (found.column, found.values) == ("source", ("scanned",))
    assert (found.errors, found.answered) == ((scanned.correct == 0).sum(), len(scanned))
    counted, described, caution = report_lines(dataset, regions)
    assert f"{(above.correct == 0).sum()} of {len(above):,} answers are wrong" in counted
    assert described.startswith(f"source is “scanned”: {found.errors} of the")
    assert "descriptive" in caution


@pytest.mark.parametrize("most", [None, 7])
@pytest.mark.parametrize(("name", "sign"), [("score", 1), ("entropy", -1)])
def test_the_list_is_most_confident_first_with_true_line_numbers(name, sign, most):
    frame = pd.DataFrame({name: sign * SCORES + 1, "correct": CORRECT, "line": "x"})
    frame.loc[::9, name] = np.nan
    threshold = sign * 0.8 + 1
    listed, total = wrong_rows(read(frame.to_csv(index=False), skip_bad_rows=True), threshold, most)
    wrong = frame[(sign * frame[name] >= sign * threshold) & ~frame.correct]
    wrong = wrong.sort_values(name, ascending=sign < 0, kind="stable")
    assert (total, listed.column_names[1:]) == (len(wrong), [name, "correct", "line"])
    assert listed[0].to_pylist() == (wrong.index + 2).tolist()[:most]


def test_the_download_is_safe_in_a_spreadsheet_and_shows_a_derived_score():
    dataset = read("label,p_cat,p_dog,note\ncat,0.2,0.8,=1+1\ndog,0.1,0.9,\ncat,0.6,0.4,\ndog,0.95,0.05,007\n")
    frame = pd.read_csv(io.BytesIO(wrong_rows_csv(dataset, 0.5)), dtype=str)
    assert frame.iloc[:, [0, 1, 2, -1]].to_numpy().tolist() == [
        ["5", "0.95", "cat", "007"],
        ["2", "0.8", "dog", "'=1+1"],
    ]


def test_ids_and_other_grades_are_not_searched_and_measurements_are_ranges():
    rng = np.random.default_rng(0)
    length = rng.integers(1000, size=2000)
    correct = rng.random(2000) > np.where(length > 760, 0.3, 0.03)
    dataset = dataset_of(
        {"correct": "correct"},
        score=SCORES,
        correct=correct,
        id=np.argsort(np.argsort(correct)),
        is_error=~correct,
        length=length,
    )
    common = in_common(dataset, 0)
    (found,) = common.patterns
    assert wording.described(found, common.errors, common.answered).startswith("length is over 7")


def test_a_value_that_points_at_a_person_stays_out_of_the_report():
    correct = (np.arange(2000) >= 20) & (np.arange(2000) % 40 > 0)
    who = [f"P{n // 20}" for n in range(2000)]
    common = in_common(dataset_of({"assume": "independent"}, score=SCORES, correct=correct, who=who), 0)
    assert ([found.values for found in common.patterns], common.shareable) == ([("P0",)], [])


def test_a_table_of_counts_counts_examples():
    common = in_common(read("score,count,errors,site\n0.9,100,30,a\n0.9,900,10,b\n0.5,50,50,b\n"), 0.9)
    assert (common.errors, common.answered, common.patterns[0].errors, common.patterns[0].answered) == (
        40,
        1000,
        30,
        100,
    )


def test_with_a_judge_only_true_labels_are_listed():
    truth = np.where(np.arange(2000) % 4, np.nan, CORRECT)
    dataset = dataset_of({"judge": "judge"}, score=SCORES, correct=truth, judge=0.0 + (SCORES > 0.7))
    common = in_common(dataset, 0)
    assert (common.errors, common.answered, wrong_rows(dataset, 0)[1]) == ((truth == 0).sum(), 500, (truth == 0).sum())
    assert "500 answers with a true label" in wording.counted(common.errors, 500, 0.0, dataset.sample)


@pytest.mark.slow
def test_rows_that_go_wrong_together_are_no_proof():
    rng, shown = np.random.default_rng(0), []
    runs = runs_to_catch_twice(0.05)
    for _ in range(runs):
        columns = {"doc": np.arange(100), "correct": rng.random(100) > 0.15, "site": rng.choice(list("abcde"), 100)}
        columns = {"score": SCORES, **{name: np.repeat(values, 20) for name, values in columns.items()}}
        shown.append(
            [
                bool(in_common(dataset_of(given, **columns), 0).patterns)
                for given in ({"cluster": "doc"}, {"assume": ("independent", "true-labels")})
            ]
        )
    clustered, naive = np.sum(shown, axis=0)
    assert consistent_with_at_most(clustered, runs, 0.05)
    assert naive > runs / 2
