"""What applying a certificate to unlabelled rows did, and whether those rows look like the calibrated ones."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from selective.core.results import Result

_SHIFT_Z, _SHIFT_POINTS, _SHIFT_RATIO = 3.0, 0.05, 1.5
_MOST_TERMS = 10_000


@dataclass(frozen=True, kw_only=True)
class Applied(Result):
    """Counts of rows. A row that abstains for a cause other than its score is counted under that cause alone.

    `shifted` means that coverage is far from the calibrated one, and `other_scale` that most scores lie outside the
    calibrated range. `off_scale` rows have a score far beyond its confident end. `escaped_cells`
    got a leading apostrophe, so that a spreadsheet does not run them.
    """

    rows: int
    accepted: int
    missing_score: int = 0
    unseen_group: int = 0
    refused_group: int = 0
    out_of_scope: int = 0
    off_scale: int = 0
    coverage: float
    calibrated_coverage: float
    shifted: bool
    other_scale: bool
    unseen_groups: tuple[str, ...] = ()
    escaped_cells: int = 0
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Triaged(Applied):
    """The same for a triage certificate. `accepted` counts the rows that were called either way."""

    called_negative: int
    called_positive: int
    review: int


def is_shifted(coverage: float, rows: int, calibrated_coverage: float, calibrated_rows: int) -> bool:
    """Beyond sampling error, and large enough to matter."""
    low, high = sorted([coverage, calibrated_coverage])
    pooled = (coverage * rows + calibrated_coverage * calibrated_rows) / (rows + calibrated_rows)
    noise = math.sqrt(max(pooled * (1 - pooled), 0) * (1 / rows + 1 / calibrated_rows))
    return high - low > _SHIFT_Z * noise and (high - low > _SHIFT_POINTS or high > _SHIFT_RATIO * low)


def confident_limit(lowest: float, highest: float) -> float:
    """How high an honest score can go, if the calibrated ones had this range and higher is more confident."""
    if highest <= 0:
        # Log-probabilities and negated entropies end at 0.
        return 0.5
    if lowest >= 0 and 0.9 <= highest <= 1:
        return 1.25
    # The largest of a hundred scores with a long tail is far from the largest of a million.
    return max(1.25, highest + 3 * max(highest - lowest, highest / 4))


def chance_of_at_most(found: int, rows: int, seen: int, seen_rows: int) -> float:
    """The chance of so few in fresh rows, allowing for the doubt in a rate that was seen as `seen` of `seen_rows`."""
    hits, misses = seen + 0.5, seen_rows - seen + 0.5
    if found > _MOST_TERMS:
        return 1.0 if found / rows > seen / seen_rows else float(special.betainc(hits, misses, found / rows))
    few = np.arange(found + 1)
    ways = special.gammaln(rows + 1) - special.gammaln(few + 1) - special.gammaln(rows - few + 1)
    return float(np.exp(ways + special.betaln(few + hits, rows - few + misses) - special.betaln(hits, misses)).sum())
