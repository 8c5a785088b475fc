"""A weekly sheet of answered rows, beside as many labels on random rows: python -m benchmarks.weekly"""

import warnings

import numpy as np
from numpy.typing import NDArray

import selective

_EPSILON = _DELTA = 0.05
_WEEKS, _HEALTHY_WEEKS, _RUNS = 52, 4, 2000
_BUDGET, _COVERAGE = 40, 0.2
_MONDAY = np.datetime64("2025-01-06")
_CERTIFICATE = selective.certify([0.5], [990], counts=[1000], epsilon=_EPSILON, delta=_DELTA)


def weeks_to_alarm(later_fdr: float, share_on_answers: float) -> NDArray[np.float64]:
    """For each run, counted from the change. It is infinite if there is no alarm."""
    rng, weeks = np.random.default_rng(0), _MONDAY + 7 * np.arange(_WEEKS)
    rates = np.where(np.arange(_WEEKS) < _HEALTHY_WEEKS, _EPSILON, later_fdr)
    found = np.full(_RUNS, np.inf)
    for run in range(_RUNS):
        answers = rng.binomial(_BUDGET, share_on_answers, _WEEKS)
        right = answers - rng.binomial(answers, rates)
        result = selective.monitor(_CERTIFICATE, np.ones(_WEEKS), weeks, correct=right, counts=answers)
        if result.alarm:
            found[run] = (np.datetime64(result.alarm) - _MONDAY).astype(int) // 7 + 1 - _HEALTHY_WEEKS
    return found


def main() -> None:
    warnings.simplefilter("ignore", UserWarning)
    for name, share in {"a sheet of answers": 1, "random rows": _COVERAGE}.items():
        results = [f"false alarms {np.isfinite(weeks_to_alarm(_EPSILON, share)).mean():.1%}"]
        for fdr in (0.1, 0.2):
            weeks = weeks_to_alarm(fdr, share)
            results.append(f"at {fdr:.0%} a median of {np.median(weeks):g} weeks ({np.isinf(weeks).mean():.0%} never)")
        print(f"{_BUDGET} labels a week on {name}: {', '.join(results)}", flush=True)


if __name__ == "__main__":
    main()
