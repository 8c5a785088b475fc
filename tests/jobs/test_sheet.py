import json
import shlex
import warnings

import numpy as np
import pandas as pd
import pytest

import selective
from selective.export.certificate_json import from_json, to_json
from tests.support import calibrated_rows, consistent_with_at_most

ROWS = 20_000


@pytest.fixture(scope="module")
def truth():
    scores, correct = calibrated_rows(ROWS, digits=5)
    site = np.random.default_rng(1).choice(["north", "south"], ROWS)
    return pd.DataFrame({"id": np.arange(ROWS), "confidence": scores, "site": site, "right": 1.0 * correct})


@pytest.fixture(scope="module")
def pool(truth):
    return truth.drop(columns="right")


def filled(sheet, truth, rows=None):
    sheet = sheet.copy()
    grades = truth.right.to_numpy()[sheet.id.astype(int)]
    sheet["correct"] = np.where(np.arange(len(sheet)) < (len(sheet) if rows is None else rows), grades, np.nan)
    return sheet


def claim(certificate):
    return certificate.threshold, certificate.rows, certificate.errors, certificate.level, certificate.coverage


def test_the_draw_is_random_repeatable_and_cut_into_doubling_rounds(pool, cli, write, tmp_path):
    path = write(pool.sort_values("confidence").to_csv(index=False))

    def draw(name, *flags):
        assert cli("sample", path, "--budget", 1001, "--rounds", 4, "--output", tmp_path / name, *flags).status == 0
        return (pd.read_csv if name.endswith("csv") else pd.read_parquet)(tmp_path / name)

    sheet = draw("a.csv", "--seed", 3)
    assert sheet.equals(draw("b.csv", "--seed", 3))
    assert sheet.id.tolist() == draw("c.parquet", "--seed", 3).id.astype(int).tolist()
    assert draw("d.csv").id.tolist() != draw("e.csv").id.tolist()
    assert sheet.id.is_unique and sheet.correct.isna().all()
    assert list(sheet.columns[:4]) == [*pool.columns, "correct"]
    assert sheet.selective_round.value_counts(sort=False).to_dict() == {
        "1 of 4": 126,
        "2 of 4": 125,
        "3 of 4": 250,
        "4 of 4": 500,
    }
    assert abs(np.corrcoef(np.arange(1001), sheet.confidence)[0, 1]) < 0.1
    assert abs(sheet.confidence.mean() - pool.confidence.mean()) < 0.015


def test_a_budget_above_the_pool_takes_it_all(pool):
    with pytest.warns(UserWarning, match="only 50 rows"):
        assert sorted(selective.sample_file(pool[:50], budget=80).id) == list(range(50))


@pytest.mark.parametrize("method", ["sgr", "scan", "uniform", "walk"])
def test_the_best_complete_look_is_kept_each_at_its_share(pool, truth, method):
    sheet = filled(selective.sample_file(pool, budget=4000, rounds=4, seed=0), truth, 2500)
    certificate = selective.certify_file(sheet, epsilon=0.08, method=method)
    looks = [
        selective.certify(sheet.confidence[:n], sheet.correct[:n], epsilon=0.08, delta=0.05 / 4, method=method)
        for n in (2000, 1000, 500)
    ]
    assert claim(certificate) == claim(min(filter(lambda each: each.certified, looks), key=lambda each: each.threshold))
    assert (certificate.delta, certificate.design.complete, certificate.design.left) == (0.05, 3, 1500)
    assert from_json(to_json(certificate)) == certificate


def test_a_later_round_cannot_take_a_certificate_away(pool, truth):
    sheet = filled(selective.sample_file(pool, budget=2000, rounds=2, seed=0), truth)
    sheet.loc[1000:, "correct"] = 0
    certificate = selective.certify_file(sheet, epsilon=0.1, assume="like-rounds")
    assert (certificate.certified, certificate.rows, certificate.design.look) == (True, 1000, 1)


