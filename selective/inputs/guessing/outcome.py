"""Find what says whether each answer was right: a grade, the true label, or the counts of a summary."""

from dataclasses import replace

import numpy as np

from selective.core.arrays import Floats
from selective.core.classes import class_identity, same_class
from selective.core.concerns import Question, Remedy, no_labels, supply
from selective.core.reading import Columns
from selective.inputs.grades import VERDICTS, YES_NO, grade_key
from selective.inputs.guessing.class_columns import find_class_columns
from selective.inputs.guessing.offers import answers_and_truths, in_list, is_in_list, possible_outcomes
from selective.inputs.guessing.pairs import side_by_side
from selective.inputs.guessing.preview import Preview, best_named
from selective.inputs.guessing.shapes import one_line_per_measure
from selective.tables import names
from selective.tables.cells import parse_numbers
from selective.tables.headers import words
from selective.tables.names import Hint

_OUTCOMES = (
    supply("correct", "Name the column that marks right answers"),
    supply("wrong", "Name the one that marks errors"),
    supply("credit", "Name the one with grades from 0 to 1"),
    supply("label", "Name the true class"),
)
# A summary has few columns; in a wider table, `size` or `weight` describes the example.
_MOST_SUMMARY_COLUMNS = 4


def with_outcome(preview: Preview, columns: Columns) -> Columns:
    if columns.outcome:
        return columns
    labels = label_candidates(preview, columns)
    predictions = prediction_candidates(preview, columns)
    if columns.positive_only and not (labels := labels or _named_like_the_score(preview, columns)):
        offers = [each for each in possible_outcomes(preview, columns) if each.changes.keys() == {"label"}]
        asked = preview.ask_for("label", "Which column holds the true class?", [], first=offers).concern
        raise no_labels(asked.text, *asked.remedies)
    graded = {} if columns.positive_only else _grade_candidates(preview, columns)
    # Naming the prediction asks for it to be compared with a label, where there is one.
    if graded and not (columns.prediction and labels):
        return _with_grade(preview, columns, graded, labels, predictions)
    if len(labels) == 1:
        return replace(columns, label=labels[0])
    if labels:
        raise preview.ask_for("label", "Which column holds the true class?", labels)
    question = "Which column says whether each answer was right, or holds the true class?"
    asked = preview.ask(question, [], *possible_outcomes(preview, columns), *_OUTCOMES).concern
    raise one_line_per_measure(preview) or no_labels(asked.text, *asked.remedies)


def _named_like_the_score(preview: Preview, columns: Columns) -> list[str]:
    """A column of two classes such as `is_fraud`, beside `fraud_score`."""
    subjects = {word for name in preview.table.names if names.score(name) for word in words(name)}
    forms = {(*verb, subject) for subject in subjects for verb in ((), ("is",), ("has",), ("was",))}
    named = [name for name in preview.free(columns) if words(name) in forms and not names.is_known(name)]
    return [name for name in named if len(preview.classes(name).present()) == 2]


def label_candidates(preview: Preview, columns: Columns) -> list[str]:
    named = [name for name in preview.free(columns) if names.label(name)]
    named = [name for name in named if not preview.is_fractional(name)] or [
        name for name in named if _is_measured_truth(preview, name)
    ]
    best = best_named(named, names.label)
    # Beside `label`, a family such as class_1 and class_2 holds ranked answers or separate opinions.
    numbered = [name for name in best if any(map(str.isdigit, words(name)))]
    return [name for name in best if name not in numbered] if 1 < len(numbered) < len(best) else best


def _is_measured_truth(preview: Preview, name: str) -> bool:
    return names.is_truth(name) and not preview.is_probability(name)


def prediction_candidates(preview: Preview, columns: Columns) -> list[str]:
    if columns.prediction:
        return [columns.prediction]
    named = [name for name in preview.free(columns) if names.prediction(name)]
    measured = columns.tolerance or (columns.label and preview.is_fractional(columns.label))
    named = [name for name in named if (measured or not preview.is_fractional(name)) and not preview.is_list(name)]
    # A model may give one answer throughout, but then the name must leave no doubt.
    plausible = [name for name in named if names.is_prediction(name) or not preview.is_constant(name)]
    return best_named(plausible, names.prediction)


