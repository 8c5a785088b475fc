import numpy as np
import pytest

from selective.charts.axis import rank_labels, readable_spacing
from selective.charts.thresholds import ThresholdChart
from selective.core.bounds import upper_bound
from selective.core.samples.counts import count_rows
from selective.diagnostics.profile import profile_sample
from tests.support import calibrated_rows, certify_sample

SCORES, CORRECT = calibrated_rows(50_000)
PROFILE = profile_sample(count_rows(SCORES, CORRECT))


def drawn(epsilon=0.05, method="sgr", spacing="linear", profile=PROFILE):
    certificate = certify_sample(profile.counts, epsilon, 0.05, method)
    return certificate, ThresholdChart(profile, spacing).certificate(certificate)


@pytest.mark.parametrize("method", ["sgr", "scan", "uniform"])
@pytest.mark.slow
def test_the_thinned_curve_keeps_the_threshold_with_the_methods_own_bound(method):
    certificate, drawing = drawn(method=method)
    curve = drawing.datasets["curve"].to_pandas()
    point = curve[curve.x == certificate.threshold]
    assert len(curve) < 700
    assert point.fdr.item() == certificate.errors / certificate.accepted
    assert point.bound0.item() == upper_bound(certificate.errors, certificate.accepted, certificate.level)
    assert (len(drawing.datasets["certified"].to_pandas()) > 0) == (method != "sgr")


def test_the_climb_of_the_bound_does_not_flatten_the_chart():
    datasets = drawn()[1].datasets
    assert datasets["curve"].to_pandas().bound0.max() < 0.2 < 0.9 < datasets["points"].to_pandas().full0.max()


def test_a_new_epsilon_changes_only_the_data():
    assert drawn(0.05)[1].spec == drawn(0.07)[1].spec


def test_crowded_scores_get_the_rank_axis_with_distinct_labels():
    crowded = profile_sample(count_rows(1 - (1 - SCORES) ** 6, CORRECT))
    assert (readable_spacing(PROFILE), readable_spacing(crowded)) == ("linear", "rank")
    ticks = [float(label) for label in rank_labels(crowded.counts)[:800:100]]
    assert ticks == sorted(set(ticks))
    certificate, drawing = drawn(spacing="rank", profile=crowded)
    assert drawing.datasets["marks"].to_pandas().x.item() == pytest.approx(1 - certificate.coverage)


@pytest.mark.slow
def test_certified_thresholds_may_have_gaps():
    scores = np.arange(10_000.0)
    profile = profile_sample(count_rows(scores, (scores // 100 != 89) & (scores > 1000)))
    ranges = drawn(method="uniform", profile=profile)[1].datasets["certified"].to_pandas()
    assert len(ranges) == 2
    assert not ((ranges.x <= 8900) & (ranges.x2 >= 8900)).any()
