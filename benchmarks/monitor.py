"""Monitoring's time, and its delay to an alarm beside MAPIE's: python -m benchmarks.monitor"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import selective
from benchmarks.common import calibrated_rows, seconds
from benchmarks.rivals import mapie_alarms

_EPSILON = _DELTA = 0.05
_WEEKS, _ROWS, _RUNS = 104, 100, 40
_MONDAY = np.datetime64("2025-01-06")
# The FDR before and after, and the weeks before the change.
_CHANGES = [(0.04, 0.1, 0), (0.04, 0.1, 26), (0.04, 0.1, 52), (0.04, 0.07, 26), (0.02, 0.2, 52)]
_CERTIFICATE = selective.certify([0.5], [990], counts=[1000], epsilon=_EPSILON, delta=_DELTA)


def against_sorting() -> None:
    scores, correct = calibrated_rows(10**7)
    days = _MONDAY + np.random.default_rng(0).integers(7 * _WEEKS, size=len(scores))
    sort = seconds(partial(np.sort, scores))
    ours = seconds(partial(selective.monitor, _CERTIFICATE, scores, days, correct=correct))
    print(f"monitor, 10 million rows: {ours:.3f} s = {ours / sort:.2f} × np.sort ({sort:.3f} s)")


def _ours(wrong: NDArray[Any], epsilon: float, delta: float) -> NDArray[np.bool_]:
    weeks, right = _MONDAY + 7 * np.arange(_WEEKS), (~wrong).sum(axis=1)
    result = selective.monitor(_CERTIFICATE, np.ones(_WEEKS), weeks, correct=right, counts=np.full(_WEEKS, _ROWS))
    return np.array([period.evidence >= result.alarm_at for period in result.periods])


def first_alarms(before: float, after: float, healthy: int) -> dict[str, NDArray[Any]]:
    """In each run, the week of the first alarm, counted from 1; infinite if there is none."""
    rates = np.where(np.arange(_WEEKS) < healthy, before, after)[:, None]
    runs = np.random.default_rng(0).random((_RUNS, _WEEKS, _ROWS)) < rates
    found = {}
    for name, procedure in {"monitor": _ours, "MAPIE": mapie_alarms}.items():
        alarms = np.array([procedure(wrong, _EPSILON, _DELTA) for wrong in runs])
        found[name] = np.where(alarms.any(axis=1), alarms.argmax(axis=1) + 1, np.inf)
    return found


def main() -> None:
    against_sorting()
    for name, weeks in first_alarms(_EPSILON, _EPSILON, 0).items():
        print(f"FDR = ε throughout, {name}: {np.isfinite(weeks).sum()} false alarms in {_RUNS} runs", flush=True)
    for before, after, healthy in _CHANGES:
        results = [
            f"{name} {np.median(weeks) - healthy:g} ({np.isinf(weeks).sum()} never, {(weeks <= healthy).sum()} early)"
            for name, weeks in first_alarms(before, after, healthy).items()
        ]
        print(f"{before:.0%} to {after:.0%} after {healthy} weeks, median weeks: {', '.join(results)}", flush=True)


if __name__ == "__main__":
    main()
