"""Groups of rows: described at one threshold, or certified one by one."""

from dataclasses import replace
from typing import Unpack

from numpy.typing import ArrayLike

from selective.api.arguments import RowKeywords, array_rows, documented, spelled_out
from selective.api.keywords import in_keywords
from selective.core.certifying import certify
from selective.core.check import Check
from selective.core.classes import ByGroup
from selective.core.costs import checked_target
from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON
from selective.core.groups import GroupCertificate
from selective.core.kinds import Promise, describe_each, kind_for
from selective.core.overall import OverallCertificate


@documented
@spelled_out
def describe_groups(
    scores: ArrayLike,
    correct: ArrayLike,
    groups: ArrayLike,
    *,
    threshold: float,
    epsilon: float = DEFAULT_EPSILON,
    delta: float = DEFAULT_DELTA,
    **about_rows: Unpack[RowKeywords],
) -> dict[str, Check]:
    """Each group's FDR, bounds and coverage at one threshold.

    Parameters
    ----------
    {rows}
    {groups}
    threshold : float
        The score from which the model answers.
    {targets}
    {layout}
    {sampling}

    Returns
    -------
    dict of str to Check
        A check of the threshold on each group's rows, by the group's name.

    See Also
    --------
    certify_groups : Claims about the groups that hold together.

    Notes
    -----
    {assumptions}
    This only describes: the bounds [1]_ do not share δ, and the threshold may have been chosen on these rows.

    {clopper}

    Examples
    --------
    {example}
    >>> checks = selective.describe_groups(scores, correct, ["print", "scan"] * 500, threshold=0.2)
    >>> checks["print"].fdr, checks["scan"].fdr
    (0.0, 0.25)
    """
    rows = array_rows(scores, correct, groups, **about_rows)
    checks = describe_each(rows, threshold, epsilon, delta)
    return ByGroup({name: replace(check, warnings=rows.warnings) for name, check in checks.items()})


@documented
@spelled_out
def certify_groups(
    scores: ArrayLike,
    correct: ArrayLike,
    groups: ArrayLike,
    *,
    epsilon: float | None = None,
    delta: float = DEFAULT_DELTA,
    method: str | None = None,
    promise: Promise = "each",
    cost_wrong: float | None = None,
    cost_review: float | None = None,
    **about_rows: Unpack[RowKeywords],
) -> GroupCertificate | OverallCertificate:
    """Choose one threshold per group, so that all the claims hold together with probability 1 − δ.

    Parameters
    ----------
    {rows}
    {groups}
    {targets}
    {method}
    promise : {"each", "overall"}, default "each"
        Whether ε holds in each group, or for all the answers together. The second can answer far more where a score
        means different things in different groups, but any one group may then be above ε. It needs 500 plain rows.
    {costs}
    {layout}
    {sampling}

    Returns
    -------
    GroupCertificate or OverallCertificate
        `groups` has each one's `threshold`. A group that is refused, or was never seen, is never answered.

    Notes
    -----
    {assumptions}
    Under "each", each of G groups, at most 2,000, is certified as in [1]_ at δ/G. The largest weight and cluster size
    are those of all the rows, since a small group could miss its own.

    {geifman}

    Examples
    --------
    {example}
    >>> certificate = selective.certify_groups(scores, correct, ["print", "scan"] * 500)
    >>> {name: part.threshold for name, part in certificate.groups.items()}
    {'print': 0.002, 'scan': 0.391}
    """
    rows = array_rows(scores, correct, groups, **about_rows).with_warning_if_too_good()
    with in_keywords():
        target = checked_target(epsilon, cost_wrong, cost_review)
        certificate, _ = certify(kind_for(promise), rows, target, delta, method)
    return replace(certificate, warnings=rows.warnings)
