import numpy as np
import pytest
from scipy import stats

import selective
from selective.api.monitoring import monitor
from selective.charts.monitor import monitor_chart
from selective.charts.triage import triage_chart
from selective.core.delta import Delta
from selective.core.triage.certificate import certify_zones
from selective.core.triage.zones import review_shares
from tests.support import labelled_rows

# These logs are made for the picture, and are unlike their certificates' rows.
pytestmark = pytest.mark.filterwarnings("ignore:Not one of the", "ignore:Coverage is")

TARGETS = {"positive": 0.2, "negative": 0.1, "missed": 0.1}
CHANCES = np.random.default_rng(0).random(4000)
LABELS = np.random.default_rng(1).random(4000) < CHANCES
SCALES = {"plain": CHANCES, "crowded": CHANCES**40, "tied": np.round(CHANCES * 6) - 3, "huge": (CHANCES - 0.5) * 1e300}


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.slow
def test_the_picture_shows_the_certificate(scale):
    scores = SCALES[scale]
    counts = labelled_rows(scores, LABELS).binary_counts
    certificate = certify_zones(counts, TARGETS, Delta(0.05))
    drawn = {name: table.to_pandas() for name, table in triage_chart(counts, certificate).datasets.items()}
    shares = drawn["bars"]["share"]
    assert (shares[shares > 0].sum(), shares[shares < 0].sum()) == pytest.approx((1, -1))
    lower, upper = drawn["edges"]["x"]
    left = drawn["bars"]["x2"] <= lower
    assert shares[left & (shares > 0)].sum() <= (scores[LABELS] <= certificate.lower).mean() + 1e-12
    for name, threshold, edge in [("missed", certificate.lower, lower), ("positive", certificate.upper, upper)]:
        claim, curve = certificate.claims[name], drawn[name]
        (point,) = curve[curve["score"].map(float) == threshold].itertuples()
        assert point.rate == claim.errors / claim.among
        assert point.bound == pytest.approx(stats.beta.isf(claim.level, claim.errors + 1, claim.among - claim.errors))
        assert point.x >= edge if name == "positive" else point.x <= edge


@pytest.mark.parametrize(("scores", "labels"), [([0.5], [1]), ([0.5, 0.5], [0, 1]), ([0.1, 0.9], [0, 0])])
@pytest.mark.slow
def test_with_nothing_certified_everything_is_review(scores, labels):
    counts = labelled_rows(scores, labels).binary_counts
    assert triage_chart(counts, certify_zones(counts, TARGETS, Delta(0.05))).datasets["zones"]["label"].to_pylist() == [
        "Review"
    ]


@pytest.mark.slow
def test_the_budget_shows_what_each_target_would_leave():
    counts = labelled_rows(CHANCES, LABELS).binary_counts
    for name, curve in review_shares(counts, TARGETS, Delta(0.05, {"claims": 3})).items():
        for target in (0.03, 0.3, TARGETS[name]):
            assert curve[target] == certify_zones(counts, TARGETS | {name: target}, Delta(0.05)).review / 4000


@pytest.mark.slow
def test_a_period_without_labels_is_a_gap_in_the_rate_but_not_in_coverage():
    certificate = selective.certify([1], [1000], counts=[1000])
    days = ["2025-01-01", "2025-01-01", "2025-01-02", "2025-01-04"]
    result = monitor(certificate, [1, 0, 1, 1], days, correct=[45, 0, None, 20], counts=[50, 50, 9, 50], every="day")
    drawn = monitor_chart(result, "fdr").datasets
    periods = drawn["periods"].to_pydict()
    assert (periods["rate"], periods["coverage"]) == ([0.1, None, None, 0.6], [0.5, 1, None, 1])
    assert (periods["low"][0], periods["high"][0]) == pytest.approx(stats.binomtest(5, 50).proportion_ci())
    assert drawn["alarm"]["time"].to_pylist() == periods["time"][-1:]
