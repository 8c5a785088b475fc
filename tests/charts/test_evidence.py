"""The charts of other evidence, against sums worked out here."""

import json

import numpy as np
import pytest
import vl_convert

import selective
from selective.api.curves import chart
from selective.charts.candidates import candidates_chart
from selective.charts.drawing import standalone
from selective.charts.risk_coverage import risk_coverage
from selective.charts.thresholds import ThresholdChart
from selective.core.certifying import certify_best
from selective.core.check import check_sample
from selective.core.delta import Delta
from selective.core.samples.rows import checked_rows
from selective.core.samples.units import sample_of
from selective.diagnostics.profile import profile_sample
from tests.support import calibrated_rows, certify_sample, labelled_rows

pytestmark = pytest.mark.slow

SCORES, CORRECT = calibrated_rows(4000)
RNG = np.random.default_rng(1)
WEIGHTS = np.where(SCORES < 0.8, 4.0, 1.0)
JUDGE = (CORRECT | (RNG.random(4000) < 0.3)).astype(float)
KINDS = {
    "weights": {"correct": CORRECT, "weights": WEIGHTS},
    "clusters": {"correct": CORRECT, "clusters": np.arange(4000) // 4},
    "credit": {"correct": np.where(CORRECT, 1, 0.25), "partial_credit": True},
    # The most confident rows have no true label, so the FDR is undefined there.
    "judge": {"correct": np.where((RNG.random(4000) < 0.4) & (SCORES < 0.9999), CORRECT, np.nan), "judge": JUDGE},
}


def drawn(kind):
    sample = sample_of(checked_rows(SCORES, **KINDS[kind]))
    profile, certificate = profile_sample(sample), certify_sample(sample, 0.1, 0.05, None)
    return profile, certificate, ThresholdChart(profile, "linear").certificate(certificate).datasets


@pytest.mark.parametrize("kind", KINDS)
def test_the_bound_is_drawn_where_walk_tested_and_is_under_epsilon_where_it_passed(kind):
    profile, certificate, datasets = drawn(kind)
    dots, curve = datasets["dots"].to_pandas(), datasets["curve"].to_pandas()
    passed = {stop.threshold for stop in certificate.tested if stop.passed}
    assert set(dots.x[dots.bound <= 0.1]) == set(dots.x[dots.passed]) == passed != set()
    assert set(datasets["certified"]["x"].to_pylist()) == passed
    assert {repr(each) for each in passed} <= set(datasets["landmarks"]["exact"].to_pylist())
    assert "bound0" not in curve
    assert curve.fdr[curve.x == certificate.threshold].item() == certificate.fdr
    assert not profile.rises_tested


def test_weights_shape_the_fdr_the_coverage_and_the_areas():
    profile, certificate, datasets = drawn("weights")
    for point in datasets["points"].to_pylist()[::40]:
        assert point["coverage"] == pytest.approx(WEIGHTS[point["x"] <= SCORES].sum() / WEIGHTS.sum())
    for point in datasets["curve"].to_pandas().dropna().to_dict("records")[10::40]:
        kept = point["x"] <= SCORES
        assert point["fdr"] == pytest.approx(np.average(~CORRECT[kept], weights=WEIGHTS[kept]))
    repeated = profile_sample(sample_of(checked_rows(SCORES, CORRECT, counts=WEIGHTS)))
    assert (profile.aurc, profile.augrc) == pytest.approx((repeated.aurc, repeated.augrc))
    (chosen,) = risk_coverage(profile, certificate).datasets["chosen"].to_pylist()
    assert chosen == {"coverage": certificate.coverage, "fdr": certificate.fdr}


def test_the_judges_own_fdr_shows_its_bias():
    profile, certificate, datasets = drawn("judge")
    first = datasets["curve"].to_pylist()[0]
    assert first["judge"] == pytest.approx(1 - JUDGE.mean())
    assert first["judge"] < first["fdr"]
    assert np.isfinite([profile.aurc, profile.augrc]).all()
    assert risk_coverage(profile, certificate).datasets["curve"]["judge"][0].as_py() == first["judge"]


def test_a_rise_is_shown_but_not_tested():
    correct = CORRECT & ~((SCORES > 0.97) & (SCORES < 0.99))
    plain, weighted = (
        profile_sample(sample_of(checked_rows(SCORES, correct, weights=each))) for each in (None, WEIGHTS)
    )
    assert [[rise.significant for rise in each.regions] for each in (plain, weighted)] == [[True], [False]]


def test_a_check_draws_its_own_two_bounds():
    profile, *_ = drawn("clusters")
    check, drawing = check_sample(profile.sample, 0.8, 0.05, Delta(0.05)), ThresholdChart(profile, "linear").check
    assert drawing(check).datasets["dots"]["bound"].to_pylist() == [check.lower, check.upper]
    assert "dots" not in drawing(check_sample(profile.sample, 2, 0.05, Delta(0.05))).datasets


@pytest.mark.parametrize(("count", "epsilon"), [(20, 0.08), (2, 1e-6)])
def test_candidates_keep_their_names_and_certified_points(count, epsilon):
    names = ["a']+<b>$x$", *(f"model {index}" for index in range(1, count))]
    noisy = [np.round(SCORES + RNG.normal(0, 0.01 * index, 4000), 1 + index % 5) for index in range(count)]
    samples = {name: sample_of(checked_rows(scores, CORRECT)) for name, scores in zip(names, noisy, strict=True)}
    best = selective.certify_best(dict(zip(names, noisy, strict=True)), CORRECT, epsilon=epsilon)
    drawing = candidates_chart({name: profile_sample(each) for name, each in samples.items()}, best)
    points = drawing.datasets["points"].to_pylist()
    certified = {name: (each.coverage, each.fdr) for name, each in best.candidates.items() if each.certified}
    assert {point["name"]: (point["coverage"], point["fdr"]) for point in points} == certified
    assert [point["name"] for point in points if point["chosen"]] == [best.chosen] * best.certified
    assert len(drawing.datasets["curves"]) <= 120 * count
    assert "1. a']+&lt;b&gt;$x$" in vl_convert.vegalite_to_svg(standalone(drawing, 700))


@pytest.mark.parametrize("arguments", [{"correct": CORRECT, "method": "uniform"}, KINDS["judge"]])
def test_the_notebook_chart_is_altair_and_draws(arguments):
    spec = chart(SCORES, **arguments, epsilon=0.1).properties(title="Mine").to_dict()
    assert len(spec["datasets"]["points"]) < 700
    assert spec["datasets"]["marks"][0]["label"] in vl_convert.vegalite_to_svg(spec)


def test_an_overview_has_no_bound_or_mark():
    drawing = ThresholdChart(drawn("judge")[0], "rank").overview(0.1)
    assert (drawing.datasets["curve"].column_names, len(drawing.datasets["marks"])) == (["x", "dot", "fdr", "judge"], 0)
    assert "Observed FDR" in vl_convert.vegalite_to_svg(standalone(drawing, 700))


@pytest.mark.parametrize("scores", [[0.5], [1.0] * 40, [-1.7e308, -5, 1e-320, *[1.7e308] * 30], np.arange(700.0)])
@pytest.mark.parametrize("kind", ["plain", "clusters", "judge"])
def test_hard_samples_draw_finite_charts(scores, kind):
    rows = np.arange(len(scores))
    extra = {"plain": {}, "clusters": {"clusters": rows * 0}, "judge": {"judge": rows % 2}}[kind]
    correct = np.where(rows, np.nan, 0) if kind == "judge" else rows % 9 > 0
    sample = sample_of(checked_rows(scores, correct, **extra))
    rows = labelled_rows(scores, correct, **extra)
    profile, (best, _) = profile_sample(sample), certify_best({"": lambda: rows}, 0.3, 0.05, "walk")
    drawings = [risk_coverage(profile, best), candidates_chart({"": profile}, best)]
    for spacing in ("linear", "rank"):
        main = ThresholdChart(profile, spacing)
        drawings += [main.certificate(best, scores[0]), main.overview(0.3)]
        drawings += [main.check(check_sample(sample, threshold, 0.3, Delta(0.05))) for threshold in (-9, 1e9)]
    for drawing in drawings:
        json.dumps(standalone(drawing, 700), allow_nan=False)
        assert 0.3 <= drawing.datasets["target"]["top"][0].as_py() <= 1