def _grade_candidates(preview: Preview, columns: Columns) -> dict[str, bool]:
    """Columns that may hold grades, likeliest first, each with whether it marks errors."""
    free = preview.free(columns)
    named = [name for name in free if names.grade(name) and not preview.is_list(name)]
    readable = [name for name in named if np.isfinite(preview.grades(name, False, columns)).any()]
    found = sorted(readable, key=names.grade, reverse=True)
    if found and names.grade(found[0]) == Hint.CERTAIN:
        found = best_named(found, names.grade)
    elif len(free) <= 100:
        verdicts = [name for name in free if not names.prediction(name) and _holds_verdicts(preview, name)]
        # Beside a prediction, a label of pass or fail is a class.
        found += [name for name in verdicts if not (names.label(name) and _has_predictions(preview, columns))]
    if not found and not label_candidates(preview, columns):
        found = [name for name in named if names.grade(name) >= Hint.CLEAR]
    return {name: names.wrong(name) > 0 for name in found}


def _has_predictions(preview: Preview, columns: Columns) -> bool:
    return any(names.prediction(name) or names.is_probability(name) for name in preview.free(columns))


def _holds_verdicts(preview: Preview, name: str) -> bool:
    cells = preview.classes(name)
    # A status of ok or error tells how the request went, not the answer.
    of_answers = VERDICTS.keys() - {"ok", "success", "failure", "failed", "error"}
    verdicts = [grade_key(cell) in of_answers for cell in cells.names]
    return bool(cells.where(verdicts).mean() > 0.6) and not names.has(name, frozenset({"status"}))


def _with_grade(
    preview: Preview, columns: Columns, graded: dict[str, bool], labels: list[str], predictions: list[str]
) -> Columns:
    name, marks_errors = next(iter(graded.items()))
    grades = preview.grades(name, marks_errors, columns)
    if any(_disagree(grades, preview.grades(other, flag, columns)) for other, flag in graded.items()):
        raise preview.ask(
            "Which column says whether each answer was right?", list(graded), *side_by_side(preview), *_OUTCOMES
        )
    if not marks_errors and not labels and _holds_true_class(preview, columns, name, predictions):
        return replace(columns, label=name)
    role = "wrong" if marks_errors else "correct"
    # A column such as `success` may tell how the call went, and not whether its answer was right.
    may_be_status = names.grade(name) < Hint.CERTAIN
    comparisons = [Remedy(f"Go by {labels[0]!r}", {"label": labels[0]})] if labels else []
    matches = _label_matches(preview, columns, labels[0], predictions) if labels else None
    if matches is None and may_be_status and (comparisons := answers_and_truths(preview, columns)):
        label, prediction = comparisons[0].changes.values()
        matches = _label_matches(preview, columns, label, [prediction])
    if matches is None and may_be_status and labels:
        question = "Which column says whether each answer was right?"
        raise preview.ask(question, [name, *labels], *side_by_side(preview), *_OUTCOMES)
    if matches is not None and _disagree(grades, matches):
        label = comparisons[0].changes["label"]
        raise Question(
            f"{name!r} disagrees with comparing the answers to {label!r}. Which says what is right?",
            *comparisons,
            Remedy(f"Go by {name!r}", {role: name}),
        )
    for accepted in filter(preview.is_list, preview.spare(columns)) if may_be_status and predictions else ():
        # A list of the choices on offer holds every right answer too.
        is_listed = is_in_list(preview, predictions[0], accepted)
        if is_listed.mean() > 0.3 and ((grades == 1) & ~is_listed).mean() > 0.01:
            raise Question(
                f"{name!r} disagrees with looking the answers up in {accepted!r}. Which says what is right?",
                in_list(preview, predictions[0], accepted),
                Remedy(f"Go by {name!r}", {role: name}),
            )
    return replace(columns, wrong=name) if marks_errors else replace(columns, correct=name)


def _disagree(first: Floats, second: Floats) -> bool:
    return bool((np.abs(first - second) == 1).any())


