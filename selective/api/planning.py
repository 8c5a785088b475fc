"""What other targets would give, and how many labels a target needs."""

from collections.abc import Iterable
from typing import Unpack

from numpy.typing import ArrayLike

from selective.api.arguments import RowKeywords, array_rows, documented, spelled_out
from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON
from selective.core.methods import DEFAULT_METHOD
from selective.core.planning import DEFAULT_CHANCE, LabelPlan, TradeOff, plan_rows, tradeoff_of


@documented
@spelled_out
def coverage_tradeoff(
    scores: ArrayLike,
    correct: ArrayLike,
    *,
    epsilons: Iterable[float] | None = None,
    delta: float = DEFAULT_DELTA,
    method: str | None = None,
    **about_rows: Unpack[RowKeywords],
) -> list[TradeOff]:
    """The certified coverage at each of several targets.

    Parameters
    ----------
    {rows}
    epsilons : iterable of float, optional
        The targets. By default, round values up to the first that answers nearly every row.
    delta : float, default 0.05
        The largest acceptable chance that any one of the claims is false.
    {method}
    {layout}
    {sampling}

    Returns
    -------
    list of TradeOff
        Each `epsilon` with its `threshold`, or None, and its `coverage`.

    Notes
    -----
    {assumptions}
    Each point is what `certify` [1]_ gives, so choosing ε from the list spends δ once for each.

    {geifman}

    Examples
    --------
    {example}
    >>> [point.coverage for point in selective.coverage_tradeoff(scores, correct, epsilons=[0.005, 0.05, 0.3])]
    [0.0, 0.636, 0.999]
    """
    return tradeoff_of(array_rows(scores, correct, **about_rows), delta, method, epsilons)


@documented
def plan_labels(
    scores: ArrayLike,
    correct: ArrayLike,
    *,
    coverage: float,
    chance: float = DEFAULT_CHANCE,
    epsilon: float = DEFAULT_EPSILON,
    delta: float = DEFAULT_DELTA,
    method: str = DEFAULT_METHOD,
    lower_is_better: bool = False,
    counts: ArrayLike | None = None,
) -> LabelPlan:
    """Estimate from these rows how many labels give a good chance of certifying some coverage.

    Parameters
    ----------
    {rows}
    coverage : float
        The share of the rows to be answered.
    chance : float, default 0.8
        The wanted chance that a fresh sample certifies that coverage.
    {targets}
    method : {"sgr", "scan", "uniform", "walk"}, default "sgr"
        The method that will certify the fresh sample.
    {layout}

    Returns
    -------
    LabelPlan
        `rows_needed` with its `chance`, or None with the `obstacle`.

    Notes
    -----
    {assumptions}
    It runs the method [1]_ on simulated samples, so it is an estimate and no guarantee. It is for plain rows only: it
    cannot allow for partial credit, weights, clusters or a judge.

    {geifman}

    Examples
    --------
    {example}
    >>> selective.plan_labels(scores, correct, coverage=0.5).rows_needed < 1000
    True
    >>> selective.plan_labels(scores, correct, coverage=0.9).obstacle
    'too_many_errors'
    """
    rows = array_rows(scores, correct, counts=counts, lower_is_better=lower_is_better)
    return plan_rows(rows, coverage, epsilon, delta, method, chance)
