"""The FDR at every threshold: as a table, as a chart, as areas, and where it rises."""

from typing import TYPE_CHECKING, NamedTuple, Unpack

from numpy.typing import ArrayLike

from selective.api.arguments import RowKeywords, array_rows, documented, spelled_out
from selective.core.certificate import Certificate
from selective.core.certifying import certify
from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON
from selective.core.refusal import Depth
from selective.diagnostics.areas import Rates
from selective.diagnostics.profile import profile_sample
from selective.diagnostics.regions import Region, find_regions
from selective.export.csv_text import curve_columns

if TYPE_CHECKING:
    import pandas as pd

    from selective.charts.drawing import AltairChart

_WIDTH = 680


class Areas(NamedTuple):
    """The areas under the risk–coverage curve and under the generalized one. Lower is better."""

    aurc: float
    augrc: float


@documented
@spelled_out
def curve(
    scores: ArrayLike,
    correct: ArrayLike,
    *,
    epsilon: float = DEFAULT_EPSILON,
    delta: float = DEFAULT_DELTA,
    method: str | None = None,
    **about_rows: Unpack[RowKeywords],
) -> "pd.DataFrame":
    """The observed FDR, its bound and the coverage at every distinct score.

    Parameters
    ----------
    {rows}
    {targets}
    {method}
    {layout}
    {sampling}

    Returns
    -------
    pandas.DataFrame
        One row per threshold, loosest first, with the columns `threshold`, `accepted`, `errors`, `fdr`, `bound`,
        `coverage` and `passes`. `bound` is at the method's own level, and `passes` says whether it is at most ε.
        "walk" has a bound only at the thresholds it tests, and NaN elsewhere.

    See Also
    --------
    areas, chart

    Notes
    -----
    {assumptions}
    Every threshold that passes is certified, except with "sgr" [1]_, which certifies only the one that `certify`
    returns. The bounds are no confidence band at heights other than ε.

    {geifman}

    Examples
    --------
    >>> import selective
    >>> selective.curve([0.6, 0.9], [80, 198], counts=[100, 200], method="uniform").round(3)
       threshold  accepted  errors    fdr  bound  coverage  passes
    0        0.6       300      22  0.073  0.112     1.000   False
    1        0.9       200       2  0.010  0.038     0.667    True
    """
    # pandas takes a third of a second to import, which certifying should not pay.
    import pandas as pd

    rows = array_rows(scores, correct, **about_rows)
    certificate, _ = certify(Certificate, rows, epsilon, delta, method, Depth.NONE)
    return pd.DataFrame(curve_columns(rows.sample, certificate, rows.sample.counts.curve(), "bound"))


@documented
def areas(
    scores: ArrayLike,
    correct: ArrayLike,
    *,
    lower_is_better: bool = False,
    counts: ArrayLike | None = None,
    partial_credit: bool = False,
    weights: ArrayLike | None = None,
    judge: ArrayLike | None = None,
) -> Areas:
    """AURC and AUGRC, which say how well a score ranks the answers over all thresholds.

    Parameters
    ----------
    {rows}
    {layout}
    partial_credit, weights, judge : optional
        As in `certify`. Clusters do not change the observed curve.

    Returns
    -------
    Areas
        `aurc` is the area under FDR against coverage [1]_, with the strictest point carried flat to coverage 0.
        `augrc` is the area under the wrong answers' share of all rows, from (0, 0).

    Notes
    -----
    Both describe these rows, with no guarantee. They stand for the model only if the rows stand for its data.

    {geifman}

    Examples
    --------
    >>> import selective
    >>> aurc, augrc = selective.areas([0.9, 0.8, 0.7, 0.6], [1, 1, 0, 1])
    >>> round(aurc, 6), round(augrc, 6)
    (0.114583, 0.09375)
    """
    evidence = {"partial_credit": partial_credit, "weights": weights, "judge": judge}
    sample = array_rows(scores, correct, None, counts=counts, lower_is_better=lower_is_better, **evidence).sample
    rates = Rates.along(sample, sample.counts.curve())
    return Areas(rates.aurc, rates.augrc)


@documented
def non_monotone_regions(
    scores: ArrayLike, correct: ArrayLike, *, lower_is_better: bool = False, counts: ArrayLike | None = None
) -> list[Region]:
    """The stretches where a stricter threshold gives a notably higher observed FDR.

    Parameters
    ----------
    {rows}
    {layout}

    Returns
    -------
    list of Region
        Each rise from its `start` to its `end`, loosest first. A `significant` one is unlikely to be chance.

    Notes
    -----
    A rise means that the model is confidently wrong there, or that the labels are. A certificate holds either way.
    Significance is by Fisher's test [1]_, corrected for the search, and assumes independent, unweighted rows that are
    each right or wrong by a true label.

    References
    ----------
    .. [1] R. A. Fisher, "The logic of inductive inference", Journal of the Royal Statistical Society 98(1), 1935.

    Examples
    --------
    >>> import selective
    >>> (rise,) = selective.non_monotone_regions([0.6, 0.8, 0.99], [300, 495, 70], counts=[400, 500, 100])
    >>> rise.start, rise.end, rise.fdr_end, rise.significant
    (0.8, 0.99, 0.3, True)
    """
    counted = array_rows(scores, correct, counts=counts, lower_is_better=lower_is_better).sample.counts
    return find_regions(counted, counted.curve())


@documented
@spelled_out
def chart(
    scores: ArrayLike,
    correct: ArrayLike,
    *,
    epsilon: float = DEFAULT_EPSILON,
    delta: float = DEFAULT_DELTA,
    method: str | None = None,
    **about_rows: Unpack[RowKeywords],
) -> "AltairChart":
    """Draw the observed FDR, its upper bound and the coverage against the threshold, with the certified one marked.

    Parameters
    ----------
    {rows}
    {targets}
    {method}
    {layout}
    {sampling}

    Returns
    -------
    altair.VConcatChart
        It holds a few hundred thresholds, however many rows there are, and the figures at each use every row.
        Hover for them, and hold Ctrl and scroll to zoom.

    See Also
    --------
    certify : The marked threshold, as a certificate.
    curve : The figures at every threshold, as a DataFrame.

    Notes
    -----
    {assumptions}
    Any threshold but the marked one is certified only if it lies in the green strip, which "sgr" [1]_ lacks.

    {geifman}

    Examples
    --------
    >>> import numpy as np
    >>> import selective
    >>> rng = np.random.default_rng(0)
    >>> scores = rng.uniform(0.5, 1, 100_000)
    >>> drawn = selective.chart(scores, rng.random(100_000) < scores, epsilon=0.1)
    >>> type(drawn.properties(title="Validation set")).__name__
    'VConcatChart'
    """
    # These load Altair, which importing the library must not.
    from selective.charts.axis import readable_spacing
    from selective.charts.drawing import as_altair
    from selective.charts.thresholds import ThresholdChart

    rows = array_rows(scores, correct, **about_rows)
    certificate, _ = certify(Certificate, rows, epsilon, delta, method, Depth.NONE)
    sample = rows.sample
    profile = profile_sample(sample)
    return as_altair(ThresholdChart(profile, readable_spacing(profile)).certificate(certificate), _WIDTH)
