"""Repeat a calibration on fresh samples, and count how often the chosen threshold is truly unsafe."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from selective.core.arrays import Floats
from selective.core.bounds import lower_bound, passes, upper_bound
from selective.core.methods import METHODS, sgr
from selective.core.methods.passing import lowest_passing
from selective.core.samples.counts import Counts, draw_sample


def observed_rate(counts: Counts, epsilon: float, delta: float) -> float | None:
    """The lowest threshold whose observed FDR is at most ε."""
    curve = counts.curve()
    met = curve.thresholds[curve.fdr <= epsilon]
    return float(met[0]) if len(met) else None


PROCEDURES: dict[str, Callable[[Counts, float, float], float | None]] = {
    **{name: method.threshold for name, method in METHODS.items()},
    "observed rate": observed_rate,
    # At α = δ, as if only one threshold had been tried.
    "uncorrected bound": lowest_passing,
}


@dataclass(frozen=True, eq=False)
class Trials:
    procedure: str
    repeats: int
    # One entry for each repeat that chose a threshold.
    true_fdr: Floats
    true_coverage: Floats
    failures: int
    # For sgr: repeats whose true FDR exceeded the Û they ended on, whether or not it met the target.
    above_own_bound: int | None

    @property
    def refusals(self) -> int:
        return self.repeats - len(self.true_fdr)

    @property
    def failure_interval(self) -> tuple[float, float]:
        """An exact 95% interval for the chance of failure."""
        return lower_bound(self.failures, self.repeats, 0.025), upper_bound(self.failures, self.repeats, 0.025)


def run_trials(truth: Counts, *, rows: int, repeats: int, epsilon: float, delta: float, seed: int) -> list[Trials]:
    """Every procedure, on the same samples."""
    rng = np.random.default_rng(seed)
    samples = [draw_sample(truth, rows, rng) for _ in range(repeats)]
    above_own_bound = sum(_exceeds_own_bound(truth, sample, epsilon, delta) for sample in samples)
    results = []
    for name, procedure in PROCEDURES.items():
        chosen = [each for sample in samples if (each := procedure(sample, epsilon, delta)) is not None]
        fdr = truth.fdr(np.array(chosen))
        coverage = truth.coverage(np.array(chosen))
        above = above_own_bound if name == "sgr" else None
        results.append(Trials(name, repeats, fdr, coverage, int((fdr > epsilon).sum()), above))
    return results


def _exceeds_own_bound(truth: Counts, sample: Counts, epsilon: float, delta: float) -> bool:
    level = sgr.level(sample.rows, epsilon, delta)
    probes = sgr.search(sample, epsilon, level)
    last = next((probe for probe in reversed(probes) if probe.passed), probes[-1])
    # Û ≤ R exactly when the counts pass with R as the target.
    return bool(passes(last.errors, last.accepted, truth.fdr(last.threshold), level))
