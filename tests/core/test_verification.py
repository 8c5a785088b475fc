from dataclasses import replace

import numpy as np
import pytest

import selective
from selective.core.methods import METHODS
from tests.support import calibrated_rows

SCORES, CORRECT = calibrated_rows(3000)
INDEX = np.arange(3000)
OPTIONS = [{"method": method} for method in METHODS] + [{"weights": 1 + INDEX % 2}, {"clusters": INDEX // 2}]


@pytest.mark.parametrize("options", OPTIONS)
def test_an_edited_epsilon_or_delta_is_caught(options):
    result = selective.certify(SCORES, CORRECT, **options)
    assert result.certified
    assert result.supports_claim()
    edits = [{"delta": 0.005}, {"delta": 0.049}, {"delta": 0.1}, {"epsilon": 0.04}, {"epsilon": 0.1}]
    edits += [{"epsilon": 0.02, "bound": 0.02}] * ("clusters" not in options) + [{"level": 0.4}]
    assert not [edit for edit in edits if replace(result, **edit).supports_claim()]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", [1, 29, 200, 40_000])
@pytest.mark.parametrize(("epsilon", "delta"), [(0.1, 0.05), (1e-4, 0.5), (0.9, 1e-12)])
def test_every_result_supports_itself(method, rows, epsilon, delta):
    assert selective.certify(*calibrated_rows(rows), epsilon=epsilon, delta=delta, method=method).supports_claim()


@pytest.mark.parametrize("method", METHODS)
def test_delta_cannot_be_edited_in_every_part_alike(method):
    grouped = selective.certify_groups(SCORES, CORRECT, INDEX % 2, method=method)
    best = selective.certify_best({"a": INDEX, "b": SCORES}, CORRECT, method=method)
    for whole, field in ((grouped, "groups"), (best, "candidates")):
        parts = {name: replace(part, delta=0.0025) for name, part in getattr(whole, field).items()}
        assert whole.supports_claim()
        assert not replace(whole, delta=0.005).supports_claim()
        assert not replace(whole, delta=0.005, **{field: parts}).supports_claim()


def test_the_winner_must_be_the_chosen_candidate():
    best = selective.certify_best({"a": INDEX, "b": SCORES}, CORRECT)
    edits = [{"chosen": "a"}, {"chosen": None}, {"threshold": 0.1}, {"candidates": {}}]
    assert not [edit for edit in edits if replace(best, **edit).supports_claim()]


@pytest.mark.parametrize("delta", [0.05, 0.01, 0.009, 1e-6])
@pytest.mark.parametrize("rows", [150, 30_000])
def test_sgr_lacks_a_proof_at_a_small_delta_if_its_level_is_above_uniforms(rows, delta):
    sgr, uniform = (selective.certify(*calibrated_rows(rows), delta=delta, method=name) for name in ("sgr", "uniform"))
    assert sgr.lacks_proof == (delta < 0.01 and sgr.level > uniform.level)
    assert sgr.lacks_proof == (delta < 0.01 and rows == 30_000)
    assert not uniform.lacks_proof
