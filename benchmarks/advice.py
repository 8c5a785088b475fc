"""Whether a refusal's cause is true, and what following its step brings: python -m benchmarks.advice FOLDER

FOLDER holds files of `score,correct`, each of which stands for a population. Three scores of pure noise are added.
"""

import argparse
import itertools
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import selective
from selective.core.certificate import Certificate, certify_sample
from selective.core.delta import Delta
from selective.core.refusal import Depth
from selective.core.samples.counts import Counts, count_rows, draw_rows, draw_sample
from selective.wording.refusals import Advice, advice

_DELTA = 0.05
_ROUNDS = 4


def certified(scores: np.ndarray, right: np.ndarray, epsilon: float, method: str = "sgr") -> Certificate:
    return selective.certify(scores, right, epsilon=epsilon, delta=_DELTA, method=method)


def followed(
    found: Advice, truth: Counts, rows: tuple[np.ndarray, np.ndarray], epsilon: float, rng: np.random.Generator
) -> tuple[str, Certificate | None]:
    """The step, and the result of taking it. Where it asks for no labels, more rounds are tried all the same."""
    changes = found.remedy.changes if found.remedy else {}
    if "method" in changes:
        return "uniform", certified(*rows, epsilon, "uniform")
    if "budget" in changes:
        return "a fresh sample", certify_sample(
            draw_sample(truth, changes["budget"], rng), epsilon, Delta(_DELTA), None, Depth.NONE
        )
    more = draw_rows(truth, 7 * len(rows[0]), rng)
    scores, right = (np.concatenate(pair) for pair in zip(rows, more, strict=True))
    for size in len(rows[0]) * 2 ** np.arange(_ROUNDS):
        sample = count_rows(scores[:size], right[:size])
        if (
            result := certify_sample(sample, epsilon, Delta(_DELTA).among("rounds", _ROUNDS), None, Depth.NONE)
        ).certified:
            break
    return "more rounds" if "after" in changes else "none with labels", result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=20)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(0)
    files = map(pd.read_csv, sorted(options.folder.glob("*.csv")))
    truths = [("real", count_rows(rows.score.to_numpy(), rows.correct.to_numpy())) for rows in files]
    truths += [("noise", count_rows(rng.random(200_000), rng.random(200_000) > rate)) for rate in (0.03, 0.07, 0.37)]
    records = []
    for (source, truth), size, epsilon, _ in itertools.product(
        truths, (120, 500, 2000), (0.02, 0.05, 0.1), range(options.repeats)
    ):
        rows = draw_rows(truth, size, rng)
        first = certified(*rows, epsilon)
        if not (found := advice(first)):
            continue
        step, second = followed(found, truth, rows, epsilon, rng)
        cause = "cannot tell" if first.cause_unclear else first.reason or "certified"
        threshold = second.threshold if second else None
        is_false = threshold is not None and bool(truth.fdr(threshold) > epsilon)
        records.append((source, "any" if step == "uniform" else cause, step, threshold is not None, is_false))
    frame = pd.DataFrame(records, columns=["source", "cause", "step", "certified", "false"])
    summary = frame.groupby(["source", "cause", "step"]).agg(
        samples=("false", "size"), certified=("certified", "mean"), false=("false", "mean")
    )
    print(summary.round(3).to_string())


if __name__ == "__main__":
    main()