@pytest.mark.slow
def test_the_design_survives_a_spreadsheet(pool, truth, tmp_path):
    sheet = filled(selective.sample_file(pool, budget=2000, rounds=3, top=0.6, seed=0), truth, 1000)
    expected = claim(selective.certify_file(sheet))
    assert expected[0]
    edited = sheet.sort_values("confidence").assign(notes="seen", score=sheet.correct)
    edited.to_excel(tmp_path / "sheet.xlsx", index=False)
    edited[:].rename(columns=str.upper).to_csv(tmp_path / "sheet.csv", sep=";", decimal=",", index=False)
    for data in (tmp_path / "sheet.xlsx", tmp_path / "sheet.csv", sheet[:1000]):
        certificate = selective.certify_file(data)
        assert (claim(certificate), certificate.design.left) == (expected, 1000)


@pytest.mark.filterwarnings("ignore:.label. came with the pool")
def test_an_added_label_grades_the_rows_and_the_pools_own_does_not(pool, truth):
    answers = np.random.default_rng(0).choice(["cat", "dog", "bird"], ROWS)
    sheet = selective.sample_file(pool.assign(label=answers), budget=1000, seed=0)
    assert selective.certify_file(sheet).design.left == 1000
    graded = filled(sheet, truth)
    other = sheet.label.map({"cat": "dog", "dog": "bird", "bird": "cat"})
    labelled = sheet.assign(true_label=np.where(graded.correct == 1, sheet.label, other))
    assert claim(selective.certify_file(labelled, epsilon=0.1)) == claim(selective.certify_file(graded, epsilon=0.1))


@pytest.mark.slow
def test_the_command_answers_in_three_ways(pool, truth, cli, write):
    sheet = selective.sample_file(pool, budget=1600, rounds=4, seed=0)

    def certify(rows, *flags):
        return cli("certify", write(rows.to_csv(index=False)), "--method", "uniform", *flags)

    fresh, early = certify(filled(sheet, truth, 30)), certify(filled(sheet, truth, 230), "--epsilon", 0.025)
    assert (fresh.status, early.status) == (3, 3)
    assert "Label the 170 rows left in round 1 of 4" in fresh.out
    assert "Label the 170 rows left in round 2 of 4" in early.out
    assert not from_json(certify(sheet, "--json").out).certified
    hopeless = certify(filled(sheet, truth.assign(right=truth.id % 2), 200))
    assert (hopeless.status, "remaining rounds are unlikely to help" in hopeless.out) == (3, True)
    assert certify(filled(sheet, truth), "--epsilon", 0.1).status == 0


def test_a_deleted_row_is_a_question_and_can_count_as_wrong(pool, truth):
    sheet = filled(selective.sample_file(pool, budget=2000, rounds=2, seed=0), truth, 1000)
    with pytest.raises(selective.InputError, match=r"lacks 2 rows.*selective_row 4, 8\."):
        selective.certify_file(sheet.drop([3, 7, 1500]))
    counted = selective.certify_file(sheet.drop([3, 7]), epsilon=0.1, method="scan", assume="deleted-wrong")
    sheet.loc[[3, 7], ["confidence", "correct"]] = [1.0, 0]
    by_hand = selective.certify(sheet.confidence[:1000], sheet.correct[:1000], epsilon=0.1, delta=0.025, method="scan")
    assert claim(counted) == claim(by_hand)


def test_no_row_of_a_sheet_can_be_skipped_for_its_grade(pool, truth):
    sheet = filled(selective.sample_file(pool, budget=1000, seed=0), truth).astype({"correct": object})
    sheet.loc[5, "correct"] = "unclear"
    with pytest.raises(selective.InputError) as raised:
        selective.certify_file(sheet)
    assert "skip_bad_rows" not in str(raised.value)
    with pytest.raises(selective.InputError, match="would be left out"):
        selective.certify_file(sheet, skip_bad_rows=True, assume="left-out")
    assert selective.certify_file(sheet, grades={"unclear": False}).rows == 1000


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sheet: pd.concat([sheet, sheet[:1]]), "repeats a row"),
        (lambda sheet: pd.concat([sheet, sheet[["id", "confidence", "correct"]][:5]]), "cannot be added"),
        (lambda sheet: sheet.drop(columns="selective_design"), "has lost 'selective_design'"),
        (lambda sheet: sheet.assign(selective_round="1 of 1"), "does not go with"),
        (lambda sheet: sheet.assign(selective_design="{}"), "damaged"),
        (lambda sheet: sheet.assign(selective_pool_rows=sheet.selective_row), "differ in"),
        (lambda sheet: sheet.assign(confidence=sheet.confidence - 0.2), "no longer"),
    ],
)
def test_an_altered_sheet_is_refused(pool, truth, change, message):
    sheet = filled(selective.sample_file(pool, budget=400, rounds=2, top=0.5, seed=0), truth)
    with pytest.raises(selective.InputError, match=message):
        selective.certify_file(change(sheet))


