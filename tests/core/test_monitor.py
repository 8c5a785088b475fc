import warnings
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

import selective
from selective.api.monitoring import monitor
from selective.api.triaging import triage
from selective.core.errors import InputError
from selective.core.monitor.alarms import evidence
from selective.core.samples.rows import checked_rows
from selective.core.samples.units import sample_of
from tests.support import certify_sample

# These small logs are made for the arithmetic, and are unlike their certificates' rows.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Not one of the",
    "ignore:Coverage is",
    "ignore:No answer has a label",
    "ignore:No labelled row bears",
    "ignore:There are no rows between",
)

MONDAY = np.datetime64("2025-01-06")
with warnings.catch_warnings(action="ignore"):
    SINGLE = selective.certify(np.ones(500), np.ones(500), method="uniform")
    GROUPS = selective.certify_groups(np.ones(1001), np.ones(1001), ["a", "b"] * 500 + ["refused"], method="uniform")
WEIGHTED = certify_sample(sample_of(checked_rows([1] * 500, [1] * 500, weights=[1, 2] * 250)), 0.05, 0.05, None)
SCORES = np.linspace(0, 1, 3001)
TRIAGE = triage(SCORES, SCORES > 0.5, epsilon_positive=0.1, epsilon_negative=0.1, max_missed=0.2)
TRIAGE = replace(TRIAGE, lower=0.2, upper=0.8)


def weekly(errors, accepted, certificate=SINGLE, **options):
    weeks, right = MONDAY + 7 * np.arange(len(errors)), np.subtract(accepted, errors)
    return monitor(certificate, np.ones(len(errors)), weeks, correct=right, counts=accepted, **options)


def by_the_formula(errors, accepted, epsilon):
    odds = np.array([1.25, 1.5, 2, 4, 8]) * epsilon / (1 - epsilon)
    q, bets = odds / (1 + odds), 0
    for t, (k, m) in enumerate(zip(errors, accepted, strict=True), 1):
        bets = (bets + 50 / ((t + 49) * (t + 50))) * (q / epsilon) ** k * ((1 - q) / (1 - epsilon)) ** (m - k)
        yield bets.mean() + 50 / (t + 50)


def test_the_reference_values():
    result = weekly([3, 5, 4, 0, 12, 15, 14], [100, 110, 90, 0, 100, 120, 100])
    expected = [0.9839627742461078, 0.9692497058950641, 0.9541867315206686, 0.9541867315206686, 1.4156255230851569]
    expected += [32.3695793623339, 4206.849386003245]
    assert [period.evidence for period in result.periods] == pytest.approx(expected, rel=1e-10)
    assert result.alarm == date(2025, 2, 10)
    assert str(result).startswith("Alarm since the week of 2025-02-10")


@pytest.mark.parametrize("epsilon", [0.001, 0.05, 0.7])
def test_the_evidence_follows_the_recursion(epsilon):
    rng = np.random.default_rng(0)
    accepted = rng.integers(60, size=300)
    errors = rng.binomial(accepted, epsilon * np.linspace(0.5, 1.3, 300))
    found = evidence(errors[None], accepted[None], np.array([epsilon]))[0]
    assert found == pytest.approx(list(by_the_formula(errors, accepted, epsilon)), rel=1e-9)


@pytest.mark.parametrize("rows", [1, 10, 1000])
@pytest.mark.slow
def test_false_alarms_stay_within_delta_at_the_edge_of_the_claim(rows):
    accepted = np.full((1500, 400), rows)
    errors = np.random.default_rng(rows).binomial(accepted, 0.1)
    alarmed = evidence(errors, accepted, np.full(1500, 0.1)).max(axis=1) >= 1 / 0.2
    assert 0 < alarmed.mean() <= 0.2


def test_looking_at_unfinished_periods_stays_within_delta():
    runs, weeks = 1000, 20
    daily = np.random.default_rng(0).binomial(15, 0.1, (runs, weeks, 7)).cumsum(axis=2)
    alarmed = np.zeros(runs, dtype=bool)
    for week, day in np.ndindex(weeks, 7):
        errors = np.column_stack([daily[:, :week, -1], daily[:, week, day]])
        accepted = np.broadcast_to([105] * week + [15 * (day + 1)], errors.shape)
        alarmed |= evidence(errors, accepted, np.full(runs, 0.1))[:, -1] >= 1 / 0.2
    assert 0 < alarmed.mean() <= 0.2


def test_huge_counts_give_finite_evidence_and_a_late_change_is_caught():
    result = weekly([10**7] * 200 + [10**8], [10**9] * 201)
    assert result.alarm == result.periods[-1].start
    assert np.isfinite([period.evidence for period in result.periods]).all()


def test_no_alarm_is_not_worded_as_health():
    text = weekly([0, 0], [1000, 1000])._repr_html_()
    assert "No alarm in 2 weeks" in text
    assert "no proof" in text
    assert "hold" not in text


