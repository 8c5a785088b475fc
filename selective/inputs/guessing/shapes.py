"""Tables whose rows are not one answer against one class, with the way forward for each."""

import re

import numpy as np

from selective.core.classes import loose_identity, same_class
from selective.core.concerns import Concern, Question, Remedy, supply
from selective.core.conditions import condition_key
from selective.core.reading import Columns
from selective.inputs import names
from selective.inputs.guessing.agreement import rise
from selective.inputs.guessing.preview import ENOUGH_TO_TELL, Preview
from selective.inputs.guessing.tryout import Tryout
from selective.tables.cells import parse_lists
from selective.wording.numbers import listed

_MANY_VALUES = 50
_MOST_PAIRS = 200
_FEWEST_REORDERED = 5


def require_one_label_each(preview: Preview, columns: Columns) -> None:
    if not (columns.compares_labels and columns.label and preview.is_list(columns.label)):
        return
    marks = parse_lists(preview.whole.cells[columns.label])
    marks = marks[np.isin(marks, (0, 1)).all(axis=1)]
    if marks.shape[1] > 1 and (several := int((marks.sum(axis=1) > 1).sum())):
        raise Question(
            f"These are multi-label rows: in {columns.label!r}, {several:,} of them have several classes. Selective "
            "needs "
            "one grade for each answer. Add a column that says whether the whole set was right, or make one row for "
            "each class, with the example's id as the cluster.",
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
    spread_out = (
        len(np.unique(truth[both])) > _MANY_VALUES and rise(answers[both], truth[both] > np.median(truth[both])).real
    )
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
                "that "
                "each measure is a column, as pandas' DataFrame.pivot or a spreadsheet's pivot table does."
            )
    return None


def accepted_answers(tryout: Tryout) -> Concern | None:
    preview, prediction = tryout.preview, tryout.columns.prediction
    if not prediction or not re.match(r"""\s*\[\s*['"]""", preview.table.text(tryout.outcome)[0].as_py()):
        return None
    field = f"contains({preview.expression(tryout.outcome)}, {preview.expression(prediction)})"
    remedy = tryout.reading(
        "An answer is right if it is in the list", label=None, correct="in_list", fields={"in_list": field}
    )
    return Concern(
        f"{tryout.outcome!r} holds lists of accepted answers, which no prediction equals.", (remedy, tryout.as_read())
    )


def sets_in_any_order(tryout: Tryout) -> Concern | None:
    labels, answers = tryout.labels, tryout.answers
    spellings = [*labels.present(), *answers.present()]
    if not tryout.columns.prediction or tryout.columns.same_class:
        return None
    for mark in "#|;,+":
        if not any(mark in name for name in spellings):
            continue
        in_order = {name: mark.join(sorted(map(str.strip, name.split(mark)))) for name in spellings}
        reordered = int(
            (same_class(labels.renamed(in_order), answers.renamed(in_order)) & ~same_class(labels, answers)).sum()
        )
        if reordered >= _FEWEST_REORDERED:
            whole = [
                tryout.preview.whole_classes(name).present() for name in (tryout.outcome, tryout.columns.prediction)
            ]
            pairs = {name: mark.join(sorted(map(str.strip, name.split(mark)))) for name in [*whole[0], *whole[1]]}
            pairs = {name: ordered for name, ordered in pairs.items() if name != ordered}
            as_sets = [Remedy("They are sets", {"same_class": pairs})] if len(pairs) <= _MOST_PAIRS else []
            return Concern(
                f"The labels look like sets joined by {mark!r}, and some predictions count as wrong for their order "
                "alone. To compare them as sets, sort the parts in both columns.",
                (*as_sets, tryout.as_read()),
            )
    return None


def own_abstention(tryout: Tryout) -> Concern | None:
    """An answer that is never a label, given with confidence, makes the score look reversed."""
    prediction, answers = tryout.columns.prediction, tryout.answers
    true = set(map(loose_identity, tryout.labels.present()))
    if not prediction or len(true) < 2:
        return None
    counts = np.bincount(answers.codes, minlength=len(answers.names))
    strangers = [
        (count, name) for count, name in zip(counts, answers.names, strict=True) if loose_identity(name) not in true
    ]
    count, name = max(strangers, default=(0, ""))
    if (
        count < max(ENOUGH_TO_TELL, 0.05 * len(tryout.scores))
        or not rise(tryout.sureness, answers.where_named(name)).real
    ):
        return None
    total = int(tryout.preview.whole_classes(prediction).where_named(name).sum())
    return Concern(
        f"{total:,} answers are {name!r}, which is never a label, and they have high scores. It may be the model's own "
        "way of abstaining. They count as wrong.",
        (Remedy("They are no answers", {"where": {condition_key(prediction, "!="): name}}), tryout.as_read()),
    )
