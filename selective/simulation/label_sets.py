"""Selective and conformal prediction, calibrated on one half of the rows and tested on the other."""

import math
from dataclasses import dataclass

import numpy as np

from selective.core.arrays import Bools, Floats, Ints
from selective.core.bounds import Tally
from selective.core.certificate import Certificate, certify_sample
from selective.core.delta import Delta
from selective.core.refusal import Depth
from selective.core.samples.counts import count_rows

# In pairs that look alike.
ANIMALS = ["cat", "lynx", "dog", "wolf", "rabbit", "hare", "frog", "toad", "crow", "raven"]


def conformal_threshold(true_class_scores: Floats, epsilon: float) -> float:
    """The sets {y : score ≥ this} miss the true class with probability at most ε, on average."""
    rank = math.floor(epsilon * (len(true_class_scores) + 1))
    return float(np.partition(true_class_scores, rank - 1)[rank - 1]) if rank else -math.inf


@dataclass(frozen=True, eq=False)
class SplitComparison:
    """Every array describes the test half."""

    certificate: Certificate
    labels: Ints
    predictions: Ints
    scores: Floats
    answered: Bools
    sets: Bools

    @property
    def set_sizes(self) -> Ints:
        return self.sets.sum(axis=1)

    @property
    def missed(self) -> Bools:
        return (self.labels < 0) | ~self.sets[np.arange(len(self.labels)), self.labels]

    @property
    def answers(self) -> Tally:
        return Tally(int((self.predictions != self.labels)[self.answered].sum()), int(self.answered.sum()))

    @property
    def single_classes(self) -> Tally:
        single = self.set_sizes == 1
        return Tally(int(self.missed[single].sum()), int(single.sum()))


def look_alikes(rows: int = 10_000) -> tuple[Floats, Ints]:
    """Calibrated probabilities of `ANIMALS`, and the true classes.

    Half of the photos are a toss-up between two look-alikes. Their two-class sets all but never miss, which leaves
    the whole of ε to the other sets.
    """
    rng = np.random.default_rng(0)
    classes = len(ANIMALS)
    index = np.arange(rows)
    best = rng.integers(classes, size=rows)
    toss_up = rng.random(rows) < 0.5
    doubt = np.where(toss_up, 0.004, 0.6 * rng.random(rows) ** 2)
    probabilities = doubt[:, None] * rng.dirichlet(np.full(classes, 30.0), rows)
    second = toss_up * rng.uniform(0.3, 0.48, rows)
    probabilities[index, best ^ 1] += second
    probabilities[index, best] += 1 - doubt - second
    return probabilities, (rng.random((rows, 1)) < probabilities.cumsum(axis=1)).argmax(axis=1)


def compare_on_split(
    probabilities: Floats, labels: Ints, *, epsilon: float, delta: float, method: str, seed: int
) -> SplitComparison:
    """`labels` index the columns of `probabilities`; −1 is a class that has no column."""
    calibration, test = np.array_split(np.random.default_rng(seed).permutation(len(labels)), 2)
    scores = probabilities.max(axis=1)
    predictions = probabilities.argmax(axis=1)
    counts = count_rows(scores[calibration], (predictions == labels)[calibration])
    certificate = certify_sample(counts, epsilon, Delta(delta), method, Depth.NONE)
    true_class_scores = np.where(labels < 0, -np.inf, probabilities[np.arange(len(labels)), labels])
    threshold = conformal_threshold(true_class_scores[calibration], epsilon)
    answered = certificate.accepts(scores[test])
    sets = probabilities[test] >= threshold
    return SplitComparison(certificate, labels[test], predictions[test], scores[test], answered, sets)
