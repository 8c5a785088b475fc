"""What a top share buys and rounds cost, with a labelled file as the pool: python -m benchmarks.sheets FILE EPSILON"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import selective
from selective.core.reading import Reading
from selective.inputs.dataset import open_dataset


def outcome(pool: pd.DataFrame, correct: np.ndarray, epsilon: float, seed: int, **design: float) -> tuple[float, bool]:
    """The true coverage of one wholly labelled sheet, and whether its certificate is false."""
    sheet = selective.sample_file(pool, seed=seed, **design)  # type: ignore[arg-type]
    sheet["correct"] = correct[sheet["id"]]
    certificate = selective.certify_file(
        sheet, epsilon=epsilon, method="uniform", assume=["like-rounds", "true-labels"]
    )
    assert isinstance(certificate, selective.Certificate)
    accepted = certificate.accepts(pool["score"])
    return accepted.mean(), (accepted & ~correct).sum() > epsilon * accepted.sum()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("epsilon", type=float)
    parser.add_argument("--budget", type=int, default=400)
    parser.add_argument("--repeats", type=int, default=300)
    options = parser.parse_args()
    rows = open_dataset(options.file, Reading.of({"assume": ["one-model", "independent"]})).rows
    pool = pd.DataFrame({"id": np.arange(len(rows.scores)), "score": rows.scores})
    print("top   rounds  coverage  false")
    for top, rounds in [(1, 1), (0.7, 1), (0.5, 1), (0.35, 1), (1, 2), (1, 4)]:
        design = {"budget": options.budget, "top": top, "rounds": rounds}
        found = [outcome(pool, rows.correct, options.epsilon, seed, **design) for seed in range(options.repeats)]
        coverage, false = np.mean(found, axis=0)
        print(f"{top:<6}{rounds:<8}{coverage:<10.1%}{false:.1%}")


if __name__ == "__main__":
    main()
