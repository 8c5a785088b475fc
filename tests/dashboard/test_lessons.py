"""Each lesson's takeaway, held against the data of its pictures over the whole range of its controls."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest

from selective.core.methods import METHODS
from selective.core.samples.counts import count_rows
from selective.dashboard.frame import LESSONS
from selective.dashboard.lessons import abstain, bound, calibration, conformal, delta, search, shift
from selective.jobs.request import Settings
from selective.simulation import populations
from selective.simulation.label_sets import compare_on_split
from selective.simulation.samples import SEARCH_CASES
from selective.simulation.trials import run_trials
from tests.dashboard.app import go, labelled, markdown, open_page, run, send, texts
from tests.support import calibrated_rows, scores_csv

pytestmark = pytest.mark.slow

USUAL = Settings(0.05, 0.05, "sgr")
EXTREMES = [Settings(1e-12, 1e-12, "uniform"), Settings(0.999, 0.5, "walk")]


def drawn(scene, name, picture=0):
    assert not re.search(r"\b1 (\w+ )?(repeats|failures|sets|answers|points)|the 0 |nan|e\+", scene.takeaway)
    assert len(scene.exercises) == 2 and not re.search(
        r"\bnan\b|e\+", " ".join(answer for _, answer in scene.exercises)
    )
    return scene.pictures[picture].datasets[name].to_pandas()


def shares(text):
    return [float(number) / 100 for number in re.findall(r"([\d.]+(?:e-\d+)?)%", text)]


def shown(value):
    return pytest.approx(value, rel=6e-3, abs=1e-15)


@pytest.mark.parametrize("seed", range(8))
def test_abstaining(seed):
    for tau in range(50, 101):
        scene, _ = abstain.scene(tau / 100, seed)
        dots, text = drawn(scene, "dots"), scene.takeaway
        wrong = dots.outcome == "wrong"
        assert ("undefined" in text) == (not dots.answered.any())
        if dots.answered.any():
            now, before, everything = (
                Fraction(int(wrong[kept].sum()), int(kept.sum()))
                for kept in (dots.answered, dots.score > (tau - 1.5) / 100, dots.score > 0)
            )
            assert f"{wrong[dots.answered].sum()}/{dots.answered.sum()}" in text
            assert ("found one" in text) == (now > before)
            assert ("price paid" in text) == (now < everything and now <= before)
            assert ("higher than" in text) == (everything < now <= before)


@pytest.mark.parametrize("settings", [USUAL, *EXTREMES])
def test_the_bound(settings):
    for accepted, rate in itertools.product(bound.SIZES, bound.RATES):
        scene = bound.scene(accepted, rate, settings, seed=0)
        bars, line = drawn(scene, "bars"), drawn(scene, "points", 1)
        assert shares(scene.takeaway)[1] == shown(line.bound[line.accepted == accepted].item())
        assert f"in {round(1000 * bars.simulated[bars.lucky].sum())} of 1,000" in scene.takeaway
        assert line.bound.iloc[0] > line.bound.iloc[-1]


@pytest.mark.parametrize(("case", "seed"), list(itertools.product(SEARCH_CASES, range(2))))
def test_the_search(case, seed):
    scenes = [search.scene(case, number, seed)[0] for number in range(1, 10)]
    places = [drawn(scene, "marks").x.item() for scene in scenes]
    for scene, here, then in zip(scenes, places, [*places[1:], None], strict=True):
        height = drawn(scene, "landmarks").full0.item()
        assert shares(scene.takeaway)[0] == shown(height)
        assert ("**passes**" in scene.takeaway) == (height <= 0.1)
        assert ("look" in scene.takeaway) == (then is not None)
        assert then is None or (then <= here if "look lower" in scene.takeaway else then >= here)
    assert ("no certificate" in scene.takeaway) == (not any("**passes**" in each.takeaway for each in scenes))
    assert ("Yet a τ" in scene.takeaway) == (case != "succeeds" and (drawn(scene, "points").full0 <= 0.1).any())


@pytest.mark.parametrize("population", delta.POPULATIONS)
@pytest.mark.parametrize("settings", [Settings(0.1, 0.05, "sgr"), *EXTREMES])
def test_delta(population, settings):
    epsilon, chance, _ = settings
    truth = delta.POPULATIONS[population](epsilon)
    scene = delta.scene(run_trials(truth, rows=1000, repeats=20, epsilon=epsilon, delta=chance, seed=0), *settings[:2])
    dots = drawn(scene, "dots")
    failures = np.bincount(dots.lane.round().astype(int)[dots.fdr > epsilon], minlength=6)
    assert re.findall(r"\*\*(\d+)\*\*", scene.takeaway) == [str(failures[:4].max()), str(failures[4:].max())]
    assert (20 * drawn(scene, "tally", 1).rate).tolist() == pytest.approx(failures)


def one_bad_row_near_the_top():
    scores, correct = calibrated_rows(50_000)
    correct[np.argsort(scores)[-22]] = False
    return count_rows(scores, correct)


@pytest.mark.parametrize(
    ("counts", "seed", "rises"),
    [
        *((populations.confident_errors(moved / 100), 0, moved > 2) for moved in (0, 2, 4, 20, 40)),
        (count_rows(np.linspace(0.3, 1, 15), np.arange(15) < 12), None, True),
        (count_rows([0.7], [1]), None, False),
        (count_rows([0.2, 0.9, 1], [1, 90, 50], counts=[100, 100, 100]), None, True),
        (one_bad_row_near_the_top(), None, True),
    ],
)
def test_calibration(counts, seed, rises):
    for repair in calibration.RECALIBRATIONS:
        scene = calibration.scene(counts, repair, seed)
        bins, text = drawn(scene, "bins"), scene.takeaway
        before, after = drawn(scene, "before", 1).fdr, drawn(scene, "after", 1)
        assert f"**{np.average(abs(bins.score - bins.accuracy), weights=bins.rows):.3f}**" in text
        climb, left = before - before.cummin(), (after.fdr - after.fdr.cummin()).max()
        assert ("never rises" not in text) == (climb.max() >= 0.005 * before.max() > 0) == rises
        if rises:
            assert shares(text)[:2] == shown([before.cummin()[climb.idxmax()], before[climb.idxmax()]])
            assert left == pytest.approx(0 if "is gone" in text else climb.max(), abs=1e-9)
        if "is gone" in text:
            assert shares(text)[2] == pytest.approx(after.refused.diff().max(), abs=0.006)


@pytest.mark.parametrize("model", conformal.MODELS)
def test_conformal_sets(model):
    data = conformal.built_in(model)
    for epsilon, seed in itertools.product([1e-12, 0.01, 0.02, 0.05, 0.1, 0.2, 0.999], range(3)):
        result = compare_on_split(*data[:2], **USUAL._replace(epsilon=epsilon)._asdict(), seed=seed)
        scene = conformal.scene(result)
        sizes, (answers, _, single) = drawn(scene, "sizes").set_index("size"), drawn(scene, "rates", 1).rate
        if "No set has" in scene.takeaway:
            assert sizes.rows.get("1", 0) == 0
            continue
        assert shares(scene.takeaway)[0] == shown(single) == 1 - sizes.covered["1"] / sizes.rows["1"]
        assert ("above ε =" in scene.takeaway) == (single > epsilon)
        if model == "look-alikes" and 0.02 <= epsilon <= 0.2:
            assert answers <= epsilon < single


@pytest.mark.parametrize("settings", [USUAL, USUAL._replace(epsilon=0.25), *EXTREMES])
@pytest.mark.parametrize("kind", shift.SHIFTS)
def test_shift(settings, kind):
    for replaced in range(0, 101, 2):
        scene = shift.scene(replaced / 100, kind, settings, seed=2)
        before, after, chosen = (drawn(scene, name) for name in ("before", "after", "chosen"))
        assert ("certify no threshold" in scene.takeaway) == chosen.empty
        if not chosen.empty:
            fdr, epsilon, *_, coverage = shares(scene.takeaway)
            assert [fdr, coverage] == shown([chosen.fdr.item(), chosen.coverage.item()])
            assert ("above ε" in scene.takeaway) == (chosen.fdr.item() > settings.epsilon) == (fdr > epsilon)
            assert ("nothing shows" in scene.takeaway) == (replaced > 0 and before.coverage.equals(after.coverage))


@pytest.fixture
def few_repeats(monkeypatch):
    monkeypatch.setattr(delta, "REPEATS", 20)


def test_every_lesson_ignores_nonsense_and_a_link_repeats_its_draw(few_repeats):
    names = ["seed", "tau", "answers", "rate", "case", "step", "population", "moved", "recalibration", "replaced"]
    app = open_page("learn-abstain")
    for path, nonsense in zip(LESSONS, itertools.cycle(["nan", "-1e999", "<b>9" * 9])):
        app.query_params.update(dict.fromkeys([*names, "shift", "model", "own_data"], nonsense))
        first = markdown(go(app, path))
        second = markdown(run(labelled(app.button, "Draw again").click()))
        assert first != second == markdown(run(app))
        assert app.query_params["seed"] in ("1", ["1"])


def test_my_data_is_in_the_link_is_named_and_goes_off_when_it_cannot_be_used(few_repeats):
    odd = "![x](x.png) $a$"
    app = open_page("learn-calibration", own_data="true", example="digits_naive_bayes")
    assert (app.toggle[0].value, "Example: Naive Bayes" in texts(app)) == (True, True)
    send(app, scores_csv([3, 7], [0, 1]))
    assert (app.toggle[0].value, "not probabilities" in texts(app)) == (False, True)
    send(app, f"label,p_{odd},p_b\n" + f"{odd},0.9,0.1\n" * 300 + "b,0.4,0.6\nb,0.6,0.4\n", name="x.png.csv")
    assert "x.png" not in markdown(run(go(app, "learn-conformal").toggle[0].set_value(True)))
    assert odd in app.dataframe[0].value.to_csv()
    assert "Your file: x.png.csv. The score is the largest" in texts(
        run(go(app, "learn-delta").radio("population").set_value("your data"))
    )
    assert app.get("vega_lite_chart")


@pytest.mark.parametrize(("query", "reason"), [({"example": "weighted"}, "have weights"), ({"data": "upload"}, "gone")])
def test_other_evidence_or_a_lost_file_is_never_replaced_in_silence(query, reason):
    app = open_page("learn-delta", population="your data", **query)
    assert (reason in texts(app.main), len(app.get("vega_lite_chart"))) == (True, 0)
    app.query_params["own_data"] = "true"
    assert (reason in texts(go(app, "learn-calibration").main), app.toggle[0].value) == (True, False)


def test_lesson_5_sees_a_tiny_fdr_triple_and_blames_no_old_tie_on_recalibration():
    counts = count_rows([0.9, 0.99, 1], [10**6, 10**6 - 100, 10**6 - 360], counts=[10**6] * 3)
    assert "rises from 0.0153% to 0.036%" in calibration.scene(counts, "none", None).takeaway
    tied = count_rows([0.5, 0.6, 0.7, 1], [10, 99, 10, 900], counts=[100, 100, 100, 1000])
    assert "as they did before" in calibration.scene(tied, "isotonic", None).takeaway


def test_lesson_6_keeps_a_files_own_predictions_out_and_explains_its_bars():
    rows = "label,prediction,p_a,p_b\n" + "a,a,0.9,0.1\nb,b,0.6,0.4\nb,b,0.2,0.8\na,b,0.3,0.7\n" * 9
    assert "scored or graded otherwise" in texts(open_page("learn-conformal", upload=rows))
    probabilities, labels, _ = conformal.built_in("look-alikes")
    result = compare_on_split(probabilities, np.where(np.arange(10_000) % 5, labels, -1), **USUAL._asdict(), seed=0)
    scene = conformal.scene(result)
    assert "certified nothing" in scene.takeaway and "labels have no column" in scene.takeaway
    assert drawn(scene, "rates", 1).label[0] == "no answers"


def test_no_exercise_praises_a_failure_or_counts_sets_that_do_not_exist():
    results = delta._trials(delta.POPULATIONS["flat just above ε"](0.05), 0.05, 0.5, 0)
    assert any(trials.failures for trials in results if trials.procedure in METHODS)
    assert "Every certificate here was a failure" in delta.scene(results, 0.05, 0.5).exercises[1][1]
    data = conformal.built_in("fashion")
    result = compare_on_split(data.probabilities, data.labels, epsilon=0.2, delta=0.05, method="sgr", seed=0)
    assert conformal.scene(result).exercises[1][1].startswith("There is no such set")
