"""Triage on arrays, files and frames. docs/guides/triage.md describes it."""

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from selective.api.arguments import documented
from selective.api.files import AnyPath, Data, hand_over
from selective.api.keywords import asking, in_keywords
from selective.core.arrays import warn_if_misaligned
from selective.core.certifying import certify_triage
from selective.core.errors import DEFAULT_DELTA
from selective.core.samples.labelled import LabelledRows
from selective.core.samples.units import sample_of
from selective.core.triage.certificate import TriageCertificate, checked_claims
from selective.core.triage.counts import binary_rows
from selective.inputs.dataset import open_dataset
from selective.jobs.triage import TriageRequest, as_binary, certify_binary


@documented
def triage(
    scores: ArrayLike,
    positive: ArrayLike,
    *,
    epsilon_positive: float | None = None,
    epsilon_negative: float | None = None,
    max_missed: float | None = None,
    delta: float = DEFAULT_DELTA,
    counts: ArrayLike | None = None,
) -> TriageCertificate:
    """Choose two thresholds for a binary model: negative up to one, positive from the other, and review between.

    Give at least one of the three targets. A side without a target calls no row.

    Parameters
    ----------
    scores : array_like of float
        The positive class's probability, or any score that rises with it.
    positive : array_like of bool
        Whether each row is truly positive. With `counts`, how many of its rows are.
    epsilon_positive : float, optional
        The largest share of negatives among the rows called positive.
    epsilon_negative : float, optional
        The largest share of positives among the rows called negative.
    max_missed : float, optional
        The largest share of all positives that is called negative.
    delta : float, default 0.05
        The chance that any certified claim is false. It is split evenly among the targets given.
    counts : array_like of int, optional
        How many rows each entry stands for.

    Returns
    -------
    TriageCertificate
        `lower` and `upper` are the thresholds, or None for a side that is off or not certified; `lower_reason` and
        `upper_reason` then say why. `called_negative`, `review` and `called_positive` count the rows, `claims` has
        each claim's counts and bound, and ``decide(scores)`` applies the thresholds.

    Raises
    ------
    InputError
        If no target is given, a setting is out of range, or a score or label is missing.

    See Also
    --------
    certify : One threshold, for answering or abstaining.
    monitor : Watch the claims after deployment.

    Notes
    -----
    The rows must be independent, unweighted, truly labelled draws from the data that the model will meet, unseen in
    training. The targets must be chosen before looking at the result.

    Each claim is tested with exact binomial tails [1]_, at a level that certifies every passing threshold at once.
    Of the pairs that pass, the one returned leaves the fewest rows to review, and then has the fewest errors.

    {clopper}

    Examples
    --------
    A table of counts, with three scores:

    >>> import selective
    >>> certificate = selective.triage(
    ...     [0.1, 0.5, 0.9], [4, 100, 290], counts=[9500, 200, 300], epsilon_positive=0.1, max_missed=0.05
    ... )
    >>> certificate.lower, certificate.upper, certificate.review
    (0.1, 0.9, 200)
    >>> certificate.decide([0.02, 0.4, 0.95]).tolist()
    ['negative', 'review', 'positive']
    """
    with in_keywords():
        targets = checked_claims(epsilon_positive, epsilon_negative, max_missed)
    misaligned = warn_if_misaligned(scores=scores, positive=positive, counts=counts)
    rows = binary_rows(scores, positive, counts)
    certificate, _ = certify_triage(LabelledRows(rows=rows, sample=sample_of(rows)), targets, delta)
    return replace(certificate, warnings=misaligned)


def triage_file(
    path: Data,
    *,
    epsilon_positive: float | None = None,
    epsilon_negative: float | None = None,
    max_missed: float | None = None,
    delta: float = DEFAULT_DELTA,
    report: AnyPath | None = None,
    note: str | None = None,
    **reading: Any,
) -> TriageCertificate:
    """Choose two thresholds on a file or a DataFrame, as ``selective triage`` does.

    Parameters
    ----------
    path : path or DataFrame
        The true class of each row, and a score that rises with the positive class.
    epsilon_positive, epsilon_negative, max_missed, delta : float, optional
        As in `triage`.
    report : path, optional
        Where to write a self-contained HTML report.
    note : str, optional
        Kept with the certificate, as in `certify_file`.
    **reading
        How to read the data, such as ``score="risk"`` or ``positive_class="fraud"``. `ReadingOptions` lists them all.

    Returns
    -------
    TriageCertificate
        As from `triage`, whose assumptions and reference apply. It remembers the columns, so it can decide, check and
        monitor other files.

    Raises
    ------
    InputError
        If the data cannot be used, or can be read in more than one way.

    Warns
    -----
    UserWarning
        For anything in the data that may break the guarantee. The certificate keeps these in `warnings`.

    Examples
    --------
    >>> import pandas as pd, selective
    >>> frame = pd.DataFrame({"probability": [0.1] * 800 + [0.5] * 100 + [0.9] * 100, "label": [0] * 850 + [1] * 150})
    >>> certificate = selective.triage_file(frame, epsilon_positive=0.1, max_missed=0.1)
    >>> certificate.lower, certificate.upper, certificate.review
    (0.1, 0.9, 100)
    """
    targets = {"epsilon_positive": epsilon_positive, "epsilon_negative": epsilon_negative, "max_missed": max_missed}
    with asking(TriageRequest, reading | targets | {"delta": delta}) as request:
        rows = as_binary(open_dataset(path, request.binary_reading))
        return hand_over(certify_binary(request, rows).with_note(note), request, report, path)
