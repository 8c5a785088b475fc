import io
import re
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import numpy as np
import pandas as pd
import pytest

import selective
from selective.export.csv_text import curve_csv
from selective.wording import numbers
from tests.jobs.test_apply import CORRECT, SCORES
from tests.support import ROOT, certify_sample, read, recount, scores_csv

pytestmark = pytest.mark.slow

ODD = 'it\'s "odd"</script><b>'


@pytest.mark.parametrize("options", [{}, {"group": "site"}, {"epsilon": 0.0001}])
def test_the_report_is_self_contained_and_literal(tmp_path, options):
    pd.DataFrame({ODD: SCORES, "correct": CORRECT, "site": ODD}).to_csv(tmp_path / "<i>.csv", index=False)
    selective.certify_file(tmp_path / "<i>.csv", score=ODD, report=tmp_path / "r.html", **options)
    page = (tmp_path / "r.html").read_text("utf-8")
    assert not re.search(r"</?script|<b>|<i>|<link|<img|src=|href=", page)
    assert "&lt;/script&gt;" in page
    assert all(heading in page for heading in ("Assumptions", "Where δ went", "SHA-256"))
    chart = ElementTree.fromstring(re.search(r'id="chart">(<svg.*?</svg>)', page, re.DOTALL)[1])
    assert "Observed FDR" in list(chart.itertext())


def test_the_curve_has_exact_counts():
    counts = read(scores_csv(SCORES, CORRECT)).counts
    certificate = certify_sample(counts, 0.05, 0.05, "scan")
    curve = pd.read_csv(io.BytesIO(curve_csv(counts, certificate)), converters={"threshold": float})
    assert curve.threshold.tolist() == sorted(SCORES)
    assert (curve.errors[777], curve.accepted[777]) == recount(SCORES, CORRECT, curve.threshold[777])
    assert curve.threshold[curve.passes].min() == curve.threshold[curve.chosen].item() == certificate.threshold


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_a_shortened_threshold_accepts_the_same_rows(lower_is_better):
    scores = np.concatenate([SCORES[:300], -SCORES[:50] * 1e-9, 1 - SCORES[:50] * 1e-13])
    counts = read(scores_csv(scores, np.ones(400)), lower_is_better=lower_is_better, assume="true-labels").counts
    for score in scores:
        assert counts.at(counts.flip(float(numbers.short_threshold(score, counts)))) == counts.at(counts.flip(score))


def test_a_headline_has_no_sixteen_digits():
    written = ["0.68711", "0.99999135", "0.9999999996912345", "0.7837871234567891", "-1234.5678901234"]
    shown = ["0.68711", "0.99999135", "about 1 − 3.1e-10", "about 0.783787", "about -1234.57"]
    assert list(map(numbers.for_headline, written)) == shown


def test_rounding_never_flatters():
    assert (numbers.percent_up(0.0500001), numbers.percent(0.99996), numbers.percent(None)) == (
        "5.001%",
        "99.996%",
        "undefined",
    )
    assert (numbers.setting(0.001), numbers.confidence(1e-12)) == ("0.1%", "99.9999999999%")


@pytest.mark.skipif(sys.platform != "linux", reason="ulimit -v")
def test_a_limit_on_address_space_costs_the_charts_and_not_the_process(tmp_path):
    command = [sys.executable, "-m", "selective", "certify", "data/calibrated.csv", "--report", tmp_path / "r.html"]
    run = subprocess.run(["sh", "-c", 'ulimit -v 16000000; exec "$@"', "sh", *command], cwd=ROOT, capture_output=True)
    assert (run.returncode, "Charts cannot be drawn" in (tmp_path / "r.html").read_text("utf-8")) == (0, True)
