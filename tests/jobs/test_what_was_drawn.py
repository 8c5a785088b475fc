"""A result says no more than the way its rows were drawn allows."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import selective
from selective.cli import main
from selective.core.sheet import top_rank
from selective.export.certificate_json import from_json, to_json
from tests.support import ROOT, topics

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def binary(rows, seed):
    rng = np.random.default_rng(seed)
    risk = rng.random(rows)
    return pd.DataFrame({"id": range(rows), "score": risk}), 1 * (rng.random(rows) < risk**2)


def triage_sheet(**design):
    pool, truth = binary(20_000, 1)
    sheet = selective.sample_file(pool, budget=4000, seed=0, **design)
    return sheet.assign(label=truth[sheet.id])


@pytest.fixture(scope="module")
def triage():
    pool, truth = binary(4000, 0)
    return selective.triage_file(pool.assign(label=truth), max_missed=0.1)


def test_triage_is_not_checked_on_the_top_alone(triage):
    for top in (0.3, 0.9):
        with pytest.raises(selective.InputError, match=r"drawn only from|top alone"):
            selective.check_certificate(triage, triage_sheet(top=top))


def test_a_sheet_is_no_audit(triage):
    sheet = triage_sheet(rounds=4)
    with pytest.raises(selective.InputError, match="no audit"):
        selective.check_certificate(triage, sheet, audit_rate=0.6)
    for audit_rate in (None, 1):
        missed = selective.check_certificate(triage, sheet, audit_rate=audit_rate).claims["missed"]
        assert missed.upper == pytest.approx(stats.beta.isf(0.05 / 4, missed.errors + 1, missed.among - missed.errors))


@pytest.mark.parametrize("audit_rate", [0.05, 0.5])
def test_an_audit_tests_the_labelled_positives_against_their_own_chance(audit_rate):
    certificate = selective.triage([0.1, 0.9], [100, 900], counts=[9000, 1000], max_missed=0.4)
    chance = 0.4 * audit_rate / (0.4 * audit_rate + 1 - 0.4)

    def verdict(missed):
        rows = pd.DataFrame({"score": [0.1] * 2000 + [0.9] * 1000})
        rows["label"] = [1] * missed + [0] * (2000 - missed) + [1] * (1000 - missed) + [0] * missed
        return selective.check_certificate(certificate, rows, audit_rate=audit_rate, assume="random-labels").verdict

    # The last count that is supported, and the first that is violated.
    most, least = int(stats.binom.ppf(0.05, 1000, chance)) - 1, int(stats.binom.isf(0.05, 1000, chance)) + 1
    verdicts = [verdict(missed) for missed in (most, most + 1, least - 1, least)]
    assert verdicts == ["supported", "inconclusive", "inconclusive", "violated"]


def test_a_threshold_just_below_the_cut_is_not_checked(tmp_path, capsys):
    closeness = np.geomspace(1e-12, 1e-5, 4000)
    sheet = selective.sample_file(pd.DataFrame({"score": 1 - closeness}), budget=800, top=0.35, seed=0)
    sheet.assign(correct=[0, *[1] * 799]).to_csv(tmp_path / "sheet.csv", index=False)
    assert main(["check", str(tmp_path / "sheet.csv"), "--threshold", "0.999999"]) == 2
    assert "drawn only from" in capsys.readouterr().err
    assert main(["check", str(tmp_path / "sheet.csv"), "--threshold", repr(float(sheet.score.min()))]) == 0


@pytest.mark.parametrize(("share", "rows", "rank"), [(0.35, 10, 4), (0.07, 100, 7), (0.001, 10, 1), (0.999, 10, 10)])
def test_the_top_share_is_rounded_up(share, rows, rank):
    assert top_rank(share, rows) == rank


def sheet_of_topics(deleted):
    pool = topics(9000)
    sheet = selective.sample_file(pool.drop(columns="correct").assign(id=range(9000)), budget=3000, seed=0)
    return sheet.assign(correct=pool.correct.to_numpy()[sheet.id])[deleted:]


@pytest.mark.parametrize("options", [{}, {"group": "topic"}, {"group": "topic", "promise": "overall"}])
def test_deleted_rows_count_once_and_as_wrong(options):
    sheet = sheet_of_topics(deleted=10)
    certificate = selective.certify_file(sheet, epsilon=0.2, assume="deleted-wrong", **options)
    accepted = selective.apply_certificate(certificate, sheet).accepted
    wrong = sheet.correct == 0
    assert (certificate.rows, certificate.total_errors) == (3000, wrong.sum() + 10)
    assert (certificate.accepted, certificate.errors) == (accepted.sum() + 10, (accepted & wrong).sum() + 10)


def test_one_promise_is_tested_on_the_deleted_rows_too():
    options = {"epsilon": 0.15, "group": "topic", "promise": "overall", "assume": "deleted-wrong"}
    sheet = sheet_of_topics(deleted=300)
    assert selective.certify_file(sheet[["score", "topic", "correct"]], **options).certified
    assert not selective.certify_file(sheet, **options).certified


@pytest.mark.parametrize("options", [{}, {"group": "topic"}, {"group": "topic", "promise": "overall"}])
@pytest.mark.parametrize("credit", [{}, {"credit": "correct"}])
@pytest.mark.slow
def test_deleted_rows_can_violate_nothing(options, credit):
    certificate = selective.certify_file(topics(3000, seed=1), epsilon=0.25, **options)
    sheet = sheet_of_topics(deleted=800)
    check = selective.check_certificate(certificate, sheet, assume="deleted-wrong", **credit)
    assert (check.verdict, check.errors / check.accepted > 0.3) == ("inconclusive", True)
    worse = sheet.assign(correct=sheet.correct * (sheet.id % 5 == 0))
    assert selective.check_certificate(certificate, worse, assume="deleted-wrong", **credit).verdict == "violated"


def test_costs_say_what_was_searched_and_what_is_not_promised():
    rows = pd.read_csv(ROOT / "data" / "too_few_rows.csv")
    picked = selective.certify_file(rows, cost_wrong=10, cost_review=1, assume="true-labels")
    assert picked.costs.cost_at_epsilon > 1 and "The saving is not promised" in picked._repr_html_()
    refused = selective.certify_file(topics(300), cost_wrong=1e6, cost_review=1, epsilon=None)
    assert "none of the 24 targets that were tried, from 0.1% to 50%" in str(refused)


def by_language(seed, german_errors, rows=6000):
    """Two coarse scores, so that different rules have the same threshold."""
    rng = np.random.default_rng(seed)
    language = rng.choice(["en", "de"], rows)
    score, margin = rng.choice([0.5, 0.9], (2, rows))
    errors = np.where(np.maximum(score, margin) < 0.9, 0.4, np.where(language == "de", german_errors, 0.01))
    columns = {"id": range(rows), "language": language, "score": score, "margin": margin}
    return pd.DataFrame(columns | {"correct": 1 * (rng.random(rows) > errors), "date": "2026-01-05"})


def labelled_sheet(log, **design):
    sheet = selective.sample_file(log.drop(columns="correct"), budget=600, seed=1, **design)
    return sheet.assign(correct=log.correct[sheet.id].to_numpy())


BOTH_LANGUAGES = selective.certify_file(by_language(0, 0.01), score="score")
WORSE_IN_GERMAN = by_language(1, 0.15)


@pytest.mark.parametrize("use", [selective.check_certificate, selective.monitor_file])
def test_a_filtered_sheet_does_not_speak_for_the_other_rows(use):
    sheet = labelled_sheet(WORSE_IN_GERMAN, score="score", where={"language": "en"})
    for rows, more in ((sheet, {}), (WORSE_IN_GERMAN.drop(columns="correct"), {"labels": sheet})):
        with pytest.raises(selective.InputError, match="drawn only from rows where 'language' is 'en'") as asked:
            use(BOTH_LANGUAGES, rows, **more)
        assert use(BOTH_LANGUAGES, rows, **more, **asked.value.concern.remedies[0].changes).warnings == ()
    english = selective.certify_file(by_language(0, 0.01), score="score", where={"language": "en"})
    assert use(english, sheet).warnings == ()


def test_a_typed_threshold_names_the_filter_of_its_sheet(cli, write):
    sheet = write(labelled_sheet(WORSE_IN_GERMAN, score="score", where={"score>=": 0.9}).to_csv(index=False))
    run = cli("check", sheet, "--threshold", 0.5)
    assert (run.status, run.out) == (2, "") and "--where 'score>=0.9'" in run.err
    assert (
        "drawn where 'score' is at least '0.9'" in cli("check", sheet, "--threshold", 0.5, "--where", "score>=0.9").err
    )


def test_missed_positives_are_not_counted_on_a_sheet_without_the_low_scores(triage):
    where = {"score>=": 0.15}
    for typed in ({}, where):
        with pytest.raises(selective.InputError, match="cannot tell how many positives are missed"):
            selective.check_certificate(triage, triage_sheet(where=where), where=typed)


@pytest.mark.parametrize("use", [selective.check_certificate, selective.monitor_file])
def test_a_sheet_of_answers_serves_no_other_rule_with_the_same_threshold(use):
    english_only = selective.certify_file(by_language(2, 0.4), score="score", group="language")
    by_margin = selective.certify_file(by_language(0, 0.01), score="margin")
    for drawn_for in (english_only, by_margin):
        assert drawn_for.decision().cuts == [BOTH_LANGUAGES.threshold]
        sheet = labelled_sheet(WORSE_IN_GERMAN, certificate=drawn_for)
        with pytest.raises(selective.InputError, match="only check or monitor that certificate"):
            use(BOTH_LANGUAGES, sheet)
        reformatted = json.dumps(json.loads(to_json(drawn_for)), sort_keys=True)
        assert use(from_json(reformatted), sheet) == use(drawn_for, sheet)
    with pytest.raises(selective.InputError, match="on its own score"):
        use(by_margin, sheet, score="score")


def test_a_certificates_own_sheet_is_known_once_more_of_it_is_labelled():
    sheet = labelled_sheet(by_language(0, 0.01), score="score", rounds=2)
    certificate = selective.certify_file(sheet[:300], epsilon=0.1)
    with pytest.raises(selective.InputError, match="no new evidence"):
        selective.check_certificate(certificate, sheet.sort_values("id"))


def test_a_check_says_that_deleted_rows_count_as_wrong(cli, write):
    sheet = labelled_sheet(by_language(1, 0.01), score="score")[50:]
    assert "deleted" in selective.check_certificate(BOTH_LANGUAGES, sheet, assume="deleted-wrong").warnings[0]
    for command in (["check", "--threshold", 0.9], ["groups", "--group", "language", "--threshold", 0.9]):
        run = cli(*command, write(sheet.to_csv(index=False)), "--assume", "deleted-wrong")
        assert "counts 50 deleted rows as wrong" in run.err


def test_drawn_rows_without_a_score_count_against_the_monitors_coverage():
    log = by_language(1, 0.01)
    log.loc[::4, "score"] = np.nan
    sheet = labelled_sheet(log, score="score")
    watched = selective.monitor_file(BOTH_LANGUAGES, sheet, skip_bad_rows=True)
    assert (watched.periods[0].rows, watched.latest_coverage) == (6000, pytest.approx((sheet.score >= 0.9).mean()))


def test_a_wider_filter_does_not_replace_that_of_the_sheet():
    log = by_language(0, 0.01)
    sheet = labelled_sheet(log, score="score", where={"id<": 3000})
    for rows, more in ((sheet, {}), (log.drop(columns="correct"), {"labels": sheet})):
        certificate = selective.certify_file(rows, where={"id<": 5000}, **more)
        assert selective.apply_certificate(certificate, log).query("accepted").id.max() < 3000


def test_a_field_of_a_sheet_takes_no_other_expression():
    log = by_language(0, 0.01)
    sheet = labelled_sheet(log, score="sure", fields={"sure": "score"})
    with pytest.raises(selective.InputError, match="drawn with another expression"):
        selective.certify_file(sheet, fields={"sure": "margin"})
    assert selective.certify_file(sheet, fields={"sure": "score"}).rows == 600


def test_a_typed_filter_adds_to_that_of_the_certificate():
    early = selective.certify_file(by_language(0, 0.01), score="score", where={"id<": 3000})
    answered = selective.apply_certificate(early, WORSE_IN_GERMAN, where={"id>": 5}).query("accepted")
    assert 5 < answered.id.min() < answered.id.max() < 3000
    english = selective.certify_file(by_language(0, 0.01), score="score", where={"language": "en"})
    check = selective.check_certificate(english, WORSE_IN_GERMAN, where={"language!=": "fr"})
    assert check.accepted == len(WORSE_IN_GERMAN.query("language == 'en' and score >= 0.9"))


@pytest.mark.parametrize("use", [selective.check_certificate, selective.monitor_file])
def test_a_filtered_sheet_of_answers_does_not_speak_for_the_other_rows(use):
    sheet = labelled_sheet(WORSE_IN_GERMAN, certificate=BOTH_LANGUAGES, where={"language": "en"})
    with pytest.raises(selective.InputError, match="drawn only from rows where 'language' is 'en'"):
        use(BOTH_LANGUAGES, sheet)


def test_a_sheet_of_one_part_does_not_label_the_whole_log():
    log = WORSE_IN_GERMAN
    sheet = labelled_sheet(log[log.language == "en"], certificate=BOTH_LANGUAGES)
    with pytest.raises(selective.InputError, match="no random sample of the 6,000"):
        selective.monitor_file(BOTH_LANGUAGES, log.drop(columns="correct"), labels=sheet)


def test_sheets_of_the_same_days_must_be_drawn_alike():
    log = by_language(1, 0.01, rows=12_000)
    large, small, other = (
        labelled_sheet(part, certificate=BOTH_LANGUAGES) for part in (log[:8000], log[8000:10_000], log[10_000:])
    )
    with pytest.raises(selective.InputError, match="a larger share of its log"):
        selective.monitor_file(BOTH_LANGUAGES, [large, small])
    assert selective.monitor_file(BOTH_LANGUAGES, [small, other]).warnings == ()


TWO_WEEKS = by_language(1, 0.01).assign(date=np.repeat(["2026-01-05", "2026-01-12"], 3000))


def test_a_certificates_last_day_does_not_hide_the_later_ones():
    certificate = selective.certify_file(by_language(0, 0.01), score="score", where={"date<=": "2026-01-11"})
    with pytest.raises(selective.InputError, match="later rows count too") as asked:
        selective.check_certificate(certificate, TWO_WEEKS)
    kept = selective.check_certificate(certificate, TWO_WEEKS, **asked.value.concern.remedies[0].changes)
    every = selective.check_certificate(certificate, TWO_WEEKS, assume="same-population")
    assert (kept.rows, every.rows) == (3000, 6000)


def test_sheets_that_were_drawn_week_by_week_raise_no_question():
    days = TWO_WEEKS.date.unique()
    sheets = [labelled_sheet(TWO_WEEKS, certificate=BOTH_LANGUAGES, where={"date": day}) for day in days]
    watched = selective.monitor_file(BOTH_LANGUAGES, sheets)
    assert (len(watched.periods), watched.warnings) == (2, ())


@pytest.mark.parametrize("where", [{"hours_per_week<": 40}, {"customer_since>=": "2020-01-01"}])
def test_a_filter_that_only_sounds_like_a_period_is_asked_about(where):
    is_english = WORSE_IN_GERMAN.language == "en"
    log = WORSE_IN_GERMAN.assign(
        hours_per_week=np.where(is_english, 30, 50), customer_since=np.where(is_english, "2024-05-01", "2015-05-01")
    )
    with pytest.raises(selective.InputError, match="says nothing of any others"):
        selective.check_certificate(BOTH_LANGUAGES, labelled_sheet(log, score="score", where=where))
