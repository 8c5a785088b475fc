"""The certificate, and the selective classifier that it defines."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.arrays import MOST_EXAMPLES, Bools, number_array, object_array, require_length, warn_if_misaligned
from selective.core.errors import InputError, checked_targets
from selective.core.methods import method_for
from selective.core.methods.base import Method, Step, Tested
from selective.core.refusal import Reason, Refusal, explain_refusal, fresh_chance, rows_at_present_rates
from selective.core.results import Result
from selective.core.samples.counts import Comparison, Counts
from selective.core.samples.evidence import Evidence
from selective.core.samples.units import Sample, observed_fdr
from selective.version import __version__

IDK = "IDK"
_FAR_FEWER = 2 / 3


@dataclass(frozen=True, kw_only=True)
class Certificate(Result):
    """If `certified`, then with probability 1 − δ the FDR at `threshold` is at most `bound`, which is at most ε.

    Otherwise `threshold` and `bound` are None, nothing is accepted, and `reason` says why.

    Attributes
    ----------
    certified : bool
    threshold : float or None
        In the score's own units. A row is answered when ``score >= threshold``, or ``<=``, as `comparison` says.
    bound : float or None
        The certified FDR: Û for "sgr", and ε for the other methods.
    rows, total_errors, accepted, errors : int
        The rows and the wrong ones, in all and at the threshold. A row is wrong if its true grade is below 1.
    fdr, coverage : float
        As observed at the threshold, allowing for any weights, partial credit or judge.
    method, epsilon, delta, level
        The settings, and the level α at which the threshold was tested.
    reason : {"too_few_rows", "too_many_errors", "reversed_score", "search_missed"} or None
    rows_needed : int or None
        A size at which the method certifies rows with these same rates, if there is one. `rows_needed_chance` is the
        chance that a fresh sample of that size is certified, and `uniform_rows_needed` the size for "uniform" if it
        is far smaller. `fewest_rows` is what the method needs even without errors, if the sample is smaller.
    suggested_epsilon : float or None
        A nearby target that these rows would pass, to be confirmed on fresh ones.
    steps, tested : tuple
        The steps of "sgr", or the thresholds that "walk" tested.
    evidence : Evidence or None
        For anything but plain rows, their kind and the conditions on the claim.
    chosen, candidates
        After `certify_best`, the winner's name and each candidate's own certificate.
    warnings : tuple of str
        Signs that the guarantee's assumptions may not hold.
    """

    certified: bool
    threshold: float | None
    comparison: Comparison
    bound: float | None
    level: float
    rows: int
    total_errors: int
    accepted: int
    errors: int
    coverage: float
    method: str
    epsilon: float
    delta: float
    reason: Reason | None
    rows_needed: int | None
    suggested_epsilon: float | None
    steps: tuple[Step, ...] = field(repr=False)
    fdr: float | None = None
    evidence: Evidence | None = None
    tested: tuple[Tested, ...] = field(default=(), repr=False)
    fewest_rows: int | None = field(default=None, repr=False)
    rows_needed_chance: float | None = field(default=None, repr=False)
    uniform_rows_needed: int | None = field(default=None, repr=False)
    chosen: str | None = None
    candidates: dict[str, "Certificate"] = field(default_factory=dict, repr=False, hash=False)
    warnings: tuple[str, ...] = ()
    # The file and columns behind the rows, when they came from a file.
    input: dict[str, Any] | None = field(default=None, repr=False, hash=False)
    package_version: str = field(default=__version__, repr=False)

    @property
    def units_needed(self) -> int | None:
        """`rows_needed` as a number of clusters or true labels, where those are what is lacking."""
        if self.rows_needed is None or self.evidence is None:
            return self.rows_needed
        return (self.evidence.clusters or self.evidence.labelled or self.rows) * self.rows_needed // self.rows

    def accepts(self, scores: ArrayLike) -> Bools:
        """Which rows the classifier answers. A missing or infinite score is never answered.

        Parameters
        ----------
        scores : array_like of float
            New rows' scores, from the same model. The claim holds if the rows are like those it was certified on.

        Returns
        -------
        ndarray of bool

        Examples
        --------
        >>> import selective
        >>> certificate = selective.certify([0.6, 0.9], [80, 398], counts=[100, 400])
        >>> certificate.accepts([0.95, 0.7, None]).tolist()
        [True, False, False]
        """
        # In float32 the threshold itself would be rounded.
        values = number_array(scores, "scores").astype(np.float64)
        if self.threshold is None:
            return np.zeros(len(values), dtype=bool)
        return np.isfinite(values) & (values >= self.threshold if self.comparison == ">=" else values <= self.threshold)

    def predict(self, scores: ArrayLike, predictions: ArrayLike, *, abstain: object = IDK) -> NDArray[np.object_]:
        """Each row's prediction, or `abstain` where its score does not reach the threshold.

        Parameters
        ----------
        scores : array_like of float
            New rows' scores, as for `accepts`.
        predictions : array_like
            The model's answer on each row, paired with `scores` by position.
        abstain : object, default "IDK"
            What stands for "I don't know".

        Returns
        -------
        ndarray of object

        Examples
        --------
        >>> import selective
        >>> certificate = selective.certify([0.6, 0.9], [80, 398], counts=[100, 400])
        >>> certificate.predict([0.95, 0.7], ["cat", "dog"]).tolist()
        ['cat', 'IDK']
        """
        warn_if_misaligned(scores=scores, predictions=predictions)
        return answers(self.accepts(scores), predictions, abstain)


def answers(accepted: Bools, predictions: ArrayLike, abstain: object) -> NDArray[np.object_]:
    result = object_array(predictions)
    require_length(result, len(accepted), "predictions")
    result[~accepted] = abstain
    return result


def certify_sample(
    sample: Sample, epsilon: float, delta: float, method: str | None, *, advise: bool = True
) -> Certificate:
    """Without `advise`, a refusal leaves out the slower advice: a fresh sample's chance, and another method's size."""
    epsilon, delta = checked_targets(epsilon, delta)
    procedure = method_for(sample, method)
    search = procedure.run(sample, epsilon, delta)
    threshold = None if search.threshold is None else sample.flip(search.threshold)
    errors, accepted = (0, 0) if threshold is None else sample.counts.at(threshold)
    refusal = explain_refusal(sample, epsilon, delta, procedure, search) if threshold is None else Refusal()
    certificate = Certificate(
        certified=threshold is not None,
        comparison=sample.comparison,
        rows=sample.rows,
        total_errors=sample.total_errors,
        accepted=accepted,
        errors=errors,
        fdr=None if threshold is None else observed_fdr(sample, threshold),
        coverage=0.0 if threshold is None else float(sample.coverage(threshold)),
        method=procedure.name,
        epsilon=epsilon,
        delta=delta,
        evidence=sample.evidence,
        **search._asdict(),
        **refusal._asdict(),
    )
    return _advised(certificate, sample, procedure) if advise and isinstance(sample, Counts) else certificate


def _advised(certificate: Certificate, counts: Counts, method: Method) -> Certificate:
    needed, targets = certificate.rows_needed, (certificate.epsilon, certificate.delta)
    if needed and needed <= MOST_EXAMPLES:
        certificate = replace(certificate, rows_needed_chance=fresh_chance(counts, needed, *targets, method))
    if certificate.reason == "too_few_rows" and (other := method.alternative):
        certifies_now = other.threshold(counts, *targets) is not None
        fewer = counts.rows if certifies_now else rows_at_present_rates(counts, *targets, other)
        if fewer and (needed is None or fewer <= _FAR_FEWER * needed):
            certificate = replace(certificate, uniform_rows_needed=fewer)
    return certificate


def certify_candidates(samples: Mapping[str, Sample], epsilon: float, delta: float, method: str | None) -> Certificate:
    """Certify each of S candidates at δ/S, and keep the first of those with the most coverage."""
    epsilon, delta = checked_targets(epsilon, delta)
    if not samples:
        raise InputError("There are no candidates to compare.")
    each = {
        name: certify_sample(sample, epsilon, delta / len(samples), method, advise=False)
        for name, sample in samples.items()
    }
    chosen = max(each, key=lambda name: each[name].coverage)
    return replace(each[chosen], delta=delta, chosen=chosen, candidates=each)
