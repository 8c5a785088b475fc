"""What the wrong answers have in common. It only describes: the rows were picked after a look at the curve."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import special

from selective.core.arrays import Bools, Floats, Ints
from selective.core.classes import Classes

# The chance that anything at all is shown when errors fall at random.
SIGNIFICANCE = 0.05
_FEWEST_ERRORS = 3
# With enough rows a trifling excess is significant too.
_LEAST_RATIO = 1.5
_MOST_PER_COLUMN, _MOST_SHOWN = 3, 6


class Answered(NamedTuple):
    """The examples and the errors that each row stands for. Only rows that are `independent` count as proof."""

    examples: Ints
    errors: Ints
    independent: Bools | slice = slice(None)


@dataclass(frozen=True, kw_only=True)
class Pattern:
    """A value of a column or, with no column, a true class and the class that was predicted for it."""

    column: str | None
    values: tuple[str, ...]
    errors: int
    # The answers that have this value, or this prediction.
    answered: int
    # How many of the errors it would have if they fell at random.
    expected: float
    # The chance of such an excess, times the number of values that were searched with it.
    chance: float
    is_range: bool = False


def value_patterns(column: str, values: Classes, rows: Answered) -> list[Pattern]:
    """Values with more of the errors than their share of the answers explains."""
    examples, errors = _tallies(values, rows, slice(None))
    drawn, wrong = examples, errors
    if not isinstance(rows.independent, slice):
        drawn, wrong = _tallies(values, rows, rows.independent)
    expected = examples * (errors.sum() / max(examples.sum(), 1))
    found = np.flatnonzero((errors >= _FEWEST_ERRORS) & (errors >= _LEAST_RATIO * expected))
    # Errors are drawn without replacement, so this tail is on the safe side of Fisher's, and it is quick at any size.
    tails = _binomial_tail(wrong[found], wrong.sum(), drawn[found] / max(drawn.sum(), 1))
    searched = np.count_nonzero(examples >= _FEWEST_ERRORS)
    return [
        Pattern(
            column=column,
            values=(values.names[code],),
            errors=int(errors[code]),
            answered=int(examples[code]),
            expected=float(expected[code]),
            chance=float(tail * searched),
        )
        for code, tail in zip(found.tolist(), tails, strict=True)
        if tail * searched <= SIGNIFICANCE
    ]


def pair_patterns(labels: Classes, predictions: Classes, rows: Answered) -> list[Pattern]:
    """Confusions that are more frequent than the sizes of their two classes among the answers explain."""
    (of_label, _), (of_prediction, _) = (_tallies(side, rows, slice(None)) for side in (labels, predictions))
    wrong = np.flatnonzero(rows.errors)
    width, total = len(predictions.names), max(of_label.sum(), 1)
    pairs, codes = np.unique(
        labels.codes[wrong].astype(np.int64) * width + predictions.codes[wrong], return_inverse=True
    )
    proof = np.zeros(len(rows.errors), dtype=bool)
    proof[rows.independent] = True
    errors, tested = (np.bincount(codes, rows.errors[wrong] * among) for among in (1, proof[wrong]))
    label, prediction = np.divmod(pairs, width)

    def share(sizes: Ints, names: Iterable[str], wanted: Iterable[str]) -> Floats:
        by_name = dict(zip(names, sizes / total, strict=True))
        return np.array([by_name.get(name, 0.0) for name in wanted])

    # An error may be a random answer with another class as its label, or the other way round. The likelier counts.
    not_label = share(of_label, labels.names, (predictions.names[code] for code in prediction))
    not_prediction = share(of_prediction, predictions.names, (labels.names[code] for code in label))
    both = of_label[label] / total * of_prediction[prediction] / total
    chances = np.minimum(both / np.maximum(1 - np.maximum(not_label, not_prediction), 1e-12), 1)
    searched = np.count_nonzero(of_label) * np.count_nonzero(of_prediction)
    corrected, expected = _binomial_tail(tested, tested.sum(), chances) * searched, chances * errors.sum()
    found = (errors >= _FEWEST_ERRORS) & (errors >= _LEAST_RATIO * expected) & (corrected <= SIGNIFICANCE)
    return [
        Pattern(
            column=None,
            values=(labels.names[label[index]], predictions.names[prediction[index]]),
            errors=int(errors[index]),
            answered=int(of_prediction[prediction[index]]),
            expected=float(expected[index]),
            chance=float(corrected[index]),
        )
        for index in np.flatnonzero(found)
    ]


def standing_out(searches: list[list[Pattern]]) -> list[Pattern]:
    """Those that survive sharing the significance among the searches, by how many errors they explain."""

    def ranked(patterns: Iterable[Pattern]) -> list[Pattern]:
        return sorted(patterns, key=lambda pattern: pattern.expected - pattern.errors)

    each = (ranked(found for found in search if found.chance * len(searches) <= SIGNIFICANCE) for search in searches)
    return ranked(pattern for search in each for pattern in search[:_MOST_PER_COLUMN])[:_MOST_SHOWN]


def quarters(values: Floats) -> Classes:
    """Measurements as up to four ranges with round edges, placed without a look at the errors."""
    finite = np.isfinite(values)
    spread = values[finite][:: 1 + len(values) // 100_000]
    if not len(spread):
        return Classes(np.zeros(len(values), dtype=np.int64), [""])
    exact = np.unique(np.quantile(spread, [0.25, 0.5, 0.75], method="lower"))
    slack = 0.02 * np.ptp(np.quantile(spread, [0.1, 0.9], method="lower"))
    edges = sorted({_rounded(edge, slack) for edge in exact})
    shown = [f"{edge:,.15g}" for edge in edges]
    between = [f"over {low} and up to {high}" for low, high in pairwise(shown)]
    names = [f"up to {shown[0]}", *between, f"over {shown[-1]}", ""]
    return Classes(np.where(finite, np.searchsorted(edges, values), len(names) - 1), names)


def _rounded(value: float, slack: float) -> float:
    return next(short for digits in range(2, 18) if abs((short := float(f"{value:.{digits}g}")) - value) <= slack)


def _tallies(values: Classes, rows: Answered, among: Bools | slice) -> tuple[Ints, Ints]:
    examples, errors = (
        np.bincount(values.codes[among], part[among], len(values.names)).astype(np.int64) for part in rows[:2]
    )
    return examples, errors


def _binomial_tail(least: Floats | Ints, trials: float, chances: Floats) -> Floats:
    return np.where(least > 0, special.betainc(np.maximum(least, 1), trials - least + 1, chances), 1.0)
