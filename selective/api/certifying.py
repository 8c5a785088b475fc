"""Certifying a threshold, and checking one."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from numpy.typing import ArrayLike

from selective.api.arguments import ArrayRows, RowKeywords, SharedKeywords, array_rows, documented, spelled_out
from selective.api.keywords import in_keywords
from selective.core import certifying
from selective.core.certificate import Certificate
from selective.core.check import Check
from selective.core.costs import checked_target
from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON, InputError
from selective.core.kinds import check_one_threshold


@documented
@spelled_out
def certify(
    scores: ArrayLike,
    correct: ArrayLike,
    *,
    epsilon: float | None = None,
    delta: float = DEFAULT_DELTA,
    method: str | None = None,
    cost_wrong: float | None = None,
    cost_review: float | None = None,
    **about_rows: Unpack[RowKeywords],
) -> Certificate:
    """Choose a score threshold whose FDR is at most ε with probability 1 − δ.

    Parameters
    ----------
    {rows}
    {targets}
    {method}
    {costs}
    {layout}
    {sampling}

    Returns
    -------
    Certificate
        If `certified`, the `threshold` with its `coverage` and `bound`. Otherwise the `reason`, and what to try next.

    Raises
    ------
    InputError
        For a missing or impossible value, or for options that cannot be combined. A refusal is not an error.

    See Also
    --------
    certify_best, certify_groups, check_threshold, from_probabilities

    Notes
    -----
    {assumptions}
    The score need not be calibrated, and the FDR need not fall as the threshold rises. "sgr" is the search of [1]_.

    {geifman}

    Examples
    --------
    {example}
    >>> certificate = selective.certify(scores, correct, epsilon=0.05)
    >>> certificate.threshold, certificate.coverage
    (0.364, 0.636)

    If those rows came five to a document, there is less evidence:

    >>> selective.certify(scores, correct, epsilon=0.05, clusters=np.arange(1000) % 200).coverage
    0.591
    """
    rows = array_rows(scores, correct, **about_rows).with_warning_if_too_good()
    with in_keywords():
        target = checked_target(epsilon, cost_wrong, cost_review)
    certificate, _ = certifying.certify(Certificate, rows, target, delta, method)
    return replace(certificate, warnings=rows.warnings)


@documented
@spelled_out
def certify_best(
    scores: Mapping[str, ArrayLike],
    correct: ArrayLike | Mapping[str, ArrayLike],
    *,
    epsilon: float | None = None,
    delta: float = DEFAULT_DELTA,
    method: str | None = None,
    cost_wrong: float | None = None,
    cost_review: float | None = None,
    lower_is_better: bool | Mapping[str, bool] | Collection[str] = False,
    judge: ArrayLike | Mapping[str, ArrayLike] | None = None,
    **about_rows: Unpack[SharedKeywords],
) -> Certificate:
    """Certify several scores or models, and keep the one that answers most, or with costs the cheapest.

    Parameters
    ----------
    scores : mapping of str to array_like, or DataFrame
        Each candidate's scores, by its name.
    correct : array_like of bool, or mapping of str to array_like
        Whether each answer was right. For different models, give a mapping with the same names, as `judge` may be.
    {targets}
    {method}
    {costs}
    lower_is_better : bool, mapping of str to bool, or collection of str, default False
        Which candidates are uncertainties: all or none, each by its name, or a list of their names.
    counts : array_like of int, optional
        How many rows each entry stands for, as in `certify`.
    {sampling}

    Returns
    -------
    Certificate
        The winner's, which is the first in a tie. `chosen` is its name, and `candidates` has each one's result.

    Notes
    -----
    {assumptions}
    Each of S candidates is certified as in [1]_ at δ/S, so the choice among them is covered. Bins of one score say
    nothing about another, so with several candidates `weights_by_score` gives way to the largest weight overall.

    {geifman}

    Examples
    --------
    {example}
    >>> candidates = {"length": np.arange(1000) % 7, "entropy": 1 - scores}
    >>> best = selective.certify_best(candidates, correct, lower_is_better=["entropy"])
    >>> best.chosen, best.comparison, best.candidates["length"].certified
    ('entropy', '<=', False)
    """
    if not hasattr(scores, "items"):
        raise InputError("scores must map each candidate's name to its scores, as in {'margin': [0.9, 0.2]}.")
    names = [name for name, _ in scores.items()]
    if len(set(map(str, names))) < len(names):
        raise InputError("Two candidates have the same name.")
    lower = _directions(lower_is_better, names)
    if len(names) > 1 and about_rows.get("weights") is not None:
        # Bins of one score say nothing about another.
        about_rows["weights_by_score"] = False
    warnings: dict[str, None] = {}

    def read(name: str, values: ArrayLike) -> ArrayRows:
        try:
            grades, outcomes = _own(judge, name, "judge"), _own(correct, name, "correct")
            rows = array_rows(values, outcomes, lower_is_better=name in lower, judge=grades, **about_rows)
        except InputError as error:
            raise InputError(f"For the candidate {name!r}: {error}") from None
        warnings.update(dict.fromkeys(rows.with_warning_if_too_good().warnings))
        return rows

    with in_keywords():
        target = checked_target(epsilon, cost_wrong, cost_review)
    candidates = {str(name): partial(read, name, values) for name, values in scores.items()}
    certificate, _ = certifying.certify_best(candidates, target, delta, method)
    return replace(certificate, warnings=tuple(warnings))


def _directions(lower_is_better: Any, names: list[str]) -> list[str]:
    """The candidates for which lower is better."""
    if not isinstance(lower_is_better, Collection):
        return names if lower_is_better else []
    if not hasattr(lower_is_better, "items"):
        lower_is_better = dict.fromkeys(
            [lower_is_better] if isinstance(lower_is_better, str) else lower_is_better, True
        )
    if unknown := [name for name, _ in lower_is_better.items() if name not in names]:
        raise InputError(f"lower_is_better names {unknown[0]!r}, which is not one of the candidates.")
    return [name for name, lower in lower_is_better.items() if lower]


def _own(values: Any, name: str, role: str) -> Any:
    if not isinstance(values, Mapping):
        return values
    if name not in values:
        raise InputError(f"{role} has no entry of that name.")
    return values[name]


@documented
@spelled_out
def check_threshold(
    scores: ArrayLike,
    correct: ArrayLike,
    *,
    threshold: float,
    epsilon: float = DEFAULT_EPSILON,
    delta: float = DEFAULT_DELTA,
    **about_rows: Unpack[RowKeywords],
) -> Check:
    """Test a threshold that was chosen without looking at these rows.

    Parameters
    ----------
    {rows}
    threshold : float
        The score from which the model answers.
    {targets}
    {layout}
    {sampling}

    Returns
    -------
    Check
        The `verdict` is "supported" if the `upper` bound on the FDR is at most ε, "violated" if the `lower` bound is
        above ε, and otherwise "inconclusive".

    Notes
    -----
    {assumptions}
    Each bound holds with probability 1 − δ. On plain rows they are those of [1]_.

    {clopper}

    Examples
    --------
    {example}
    >>> [selective.check_threshold(scores, correct, threshold=value).verdict for value in (0.5, 0.33, 0.1)]
    ['supported', 'inconclusive', 'violated']
    """
    rows = array_rows(scores, correct, **about_rows).with_warning_if_too_good()
    return replace(check_one_threshold(rows, threshold, epsilon, delta), warnings=rows.warnings)