@pytest.mark.parametrize("keywords", [{}, {"group": "site"}, {"credit": "correct"}])
@pytest.mark.parametrize("lower", [False, True])
def test_with_a_top_share_coverage_is_the_pools(pool, truth, keywords, lower):
    pool = pool.assign(confidence=pool.confidence.round(2).mask(pool.id % 10 == 0) * (-1 if lower else 1))
    sheet = filled(selective.sample_file(pool, budget=2000, top=0.35, seed=0, lower_is_better=lower), truth)
    certificate = selective.certify_file(sheet, **keywords)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        answered = selective.apply_certificate(certificate, pool).accepted.mean()
    assert 0.3 < answered < 0.4
    assert certificate.coverage == pytest.approx(answered, abs=0.01)
    assert from_json(to_json(certificate)) == certificate


def test_the_curve_of_a_top_sheet_ends_at_its_share(pool, truth, cli, write, tmp_path):
    sheet = filled(selective.sample_file(pool, budget=500, top=0.35, seed=0), truth)
    cli("certify", write(sheet.to_csv(index=False)), "--curve", tmp_path / "curve.csv")
    assert pd.read_csv(tmp_path / "curve.csv").coverage.max() == pytest.approx(0.35, abs=0.001)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"score": "margin"}, "another score"),
        ({"candidates": ["confidence", "margin"]}, "another score"),
        ({"lower_is_better": True}, "another score"),
        ({"where": {"site": "north"}}, "whole pool"),
        ({"model": "site"}, "whole pool"),
        ({"cluster": "site"}, "does not cover clusters"),
        ({"weight": "margin"}, "does not cover weights"),
    ],
)
def test_what_the_design_does_not_cover_is_refused(pool, truth, keywords, message):
    sheet = selective.sample_file(pool.assign(margin=pool.confidence**2), budget=500, top=0.5, score="confidence")
    with pytest.raises(selective.InputError, match=message):
        selective.certify_file(filled(sheet, truth), **keywords)


def test_a_top_sheet_cannot_check_a_threshold_below_its_cut(pool, truth, cli, write):
    path = write(filled(selective.sample_file(pool, budget=500, top=0.3, seed=0), truth).to_csv(index=False))
    assert "says nothing of the less confident" in cli("check", path, "--threshold", 0.6).err
    assert cli("check", path, "--threshold", 0.995, "--json").json()["coverage"] < 0.3


@pytest.mark.slow
def test_candidates_and_groups_share_delta_with_the_rounds(pool, truth):
    sheet = selective.sample_file(pool.assign(margin=-pool.id), budget=4000, rounds=2, seed=0)
    sheet = filled(sheet, truth, 2000)
    best = selective.certify_file(sheet, epsilon=0.1, method="scan", candidates=["margin", "confidence"])
    groups = selective.certify_file(sheet, epsilon=0.1, method="scan", group="site", score="confidence")
    assert (best.chosen, best.level) == ("confidence", pytest.approx(0.05 / 2 / 2 / 2000))
    assert (groups.groups["north"].delta, groups.groups["north"].shared_delta.share) == (0.05 / 2, 0.05 / 2 / 2)
    for certificate in (best, groups):
        assert from_json(to_json(certificate)) == certificate
    edited = json.loads(to_json(groups)) | {"design": None}
    with pytest.raises(selective.InputError, match="edited"):
        from_json(json.dumps(edited))


