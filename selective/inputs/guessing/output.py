"""Find the model's output: a score and perhaps a prediction, class columns, or one class's probability."""

from dataclasses import replace

import numpy as np

from selective.core.classes import same_class
from selective.core.concerns import Question, Remedy, supply
from selective.core.reading import Columns
from selective.inputs import names
from selective.inputs.guessing.class_columns import ClassColumns, find_class_columns, with_role
from selective.inputs.guessing.outcome import prediction_candidates
from selective.inputs.guessing.pairs import side_by_side
from selective.inputs.guessing.preview import ENOUGH_TO_TELL, Preview, best_named
from selective.inputs.guessing.ranked import ranked_scores
from selective.inputs.names import Hint
from selective.tables.headers import words
from selective.wording.numbers import listed


def with_model_output(preview: Preview, columns: Columns) -> Columns:
    if columns.per_class:
        return columns
    compares = columns.compares_labels
    prediction = _prediction(preview, columns, compares)
    if columns.score and (prediction or not compares):
        return replace(columns, prediction=prediction)
    found = find_class_columns(preview, replace(columns, prediction=prediction))
    taken = {prediction, *(found.columns if found else ())}
    scores = possible_scores(preview, [name for name in preview.free(columns) if name not in taken])
    if found and not (scores and (prediction or not compares)):
        return _with_class_columns(preview, columns, found, scores, prediction)
    if compares and (not prediction or columns.positive_class is not None):
        return _with_positive_class(preview, columns, scores)
    if len(scores) != 1:
        numeric = [name for name in preview.free(columns) if preview.is_numeric(name)]
        constant = [name for name in numeric if names.score(name) and preview.is_constant(name)]
        why = f" {listed(constant, 3)} is the same in every row, so it cannot rank the answers." if constant else ""
        compare = [Remedy("Compare them", {"candidates": tuple(scores)})] if scores else []
        compare = side_by_side(preview) or compare
        raise preview.ask_for("score", f"Which column is the score?{why}", scores or numeric, *compare)
    if prediction and (classes := _classes_by_probability(preview, scores[0], prediction)):
        return replace(columns, probabilities=(scores[0],), classes=classes)
    return replace(columns, score=scores[0], prediction=prediction)


def _prediction(preview: Preview, columns: Columns, needed: bool) -> str | None:
    found = prediction_candidates(preview, columns)
    if not found and columns.label and names.label(columns.label) == Hint.CERTAIN:
        # Beside true_label, a plain `label` is the model's.
        found = [name for name in preview.free(columns) if words(name) in (("label",), ("class",))]
    if len(found) > 1 and needed:
        raise preview.ask_for("prediction", "Which column is the prediction?", found, *side_by_side(preview))
    return found[0] if len(found) == 1 else None


def possible_scores(preview: Preview, free: list[str]) -> list[str]:
    # A `score` of only 0 and 1 is usually the grade, which the model cannot know when it answers.
    named = [name for name in free if names.score(name) and preview.is_numeric(name) and not preview.is_flag(name)]
    if len(free) > 1:
        named = [name for name in named if not preview.is_constant(name)]
    # A column called prediction may be a probability.
    return best_named(named, names.score) or [
        name for name in free if names.prediction(name) == Hint.CLEAR and preview.is_fractional(name)
    ]


def _with_class_columns(
    preview: Preview, columns: Columns, found: ClassColumns, scores: list[str], prediction: str | None
) -> Columns:
    if found.role is None and (ranked := ranked_scores(preview, replace(columns, probabilities=found.columns))):
        raise Question.of(ranked)
    columns = with_role(columns, found)
    rivals = [name for name in scores if (np.abs(preview.numbers(name) - found.scores) > 0.011).any()]
    if rivals and not columns.score:
        raise Question(
            f"Is the score {listed(rivals)}, or the largest class probability?",
            *(Remedy(f"It is {name!r}", {"score": name}) for name in rivals),
            Remedy("It is the largest class probability", {str(found.role): found.columns}),
        )
    if prediction and not columns.prediction:
        predicted = preview.classes(prediction)
        agrees = same_class(predicted, found.predictions, ignore_case=True) | predicted.blank | np.isnan(found.scores)
        if agrees.all() or agrees.mean() < 0.5:
            prediction = None
        else:
            preview.warn(f"{prediction!r} is not always the likeliest class, so it was kept as the answer.")
    return replace(columns, prediction=prediction)


