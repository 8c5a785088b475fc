"""What a rule costs for each row, when a wrong answer has one price and a review by a person another."""

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from selective.core.concerns import Question, Remedy, supply
from selective.core.errors import InputError, finite_number
from selective.core.samples.units import Sample, observed_fdr

COST_EPSILONS = [float(f"{epsilon:.2g}") for epsilon in np.geomspace(0.001, 0.5, 24)]


class Prices(NamedTuple):
    wrong: float
    review: float

    def of(self, coverage: float, fdr: float) -> float:
        return coverage * fdr * self.wrong + (1 - coverage) * self.review


def checked_prices(wrong: object, review: object, epsilon: object) -> Prices | None:
    """None if neither is given. They take the place of ε."""
    if wrong is None and review is None:
        return None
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

    def describes(self, certified: bool, epsilon: float, coverage: float) -> bool:
        """Whether a certificate with these numbers could be the pick."""
        if [option.epsilon for option in self.options] != COST_EPSILONS or min(self.wrong, self.review) <= 0:
            return False
        pick = _pick(self.options, self.review)
        if pick is None:
            return not certified and self.epsilon is None
        limit = Prices(self.wrong, self.review).of(coverage, epsilon)
        same = (pick.epsilon, pick.coverage, pick.cost) == (epsilon, coverage, self.cost) and self.epsilon == epsilon
        return certified and same and math.isclose(self.cost_at_epsilon, limit)


def priced(found: Iterable[tuple[float, float, float | None]], everything: Sample, prices: Prices) -> Costs:
    """Of each ε with its coverage and observed FDR."""
    options = tuple(
        CostOption(
            epsilon=epsilon,
            coverage=coverage,
            cost=prices.of(coverage, fdr or 0),
            cost_at_epsilon=prices.of(coverage, epsilon),
        )
        for epsilon, coverage, fdr in found
    )
    pick = _pick(options, prices.review)
    lowest = -sys.float_info.max
    return Costs(
        wrong=prices.wrong,
        review=prices.review,
        answer_everything=prices.of(float(everything.coverage(lowest)), observed_fdr(everything, lowest) or 0),
        options=options,
        epsilon=pick.epsilon if pick else None,
        cost=pick.cost if pick else prices.review,
        cost_at_epsilon=pick.cost_at_epsilon if pick else prices.review,
    )


def _pick(options: Iterable[CostOption], review: float) -> CostOption | None:
    """The cheapest, and in a tie the strictest."""
    return min((option for option in options if option.cost < review), key=lambda option: option.cost, default=None)
