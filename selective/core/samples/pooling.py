"""Many units as a few with the same moments, so that a test costs the same at any number of rows.

Rounding each value up would be simpler, but it adds to the mean, and on a million rows that outweighs the sampling
error. Pooling close neighbours keeps the mean and the variance exactly.
"""

import math

import numpy as np

from selective.core.arrays import Floats, Ints

_FEW_VALUES = 24
_FEW_UNITS = 4096
# Cells per factor of e.
_VALUE_CELLS, _SIZE_CELLS, _RATE_CELLS = 12, 12, 6
_SMALL_RATE, _SMALL_SIZE = 1e-3, 1e-7


def total(counts: Floats, values: Floats) -> float:
    # Not `@`: from 10,000 values it wakes BLAS threads, which cost far more than the sum.
    return float(np.einsum("i,i", counts, values))


def pool_values(values: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Values of at most 1, with each cell of neighbours replaced by two that keep its first three moments."""
    if len(values) <= _FEW_VALUES:
        return values, counts
    # Cells narrow toward 0, down to a small part of the sum's spread, and toward 1, where the transform has a pole.
    small = math.sqrt(1 + total(counts, values**2)) / 100
    cells = _numbered(_VALUE_CELLS * (np.arcsinh(values / small) - np.log(1.001 - np.maximum(values, 0))))
    totals = np.bincount(cells, counts)
    mean = np.bincount(cells, counts * values) / totals
    offsets = values - mean[cells]
    squares = counts * offsets**2
    variance, third = np.bincount(cells, squares) / totals, np.bincount(cells, squares * offsets) / totals
    varied = variance > 1e-20 * (mean**2 + small**2)
    lean = third[varied] / variance[varied] / 2
    reach = np.sqrt(variance[varied] + lean**2)
    centre, half = mean[varied] + lean, totals[varied] / 2
    return (
        np.concatenate([mean[~varied], centre - reach, centre + reach]),
        np.concatenate([totals[~varied], half * (1 + lean / reach), half * (1 - lean / reach)]),
    )


def pool_units(losses: Floats, sizes: Floats, counts: Floats) -> tuple[Floats, Floats, Floats]:
    """Each cell of like units replaced by four with its means and covariances, which serve at every ε."""
    if len(losses) <= _FEW_UNITS:
        return losses, sizes, counts
    by_rate = np.rint(_RATE_CELLS * np.arcsinh(losses / sizes / _SMALL_RATE))
    by_size = np.rint(_SIZE_CELLS * np.log(np.maximum(sizes / sizes.max(), _SMALL_SIZE)))
    cells = _numbered(by_rate * (1 - by_size.min()) + by_size)
    totals = np.bincount(cells, counts)

    def mean(values: Floats) -> Floats:
        return np.bincount(cells, counts * values) / totals

    loss, size = mean(losses), mean(sizes)
    loss_offsets, size_offsets = losses - loss[cells], sizes - size[cells]
    # The two columns of a Cholesky factor of twice the covariance.
    size_step = np.sqrt(2 * mean(size_offsets**2))
    shared_step = 2 * mean(loss_offsets * size_offsets) / np.maximum(size_step, 1e-12 * size)
    loss_step = np.sqrt(np.maximum(2 * mean(loss_offsets**2) - shared_step**2, 0))
    return (
        np.concatenate([loss - shared_step, loss + shared_step, loss - loss_step, loss + loss_step]),
        np.concatenate([size - size_step, size + size_step, size, size]),
        np.tile(totals / 4, 4),
    )


def _numbered(places: Floats) -> Ints:
    """The occupied cells as 0, 1, 2, …, without sorting."""
    cells = np.rint(places).astype(np.int64)
    cells -= cells.min()
    return (np.cumsum(np.bincount(cells) > 0) - 1)[cells]
