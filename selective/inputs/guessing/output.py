"""Find the model's output: a score and perhaps a prediction, class columns, or one class's probability."""

from dataclasses import replace

import numpy as np

from selective.core.agreement import agreement
from selective.core.classes import same_class
from selective.core.concerns import Question, Remedy, no_labels, supply
from selective.core.reading import Columns
from selective.inputs.guessing.class_columns import ClassColumns, find_class_columns, with_role
from selective.inputs.guessing.offers import first_as_answer, possible_scores, which_score
from selective.inputs.guessing.outcome import prediction_candidates
from selective.inputs.guessing.pairs import side_by_side
from selective.inputs.guessing.preview import ENOUGH_TO_TELL, Preview
from selective.inputs.guessing.shapes import ranked_scores
from selective.tables import names
from selective.tables.headers import words
from selective.tables.names import Hint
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
        compare = [Remedy("Compare them", {"candidates": tuple(scores)})] if scores else []
        raise which_score(preview, columns, "Which column is the score?", scores, *side_by_side(preview) or compare)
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
        raise _without_prediction(preview, columns, label, scores[0] if binary and len(scores) == 1 else None)
    if len(scores) > 1:
        raise preview.ask(
            "Which column is the probability of the positive class?",
            scores,
            *(Remedy(f"It is {name!r}", {"probabilities": (name,)}) for name in scores),
        )
    name = scores[0]
    if names.is_confidence(name) and not columns.positive_class:
        raise _maybe_unlabelled(
            preview,
            label,
            f"Is {name!r} the probability of one class of {columns.label!r}, or does {columns.label!r} say whether "
            "each answer was right?",
            Remedy("It is the probability of one class", {"probabilities": (name,)}),
            Remedy(f"{label!r} marks the right answers", {"correct": label, "label": None}),
        )
    return replace(columns, logits=(name,)) if names.has(name, names.LOGIT) else replace(columns, probabilities=(name,))


def _without_prediction(preview: Preview, columns: Columns, label: str, score: str | None) -> Question:
    spare = [name for name in preview.spare(columns) if not preview.is_fractional(name)]
    fitting = [name for name in spare if agreement(preview.first_items(name), preview.first_items(label)).real]
    remedies = [
        first_as_answer(preview, name) if preview.is_list(name) else Remedy(f"It is {name!r}", {"prediction": name})
        for name in fitting[:3]
        if not (preview.is_list(name) and names.label(name))
    ]
    if score and not names.is_uncertainty(score):
        if np.nanmin(preview.numbers(score), initial=0) < 0 < np.nanmax(preview.numbers(score), initial=0):
            remedies.append(Remedy(f"The sign of {score!r} gives the answer", {"logits": (score,), "score": None}))
        remedies.append(Remedy(f"{score!r} rises with one class; answer that class only", {"positive_only": True}))
    asked = preview.ask(
        f"If {label!r} is the true class, where is the model's prediction?",
        [],
        *remedies,
        supply("prediction"),
        supply("probabilities", "Name a column of probabilities for each class"),
        supply("logits", "Name a column of logits for each class"),
        supply("correct", f"If {label!r} says whether the answer was right, name it so"),
    ).concern
    return _maybe_unlabelled(preview, label, asked.text, *asked.remedies)


def _maybe_unlabelled(preview: Preview, label: str, question: str, *remedies: Remedy) -> Question:
    """In a log, a column such as `answer` or `label` is as often the model's own."""
    if preview.given.label or names.label(label) == Hint.CERTAIN:
        return Question(question, *remedies)
    return no_labels(f"{label!r} may be the model's own answer, and then no row is labelled. {question}", *remedies)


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
    below, above = sides[negative].max(), sides[positive].min()
    if below >= above:
        return None
    # Naming the prediction says that the model's own cut-off holds, wherever it is.
    is_telling = len(values) >= ENOUGH_TO_TELL
    if (below <= 0.5 < above or (preview.given.prediction and is_telling)) and not names.is_confidence(score):
        return negative, positive
    if not is_telling:
        return None
    as_probability = {"probabilities": (score,), "prediction": prediction, "classes": (negative, positive)}
    raise Question(
        f"Is {score!r} the confidence in each prediction, or the probability of the class {positive!r}?",
        Remedy("It is the confidence", {"score": score}),
        Remedy("It is that class's probability", as_probability),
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
            raise which_score(preview, columns, "Which column rises with the positive class?", scores)
        (name,) = scores
    if not columns.lower_is_better:
        if names.has(name, names.LOGIT):
            return replace(columns, score=None, logits=(name,))
        if preview.is_probability(name):
            return replace(columns, score=None, probabilities=(name,))
    return replace(columns, score=name, lower_is_better=bool(columns.lower_is_better))
