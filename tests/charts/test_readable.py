import numpy as np

import selective
from selective.charts.groups import groups_chart
from selective.charts.risk_coverage import risk_coverage
from selective.core.samples.counts import count_rows
from selective.diagnostics.profile import profile_sample
from tests.support import calibrated_rows


def test_one_wrong_top_row_does_not_flatten_the_risk():
    scores, correct = calibrated_rows(5000)
    correct[scores.argmax()] = False
    drawing = risk_coverage(profile_sample(count_rows(scores, correct)), selective.certify(scores, correct))
    assert 0.09 < drawing.datasets["curve"].to_pandas().fdr.max() < 0.2


def test_long_group_names_are_told_apart():
    names = [f"Customer support, enterprise accounts, region {end} of the northern division" for end in ("one", "two")]
    checks = selective.describe_groups([1, 1], [1, 0], np.array(names), threshold=0)
    labels = groups_chart(checks, 0.05).spec["params"][0]["value"]
    assert len(set(labels)) == 2 and max(map(len, labels)) <= 30
