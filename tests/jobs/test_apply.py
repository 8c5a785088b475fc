import csv
from datetime import timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.special import logit

import selective
from selective.tables import delimited
from tests.support import calibrated_rows

# These few rows are unlike their certificates' rows. The tests of that read the result's warnings.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Coverage is", "ignore:The certificate never saw", "ignore:The scores here run"
)

SCORES, CORRECT = calibrated_rows(3000)
PREDICTED = np.arange(3000) % 2
LABELS = np.where(CORRECT, PREDICTED, 1 - PREDICTED)
P1 = np.where(PREDICTED, SCORES, 1 - SCORES)
PETS = np.array(["cat", "dog"])
LAYOUTS = {
    "score": {"score": SCORES, "correct": CORRECT},
    "float32": {"score": SCORES.astype(np.float32), "correct": CORRECT},
    "uncertainty": {"entropy": 1 - SCORES, "correct": CORRECT},
    "prediction": {"label": LABELS, "prediction": PREDICTED, "score": SCORES},
    "binary": {"label": LABELS, "probability": P1.astype(np.float32)},
    "classes": {"label": PETS[LABELS], "p_cat": 1 - P1, "p_dog": P1},
    "logits": {"label": LABELS, "logit_0": np.zeros(3000, np.float32), "logit_1": logit(P1).astype(np.float32)},
    "counts": {"score": SCORES, "count": 3, "errors": 3 * ~CORRECT},
}


@pytest.fixture
def save(tmp_path):
    def write(columns, name="in.csv"):
        frame, path = pd.DataFrame(columns), tmp_path / name
        frame.to_parquet(path) if path.suffix == ".parquet" else frame.to_csv(path, index=False)
        return path

    return write


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.csv"


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.slow
def test_the_calibration_file_gives_the_certificates_count(save, tmp_path, monkeypatch, layout, suffix):
    source, target = save(LAYOUTS[layout], f"in{suffix}"), tmp_path / f"out{suffix}"
    certificate = selective.certify_file(source)
    monkeypatch.setattr(delimited, "_SAMPLE_CHARACTERS", 2000)
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 9000)
    applied = selective.apply_certificate(certificate, source, target)
    before, after = map(pd.read_csv if suffix == ".csv" else pd.read_parquet, (source, target))
    assert applied.accepted == certificate.accepted == (after.accepted * after.get("count", 1)).sum() > 0
    assert not applied.shifted
    pd.testing.assert_frame_equal(after[before.columns], before)
    if "label" in before:
        assert ((after.answer == "IDK") == ~after.accepted).all()
        assert (after.answer != after.label.astype(str))[after.accepted].sum() == certificate.errors


def test_missing_values_and_unseen_groups_abstain(save, write, out):
    certificate = selective.certify_file(save(LAYOUTS["prediction"] | {"site": "a"}), group="site")
    new = write("Site,score,prediction\na,1,x\na,,x\nb,1,x\n,,\na,inf,x\na,1,\n")
    applied = selective.apply_certificate(certificate, new, out)
    assert (applied.rows, applied.accepted, applied.missing_score, applied.unseen_group) == (6, 1, 4, 1)
    assert pd.read_csv(out).answer.tolist() == ["x"] + ["IDK"] * 5


def test_formulas_stay_text_and_numbers_are_untouched(write, out):
    cells = ["=1+1", "@SUM(A1)", "-2+3", "+cmd", " =x", "-0.50", "+1e-3", "007", 'a,"b"\nc', "x;=1"]
    cells += ["+", "--", "+/-", "+1 (555) 010-0199", "+49 30/1234"]
    new = write("score,=head,accepted\n" + "".join('1,"{}",old\n'.format(cell.replace('"', '""')) for cell in cells))
    assert (
        selective.apply_certificate(selective.certify(SCORES, CORRECT), new, out, exact_cells=True).escaped_cells == 0
    )
    assert [row[1] for row in csv.reader(out.open(newline=""))] == ["=head", *cells]
    assert selective.apply_certificate(selective.certify(SCORES, CORRECT), new, out).escaped_cells == 6
    header, *rows = csv.reader(out.open(newline=""))
    assert header == ["score", "'=head", "accepted", "selective_accepted"]
    assert [row[1] for row in rows] == ["'" + cell for cell in cells[:5]] + cells[5:]


