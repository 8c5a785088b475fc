"""The certificate, and the selective classifier that it defines."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.arrays import MOST_EXAMPLES, Bools, object_array, require_length, warn_if_misaligned
from selective.core.bounds import passes
from selective.core.check import Check, check_sample
from selective.core.costs import Costs
from selective.core.decisions import IDK, OneThreshold, reaches
from selective.core.errors import checked_targets
from selective.core.guarantee import AnyCertificate, LabelledRows
from selective.core.methods import METHODS, method_named
from selective.core.methods.base import SLACK, Search, Step, Tested
from selective.core.monitor.log import Calendar, Claims, Log, stacked, tally
from selective.core.reading import Columns
from selective.core.refusal import Reason
from selective.core.samples.counts import Comparison
from selective.core.samples.evidence import Evidence

# At an ordinary δ, no method has been seen to fail too often.
_SMALL_DELTA = 0.01


@dataclass(frozen=True, kw_only=True)
class FdrCertificate(AnyCertificate):
    """The kinds that claim an FDR of at most ε."""

    comparison: Comparison
    total_errors: int
    accepted: int
    errors: int
    coverage: float
    method: str
    epsilon: float
    fdr: float | None = None
    evidence: Evidence | None = None
    # None unless ε was chosen for its cost.
    costs: Costs | None = field(default=None, repr=False)

    @property
    def own_delta(self) -> float:
        return super().own_delta / (len(self.costs.options) if self.costs else 1)

    @property
    def has_plain_rows(self) -> bool:
        return self.evidence is None

    @property
    @abstractmethod
    def parts(self) -> Mapping[str, "Certificate"]:
        """The results among which δ was shared, if any."""

    @property
    def lacks_proof(self) -> bool:
        """Whether δ is below 0.01 and the level is above `uniform`'s, so that `uniform` is the proved choice."""
        settings = {(part.rows, part.epsilon, part.delta) for part in self.parts.values() or [self]}
        return self.delta < _SMALL_DELTA and not all(METHODS[self.method].proved(*each) for each in settings)

    @property
    def error_rates(self) -> list[tuple[int, int]]:
        # With a judge, errors are known only on the labelled share of the rows.
        labelled = self.evidence.labelled if self.evidence else None
        share = labelled / self.rows if labelled and 0 < labelled < self.rows else 1
        parts = [(self.errors, self.accepted), (self.total_errors - self.errors, self.rows - self.accepted)]
        return [(errors, max(errors, round(share * rows))) for errors, rows in parts]

    def repeats(self, check: Any, fresh: LabelledRows) -> bool:
        # Four equal counts are no accident, unless they say next to nothing.
        found = (check.rows, check.accepted, check.errors, fresh.sample.total_errors)
        return found == (self.rows, self.accepted, self.errors, self.total_errors) and self.errors < self.total_errors

    def _counts_add_up(self, unscored: int = 0) -> bool:
        """Raises InputError for an ε, δ or method that no certificate could have."""
        checked_targets(self.epsilon, self.delta)
        if not (method_named(self.method).takes_evidence or self.has_plain_rows):
            return False
        if not (0 <= self.errors <= self.accepted <= self.rows <= self.rows + unscored <= MOST_EXAMPLES and self.rows):
            return False
        if not (self.errors <= self.total_errors <= self.rows and self._others_add_up()):
            return False
        if self.costs and not self.costs.describes(self.certified, self.epsilon, self.coverage):
            return False
        if self.evidence and not self.evidence.could_describe(self.rows):
            return False
        if self.evidence and self.evidence.weighted:
            return 0 <= self.coverage <= SLACK
        return math.isclose(self.coverage, self.share_answered(self.accepted, unscored))

    def _parts_share(self, delta: float) -> bool:
        parts = self.parts.values()
        return (
            math.isclose(sum(part.delta for part in parts), delta)
            and all(part.method == self.method and (part.epsilon == self.epsilon or part.costs) for part in parts)
            and all(part.supports_claim() for part in parts)
        )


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
    reason : {"too_few_rows", "too_many_errors", "reversed_score", "search_missed", "review_is_cheaper"} or None
    cause_unclear : bool
        With "too_few_rows": these rows cannot tell that from too many errors, so more may not help.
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
    costs : Costs or None
        If ε was chosen for its cost: what each target would cost, beside answering and reviewing everything.
    chosen, candidates
        After `certify_best`, the winner's name and each candidate's own certificate.
    warnings : tuple of str
        Signs that the guarantee's assumptions may not hold.
    """

    kind = "threshold"
    plain_columns = Columns(score="score", prediction="prediction")

    threshold: float | None
    bound: float | None
    level: float
    unscored: int = field(default=0, repr=False)
    reason: Reason | None
    rows_needed: int | None
    suggested_epsilon: float | None
    steps: tuple[Step, ...] = field(repr=False)
    tested: tuple[Tested, ...] = field(default=(), repr=False)
    cause_unclear: bool = field(default=False, repr=False)
    fewest_rows: int | None = field(default=None, repr=False)
    rows_needed_chance: float | None = field(default=None, repr=False)
    uniform_rows_needed: int | None = field(default=None, repr=False)
    chosen: str | None = None
    candidates: dict[str, "Certificate"] = field(default_factory=dict, repr=False, hash=False)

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
    def parts(self) -> Mapping[str, "Certificate"]:
        return self.candidates

    @property
    def lacks_rows(self) -> bool:
        return self.reason not in (None, "reversed_score", "review_is_cheaper")

    def decision(self) -> OneThreshold:
        assert self.threshold is not None
        return OneThreshold(self.threshold, self.comparison)

    def check_on(self, fresh: LabelledRows, epsilon: float | None, delta: float) -> Check:
        return check_sample(
            fresh.sample, self.decision().threshold, self.epsilon if epsilon is None else epsilon, delta
        )

    def claims_on(self, log: Log, periods: Calendar) -> Claims:
        overall = tally(log, periods, self.accepts(log.scores), log.labelled - log.hits)
        return Claims("single", {"fdr": self.epsilon}, overall, stacked([overall]))

    def supports_claim(self) -> bool:
        if self.design and not self.design.look:
            return self._others_add_up() and not (self.certified or self.rows) and self._passed()
        if not self._counts_add_up(self.unscored):
            return False
        if self.candidates or self.chosen is not None:
            winner = None if self.chosen is None else self.candidates.get(self.chosen)
            return winner is not None and self._parts_share(self.delta) and self._claim() == winner._claim()
        if self.reason == "review_is_cheaper":
            return self.costs is not None and not self.certified and self._passed()
        search = Search(*(getattr(self, name) for name in Search._fields))
        settings = self.rows, self.epsilon, self.own_delta
        return 0 < self.level <= 0.5 * SLACK and self._passed() and METHODS[self.method].supports(search, *settings)

    def _claim(self) -> tuple[object, ...]:
        rule = self.certified, self.threshold, self.comparison, self.epsilon, self.bound, self.level
        return *rule, self.rows, self.accepted, self.errors, self.evidence, self.costs

    def _passed(self) -> bool:
        if self.threshold is None or self.bound is None:
            return not self.certified and self.threshold is None and self.accepted == 0
        if not (self.certified and 0 < self.bound <= self.epsilon):
            return False
        if any(
            step.passed
            and step.threshold == self.threshold
            and (step.accepted, step.errors) != (self.accepted, self.errors)
            for step in self.steps
        ):
            return False
        if self.evidence is None:
            return math.isclose(self.fdr or 0, self.errors / max(self.accepted, 1)) and bool(
                passes(self.errors, self.accepted, self.bound, min(self.level, self.delta) * SLACK)
            )
        # The units are not saved. With clusters, the FDR shown includes those that were set aside and never tested.
        units = self.evidence.clusters or self.accepted
        enough = self.evidence.judged or bool(passes(0, units, self.bound, self.delta * SLACK))
        return enough and (self.evidence.clustered or (self.fdr or 0) < self.bound)


def answers(accepted: Bools, predictions: ArrayLike, abstain: object) -> NDArray[np.object_]:
    result = object_array(predictions)
    require_length(result, len(accepted), "predictions")
    result[~accepted] = abstain
    return result
