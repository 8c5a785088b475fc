"""Helpers for the tests, with statistics worked out independently of the package."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special, stats

from selective.cli.arguments import worded
from selective.core import certificate
from selective.core.classes import encode_groups
from selective.core.concerns import Question
from selective.core.delta import Delta
from selective.core.samples.labelled import LabelledRows
from selective.core.samples.rows import checked_rows
from selective.core.samples.units import sample_of
from selective.inputs.dataset import open_dataset
from selective.jobs.certify import CertifyRequest
from selective.tables.source import Source

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
CASES = FIXTURES / "cases"
REFERENCE = json.loads((FIXTURES / "reference.json").read_text())
METHODS = ["sgr", "scan", "uniform"]


def read(content, options=None, **columns):
    """A question comes with its remedies, as the command words them."""
    content = content.encode() if isinstance(content, str) else content
    try:
        request = CertifyRequest.of((options or {}) | columns)
        return open_dataset(Source("test", content), request.reading)
    except Question as question:
        question.args = (worded(question.concern, None),)
        raise


def certify_sample(sample, epsilon, delta, method):
    return certificate.certify_sample(sample, epsilon, Delta(delta), method)


def labelled_rows(scores, correct, groups=None, **options):
    rows = checked_rows(scores, correct, **options)
    return LabelledRows(rows=rows, sample=sample_of(rows), row_groups=groups and encode_groups(groups))


def totals(dataset):
    return dataset.counts.rows, dataset.counts.total_errors


def calibrated_rows(rows, seed=0, digits=None):
    rng = np.random.default_rng(seed)
    scores = 0.5 + 0.5 * rng.beta(2, 0.6, rows)
    scores = scores if digits is None else scores.round(digits)
    return scores, rng.random(rows) < scores


def topics(rows, seed=0):
    """The same score is worth far more in one topic than in another."""
    rng = np.random.default_rng(seed)
    topic, score = rng.integers(3, size=rows), rng.uniform(0.5, 1, rows).round(2)
    right = rng.random(rows) < special.expit(np.array([3.5, 1.0, -0.8])[topic] + 6 * (score - 0.75))
    return pd.DataFrame({"topic": np.array(["easy", "middling", "hard"])[topic], "score": score, "correct": 1 * right})


def scores_csv(scores, correct):
    return "score,correct\n" + "".join(f"{float(s)!r},{int(c)}\n" for s, c in zip(scores, correct, strict=True))


def recount(scores, correct, threshold):
    kept = scores >= threshold
    return int((kept & ~correct).sum()), int(kept.sum())


def passes_by_hand(scores, correct, threshold, epsilon, level):
    return stats.binom.cdf(*recount(scores, correct, threshold), epsilon) <= level


def sgr_by_hand(scores, correct, epsilon, delta):
    ordered, steps = np.sort(scores), max(1, math.ceil(math.log2(len(scores))))
    low, high, answer = 1, len(scores), None
    for _ in range(steps):
        middle = math.ceil((low + high) / 2)
        if passes_by_hand(scores, correct, ordered[middle - 1], epsilon, delta / steps):
            high, answer = middle, ordered[middle - 1]
        else:
            low = middle
    return answer


def cross_by_hand(rows, epsilon, level):
    """Add one row at a time, taking out the error counts that pass."""
    alive, total = np.array([1.0]), 0.0
    for length in range(1, rows + 1):
        alive = np.append(alive * (1 - epsilon), 0) + np.append(0, alive * epsilon)
        passing = stats.binom.cdf(np.arange(length + 1), length, epsilon) <= level
        total += alive[passing].sum()
        alive[passing] = 0
    return total


def consistent_with_at_most(failures, repeats, chance):
    return stats.binom.sf(failures - 1, repeats, chance) > 0.001


def runs_to_catch_twice(chance):
    """With this many runs, `consistent_with_at_most` rejects twice the chance nine times in ten."""
    runs = np.arange(10, 10_000, 10)
    tolerated = stats.binom.isf(0.001, runs, chance)
    return int(runs[stats.binom.sf(tolerated, runs, 2 * chance) >= 0.9][0])
