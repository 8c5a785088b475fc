"""The record of how a sample departs from plain rows, and of the conditions that this puts on a claim."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """How the rows were collected and graded.

    Attributes
    ----------
    partial_credit : bool
        Grades run from 0 to 1, and the FDR is the mean share of the credit that the answers lose.
    max_weight : float or None
        With weights, the largest that the population is taken to hold.
    weights_by_score : bool
        Rows were sampled by score bins, so the largest weight at each threshold is known.
    clusters : int or None
        The number of clusters.
    max_cluster_size : float or None
        The most rows that a cluster is taken to hold; with weights, its largest total weight.
    limit_from_sample : bool
        The limit that the test relies on (the cluster size if there are clusters, else the weight) is only the largest
        in the sample, so the claim holds provided that the population has none larger.
    labelled : int or None
        With a judge, the number of rows that have a true label.
    agreement : float or None
        The share of those on which the judge and the true label fall on the same side of ½.
    judge_helps : bool or None
        Whether the judge narrows the bound, compared with the true labels alone. None if they cannot tell.
    """

    partial_credit: bool = False
    max_weight: float | None = None
    weights_by_score: bool = False
    clusters: int | None = None
    max_cluster_size: float | None = None
    limit_from_sample: bool = False
    labelled: int | None = None
    agreement: float | None = None
    judge_helps: bool | None = None

    @property
    def weighted(self) -> bool:
        return self.max_weight is not None

    @property
    def clustered(self) -> bool:
        return self.clusters is not None

    @property
    def judged(self) -> bool:
        return self.labelled is not None

    @property
    def unit(self) -> Literal["row", "cluster", "true label"]:
        """What there must be more of when there are too few."""
        return "cluster" if self.clustered else "true label" if self.judged else "row"

    @property
    def kinds(self) -> tuple[str, ...]:
        present = (self.partial_credit, self.weighted, self.clustered, self.judged)
        names = ("partial credit", "weights", "clusters", "a judge")
        return tuple(name for name, used in zip(names, present, strict=True) if used)
