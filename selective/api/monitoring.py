"""Monitoring on arrays, files and frames. docs/guides/monitoring.md describes it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from selective.api.files import Data
from selective.api.keywords import asking, in_keywords, warn_of
from selective.core.arrays import (
    Ints,
    number_array,
    require_all,
    require_length,
    warn_if_misaligned,
)
from selective.core.classes import encode_groups
from selective.core.concerns import Question
from selective.core.errors import InputError
from selective.core.kinds import AnyCertificate
from selective.core.monitor.alarms import Monitoring, require_monitorable
from selective.core.monitor.log import DEFAULT_EVERY, Days, Every, Log, far_from_the_rest
from selective.core.samples.counts import checked_outcomes
from selective.inputs.dates import DateOrder, parse_dates
from selective.jobs.monitor import MonitorRequest, monitor_rows, open_log, watch


def monitor(
    certificate: AnyCertificate,
    scores: ArrayLike,
    times: ArrayLike,
    *,
    correct: ArrayLike | None = None,
    positive: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    every: Every = DEFAULT_EVERY,
    delta: float | None = None,
    counts: ArrayLike | None = None,
    date_order: DateOrder | None = None,
    date_format: str | None = None,
    label_delay: int | None = None,
    audit_rate: float | None = None,
) -> Monitoring:
    """Raise an alarm once dated rows show that a certificate no longer holds.

    While it holds, the chance of ever getting an alarm is at most δ, however often this is run.

    Parameters
    ----------
    certificate : Certificate, GroupCertificate, OverallCertificate or TriageCertificate
        The thresholds in use, and the targets to hold them to.
    scores : array_like of float
        Each row's score, in any order. A row with a missing score is not answered.
    times : array_like
        Each row's date, as a date, a datetime or text. A time with a zone counts on its day in UTC.
    correct : array_like of bool, optional
        Whether each answer was right, or None or NaN where that is not known. With `counts`, how many were.
    positive : array_like of bool, optional
        For a triage certificate, in place of `correct`: whether each row is truly positive.
    groups : array_like, optional
        Each row's group, for a certificate with groups.
    every : {"day", "week", "month"}, default "week"
        The length of a period. Weeks start on Monday.
    delta : float, optional
        The chance of ever raising a false alarm, shared among the certified claims. By default the certificate's.
    counts : array_like of int, optional
        How many rows each entry stands for.
    date_order : {"dmy", "mdy", "ymd"}, optional
        How to read text such as 03/04/2025. Needed only if the dates leave it open.
    date_format : str, optional
        A pattern such as "%d.%m.%Y %H.%M", for text that is written in some other way.
    label_delay : int, optional
        The longest that a label takes, in days. Rows that close to the last date add no evidence yet.
    audit_rate : float, optional
        For triage: only this random share of the rows called negative is labelled, and all the others.

    Returns
    -------
    Monitoring
        `alarm` is the start of the first alarming period, or None. `periods` each have `start`, `rows`, `answered`,
        `accepted` (answered and labelled), `errors` and `evidence`. `claims` has the same for each claim.

    Raises
    ------
    InputError
        If the certificate has no threshold or rests on other evidence than plain rows, or a date cannot be read.

    See Also
    --------
    check_threshold : A single check, which can also support a claim.

    Notes
    -----
    No alarm is no proof that the certificate holds. The labelled rows must be an independent, unweighted random
    sample. Every run must have all the rows since the same first period, each under the date of its prediction; the
    last period may be unfinished. If labels come late, give `label_delay`. Unlabelled rows inform coverage only.

    The evidence is a non-negative supermartingale from 1 while a claim holds, so Ville's inequality [1]_ bounds its
    chance of ever reaching 1/δ.

    References
    ----------
    .. [1] J. Ville, "Étude critique de la notion de collectif", Gauthier-Villars, 1939.

    Examples
    --------
    Three weeks of 200 answers each, with 6, 8 and then 30 errors against a target of 5%:

    >>> import selective
    >>> certificate = selective.certify([0.9], [980], counts=[1000], epsilon=0.05)
    >>> weeks = ["2025-03-03", "2025-03-10", "2025-03-17"]
    >>> result = selective.monitor(certificate, [0.9] * 3, weeks, correct=[194, 192, 170], counts=[200] * 3)
    >>> result.alarm
    datetime.date(2025, 3, 17)
    >>> [round(period.evidence) for period in result.periods]
    [1, 1, 3270]
    """
    require_monitorable(certificate)
    given = {"correct": correct, "positive": positive}
    name = "positive" if certificate.is_two_sided else "correct"
    outcomes = given.pop(name)
    if outcomes is None or any(other is not None for other in given.values()):
        raise InputError(f"Give {name}, and no other outcome, with this kind of certificate.")
    if groups is not None and not certificate.plain_columns.grouped:
        raise InputError("The certificate has no groups. Leave groups out, or certify each group first.")
    values = number_array(scores, "scores").astype(np.float64)
    if not len(values):
        raise InputError("There are no rows.")
    tallies = _tallies(outcomes, name, counts, len(values))
    encoded = None if groups is None else encode_groups(groups)
    log = Log(_days(times, date_order, date_format, len(values)), values, *tallies, encoded)
    settings = {"every": every, "delta": delta, "label_delay": label_delay, "audit_rate": audit_rate}
    with asking(MonitorRequest, settings) as request:
        try:
            result, found = monitor_rows(request, certificate, log)
        except Question as question:
            # Arrays take no assumptions.
            remedies = (remedy for remedy in question.concern.remedies if "assume" not in remedy.changes)
            raise Question(question.concern.text, *remedies) from None
    misaligned = warn_if_misaligned(scores=scores, times=times, groups=groups, counts=counts, **{name: outcomes})
    warn_of(found)
    return replace(result, warnings=(*misaligned, *(concern.text for concern in found)))


def monitor_file(
    certificate: AnyCertificate,
    path: Data,
    *,
    time: str | None = None,
    every: Every = DEFAULT_EVERY,
    delta: float | None = None,
    date_order: DateOrder | None = None,
    date_format: str | None = None,
    label_delay: int | None = None,
    audit_rate: float | None = None,
    any_scale: bool = False,
    **reading: Any,
) -> Monitoring:
    """Monitor a certificate on a file or a DataFrame of dated rows, as ``selective monitor`` does.

    Parameters
    ----------
    certificate : Certificate, GroupCertificate, OverallCertificate or TriageCertificate
        Its rule finds the score and the group in each row.
    path : path or DataFrame, or a list of them
        All the logs, or all the sheets, since monitoring began. A row with a blank outcome informs coverage only.
    time : str, optional
        The column of dates. It may be left out if there is only one.
    every, delta, date_order, date_format, label_delay, audit_rate : optional
        As in `monitor`.
    any_scale : bool, optional
        Use the scores however far they are from the certificate's range.
    **reading
        How to read the data, such as ``correct="reviewed"``. `ReadingOptions` lists them all.

    Returns
    -------
    Monitoring
        As from `monitor`, whose assumptions and reference apply.

    Raises
    ------
    InputError
        If the data cannot be used, or can be read in more than one way.

    Warns
    -----
    UserWarning
        For anything in the data that may hide an alarm or raise a false one. The result keeps these in `warnings`.

    Examples
    --------
    >>> import pandas as pd, selective
    >>> certificate = selective.certify([0.9], [980], counts=[1000], epsilon=0.05)
    >>> log = pd.DataFrame({"date": ["2025-03-03", "2025-03-10"], "score": 0.9, "count": 200, "errors": [6, 30]})
    >>> print(selective.monitor_file(certificate, log))
    Alarm since the week of 2025-03-10: the evidence says that more than 5% of the answers are wrong.
    """
    own = {"time": time, "every": every, "delta": delta, "date_order": date_order, "any_scale": any_scale}
    own |= {"date_format": date_format, "label_delay": label_delay, "audit_rate": audit_rate}
    with asking(MonitorRequest, reading | own) as request:
        watched = watch(request, open_log(request, certificate, path))
    warn_of(watched.concerns, request)
    return watched.result


def _tallies(outcomes: ArrayLike, name: str, counts: ArrayLike | None, rows: int) -> tuple[Ints, Ints, Ints]:
    """Each entry's rows, labelled rows and hits."""
    given = number_array(outcomes, name)
    known = ~np.isnan(given)
    hits = np.where(known, given, 0)
    # True stands for all of an entry's rows, also beside a None, which makes the array one of numbers.
    if known.any() and isinstance(np.asarray(outcomes)[known.argmax()], bool | np.bool_):
        hits = hits.astype(bool)
    hits, totals = checked_outcomes(hits, counts, rows, name)
    totals = np.ones(rows, dtype=np.int64) if totals is None else totals
    return totals, totals * known, hits.astype(np.int64)


def _days(times: ArrayLike, order: DateOrder | None, form: str | None, rows: int) -> Days:
    import pandas as pd  # slow to load

    if np.ndim(times) != 1:
        raise InputError("times must have one date per row.")
    cells = pd.Series(times)
    require_length(cells, rows, "times")
    typed = cells if cells.dtype.kind in "Mf" else cells.astype(str)
    with in_keywords():
        days, _, unsure = parse_dates(pa.table({"times": typed})["times"], order, form)
    if unsure:
        raise InputError(f"{unsure.text} For that, give date_format.")
    require_all(~np.isnat(days), cells.array, "times must hold dates")
    require_all(
        ~far_from_the_rest(days), days, "One wrong year can hide an alarm, so no date may be far from all others"
    )
    return days
