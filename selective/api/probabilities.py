"""A classifier's probabilities as scores and correctness."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.api.arguments import documented
from selective.api.keywords import in_keywords, warn_of
from selective.core.agreement import share_a_class
from selective.core.arrays import Floats, warn_if_misaligned
from selective.core.classes import class_identity, encode_groups
from selective.core.errors import InputError
from selective.inputs.outcomes import compare_classes


@documented
def from_probabilities(
    probabilities: ArrayLike, classes: ArrayLike, labels: ArrayLike, *, ignore_case: bool | None = None
) -> tuple[Floats, NDArray[Any]]:
    """Turn a ``predict_proba`` matrix and the true labels into the `scores` and `correct` that `certify` takes.

    Parameters
    ----------
    probabilities : array_like of shape (rows, classes)
        Each row's probability of each class.
    classes : array_like
        The class of each column, such as an estimator's ``classes_``.
    labels : array_like
        Each row's true class. One that is not among `classes` makes the answer wrong.
    ignore_case : bool, optional
        Whether "Cat" and "cat" are one class. As in a file, they are if labels and classes each keep to their own
        letter case, and otherwise this must be said.

    Returns
    -------
    scores : ndarray of float
        Each row's highest probability.
    correct : ndarray of bool
        Whether the class that has it (the first, in a tie) is the label. If some labels are missing, as they are with
        a judge, it holds 1, 0 and NaN.

    Notes
    -----
    The model is taken to answer with its likeliest class, and its probability is the score, as in [1]_. The rows must
    be ones that the model never saw in training.

    {geifman}

    Examples
    --------
    With scikit-learn, write ``certify(*from_probabilities(model.predict_proba(X), model.classes_, y))``.

    >>> import selective
    >>> selective.from_probabilities([[0.9, 0.1], [0.3, 0.7]], ["cat", "dog"], ["cat", "cat"])
    (array([0.9, 0.7]), array([ True, False]))
    """
    columns, truth = encode_groups(classes, "classes"), encode_groups(labels, "labels")
    matrix = _checked_matrix(probabilities, len(truth.codes), len(columns.codes))
    if len(set(map(class_identity, columns.names))) < len(columns.codes) or "" in columns.names:
        raise InputError("classes must name a different class for each column.")
    if not share_a_class(truth, columns):
        found = f"the labels hold {truth.names[:3]}, the classes {columns.names[:3]}"
        raise InputError(f"No label is one of the classes: {found}.")
    warn_if_misaligned(probabilities=probabilities, labels=labels)
    with in_keywords():
        correct, warnings = compare_classes(truth, columns.select(matrix.argmax(axis=1)), ignore_case, "row {}".format)
    warn_of(warnings)
    return matrix.max(axis=1), np.where(truth.blank, np.nan, correct) if "" in truth.names else correct


def _checked_matrix(probabilities: ArrayLike, rows: int, classes: int) -> Floats:
    try:
        matrix = np.ma.asarray(probabilities, dtype=np.float64).filled(np.nan)
    except (TypeError, ValueError):
        raise InputError("probabilities must be a matrix of numbers.") from None
    if not rows:
        raise InputError("There are no rows.")
    if matrix.shape != (rows, classes) or classes < 2:
        raise InputError(
            f"probabilities needs a row for each of the {rows:,} labels and a column for each of the {classes:,} "
            f"classes (at least two), but has the shape {matrix.shape}."
        )
    if not (good := ((matrix >= 0) & (matrix <= 1 + 1e-6)).all(axis=1)).all():
        raise InputError(f"probabilities must lie between 0 and 1, but row {np.argmin(good)} does not.")
    return matrix
