"""Test a reading against the values. A contradiction is a question.

One that can only understate the model is a warning once every role is named.
Each check needs evidence that an honest file would hardly give: a perfect model or a useless one is not enough.
"""

from typing import Any

import numpy as np

from selective.core.agreement import agreement, cut_off, paired_agreement, pairing, rise, share_a_class
from selective.core.arrays import Floats
from selective.core.classes import group_name, loose_identity, same_class
from selective.core.concerns import Concern, Remedy, doubt, settled_by, supply
from selective.core.conditions import condition_key
from selective.core.reading import Columns
from selective.inputs.grades import YES_NO, grade_key, is_right
from selective.inputs.guessing.preview import ENOUGH_TO_TELL, Preview
from selective.inputs.guessing.spellings import leftover_classes, no_shared_class, sets_in_any_order
from selective.inputs.guessing.tryout import FAR_BETTER, NEAR_CHANCE, Tryout, settle
from selective.tables import names
from selective.tables.headers import words
from selective.tables.names import Hint
from selective.tables.suggestions import chance_of
from selective.wording.numbers import listed

_MOST_CLASSES_LISTED = 200
# Beyond this, every logit gives a probability of exactly 1.
_LARGEST_LOGIT = 30


def confirm(preview: Preview, columns: Columns) -> None:
    """Only the first contradiction is raised, since the later ones often follow from it."""
    tryout = Tryout(preview, columns)
    checks = [no_shared_class] if columns.compares_labels and len(tryout.scores) else []
    # The lines of a table of counts say nothing about how often things happen.
    if len(tryout.scores) >= ENOUGH_TO_TELL and not columns.count:
        preview.concerns += filter(None, [_one_sided_score(tryout)])
        if columns.compares_labels:
            preview.doubts += filter(None, [_own_labels(tryout)])
            preview.concerns += filter(None, [leftover_classes(tryout)])
            checks += [sets_in_any_order, _own_abstention, _confidence_in_answers]
            checks += [_unused_answers, _other_class_order, _no_better_than_chance]
        elif columns.correct or columns.wrong:
            checks += [_mostly_wrong]
    settled_by(columns.assume, preview.doubts)
    for concern in filter(None, (check(tryout) for check in checks)):
        settle(preview, columns, concern)
        if len(concern.remedies) > 1:
            break


def _own_labels(tryout: Tryout) -> Concern | None:
    # From each row to where the answer would change.
    distance: Floats | None
    if tryout.measure is not None:
        if not (cut := cut_off(tryout.measure, tryout.labels)):
            return None
        scale = 1 if tryout.columns.per_class else np.abs(tryout.measure).max()
        distance = np.abs(tryout.measure / scale - (cut.below / 2 + cut.above / 2) / scale)
    else:
        distance = np.diff(np.sort(tryout.chances)[:, -2:])[:, 0] / 2 if tryout.columns.per_class else None
        right = same_class(tryout.labels, tryout.answers, ignore_case=True)
        # Rounding can tie the likeliest class with the next.
        if right.mean() < 0.9 or not (right | (distance == 0)).all() or len(tryout.labels.present()) < 2:
            return None
    # A perfect model leaves a gap between the classes. One that wins every close call is marking its own work.
    close = np.unique(distance[distance < 0.1])[:10] if distance is not None else np.empty(0)
    wins_close_calls = len(close) >= 6 and close[0] < close[-1] / 2
    hint = names.label(tryout.outcome)
    vague = hint < Hint.CLEAR and len(words(tryout.outcome)) > 1 and not tryout.given.label
    others = tryout.other_truths()
    foreseen = any(tryout.foresight(tryout.sureness if distance is None else distance, name) > 3 for name in others)
    text = f"{tryout.outcome!r} follows from the model's output in every row, so it may be the model's own answers."
    remedies = list(map(tryout.with_truth, others)) or [supply("label", "Name the true class")]
    if foreseen or wins_close_calls or (vague and others):
        return doubt("true-labels", text if others else f"{text} The file may have no true class.", *remedies)
    return None


