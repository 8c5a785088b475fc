"""What a rule costs for each row, when a wrong answer has one price and a review by a person another."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from selective.core.concerns import Question, Remedy, supply
from selective.core.errors import DEFAULT_EPSILON, InputError, finite_number
from selective.core.samples.labelled import AtThreshold, LabelledRows
from selective.core.samples.units import observed_fdr

COST_EPSILONS = [float(f"{epsilon:.2g}") for epsilon in np.geomspace(0.001, 0.5, 24)]


class Prices(NamedTuple):
    wrong: float
    review: float

    def of(self, coverage: float, fdr: float) -> float:
        return coverage * fdr * self.wrong + (1 - coverage) * self.review


def checked_target(epsilon: float | None, wrong: object, review: object) -> float | Prices:
    """Returns ε, or the prices that take its place."""
    if wrong is None and review is None:
        return DEFAULT_EPSILON if epsilon is None else epsilon
    if wrong is None or review is None:
        missing = "cost_wrong" if wrong is None else "cost_review"
        raise Question(
            "Choosing by cost needs the cost of a wrong answer and that of a review.", supply(missing, "Give the other")
        )
    if epsilon is not None:
        raise Question("The costs choose ε themselves.", Remedy("Give no target", {"epsilon": None}))
    prices = Prices(finite_number(wrong, "The cost of a wrong answer"), finite_number(review, "The cost of a review"))
    if not 0 < min(prices) <= max(prices) <= 1e100:
        raise InputError("Both costs must be above 0, in the same unit. A right answer costs nothing.")
    return prices


@dataclass(frozen=True, kw_only=True)
class CostOption:
    """What was certified at one ε. `cost` has the FDR as observed, and `cost_at_epsilon` has it at ε."""

    epsilon: float
    coverage: float
    cost: float
    cost_at_epsilon: float


@dataclass(frozen=True, kw_only=True)
class Costs:
    """All costs are for one row, in the unit of `wrong` and `review`.

    Attributes
    ----------
    wrong, review : float
        The cost of a wrong answer, and of sending a row to a person. Reviewing everything costs `review`.
    answer_everything : float or None
        None if the rows were drawn from the top alone, and so cannot tell.
    options : tuple of CostOption
        Each of the 24 targets, with its `epsilon`, `coverage`, `cost` and `cost_at_epsilon`.
    epsilon, cost, cost_at_epsilon
        Those of the pick, whose observed cost is a little optimistic. `epsilon` is None if none beats reviewing
        everything.
    """

    wrong: float
    review: float
    answer_everything: float | None
    options: tuple[CostOption, ...]
    epsilon: float | None
    cost: float
    cost_at_epsilon: float


def priced(results: Mapping[float, AtThreshold], rows: LabelledRows, prices: Prices) -> Costs:
    """Prices what was certified at each ε, strictest first, and picks the first of the cheapest."""
    options = tuple(
        CostOption(
            epsilon=epsilon,
            coverage=result.coverage,
            cost=prices.of(result.coverage, result.fdr or 0),
            cost_at_epsilon=prices.of(result.coverage, epsilon),
        )
        for epsilon, result in results.items()
    )
    worthwhile = [option for option in options if option.cost < prices.review]
    pick = min(worthwhile, key=lambda option: option.cost, default=None)
    lowest = -sys.float_info.max
    everything = prices.of(float(rows.sample.coverage(lowest)), observed_fdr(rows.sample, lowest) or 0)
    return Costs(
        wrong=prices.wrong,
        review=prices.review,
        answer_everything=everything if rows.draw.cut is None else None,
        options=options,
        epsilon=pick.epsilon if pick else None,
        cost=pick.cost if pick else prices.review,
        cost_at_epsilon=pick.cost_at_epsilon if pick else prices.review,
    )
