"""The certificate of one threshold, which every other claim about an FDR is made of."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.arrays import Bools, object_array, require_length, warn_if_misaligned
from selective.core.check import Check, FdrCheck, check_sample
from selective.core.decisions import IDK, OneThreshold, reaches
from selective.core.delta import Delta
from selective.core.errors import checked_targets
from selective.core.guarantee import Guarantee
from selective.core.methods import METHODS, method_for
from selective.core.methods.base import Step, Tested
from selective.core.monitor.log import Calendar, Claims, Log, stacked, tally
from selective.core.reading import Columns
from selective.core.refusal import Depth, Reason, Refusal, refusal_of
from selective.core.samples.counts import Comparison
from selective.core.samples.labelled import LabelledRows
from selective.core.samples.units import Sample, observed_fdr

# At an ordinary δ, no method has been seen to fail too often.
_SMALL_DELTA = 0.01


@dataclass(frozen=True, kw_only=True)
class FdrCertificate(Guarantee):
    """The kinds that claim an FDR of at most ε. With its fields at their defaults, each of them answers nothing."""

    comparison: Comparison = ">="
    total_errors: int = 0
    accepted: int = 0
    errors: int = 0
    coverage: float = 0.0
    method: str
    epsilon: float
    fdr: float | None = None
    # Why nothing is certified, and what to try. It is no part of the claim.
    refusal: Refusal = field(default_factory=Refusal)
    # What "uniform" answers of the same rows, if that is clearly more and taking it now spends no δ.
    uniform_coverage: float | None = None

    @classmethod
    @abstractmethod
    def of(cls, rows: LabelledRows, epsilon: float, delta: Delta, method: str | None, advice: Depth) -> Self:
        """Certifies one look at one ε. Only `certifying.certify` calls it."""

    @classmethod
    def has_enough(cls, rows: LabelledRows) -> bool:
        """Whether `of` can be tried on so few rows."""
        return True

    @staticmethod
    def facts(sample: Sample, epsilon: float, delta: Delta, method: str) -> dict[str, Any]:
        """The fields that do not depend on the rule."""
        found = {"comparison": sample.comparison, "total_errors": sample.total_errors, "method": method}
        return FdrCheck.facts(sample, epsilon, delta) | found

    @property
    @abstractmethod
    def tests(self) -> list["Certificate"]:
        """The runs of the method that its claims rest on."""

    @abstractmethod
    def samples_tested(self, rows: LabelledRows) -> list[Sample]:
        """The sample behind each of its `tests`, given the rows that it was made from."""

    @abstractmethod
    def check_on(self, fresh: LabelledRows, epsilon: float | None, delta: Delta) -> FdrCheck: ...

    @property
    def reason(self) -> Reason | None:
        return self.refusal.reason

    @property
    def settings(self) -> dict[str, Any]:
        return {"epsilon": self.epsilon, "delta": self.delta, "method": self.method}

    @property
    def lacks_rows(self) -> bool:
        return any(test.reason == "too_few_rows" for test in self.tests)

    @property
    def lacks_proof(self) -> bool:
        """Whether δ is below 0.01 and the level is above `uniform`'s, so that `uniform` is the proved choice."""
        tried = {(test.rows, test.epsilon, test.shared_delta.share) for test in self.tests if test.rows}
        return self.delta < _SMALL_DELTA and not all(METHODS[self.method].proved(*each) for each in tried)

    @property
    def error_rates(self) -> list[tuple[int, int]]:
        # With a judge, errors are known only on the labelled share of the rows.
        labelled = self.evidence.labelled if self.evidence else None
        share = labelled / self.rows if labelled and 0 < labelled < self.rows else 1
        parts = [(self.errors, self.accepted), (self.total_errors - self.errors, self.rows - self.accepted)]
        return [(errors, max(errors, round(share * rows))) for errors, rows in parts]

    def has_the_counts_of(self, fresh: LabelledRows) -> bool:
        if (fresh.sample.rows, fresh.sample.total_errors) != (self.rows, self.total_errors):
            return False
        check = self.check_on(fresh, None, Delta(self.delta))
        # Four equal counts are no accident, unless they say next to nothing.
        return (check.accepted, check.errors) == (self.accepted, self.errors) and self.errors < self.total_errors


