"""Mean true coverage and violations, with each file as the population: python -m benchmarks.coverage [FOLDER]"""

import argparse
import itertools
from pathlib import Path

import numpy as np
import pandas as pd

import selective
from benchmarks.rivals import mapie_threshold
from selective.core.methods import METHODS
from selective.core.reading import Reading
from selective.core.samples.counts import Counts, draw_rows
from selective.inputs import examples
from selective.inputs.dataset import open_dataset
from selective.tables.source import Source

DELTA = 0.05


def trials(truth: Counts, rows: int, epsilon: float, repeats: int) -> list[tuple[str, float, bool]]:
    """(procedure, true coverage, violated) for each repeat. All procedures see the same samples."""
    rng, curve, results = np.random.default_rng(0), truth.curve(), []
    best = next(iter(curve.thresholds[curve.fdr <= epsilon]), None)
    for _ in range(repeats):
        scores, correct = draw_rows(truth, rows, rng)
        chosen = {
            "best possible": best,
            **{
                name: selective.certify(scores, correct, epsilon=epsilon, delta=DELTA, method=name).threshold
                for name in METHODS
            },
            "MAPIE tuned": mapie_threshold(scores, correct, epsilon, DELTA, tuned=True),
            "MAPIE default": mapie_threshold(scores, correct, epsilon, DELTA, tuned=False),
        }
        for name, threshold in chosen.items():
            errors, accepted = truth.at(np.inf if threshold is None else threshold)
            results.append((name, accepted / truth.rows, errors > epsilon * accepted))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=examples.FOLDER)
    parser.add_argument("--repeats", type=int, default=100)
    options = parser.parse_args()
    records = []
    for path in sorted(options.folder.glob("*.csv")):
        truth = open_dataset(Source.load(path), Reading()).counts
        for rows, share in itertools.product((500, 5000, 50_000), (0.25, 0.5) if truth.total_errors else ()):
            found = trials(truth, rows, share * truth.total_errors / truth.rows, options.repeats)
            records += [(path.stem, rows, share, *result) for result in found]
    frame = pd.DataFrame(records, columns=["file", "n", "share", "procedure", "coverage", "violated"])
    for title, value, keys in (
        ("Mean true coverage, %", "coverage", ["n"]),
        ("Violations, %", "violated", ["n"]),
        ("Mean true coverage by file, %", "coverage", ["file", "n"]),
        ("Violations by file and share of the error rate, %", "violated", ["file", "n", "share"]),
    ):
        table = 100 * frame.pivot_table(value, keys, "procedure", sort=False)
        print(f"{title}\n{table.round(1).to_string()}\n")


if __name__ == "__main__":
    main()
