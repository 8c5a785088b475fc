"""What a click picks, worked out from the zones as the browser does."""

import numpy as np
import pandas as pd
import pytest

from selective.charts.thresholds import ThresholdChart
from selective.core.inspection import inspect_threshold
from selective.core.samples.counts import count_rows
from selective.diagnostics.profile import profile_sample
from tests.support import calibrated_rows, certify_sample

pytestmark = pytest.mark.slow

WIDTH = 900


def clicked(drawing, x):
    low, high = next(each["value"] for each in drawing.spec["params"] if each["name"] == "x_extent")
    pixel = (high - low) / WIDTH
    zones = pd.concat([drawing.datasets[name].to_pandas() for name in ("points", "landmarks")])
    hit = (zones.left + zones.left_pixels * pixel <= x) & (x <= zones.right + zones.right_pixels * pixel)
    return float(zones[hit].exact.iloc[-1])


@pytest.mark.parametrize("spacing", ["linear", "rank"])
@pytest.mark.parametrize("lower_is_better", [False, True])
@pytest.mark.parametrize("digits", [1, 2, 9])
def test_the_certified_line_and_strip_pick_certified_thresholds(spacing, lower_is_better, digits):
    scores, correct = calibrated_rows(30_000)
    correct[(scores > 0.96) & (scores < 0.98) & (np.arange(len(scores)) % 4 == 0)] = False
    counts = count_rows(np.round(scores, digits) * (-1 if lower_is_better else 1), correct, None, lower_is_better)
    chart = ThresholdChart(profile_sample(counts), spacing)
    for method in ("sgr", "uniform"):
        certificate = certify_sample(counts, 0.1, 0.05, method)
        drawing = chart.certificate(certificate)
        assert clicked(drawing, drawing.datasets["marks"]["x"][0].as_py()) == certificate.threshold
    for strip in drawing.datasets["certified"].to_pylist():
        for x in np.linspace(strip["x"], strip["x2"], 25)[1:-1]:
            assert inspect_threshold(counts, certificate, clicked(drawing, x)).covered


def test_compared_methods_differ_in_colour_dash_and_label_row():
    counts = count_rows(*calibrated_rows(5000))
    certificates = [certify_sample(counts, 0.1, 0.05, method) for method in ("sgr", "scan", "uniform")]
    marks = ThresholdChart(profile_sample(counts), "linear").comparison(certificates).datasets["marks"].to_pandas()
    assert marks[["colour", "dash", "row"]].nunique().tolist() == [3, 3, 3]