def test_nested_parquet_columns_are_kept(save, tmp_path):
    source = save({"score": [1.0], "meta": [{"a": 1}], "tags": [[1, 2]]}, "in.parquet")
    selective.apply_certificate(selective.certify(SCORES, CORRECT), source, tmp_path / "out.parquet")
    assert list(pd.read_parquet(tmp_path / "out.parquet")) == ["score", "meta", "tags", "accepted"]


def test_shifted_scores_are_noticed(save, out):
    certificate = selective.certify(SCORES, CORRECT)
    assert selective.apply_certificate(certificate, save({"score": SCORES - 0.05}), out).shifted
    assert not selective.apply_certificate(certificate, save({"score": SCORES[:20]}), out).shifted


def test_a_failure_leaves_the_old_output_and_no_partial_file(write, out, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_SAMPLE_CHARACTERS", 100)
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 100)
    out.write_text("old")
    with pytest.raises(selective.InputError, match="Line 5,002"):
        selective.apply_certificate(
            selective.certify(SCORES, CORRECT), write("score,id\n" + "1,a\n" * 5000 + "1,a,b\n"), out
        )
    assert (out.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


def test_the_input_is_never_overwritten(write, out):
    out.symlink_to(source := write("score\n1\n"))
    with pytest.raises(selective.InputError, match="never overwritten"):
        selective.apply_certificate(selective.certify(SCORES, CORRECT), source, out)
    assert source.read_text() == "score\n1\n"


def test_class_columns_are_matched_by_name_not_order(save, write, out, tmp_path):
    certificate = selective.certify_file(save(LAYOUTS["classes"]))
    selective.apply_certificate(certificate, write("prob_dog,prob_cat\n0.99,0.01\n"), out, probabilities=["prob_*"])
    assert pd.read_csv(out).answer.tolist() == ["dog"]
    np.savez(tmp_path / "a.npz", probs=np.column_stack([1 - P1, P1]), labels=PETS[LABELS], classes=PETS)
    np.savez(tmp_path / "b.npz", probs=[[0.99, 0.01]], classes=PETS[::-1])
    selective.apply_certificate(selective.certify_file(tmp_path / "a.npz"), tmp_path / "b.npz", out)
    assert pd.read_csv(out).answer.tolist() == ["dog"]


def test_a_renamed_probability_is_not_taken_as_a_raw_score(save, write, out):
    certificate = selective.certify_file(save(LAYOUTS["binary"]))
    with pytest.raises(selective.InputError, match="probabilities="):
        selective.apply_certificate(certificate, write("p\n0.001\n"), out, score="p")
    assert selective.apply_certificate(certificate, write("p\n0.001\n"), out, probabilities="p").accepted == 1


def test_the_calibration_file_is_opened_with_its_own_options(write, out):
    source = write("entropy;correct\n" + "1,198;1\n" * 300)
    assert (
        selective.apply_certificate(
            selective.certify_file(source, decimal=",", assume="true-labels"), source, out
        ).accepted
        == 300
    )


def test_checking_notices_when_rows_become_counts_and_back(save, write):
    by_rows = selective.certify_file(save(LAYOUTS["score"]))
    weighted = write("score,correct,count\n" + "0.99,1,1\n" * 300 + "0.99,0,500\n")
    with pytest.raises(selective.InputError, match="count='count'"):
        selective.check_certificate(by_rows, weighted)
    assert selective.check_certificate(by_rows, weighted, count="count").verdict == "violated"
    by_counts = selective.certify_file(write("score,count,correct\n0.9,1000,990\n"))
    assert selective.check_certificate(by_counts, save(LAYOUTS["score"])).rows == 3000


def test_numbered_class_columns_are_found_without_a_label(save, write, out):
    certificate = selective.certify_file(save({"label": LABELS + 1, "1": 1 - P1, "2": P1}))
    selective.apply_certificate(certificate, write("id,1,2\na,0.01,0.99\n"), out)
    assert pd.read_csv(out).answer.tolist() == [2]


def test_another_file_with_the_same_name_does_not_inherit_those_options(write, out):
    certificate = selective.certify_file(
        write("score;correct\n" + "1,198;1\n" * 300), decimal=",", assume="true-labels"
    )
    # With a decimal comma, 1.100 would be over a thousand.
    assert selective.apply_certificate(certificate, write("score,id\n1.100,a\n"), out).accepted == 0


@pytest.mark.parametrize("cell", ['5" disk', '"Hello" he said', '"quoted"', "  two spaces", "a;b", "#N/A"])
def test_a_tsv_comes_out_as_it_went_in(write, tmp_path, cell):
    lines = ["score\tnote ", f"1\t{cell}", "0.1\tplain"]
    selective.apply_certificate(
        selective.certify(SCORES, CORRECT), write("\n".join(lines), "in.tsv"), tmp_path / "o.tsv"
    )
    assert [line.rpartition("\t")[0] for line in (tmp_path / "o.tsv").read_text().splitlines()] == lines


def test_leading_spaces_beside_quotes_are_kept(write, out):
    selective.apply_certificate(selective.certify(SCORES, CORRECT), write('score,note\n1,  a\n1,"b, ""c"""\n'), out)
    assert [row[1] for row in csv.reader(out.open(newline=""))] == ["note", "  a", 'b, "c"']


def test_a_sheets_errors_and_durations_are_kept(tmp_path, out):
    book = openpyxl.Workbook()
    for row in (["score", "lookup", "took"], [1, "#N/A", timedelta(hours=26)], [0.1, "x", timedelta(seconds=90)]):
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    selective.apply_certificate(selective.certify(SCORES, CORRECT), tmp_path / "in.xlsx", out)
    assert out.read_text().splitlines()[1:] == ["1,#N/A,26:00:00,true", "0.1,x,0:01:30,false"]


def test_a_parquet_index_is_kept(tmp_path, out):
    frame = pd.DataFrame({"score": [1.0, 0.1]}, index=pd.Index(["p", "q"], name="id"))
    frame.to_parquet(tmp_path / "in.parquet")
    for target in (out, tmp_path / "out.parquet"):
        selective.apply_certificate(selective.certify(SCORES, CORRECT), tmp_path / "in.parquet", target)
    assert pd.read_csv(out).id.tolist() == pd.read_parquet(target).reset_index().id.tolist() == ["p", "q"]


def test_a_dotted_key_and_a_nested_one_are_both_kept(write, out):
    source = write('{"score": 1, "a.b": "flat", "a": {"b": "nested"}}', "in.jsonl")
    selective.apply_certificate(selective.certify(SCORES, CORRECT), source, out)
    assert out.read_text().splitlines()[1] == "1,flat,nested,true"


def test_the_command_counts_the_apostrophes(cli, write, out, tmp_path):
    selective.save_certificate(selective.certify(SCORES, CORRECT), tmp_path / "c.json")
    command = ["apply", tmp_path / "c.json", write("score,note\n1,=1+1\n"), "--output", out]
    assert "1 cell that a spreadsheet would run" in cli(*command).out
    assert "apostrophe" not in cli(*command, "--exact-cells").out and ",=1+1," in out.read_text()


def test_scores_below_the_range_abstain_and_are_called_another_scale(save, out):
    then, now = 100, 1
    certificate = selective.certify_file(save({"score": SCORES * then, "correct": CORRECT}))
    applied = selective.apply_certificate(certificate, save({"score": SCORES * now}), out)
    assert (applied.other_scale, "another scale" in applied.warnings[0]) == (True, True)
    assert not selective.apply_certificate(certificate, save({"score": SCORES * then * 0.95}), out).other_scale


def test_a_refused_group_abstains_and_is_counted_apart(save, out):
    sites = np.where(np.arange(3000) < 20, "small", "large")
    certificate = selective.certify_file(save(LAYOUTS["score"] | {"site": sites}), group="site")
    applied = selective.apply_certificate(certificate, save({"score": 1.0, "site": ["small", "large", "new"]}), out)
    assert (applied.accepted, applied.refused_group, applied.unseen_groups) == (1, 1, ("new",))
