"""The arguments that the array functions share: how they become rows, and the docstring entries for them."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, TypedDict, TypeVar, cast, get_args

import numpy as np
from numpy.typing import ArrayLike

from selective.core.arrays import warn_caller, warn_if_misaligned
from selective.core.classes import encode_groups
from selective.core.errors import InputError
from selective.core.samples.labelled import LabelledRows
from selective.core.samples.rows import checked_rows
from selective.core.samples.suspicion import how_labelled_rows_differ, too_good
from selective.core.samples.units import sample_of

Function = TypeVar("Function", bound=Callable[..., Any])


class SharedKeywords(TypedDict, total=False):
    """What is true of the rows whichever score ranks them."""

    counts: ArrayLike | None
    partial_credit: bool
    weights: ArrayLike | None
    weights_by_score: bool
    max_weight: float | None
    clusters: ArrayLike | None
    max_cluster_size: float | None


class RowKeywords(SharedKeywords, total=False):
    """How the rows were scored, collected and graded. By default they are plain."""

    lower_is_better: bool
    judge: ArrayLike | None


@dataclass(frozen=True, eq=False, kw_only=True)
class ArrayRows(LabelledRows):
    # Those that were given about the arguments.
    warnings: tuple[str, ...]

    def with_warning_if_too_good(self) -> "ArrayRows":
        """A file would raise a question. With arrays nothing was guessed."""
        concern = too_good(self.sample)
        if concern is None:
            return self
        warn_caller(concern.text)
        return replace(self, warnings=(*self.warnings, concern.text))


def array_rows(scores: ArrayLike, correct: ArrayLike, groups: ArrayLike | None = None, **about_rows: Any) -> ArrayRows:
    """Check the arrays against each other, and count them."""
    rows = checked_rows(scores, correct, **about_rows)
    if rows.judge is not None:
        difference = how_labelled_rows_differ(rows.scores, rows.judge, ~np.isnan(rows.correct))
        if difference:
            raise InputError(difference)
    warnings = warn_if_misaligned(scores=scores, correct=correct, **about_rows, groups=groups)
    row_groups = None if groups is None else encode_groups(groups)
    return ArrayRows(rows=rows, sample=sample_of(rows), row_groups=row_groups, warnings=warnings)


def spelled_out(function: Function) -> Function:
    """Show the keywords of a last `**Unpack[…]` in the signature, as help and notebooks read it, and refuse others."""
    signature = inspect.signature(function)
    *own, unpacked = signature.parameters.values()
    (keywords,) = get_args(unpacked.annotation)
    with_defaults = inspect.signature(checked_rows).parameters
    shared = [with_defaults[name].replace(annotation=kind) for name, kind in keywords.__annotations__.items()]
    signature = signature.replace(parameters=[*own, *shared])

    @wraps(function)
    def strict(*arguments: Any, **given: Any) -> Any:
        if unknown := [name for name in given if name not in signature.parameters]:
            raise TypeError(f"{function.__name__}() got an unexpected keyword argument {unknown[0]!r}")
        return function(*arguments, **given)

    vars(strict)["__signature__"] = signature
    return cast(Function, strict)


_ENTRIES = {
    "rows": """
        scores : array_like of float
            The model's confidence in each answer. Only their order matters.
        correct : array_like of bool
            Whether each answer was right. Arrays are paired by position, never by a pandas index.
        """,
    "groups": """
        groups : array_like
            Each row's group, which must be known when the model answers. 1.0 is named "1", True is "true", and a
            missing value is "", as in a file. Results can be looked up in any of these spellings.
        """,
    "targets": """
        epsilon : float, default 0.05
            The target: the largest acceptable false discovery rate (FDR), or share of wrong answers.
        delta : float, default 0.05
            The largest acceptable chance, over the draw of the rows, that the claim is false.
        """,
    "method": """
        method : {"sgr", "scan", "uniform", "walk"}, optional
            How to search the thresholds. The default is "sgr" for plain rows. Partial credit, weights, clusters or a
            judge select "walk", the only one that holds for them.
        """,
    "costs": """
        cost_wrong, cost_review : float, optional
            In place of `epsilon`: the cost of a wrong answer, and of sending a row to a person. The cheapest of 24
            targets is returned, each having had its share of δ, and `costs` describes them.
        """,
    "layout": """
        lower_is_better : bool, default False
            The score is an uncertainty, so rows at or below the threshold are answered.
        counts : array_like of int, optional
            How many rows each entry stands for. `correct` then says how many of them were right, or, if boolean,
            whether all were. For sampling weights, use `weights`.
        """,
    "sampling": """
        partial_credit : bool, default False
            `correct` holds grades from 0 to 1, and the FDR is the mean share of the credit that the answers lose.
        weights : array_like of float, optional
            For a sample that favoured some rows, 1 / (each row's chance of being sampled), on any scale.
        weights_by_score : bool, default False
            The rows were sampled by bins of this score, and every bin gave at least one.
        max_weight : float, optional
            The largest weight in the population, sampled or not. By default it is the sample's, and the claim holds
            provided that no row has more.
        clusters : array_like, optional
            Each row's document, patient or question. Only the clusters need be independent.
        max_cluster_size : float, optional
            The most rows in any cluster of the population; with weights, its largest total weight. By default it is
            the sample's, and the claim holds provided that no cluster has more.
        judge : array_like of float, optional
            A judge's grade, or chance that the answer is right, on every row. `correct` is then None or NaN except on
            a simple random sample of the rows. It cannot be combined with weights or clusters.
        """,
    "assumptions": """
        The rows (or clusters) must be independent draws from the data that the model will meet, unseen in training,
        and their labels must be right. The settings must be chosen before looking at the result.
        """,
    "example": """
        >>> import numpy as np, selective
        >>> scores = np.arange(1000) / 1000
        >>> correct = (scores >= 0.4) | (np.arange(1000) % 2 == 0)  # a coin flip below 0.4
        """,
    "geifman": """
        References
        ----------
        .. [1] Y. Geifman and R. El-Yaniv, "Selective Classification for Deep Neural Networks", NeurIPS 2017.
        """,
    "clopper": """
        References
        ----------
        .. [1] C. J. Clopper and E. S. Pearson, "The use of confidence or fiducial limits illustrated in the case of
           the binomial", Biometrika 26(4), 1934.
        """,
}


def documented(function: Function) -> Function:
    """Replace each {name} in the docstring with that shared entry."""
    text = inspect.cleandoc(function.__doc__ or "")
    for name, entry in _ENTRIES.items():
        text = text.replace(f"{{{name}}}", inspect.cleandoc(entry))
    function.__doc__ = text
    return function
