"""Triage's time, and its share left to review beside MAPIE's: python -m benchmarks.triage [FILE]

FILE is a CSV with a 0/1 label and then the probability of 1. Without it, only the bundled example is sampled.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import selective
from benchmarks.common import cold, seconds
from benchmarks.rivals import mapie_sides, mapie_zones
from selective.core.decisions import reaches
from selective.inputs.examples import FOLDER

_DELTA = 0.05
_DRAWS = 100


def against_sorting() -> None:
    rng = np.random.default_rng(0)
    cases: list[tuple[str, float, dict[str, Any]]] = [
        ("three claims", 1, {"epsilon_positive": 0.1, "epsilon_negative": 0.02, "max_missed": 0.05}),
        ("overlapping sides", 1, {"epsilon_positive": 0.4, "epsilon_negative": 0.4}),
        ("1% positives", 99, {"epsilon_positive": 0.2, "max_missed": 0.05}),
        ("both sides refused", 1, {"epsilon_positive": 1e-7, "epsilon_negative": 1e-7}),
    ]

    for name, power, targets in cases:
        scores = rng.random(10**7) ** power
        sort = seconds(partial(np.sort, scores))
        ours = cold(partial(selective.triage, scores, rng.random(10**7) < scores, **targets), 5)
        print(f"triage, 10 million rows, {name}: {ours:.3f} s = {ours / sort:.2f} × np.sort ({sort:.3f} s)")


def _ours(scores: Any, positive: Any, high: float, low: float, delta: float) -> tuple[float | None, float | None]:
    found = selective.triage(scores, positive, epsilon_positive=high, epsilon_negative=low, delta=delta)
    return found.lower, found.upper


def against_mapie(name: str, scores: NDArray[Any], positive: NDArray[Any], targets: list[tuple[float, float]]) -> None:
    """The file is the population, so the true shares at any thresholds are its own."""
    procedures: dict[str, Callable[..., Any]] = {"triage": _ours, "MAPIE joint": mapie_zones, "by side": mapie_sides}
    for rows, (high, low) in ((rows, pair) for rows in (1000, 5000) for pair in targets):
        results = []
        for procedure, choose in procedures.items():
            review, false = [], 0
            for seed in range(_DRAWS):
                drawn = np.random.default_rng(seed).integers(len(scores), size=rows)
                lower, upper = choose(scores[drawn], positive[drawn], high, low, _DELTA)
                below, above = reaches(scores, lower, "<="), reaches(scores, upper, ">=")
                review.append(1 - (below | above).mean())
                false += positive[below].sum() > low * below.sum() or (~positive[above]).sum() > high * above.sum()
            results.append(f"{procedure} {np.mean(review):.1%} ({false} false)")
        print(f"{name}, n = {rows:,}, ε₊ = {high}, ε₋ = {low}, to review: {', '.join(results)}", flush=True)


def main() -> None:
    against_sorting()
    fraud = pd.read_csv(FOLDER / "fraud.csv")
    against_mapie("fraud", fraud["p_fraud"].to_numpy(), (fraud["label"] == "fraud").to_numpy(), [(0.3, 0.01)])
    for path in sys.argv[1:]:
        labels, scores = pd.read_csv(path).to_numpy().T
        against_mapie(path, scores, labels == 1, [(0.1, 0.02), (0.1, 0.05), (0.2, 0.1)])


if __name__ == "__main__":
    main()