def _own_abstention(tryout: Tryout) -> Concern | None:
    """An answer that is never a label, given with confidence, makes the score look reversed."""
    prediction, answers = tryout.columns.prediction, tryout.answers
    true = set(map(loose_identity, tryout.labels.present()))
    if not prediction or len(true) < 2:
        return None
    counts = np.bincount(answers.codes, minlength=len(answers.names))
    counts[[loose_identity(name) in true for name in answers.names]] = 0
    name, is_common = answers.names[counts.argmax()], counts.max() >= max(ENOUGH_TO_TELL, 0.05 * len(tryout.scores))
    if not (is_common and rise(tryout.sureness, answers.where_named(name)).real):
        return None
    total = int(tryout.preview.whole_classes(prediction).where_named(name).sum())
    return Concern(
        f"{total:,} answers are {name!r}, which is never a label, and they have high scores. It may be the model's own "
        "way of abstaining. They count as wrong.",
        (Remedy("They are no answers", {"where": {condition_key(prediction, "!="): name}}), tryout.as_read()),
    )


def _mostly_wrong(tryout: Tryout) -> Concern | None:
    """Asks if most rows are wrong, unless the column was named or the score bears that out."""
    name, columns = tryout.outcome, tryout.columns
    grades = [grade_key(cell) for cell in tryout.labels.names]
    right = tryout.labels.where([bool(is_right(grade, name == columns.wrong, columns.grades)) for grade in grades])
    if tryout.given.outcome or not set(grades) <= {*YES_NO, ""} or right.mean() > 0.5 - 1 / len(right) ** 0.5:
        return None
    if names.grade(name) == Hint.CERTAIN and rise(tryout.sureness, right).z > 2:
        return None
    other = "correct" if columns.wrong else "wrong"
    marks = {"correct": "right answers", "wrong": "errors"}[other]
    turned = tryout.reading(f"1 marks the {marks}", **{"correct": None, "wrong": None, other: name})
    return Concern(
        f"{1 - right.mean():.0%} of the rows are wrong. Does 1 in {name!r} mark the {marks}?",
        (turned, tryout.as_read()),
    )


def _one_sided_score(tryout: Tryout) -> Concern | None:
    score = tryout.columns.score
    if not (score and tryout.columns.prediction and (cut := cut_off(tryout.scores, tryout.answers))):
        return None
    signed = cut.below <= 0 <= cut.above
    changes: dict[str, Any] = {"score": None, "lower_is_better": None, "classes": (cut.low, cut.high)}
    if signed and np.abs(tryout.scores).max() < _LARGEST_LOGIT:
        changes["logits"] = (score,)
    elif not signed and tryout.preview.is_probability(score):
        changes["probabilities"] = (score,)
    else:
        value = f"to_number({tryout.preview.expression(score)})"
        size = f"abs({value})" if signed else f"abs(sum([{value}, `{-cut.below!r}`]))"
        changes = {"fields": {"margin_size": size}, "score": "margin_size", "lower_is_better": None}
    neglected = cut.high if tryout.columns.lower_is_better else cut.low
    return Concern(
        f"{score!r} is under about {cut.above:.3g} exactly when the answer is {cut.low!r}. So it says which "
        f"class is likelier and not how sure the answer is: a threshold leaves out the surest {neglected!r} first.",
        (tryout.reading("Use the size of the margin as the score", **changes),),
    )


def _confidence_in_answers(tryout: Tryout) -> Concern | None:
    """A lone probability may be the confidence in another column's answers, and not one class's."""
    columns, measure = tryout.columns, tryout.measure
    name = columns.score or columns.per_class[0]
    if measure is None or len(columns.per_class) > 1 or columns.logits or tryout.preview.is_list(name):
        return None
    positive = tryout.labels.where_named(columns.classes[1])
    fit, is_high = rise(measure, positive), measure.min() >= 0.5 and measure.max() <= 1
    answers = [
        other
        for other in tryout.other_answers(abs(fit.strength) + NEAR_CHANCE)
        if (is_high or tryout.foresight(measure, other) > 2.5) and tryout.fit(tryout.spare[other]).strength < 0.8
    ]
    # Rows may have been kept for being likely positives. Then most are, and the more so the higher the probability.
    unexplained = is_high and len(measure) >= 50 and positive.mean() < measure.mean() - 0.15 and abs(fit.z) < 3
    if not answers and (columns.positive_only or not unexplained):
        return None
    text = f"{name!r} {'is never below ½, so it ' if is_high else ''}looks like the confidence in each answer"
    text += f" rather than the probability of the class {columns.classes[1]!r}."
    if columns.positive_only:
        remedies = _positive_probability(tryout, name, answers[0]) if is_high else []
        text += "" if remedies else " Add a column with the probability of that class."
    else:
        remedies = [tryout.with_answers(other, **tryout.as_confidence) for other in answers]
        if answers and not tryout.given.label and names.label(tryout.outcome) < Hint.CERTAIN:
            title = f"{answers[0]!r} holds the true class, and {tryout.outcome!r} the answers"
            swapped = {"label": answers[0], "prediction": tryout.outcome}
            remedies.insert(0, Remedy(title, {**remedies[0].changes, **swapped}))
    return Concern(text, (*(remedies or [supply("prediction", "Name the answers")]), tryout.as_read()))


