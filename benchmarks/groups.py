"""One threshold, a promise for each group, and one promise over all groups: python -m benchmarks.groups [FILE]

FILE is a CSV with model, topic, score and correct. Without it, only the bundled example is sampled, by predicted class.
"""

import sys
from typing import Any

import numpy as np
import pandas as pd

import selective
from selective.core.kinds import PROMISE_KINDS
from selective.core.reading import Reading
from selective.inputs.dataset import open_dataset
from selective.inputs.examples import FOLDER

_DRAWS = 200


def outcomes(population: pd.DataFrame, labels: int, epsilon: float, seed: int) -> list[tuple[float, bool]]:
    """For each of the three choices, its true coverage and whether what it promises is false."""
    scores, correct, topics = (population[name].to_numpy() for name in ("score", "correct", "topic"))
    drawn = np.random.default_rng(seed).integers(len(scores), size=labels)
    settings: dict[str, Any] = {"epsilon": epsilon, "method": "uniform"}
    answered = [selective.certify(scores[drawn], correct[drawn], **settings).accepts(scores)]
    for promise in PROMISE_KINDS:
        certificate = selective.certify_groups(
            scores[drawn], correct[drawn], topics[drawn], promise=promise, **settings
        )
        answered.append(certificate.accepts(scores, topics))
    together = np.zeros(len(scores))
    return [
        (accepted.mean(), bool((pd.Series(accepted * (1 - correct - epsilon)).groupby(claims).sum() > 0).any()))
        for accepted, claims in zip(answered, (together, topics, together), strict=True)
    ]


def compare(title: str, populations: list[pd.DataFrame], labels: int, share_of_errors: float) -> None:
    found = [
        outcomes(each, labels, share_of_errors * (1 - each["correct"].mean()), seed)
        for each in populations
        for seed in range(_DRAWS)
    ]
    cells = " | ".join(f"{100 * coverage:.1f} ({100 * false:.1f})" for coverage, false in np.mean(found, axis=0))
    print(f"{title}, {labels:,} labels, ε at {share_of_errors} of the error rate: {cells}")


def main() -> None:
    print("Coverage (false certificates), in percent: one threshold | a promise for each group | one promise")
    if sys.argv[1:]:
        models = [rows for _, rows in pd.read_csv(sys.argv[1]).groupby("model")]
        for share in (0.25, 0.5, 0.75):
            compare(f"{len(models)} models by topic", models, 2000, share)
    example = open_dataset(FOLDER / "fashion_mnist.csv", Reading.of({"group_by_prediction": True}))
    assert example.row_groups is not None
    rows = example.rows
    classes = pd.DataFrame({"score": rows.scores, "correct": 1 * rows.correct, "topic": example.row_groups.codes})
    for labels in (500, 2000):
        compare("Fashion-MNIST by predicted class", [classes], labels, 0.25)


if __name__ == "__main__":
    main()