def _with_positive_class(preview: Preview, columns: Columns, scores: list[str]) -> Columns:
    """A label and no prediction: the only reading left is one class's probability."""
    label = columns.label
    assert label is not None
    if columns.score and not scores and not (columns.lower_is_better or names.is_uncertainty(columns.score)):
        scores, columns = [columns.score], replace(columns, score=None)
    labels = preview.classes(label).renamed(columns.spellings)
    frequencies = np.sort(np.bincount(labels.codes[~labels.blank]))
    fitting = [name for name in scores if preview.is_probability(name) or names.has(name, names.LOGIT)]
    binary = frequencies[:-2].sum() <= max(1, 0.01 * frequencies.sum())
    if not binary or not fitting or all(map(names.is_uncertainty, scores)):
        raise _without_prediction(preview, label, scores[0] if binary and len(scores) == 1 else None)
    if len(scores) > 1:
        raise preview.ask(
            "Which column is the probability of the positive class?",
            scores,
            *(Remedy(f"It is {name!r}", {"probabilities": (name,)}) for name in scores),
        )
    name = scores[0]
    if names.is_confidence(name) and not columns.positive_class:
        raise Question(
            f"Is {name!r} the probability of one class of {columns.label!r}, or does {columns.label!r} say whether "
            "each answer was right?",
            Remedy("It is the probability of one class", {"probabilities": (name,)}),
            Remedy(f"{label!r} marks the right answers", {"correct": label, "label": None}),
        )
    return replace(columns, logits=(name,)) if names.has(name, names.LOGIT) else replace(columns, probabilities=(name,))


def _without_prediction(preview: Preview, label: str, score: str | None) -> Question:
    remedies = []
    if score and not names.is_uncertainty(score):
        if np.nanmin(preview.numbers(score), initial=0) < 0 < np.nanmax(preview.numbers(score), initial=0):
            remedies.append(Remedy(f"The sign of {score!r} gives the answer", {"logits": (score,), "score": None}))
        remedies.append(Remedy(f"{score!r} rises with one class; answer that class only", {"positive_only": True}))
    return preview.ask(
        f"{label!r} looks like the true class, but where is the model's prediction?",
        [],
        *remedies,
        supply("prediction"),
        supply("probabilities", "Name a column of probabilities for each class"),
        supply("logits", "Name a column of logits for each class"),
        supply("correct", f"If {label!r} says whether the answer was right, name it so"),
    )


def _classes_by_probability(preview: Preview, score: str, prediction: str) -> tuple[str, str] | None:
    """The negative and positive class, if the score is what decides between two predictions."""
    predicted = preview.classes(prediction)
    values = preview.numbers(score)
    usable = np.isfinite(values) & ~predicted.blank
    predicted, values = predicted.select(usable), values[usable]
    classes = predicted.present()
    if len(classes) != 2 or names.is_uncertainty(score) or not preview.is_probability(score) or values.min() >= 0.5:
        return None
    sides = {name: values[predicted.codes == predicted.names.index(name)] for name in classes}
    negative, positive = sorted(classes, key=lambda name: sides[name].max())
    if sides[negative].max() >= sides[positive].min():
        return None
    at_half = sides[negative].max() <= 0.5 < sides[positive].min()
    # Naming the prediction says that the model's own cut-off holds, wherever it is.
    if (at_half or (preview.given.prediction and len(values) >= ENOUGH_TO_TELL)) and not names.is_confidence(score):
        return negative, positive
    if len(values) < ENOUGH_TO_TELL:
        return None
    raise Question(
        f"Is {score!r} the confidence in each prediction, or the probability of the class {positive!r}?",
        Remedy("It is the confidence", {"score": score}),
        Remedy(
            "It is that class's probability",
            {"probabilities": (score,), "prediction": prediction, "classes": (negative, positive)},
        ),
    )


def with_positive_score(preview: Preview, columns: Columns) -> Columns:
    """A score that comes with its direction stays in its own units. Otherwise a logit becomes a probability."""
    if columns.per_class or (columns.score and columns.lower_is_better is not None):
        return columns
    if columns.score:
        name = columns.score
    elif found := find_class_columns(preview, columns):
        return with_role(columns, found)
    else:
        scores = possible_scores(preview, preview.free(columns))
        if len(scores) != 1:
            numeric = [name for name in preview.free(columns) if preview.is_numeric(name)]
            raise preview.ask_for("score", "Which column rises with the positive class?", scores or numeric)
        (name,) = scores
    if not columns.lower_is_better:
        if names.has(name, names.LOGIT):
            return replace(columns, score=None, logits=(name,))
        if preview.is_probability(name):
            return replace(columns, score=None, probabilities=(name,))
    return replace(columns, score=name, lower_is_better=bool(columns.lower_is_better))