def _label_matches(preview: Preview, columns: Columns, label: str, predictions: list[str]) -> Floats | None:
    """Whether each prediction equals its label, if the two can be compared."""
    truth = preview.classes(label)
    if predictions and predictions[0] != label:
        predicted = preview.classes(predictions[0])
    elif found := find_class_columns(preview, replace(columns, label=label)):
        predicted = found.predictions
    else:
        return None
    matches = same_class(truth, predicted, ignore_case=True)
    return np.where(truth.blank | predicted.blank, np.nan, matches) if matches.any() else None


def _holds_true_class(preview: Preview, columns: Columns, name: str, predictions: list[str]) -> bool:
    """A column called `correct` may hold the correct class, not whether the answer was correct."""
    if predictions:
        predicted = preview.classes(predictions[0]).present()
    elif found := find_class_columns(preview, replace(columns, label=name)):
        predicted = found.predictions.names
    else:
        below_half = (preview.numbers(other) < 0.5 for other in preview.free(columns) if names.prediction(other))
        predicted = ["0", "1"] if any(rows.any() for rows in below_half) else []
    values = {class_identity(grade_key(cell)) for cell in preview.classes(name).present()}
    classes = {class_identity(grade_key(cell)) for cell in predicted}
    if (values & classes) - YES_NO.keys() - VERDICTS.keys():
        return True
    if values & classes and len(values | classes) <= 2 and words(name) in (("correct",), ("right",)):
        raise Question(
            f"Does {name!r} say whether the prediction was right, or does it hold the true class?",
            Remedy("It marks the right answers", {"correct": name}),
            Remedy("It holds the true class", {"label": name}),
        )
    return False


def count_candidates(preview: Preview, columns: Columns) -> list[str]:
    narrow = len(preview.table.names) <= _MOST_SUMMARY_COLUMNS
    named = [name for name in preview.free(columns) if names.count(name) >= (Hint.WEAK if narrow else Hint.CLEAR)]
    usable = [name for name in named if preview.is_numeric(name) and not preview.is_fractional(name)]
    return best_named([name for name in usable if not _numbers_the_rows(preview, name)], names.count)


def _numbers_the_rows(preview: Preview, name: str) -> bool:
    first = parse_numbers(preview.whole.cells[name][:50], preview.whole.decimal)
    return len(first) > 4 and bool((first[1:] == first[:-1] + 1).all())


def with_counts(preview: Preview, columns: Columns) -> Columns:
    totals = [columns.count] if columns.count else count_candidates(preview, columns)
    if len(totals) != 1 and (columns.errors or columns.correct_count or (totals and not columns.outcome)):
        raise preview.ask_for("count", "Which column says how many examples each row stands for?", totals)
    if not totals:
        return columns
    if columns.errors or columns.correct_count or (columns.count and columns.outcome):
        return replace(columns, count=totals[0])
    several = bool((preview.numbers(totals[0]) > 1).any())
    if columns.outcome:
        if several and not names.is_sampling_weight(totals[0]):
            preview.warn(f"Each row counts once; {totals[0]!r} was not taken as a number of examples.")
        return columns
    numeric = [name for name in preview.free(columns) if names.is_known(name) and preview.is_numeric(name)]
    for role, hint in (("errors", names.error_count), ("correct_count", names.correct_count)):
        found = best_named(numeric, hint)
        # A column of 0 and 1 named `error` may mark the whole row rather than count its errors.
        counted = columns.count or names.count(totals[0]) == Hint.CLEAR
        sure = len(found) == 1 and hint(found[0]) == Hint.CLEAR and counted
        if sure or (len(found) == 1 and np.nanmax(preview.numbers(found[0]), initial=0) > 1):
            return replace(columns, count=totals[0], **{role: found[0]})  # type: ignore[arg-type]
    if columns.count or not several:
        return columns
    name = totals[0]
    answers = [Remedy("It counts examples", {"count": name})]
    if names.is_sampling_weight(name):
        answers.insert(0, Remedy("It is a sampling weight", {"weight": name}))
    others = (replace(each, title=f"If not, {each.title.lower()}") for each in (_OUTCOMES[0], _OUTCOMES[-1]))
    raise Question(f"Does {name!r} say how many examples each row stands for?", *answers, *others)