@pytest.mark.parametrize("columns", [["id", "confidence"], ["confidence"]])
def test_after_a_refusal_the_commands_own_advice_leads_to_a_certificate(
    truth, cli, write, tmp_path, monkeypatch, columns
):
    monkeypatch.chdir(tmp_path)
    truth = truth.drop_duplicates("confidence")
    first = truth.sample(100, random_state=0)
    write(truth[columns].to_csv(index=False), "POOL")
    refusal = cli("certify", write(first[[*columns, "right"]].to_csv(index=False)), "--epsilon", 0.06)
    assert "voids the guarantee" in refusal.out
    assert cli(*shlex.split(refusal.out.split("in rounds: selective")[1].splitlines()[0]), "--seed", 1).status == 0
    sheet = pd.read_csv("more.csv")
    assert sheet.groupby("selective_round").size().tolist() == [100, 100, 200, 400]
    assert sheet.confidence.is_unique
    assert sheet.correct[:100].tolist() == first.right.tolist()
    assert "the 100 rows left in round 2 of 4" in cli("certify", "more.csv", "--epsilon", 0.08).out
    sheet["correct"] = sheet.confidence.map(truth.set_index("confidence").right)
    assert selective.certify_file(sheet, epsilon=0.08, method="uniform").certified


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"budget": 0},
        {"budget": 2.5},
        {"budget": 3, "rounds": 4},
        {"budget": 9, "top": 35},
        {"budget": 9, "seed": -1},
    ],
)
def test_a_design_that_makes_no_sense_is_refused(pool, keywords):
    with pytest.raises(selective.InputError):
        selective.sample_file(pool, **keywords)


def test_after_takes_no_size(pool, truth):
    with pytest.raises(selective.InputError, match="rounds are fixed"):
        selective.sample_file(pool, after=truth[:100], budget=500)


def test_a_file_without_an_outcome_leads_to_the_sheet(pool, cli, write):
    for rows in (pool, pool.assign(correct=None)):
        assert "selective sample FILE" in cli("certify", write(rows.to_csv(index=False))).err
        with pytest.raises(selective.InputError, match="sample_file"):
            selective.certify_file(rows)


@pytest.mark.slow
@pytest.mark.parametrize(("top", "digits"), [(None, 9), (0.5, 9), (0.35, 1)], ids=["rounds", "top", "ties"])
def test_stopping_at_the_first_certificate_is_false_in_at_most_delta_of_runs(top, digits):
    """Every threshold's FDR is just above ε, so every certificate is false."""
    rng, epsilon, delta, runs = np.random.default_rng(0), 0.3, 0.2, 60
    pool = pd.DataFrame({"score": rng.random(3000).round(digits)})
    false = naive = 0
    for seed in range(runs):
        sheet = selective.sample_file(pool, budget=200, rounds=4, top=top, seed=seed)
        grades = 1.0 * (rng.random(200) > epsilon + 0.001)
        settings = {"epsilon": epsilon, "delta": delta, "method": "uniform"}
        steps = range(25, 201, 25)
        parts = (sheet.assign(correct=np.where(np.arange(200) < done, grades, np.nan)) for done in steps)
        false += any(selective.certify_file(part, **settings).certified for part in parts)
        naive += any(selective.certify(sheet.score[:done], grades[:done], **settings).certified for done in steps)
    assert false <= delta * runs
    assert false < naive
    assert digits == 1 or not consistent_with_at_most(naive, runs, delta)


def test_a_threshold_at_the_cut_is_not_shortened_into_the_rest_of_the_pool(cli, write):
    pool = pd.DataFrame({"score": 1 - np.random.default_rng(0).random(5000) / 1e4})
    sheet = selective.sample_file(pool, budget=300, top=0.2, seed=0).assign(correct=1)
    shown = (
        cli("certify", write(sheet.to_csv(index=False)), "--method", "uniform", "--assume", "true-labels")
        .out.split("score ≥ ")[1]
        .split()[0]
    )
    assert (pool.score >= float(shown)).mean() <= 0.2