def _positive_probability(tryout: Tryout, confidence: str, answers: str) -> list[Remedy]:
    table, positive = tryout.preview.table, tryout.columns.positive_class
    meant, written = pairing(tryout.spare[answers], tryout.labels), set(table.text(answers).to_pylist())
    cell = next((cell for cell in written if meant.get(group_name(cell)) == positive), None)
    if cell is None or len(written) != 2:
        return []
    changes = {"score": None, "lower_is_better": None, "probabilities": ("p_positive",), "positive_class": positive}
    fields = {"p_positive": chance_of(table, cell, answers, confidence)}
    return [tryout.reading("Work out that class's probability from the two", **changes, fields=fields)]


def _unused_answers(tryout: Tryout) -> Concern | None:
    if tryout.columns.prediction or tryout.columns.positive_only:
        return None
    found = []
    for name, cells in tryout.spare.items():
        cut = None if tryout.measure is None else cut_off(tryout.measure, cells)
        if cut and not cut.below <= 0.5 <= cut.above:
            text = f"{name!r} changes where the probability passes {cut.below:.3g}, so it may be the model's answers."
            pairs = {cut.low: tryout.columns.classes[0], cut.high: tryout.columns.classes[1]}
            shared = share_a_class(cells, tryout.labels)
            remedy = tryout.with_answers(name, **({} if shared else {"same_class": pairs}))
            # Words of another kind, such as low and high, may be just a band of the score.
            confirming = [tryout.as_read()] if shared or is_right(cut.low, False, {}) is not None else []
            found.append(Concern(f"{text} They were taken to change at ½.", (remedy, *confirming)))
    return max(found, key=lambda concern: len(concern.remedies), default=None)


def _other_class_order(tryout: Tryout) -> Concern | None:
    columns, labels, answers = tryout.columns, tryout.labels, tryout.answers
    if columns.prediction or columns.positive_class is not None:
        return None
    as_read = agreement(answers, labels)
    paired = paired_agreement(answers, labels)
    remedies = []
    if paired.real and paired.strength > as_read.strength + max(0.1, 2 / len(tryout.scores) ** 0.5):
        pairs = pairing(answers, labels)
        unmet = iter([name for name in columns.classes if name not in pairs.values()])
        order = tuple(pairs.get(name) or next(unmet, name) for name in columns.classes)
        as_text = tuple(sorted(columns.classes))
        if agreement(answers.renamed(dict(zip(columns.classes, as_text, strict=True))), labels) >= paired:
            order = as_text
        remedies.append(tryout.reading("The classes are in another order", classes=order))
    named = [name for name in tryout.other_answers() if names.prediction(name) == Hint.CLEAR]
    overruled = [name for name in named if tryout.matching(tryout.spare[name], answers).strength < 0.5]
    if not remedies and not overruled:
        return None
    wrong = (~same_class(answers, labels, ignore_case=True)).mean()
    better = "Another order of the classes does far better." if remedies else f"{overruled[0]!r} has other answers."
    if remedies and len(columns.classes) > _MOST_CLASSES_LISTED:
        remedies = [supply("classes", "List the classes in column order")]
    return Concern(
        f"The likeliest class in {listed(columns.per_class, 3)} is wrong in {wrong:.0%} of the rows. {better}",
        (*map(tryout.with_answers, overruled), *remedies, tryout.as_read()),
    )


def _no_better_than_chance(tryout: Tryout) -> Concern | None:
    fit = tryout.fit(tryout.labels)
    prediction = tryout.columns.prediction or ""
    if fit.strength >= NEAR_CHANCE or (fit.z > 3 and names.label(tryout.outcome) >= Hint.CLEAR):
        return None
    least = max(fit.strength, 0) + FAR_BETTER + 2 / len(tryout.scores) ** 0.5
    remedies = list(map(tryout.with_truth, tryout.other_truths(least)))
    if not tryout.columns.positive_only and not names.is_prediction(prediction):
        answers = [name for name in tryout.other_answers(least) if tryout.foresight(tryout.sureness, name) > 2.5]
        remedies += map(tryout.with_answers, answers)
    text = f"Against {tryout.outcome!r} the model does hardly better than chance, while another column fits far better."
    return Concern(text, (*remedies, tryout.as_read())) if remedies else None