@dataclass(frozen=True, kw_only=True)
class Certificate(FdrCertificate):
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
    unscored : int
        Further rows, on which a candidate had no score. They abstain, and count in its coverage.
    unlabelled, unlabelled_answered : int
        Further rows that have no label, and those of them that reach the threshold. They count in the coverage.
    design : SheetDesign or None
        For the rows of a sheet, how it was drawn and how far it is labelled. The coverage is then the pool's.
    fdr, coverage : float
        As observed at the threshold, allowing for any weights, partial credit or judge.
    method, epsilon, delta, level
        The settings, and the level α at which the threshold was tested.
    delta_divisors : dict
        What δ was shared among, such as ``{"candidates": 3, "rounds": 2}``. The method had δ over their product.
    reason : {"too_few_rows", "too_many_errors", "reversed_score", "search_missed", "review_is_cheaper"} or None
    cause_unclear : bool
        With "too_few_rows": these rows cannot tell that from too many errors, so more may not help.
    rows_needed : int or None
        A size at which the method certifies rows with these same rates, if there is one. `rows_needed_chance` is the
        chance that a fresh sample of that size is certified, and `uniform_rows_needed` the size for "uniform" if it
        is far smaller. `fewest_rows` is what the method needs even without errors, if the sample is smaller.
    uniform_coverage : float or None
        What the method "uniform" answers of these rows, if that is clearly more and switching to it spends no δ.
    suggested_epsilon : float or None
        A nearby target that these rows would pass, to be confirmed on fresh ones.
    steps, tested : tuple
        The steps of "sgr", or the thresholds that "walk" tested.
    evidence : Evidence or None
        For anything but plain rows, their kind and the conditions on the claim.
    costs : Costs or None
        If ε was chosen for its cost: what each target would cost, beside answering and reviewing everything.
    chosen, candidates
        After `certify_best`, the winner's name and each candidate's own certificate.
    warnings : tuple of str
        Signs that the guarantee's assumptions may not hold.
    """

    kind = "threshold"
    plain_columns = Columns(score="score", prediction="prediction")

    threshold: float | None = None
    bound: float | None = None
    level: float = 0.0
    unscored: int = field(default=0, repr=False)
    steps: tuple[Step, ...] = field(default=(), repr=False)
    tested: tuple[Tested, ...] = field(default=(), repr=False)
    candidates: dict[str, "Certificate"] = field(default_factory=dict, repr=False, hash=False)

    @classmethod
    def of(cls, rows: LabelledRows, epsilon: float, delta: Delta, method: str | None, advice: Depth) -> "Certificate":
        return certify_sample(rows.sample, epsilon, delta, method, advice)

    @property
    def cause_unclear(self) -> bool:
        return self.refusal.cause_unclear

    @property
    def suggested_epsilon(self) -> float | None:
        return self.refusal.suggested_epsilon

    @property
    def rows_needed(self) -> int | None:
        return self.refusal.rows_needed

    @property
    def rows_needed_chance(self) -> float | None:
        return self.refusal.rows_needed_chance

    @property
    def fewest_rows(self) -> int | None:
        return self.refusal.fewest_rows

    @property
    def uniform_rows_needed(self) -> int | None:
        return self.refusal.uniform_rows_needed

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
        return reaches(scores, self.threshold, self.comparison)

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

    @property
    def tests(self) -> list["Certificate"]:
        return [self]

    @property
    def scores_recorded(self) -> list[float]:
        return [*super().scores_recorded, *(tried.threshold for tried in self.steps or self.tested)]

    def samples_tested(self, rows: LabelledRows) -> list[Sample]:
        return [rows.sample]

    def decision(self) -> OneThreshold:
        assert self.threshold is not None
        return OneThreshold(self.threshold, self.comparison)

    def check_on(self, fresh: LabelledRows, epsilon: float | None, delta: Delta) -> Check:
        epsilon = self.epsilon if epsilon is None else epsilon
        return check_sample(fresh.sample, self.decision().threshold, epsilon, delta)

    def claims_on(self, log: Log, periods: Calendar) -> Claims:
        overall = tally(log, periods, self.accepts(log.scores), log.labelled - log.hits)
        return Claims("single", {"fdr": self.epsilon}, overall, stacked([overall]))


def certify_sample(
    sample: Sample, epsilon: float, delta: Delta, method: str | None, advice: Depth = Depth.FULL
) -> Certificate:
    """One run of a method, at the share of δ that is left for it."""
    epsilon, _ = checked_targets(epsilon, delta.total)
    procedure = method_for(sample, method)
    search = procedure.run(sample, epsilon, delta.share)
    unlabelled = sample.counts.unlabelled
    facts = Certificate.facts(sample, epsilon, delta, procedure.name) | search._asdict()
    facts |= {"unscored": sample.counts.unscored, "unlabelled": unlabelled.total if unlabelled else 0}
    if search.threshold is None:
        refusal = refusal_of(sample, epsilon, delta.share, procedure, search, advice)
        return Certificate(certified=False, refusal=refusal, **facts)
    threshold = sample.flip(search.threshold)
    errors, accepted = sample.counts.at(threshold)
    return Certificate(
        certified=True,
        accepted=accepted,
        errors=errors,
        fdr=observed_fdr(sample, threshold),
        coverage=float(sample.coverage(threshold)),
        unlabelled_answered=int(unlabelled.at_least(threshold)) if unlabelled else 0,
        **facts,
    )


def answers(accepted: Bools, predictions: ArrayLike, abstain: object) -> NDArray[np.object_]:
    result = object_array(predictions)
    require_length(result, len(accepted), "predictions")
    result[~accepted] = abstain
    return result
