"""The one rule for a missing label: which values are gaps, which are classes, and which must be asked about."""

from dataclasses import replace

import numpy as np

from selective.core.arrays import Bools
from selective.core.concerns import doubt
from selective.core.reading import Columns
from selective.inputs.grades import as_gap, grade_key, is_null, may_be_gap
from selective.inputs.guessing.preview import ENOUGH_TO_TELL, Preview
from selective.tables import names
from selective.wording.numbers import plural

# This many rows on which a class is neither missed nor mistaken are more likely failed calls.
_FEWEST_TO_DOUBT = 5
_NEVER_MISSED = 30


def with_gaps(preview: Preview, columns: Columns, prediction: str | None) -> Columns:
    """Adds the labels that are evidently gaps to `unlabelled`. Those in doubt go to the preview's doubts."""
    if not columns.compares_labels or columns.label is None or columns.tolerance:
        return columns
    labels = preview.whole_classes(columns.label)
    typed = {value.casefold() for value in columns.unlabelled}
    gaps = [value for value in labels.present() if value.casefold() in typed]
    declared = {*columns.classes, *columns.same_class, *columns.same_class.values(), columns.positive_class}
    suspects = [
        value
        for value in labels.present()
        if may_be_gap(value) and value not in {*gaps, *declared} and grade_key(value) not in columns.grades
    ]
    for value in suspects:
        if _has_own_column(preview, columns, value) or set(labels.present()) - set(gaps) == {"-1", "1"}:
            continue
        labelled = labels.where_named(value)
        said = _said(preview, prediction, value)
        if said.any():
            sign = _only_on_both_sides(labelled, said)
        elif is_null(value) and (prediction or len(labels.present()) > 2) and "classes" not in columns.assume:
            gaps.append(value)
            continue
        else:
            sign = "which the model never predicts"
        if sign:
            text = f"{plural(int(labelled.sum()), 'row')} of {columns.label!r} hold {value!r}, {sign}. Is it a class?"
            preview.doubts.append(doubt("classes", text, as_gap([value])))
    return replace(columns, unlabelled=tuple(dict.fromkeys([*columns.unlabelled, *gaps])))


def may_hide_classes(preview: Preview, prediction: str | None) -> bool:
    """Whether the model's classes read like gaps, in so few rows that they need not show them all."""
    answers = preview.classes(prediction).present() if prediction else []
    return len(preview.whole) < ENOUGH_TO_TELL and any(map(is_null, answers))


def _has_own_column(preview: Preview, columns: Columns, value: str) -> bool:
    measured = (name for name in preview.table.names if name != columns.label)
    # Headers lose their punctuation, so p_1 must not pass for the column of -1.
    ending = value.casefold()
    return (
        any(
            name.casefold().endswith(ending)
            and (name == value or names.ends_with(name, value))
            and preview.is_numeric(name)
            for name in measured
        )
        or value in preview.whole.class_names
    )


def _said(preview: Preview, prediction: str | None, value: str) -> Bools:
    if prediction is None:
        return np.zeros(len(preview.whole), dtype=bool)
    answers = preview.whole_classes(prediction)
    return answers.where([name.casefold() == value.casefold() for name in answers.names])


def _only_on_both_sides(labelled: Bools, said: Bools) -> str | None:
    fewest = _NEVER_MISSED if (said & ~labelled).any() else _FEWEST_TO_DOUBT
    if labelled.sum() < fewest or (labelled & ~said).any():
        return None
    return "each with the same prediction, as a failed call would leave them. They would count as right"
