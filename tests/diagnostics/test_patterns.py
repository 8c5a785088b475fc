import numpy as np
import pytest
from scipy import stats

from selective.core.classes import Classes
from selective.diagnostics.patterns import Answered, pair_patterns, quarters, standing_out, value_patterns
from tests.support import consistent_with_at_most


def encoded(codes):
    return Classes(codes, [str(code) for code in range(codes.max() + 1)])


def plain(wrong):
    return Answered(np.ones(len(wrong), dtype=int), wrong.astype(int))


def test_counts_and_the_corrected_chance_match_a_table_by_hand():
    rows = Answered(examples=np.array([100, 450, 450]), errors=np.array([20, 15, 15]))
    (found,) = value_patterns("site", Classes(np.arange(3), ["a", "b", "c"]), rows)
    assert (found.values, found.errors, found.answered, found.expected) == (("a",), 20, 100, 5)
    assert found.chance == pytest.approx(3 * stats.binom.sf(19, 50, 0.1))
    assert found.chance >= 3 * stats.fisher_exact([[20, 80], [30, 870]], "greater").pvalue


def test_a_trifling_excess_is_not_shown_however_sure():
    rows = Answered(examples=np.array([10**7, 10**7]), errors=np.array([110_000, 100_000]))
    assert value_patterns("site", Classes(np.arange(2), ["a", "b"]), rows) == []


@pytest.mark.parametrize("mistaken_by_size", [False, True])
@pytest.mark.slow
def test_errors_at_random_show_nothing_where_an_uncorrected_search_would(mistaken_by_size):
    rng, shown, naive, repeats = np.random.default_rng(0), 0, 0, 300
    sizes = 0.7 ** np.arange(8) / (0.7 ** np.arange(8)).sum()
    for _ in range(repeats):
        predictions = rng.choice(8, 1500, p=sizes if mistaken_by_size else None)
        wrong, labels = rng.random(1500) < 0.08, predictions.copy()
        while (redraw := wrong & (labels == predictions)).any():
            labels[redraw] = rng.choice(8, redraw.sum(), p=sizes if mistaken_by_size else None)
        columns = [encoded(rng.integers(values, size=1500)) for values in (2, 5, 10, 20, 20, 40, 100, 300)]
        searches = [value_patterns("c", column, plain(wrong)) for column in [*columns, quarters(rng.random(1500))]]
        searches.append(pair_patterns(encoded(labels), encoded(predictions), plain(wrong)))
        shown += bool(standing_out(searches))
        naive += any(searches)
    assert consistent_with_at_most(shown, repeats, 0.05)
    assert naive > 3 * shown


def test_a_confused_pair_is_found_in_its_direction():
    rng = np.random.default_rng(0)
    labels = rng.integers(10, size=3000)
    predictions = np.where(rng.random(3000) < 0.03, (labels + rng.integers(1, 10, 3000)) % 10, labels)
    predictions[np.flatnonzero(labels == 3)[:25]] = 5
    (found,) = pair_patterns(encoded(labels), encoded(predictions), plain(labels != predictions))
    assert (found.values, found.errors) == (("3", "5"), ((labels == 3) & (predictions == 5)).sum())


def test_measurements_fall_in_the_ranges_that_name_them():
    ranges = quarters(np.r_[np.linspace(0, 1000, 1001), np.nan])
    assert ranges.names == ["up to 250", "over 250 and up to 500", "over 500 and up to 750", "over 750", ""]
    assert np.bincount(ranges.codes).tolist() == [251, 250, 250, 250, 1]
