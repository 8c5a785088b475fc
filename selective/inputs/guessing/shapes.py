"""Tables whose rows are not one answer against one class, with the way forward for each."""

from dataclasses import replace

import numpy as np

from selective.core.agreement import agreement, rise, share_a_class
from selective.core.concerns import Concern, Question, supply
from selective.core.reading import Columns
from selective.inputs.classes import classes_of_columns
from selective.inputs.guessing.preview import Preview
from selective.inputs.guessing.tryout import reading
from selective.inputs.scoring import class_probabilities, class_values, is_binary
from selective.tables import names
from selective.tables.cells import parse_lists
from selective.wording.numbers import listed

_MANY_VALUES = 50
_FEWEST_ROWS = 5


def require_one_label_each(preview: Preview, columns: Columns) -> None:
    if not (columns.compares_labels and columns.label and preview.is_list(columns.label)):
        return
    marks = parse_lists(preview.whole.cells[columns.label])
    marks = marks[np.isin(marks, (0, 1)).all(axis=1)]
    if marks.shape[1] > 1 and (several := int((marks.sum(axis=1) > 1).sum())):
        raise Question(
            f"These are multi-label rows: in {columns.label!r}, {several:,} of them have several classes. Selective "
            "needs one grade for each answer. Add a column that says whether the whole set was right, or make one row "
            "for each class, with the example's id as the cluster.",
            supply("correct", "Name that column"),
        )


def require_tolerance(preview: Preview, columns: Columns) -> None:
    label, prediction = columns.label, columns.prediction
    if not (columns.compares_labels and label and prediction):
        if columns.tolerance:
            raise Question(
                "A tolerance needs a true value and a prediction to compare.", supply("label"), supply("prediction")
            )
        return
    truth, answers = preview.numbers(label), preview.numbers(prediction)
    both = np.isfinite(truth) & np.isfinite(answers)
    if columns.tolerance or both.mean() < 0.5 or (truth == answers)[both].mean() > 0.2:
        return
    has_many_values = len(np.unique(truth[both])) > _MANY_VALUES
    spread_out = has_many_values and rise(answers[both], truth[both] > np.median(truth[both])).real
    if (
        preview.is_fractional(label)
        or (preview.is_fractional(prediction) and not preview.is_probability(prediction))
        or spread_out
    ):
        raise Question(
            f"{label!r} and {prediction!r} are measurements, which are hardly ever equal. How far off may a right "
            "answer be?",
            supply("tolerance", "Give a distance, or a percentage of the true value"),
        )


def one_line_per_measure(preview: Preview) -> Question | None:
    for name in preview.spare(Columns()):
        values = preview.classes(name).present()
        if len(values) <= _MANY_VALUES and any(map(names.score, values)) and any(map(names.grade, values)):
            return Question(
                f"{name!r} holds {listed(values, 4)}, so each id has one line for each measure. Pivot the table so "
                "that each measure is a column, as pandas' DataFrame.pivot or a spreadsheet's pivot table does."
            )
    return None


def ranked_scores(preview: Preview, columns: Columns) -> Concern | None:
    """Scores that are sorted within each row look like one column for each class.

    With a prediction or a grade only the largest value is used, and its place does not matter.
    """
    per_class = columns.per_class
    if not (per_class and columns.label and columns.compares_labels) or columns.prediction:
        return None
    if is_binary(preview.table, per_class):
        return None
    values = class_values(preview.table, per_class)
    labels = preview.classes(columns.label)
    rows = np.isfinite(values).all(axis=1) & ~labels.blank
    values, labels = values[rows], labels.select(rows)
    if len(values) < _FEWEST_ROWS or (values[:, 1:] > values[:, :-1]).any() or (values[:, 0] == values[:, -1]).all():
        return None
    in_headers = set(classes_of_columns(per_class, labels.present())).intersection(labels.present())
    if len(per_class) > 1 and not all(map(str.isdigit, in_headers)):
        return None
    firsts = {name: preview.first_items(name).select(rows) for name in preview.spare(columns)}
    fits = {name: agreement(cells, labels) for name, cells in firsts.items() if share_a_class(cells, labels)}
    best = max(fits, key=fits.__getitem__, default=None)
    # A rare class can be the less likely one in every row. But then the other is about as common as it is likely.
    first = class_probabilities(values, bool(columns.logits))[:, 0].mean()
    excess = (first / 100 if first > 2 else first) - np.bincount(labels.codes).max() / len(values)
    follows_labels = best is not None and (
        preview.is_list(best) or (len(values) > 50 and fits[best].real and fits[best].strength > 0.5)
    )
    if not follows_labels and excess < max(0.15, 1.5 / len(values) ** 0.5):
        return None
    text = f"The values in {listed(per_class, 3)} fall in every row, so they are ranked, not one for each class."
    as_read = replace(reading("They are one for each class", preview, columns), confirms=True)
    if best is None:
        return Concern(text, (supply("prediction", "Name the first-ranked class"), as_read))
    made = {"top_class": best, "top_score": per_class[0]}
    fields = {field: f"{preview.expression(name)}[0]" for field, name in made.items() if preview.is_list(name)}
    prediction, score = (field if field in fields else name for field, name in made.items())
    changes = {"prediction": prediction, "score": score, "probabilities": (), "logits": (), "classes": ()}
    top = reading("The first-ranked class is the answer", preview, columns, **changes, fields=fields)
    return Concern(text, (top, as_read))