@pytest.mark.parametrize(
    ("every", "starts", "rows"),
    [
        ("week", ["2024-12-23", "2024-12-30", "2025-01-06", "2025-01-13"], [1, 2, 0, 1]),
        ("month", ["2024-12-01", "2025-01-01"], [2, 2]),
    ],
)
def test_periods_follow_the_calendar_in_any_row_order(every, starts, rows):
    times = ["2025-01-13", "2024-12-29 23:59", "2025-01-05", "2024-12-30"]
    result = monitor(SINGLE, [1] * 4, times, correct=[1] * 4, every=every)
    assert [(str(period.start), period.rows) for period in result.periods] == list(zip(starts, rows, strict=True))


def test_unlabelled_and_unanswered_rows_inform_coverage_only():
    result = monitor(SINGLE, [1, 1, 1, 0, None], [MONDAY] * 5, correct=[0, 1, None, 0, 0])
    (period,) = result.periods
    assert (period.rows, period.answered, period.accepted, period.errors) == (5, 3, 2, 1)
    assert period.evidence == weekly([1], [2]).periods[0].evidence
    assert "No answer has a label" in monitor(SINGLE, [1], [MONDAY], correct=[None]).warnings[0]


def test_groups_share_delta_even_with_those_that_have_no_rows():
    errors, accepted = [3, 5, 4, 0, 12, 15, 14], [100, 110, 90, 0, 100, 120, 100]
    result = weekly(errors, accepted, GROUPS, groups=["b"] * 7)
    # The sixth week's evidence of 32 is enough for one claim, but not for two.
    assert (result.alarm_at, result.alarm) == (40, date(2025, 2, 17))
    assert {name: claim.alarm for name, claim in result.claims.items()} == {"a": None, "b": result.alarm}
    assert "'a'" in result.warnings[0]
    others = weekly([50, 50], [50, 50], GROUPS, groups=["refused", "unseen"])
    assert (others.alarm, [(period.rows, period.answered) for period in others.periods]) == (None, [(50, 0)] * 2)


def test_each_claim_of_triage_has_its_own_counts():
    result = monitor(TRIAGE, [0.1, 0.5, 0.9], [MONDAY] * 3, positive=[8, 2, 10], counts=[200, 30, 60], audit_rate=1)
    counts = {name: (claim.periods[0].errors, claim.periods[0].accepted) for name, claim in result.claims.items()}
    assert counts == {"positive": (50, 60), "negative": (8, 200), "missed": (8, 20)}
    assert result.claims["missed"].periods[0].evidence == pytest.approx(next(by_the_formula([8], [20], 0.2)))
    assert (result.periods[0].rows, result.periods[0].answered, result.periods[0].errors) == (290, 260, 58)
    assert result.alarm_at == 60
    assert str(result).endswith("more than 10% of the rows called positive are negative.")


def test_labels_that_come_only_from_review_are_noticed():
    labels = np.where(SCORES > 0.2, SCORES > 0.5, np.nan)
    with pytest.raises(InputError, match="audit_rate"):
        monitor(TRIAGE, SCORES, [MONDAY] * 3001, positive=labels)
    labels = np.where(np.arange(3001) % 3, SCORES > 0.5, np.nan)
    assert monitor(TRIAGE, SCORES, [MONDAY] * 3001, positive=labels, audit_rate=1).periods[0].rows == 3001


def test_a_fall_in_coverage_is_noticed_without_labels_but_is_no_alarm():
    weeks = np.repeat(MONDAY + 7 * np.arange(40), 50)
    result = monitor(SINGLE, (weeks < weeks[-100]) * 1.0, weeks, correct=[None] * 2000)
    assert result.alarm is None
    assert result.warnings[1].startswith("Coverage is 50% in the latest 200 rows, but was 100%")


def test_a_stray_early_date_is_noticed():
    assert "no rows between" in monitor(SINGLE, [1, 1], ["2015-01-06", "2025-01-06"], correct=[1, 1]).warnings[0]


@pytest.mark.parametrize(
    ("certificate", "times", "options", "message"),
    [
        (SINGLE, [MONDAY], {"correct": [0.5]}, "correct must hold 0 and 1"),
        (SINGLE, [MONDAY], {"positive": [1]}, "Give correct"),
        (TRIAGE, [MONDAY], {"correct": [1]}, "Give positive"),
        (GROUPS, [MONDAY], {"correct": [1]}, "each row's group"),
        (SINGLE, [MONDAY], {"correct": [1], "groups": ["a"]}, "no groups"),
        (SINGLE, ["soon"], {"correct": [1]}, "position 0 holds soon"),
        (SINGLE, ["01/02/2025"], {"correct": [1]}, "date_order='dmy'"),
        (SINGLE, [MONDAY] * 2, {"correct": [1]}, "times has 2"),
        (SINGLE, [MONDAY], {"correct": [3], "counts": [2]}, "cannot exceed"),
        (SINGLE, [MONDAY], {"correct": [1], "every": "year"}, "every must be"),
        (selective.certify([1], [1]), [MONDAY], {"correct": [1]}, "no rule to use"),
        (WEIGHTED, [MONDAY], {"correct": [1]}, "unweighted"),
        ("certificate.json", [MONDAY], {"correct": [1]}, "load_certificate"),
    ],
)
def test_bad_input_is_named(certificate, times, options, message):
    with pytest.raises(selective.InputError, match=message):
        monitor(certificate, [1], times, **options)
