"""Samples that are more likely a slip than what they seem. Each test needs what an honest sample hardly ever gives."""

import math
from typing import Any

import numpy as np

from selective.core.arrays import Bools, Floats
from selective.core.concerns import Concern, doubt, supply
from selective.core.samples.units import Sample

_MANY_ROWS = 200
_FEWEST_ON_EACH_SIDE = 10
_MANY_WRONG = 30
_MANY_SURE = 50
_NOT_RANDOM = 0.001


def none_wrong(sample: Sample, fewest: int = _MANY_ROWS) -> Concern | None:
    rows = (sample.evidence and sample.evidence.labelled) or sample.rows
    if sample.total_errors or rows < fewest:
        return None
    return doubt(
        "true-labels",
        f"Not one of the {rows:,} labelled rows is wrong. The wrong rows may be in another file or left blank, or the "
        "labels may be the model's own answers.",
    )


def decided_by_score(sample: Sample) -> Concern | None:
    counts = sample.counts
    wrong = counts.total_errors
    if min(wrong, counts.rows - wrong) < _FEWEST_ON_EACH_SIDE or (sample.evidence and sample.evidence.judged):
        return None
    # Neither a grader's marks nor scores around a pass mark agree to three digits throughout.
    if math.isclose(*counts.scores.values[[0, -1]], rel_tol=1e-3):
        return None
    surest_wrong = float(counts.wrong.values[-1])
    if counts.scores.above(surest_wrong) < counts.rows - wrong:
        return None
    return doubt(
        "true-labels",
        f"The score alone decides the grade: all {wrong:,} wrong rows are on one side of "
        f"{counts.flip(surest_wrong):.4g}, "
        "and all the right ones on the other. The score may be the grader's own mark, or the grade a cut-off of it.",
    )


def score_of_true_class(sample: Sample) -> Concern | None:
    """A wrong answer leaves the true class at most half of the probability."""
    counts = sample.counts
    if counts.lower_is_better or counts.total_errors < _MANY_WRONG:
        return None
    lowest, highest = counts.scores.values[[0, -1]]
    if highest <= 0:
        half = math.log(0.5)
    elif lowest >= 0 and (highest <= 1 or 90 < highest <= 100):
        half = 0.5 if highest <= 1 else 50
    else:
        return None
    if counts.wrong.above(half) or counts.scores.above(half) < _MANY_SURE:
        return None
    return doubt(
        "confidence",
        f"{counts.total_errors:,} rows are wrong, yet none of them has a probability above ½. The score looks like the "
        "probability of the true class, which is not known when the model answers.",
        supply("score", "Name the confidence in the model's own answer"),
    )


def too_good(sample: Sample) -> Concern | None:
    return none_wrong(sample) or decided_by_score(sample) or score_of_true_class(sample)


def how_labelled_rows_differ(scores: Floats, judge: Floats, labelled: Bools) -> str | None:
    """A judge's claim needs true labels on a random sample. Passing these three tests does not show that."""
    # It takes half a second to import, and only judged samples need it.
    from scipy import stats

    def differs(values: Floats) -> bool:
        return bool(np.ptp(values)) and stats.mannwhitneyu(values[labelled], values[~labelled]).pvalue < _NOT_RANDOM

    def table(codes: Any) -> Any:
        cells = np.array([np.bincount(codes[rows], minlength=codes.max() + 1) for rows in (labelled, ~labelled)])
        return cells[:, cells.sum(axis=0) > 0]

    if labelled.all() or not labelled.any():
        return None
    if np.isin(judge, (0, 1)).all() and np.ptp(judge) > 0:
        by_grade = stats.fisher_exact(table(judge.astype(np.int64))).pvalue < _NOT_RANDOM
    else:
        by_grade = differs(judge)
    fifths = np.quantile(scores, [0.2, 0.4, 0.6, 0.8], method="lower").searchsorted(scores)
    if by_grade:
        what = (
            f"the judge's mean grade is {judge[labelled].mean():.3g} on them and {judge[~labelled].mean():.3g} on the "
            "rest"
        )
    elif differs(scores):
        what = f"their median score is {np.median(scores[labelled]):.3g} against {np.median(scores[~labelled]):.3g}"
    elif stats.chi2_contingency(table(fifths)).pvalue < _NOT_RANDOM:
        what = "they crowd into some ranges of the score"
    else:
        return None
    return (
        f"The {int(labelled.sum()):,} rows with a true label are not a random sample: {what}. They cannot then correct "
        "the judge, so nothing is certified. Label rows drawn at random."
    )
