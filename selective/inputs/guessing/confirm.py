"""Test a reading against the values. A contradiction is a question.

One that can only understate the model is a warning once every role is named.
Each check needs evidence that an honest file would hardly give: a perfect model or a useless one is not enough.
"""

from dataclasses import replace

import numpy as np

from selective.core.arrays import Floats
from selective.core.classes import same_class
from selective.core.concerns import Concern, Question, Remedy, doubt, settled_by, supply
from selective.core.reading import Columns
from selective.inputs import names
from selective.inputs.grades import YES_NO, grade_key, is_right
from selective.inputs.guessing.agreement import agreement, cut_off, paired_agreement, pairing, rise, share_a_class
from selective.inputs.guessing.mismatches import (
    confidence_for_positive,
    one_sided_score,
    other_spellings,
    proposed_pairs,
)
from selective.inputs.guessing.preview import ENOUGH_TO_TELL, Preview
from selective.inputs.guessing.shapes import accepted_answers, own_abstention, sets_in_any_order
from selective.inputs.guessing.tryout import Tryout, every_role_named
from selective.inputs.names import Hint
from selective.tables.headers import words
from selective.wording.numbers import listed

# As strengths of a Fit.
_NEAR_CHANCE, _FAR_BETTER = 0.2, 0.3
_MOST_CLASSES_LISTED = 200


def confirm(preview: Preview, columns: Columns) -> None:
    tryout = Tryout(preview, columns)
    checks = [accepted_answers, _no_shared_class] if columns.compares_labels and len(tryout.scores) else []
    # The lines of a table of counts say nothing about how often things happen.
    if len(tryout.scores) >= ENOUGH_TO_TELL and not columns.count:
        if columns.compares_labels:
            preview.doubts += filter(None, [_own_labels(tryout)])
            checks += [
                sets_in_any_order,
                own_abstention,
                _never_below_half,
                _unused_answers,
                _other_class_order,
                _no_better_than_chance,
            ]
        elif columns.correct or columns.wrong:
            preview.doubts += filter(None, [_own_grades(tryout)])
            checks += [_mostly_wrong]
        preview.concerns += filter(None, [one_sided_score(tryout)])
    settled_by(columns.assume, preview.doubts)
    if concern := next(filter(None, (check(tryout) for check in checks)), None):
        settle(preview, concern, every_role_named(preview.given, columns))


def settle(preview: Preview, concern: Concern, named: bool) -> None:
    if not named:
        raise Question.of(concern)
    preview.concerns.append(_as_warning(concern))


def _as_warning(concern: Concern) -> Concern:
    return replace(concern, remedies=tuple(remedy for remedy in concern.remedies if not remedy.confirms))


def _no_shared_class(tryout: Tryout) -> Concern | None:
    if not tryout.columns.prediction or share_a_class(tryout.labels, tryout.answers):
        tryout.preview.concerns += other_spellings(tryout)
        return None
    text = (
        "No prediction ever matches a label, so every row counts as wrong. "
        f"{tryout.outcome!r} has {listed(tryout.labels.present(), 3)}, "
        f"and {tryout.columns.prediction!r} {listed(tryout.answers.present(), 3)}."
    )
    remedies = (*proposed_pairs(tryout), *map(tryout.with_truth, tryout.other_truths(_FAR_BETTER)))
    remedies += tuple(map(tryout.with_answers, tryout.other_answers(_FAR_BETTER)))
    pairs = supply("same_class", "Name other columns, or say which spellings are one class")
    if remedies or (len(tryout.scores) >= ENOUGH_TO_TELL and len(tryout.answers.present()) > 1):
        return Concern(text, (*(remedies or [pairs]), tryout.as_read()))
    tryout.preview.concerns.append(Concern(text, (pairs,)))
    return None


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


def _own_grades(tryout: Tryout) -> Concern | None:
    """A column such as `passed` may say only whether the score cleared a bar."""
    if names.grade(tryout.outcome) == Hint.CERTAIN or not cut_off(tryout.scores, tryout.labels):
        return None
    remedies = []
    for name, cells in tryout.spare.items():
        meanings = [is_right(cell, False, {}) for cell in cells.names]
        fit = rise(tryout.sureness, cells.where(list(map(bool, meanings))))
        if None not in meanings and abs(fit.z) > 3 and abs(fit.strength) < 1:
            role, marks = ("correct", "right answers") if fit.z > 0 else ("wrong", "errors")
            remedies.append(
                tryout.reading(f"{name!r} marks the {marks}", **{"correct": None, "wrong": None, role: name})
            )
    text = f"{tryout.outcome!r} is a cut-off of the score in every row, so it may not say which answers were right."
    return doubt("true-labels", text, *remedies) if remedies else None


def _mostly_wrong(tryout: Tryout) -> Concern | None:
    """Unless the column was named, or the score bears it out."""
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


def _never_below_half(tryout: Tryout) -> Concern | None:
    columns = tryout.columns
    if columns.positive_only:
        return confidence_for_positive(tryout)
    if tryout.measure is None or not tryout.as_confidence or tryout.measure.min() < 0.5:
        return None
    name = columns.per_class[0]
    others = tryout.other_answers(_NEAR_CHANCE)
    negatives = 1 - tryout.labels.where_named(columns.classes[1]).mean()
    fit = rise(tryout.measure, tryout.labels.where_named(columns.classes[1]))
    # Rows may have been kept for being likely positives. Then most are, and the more so the higher the probability.
    unexplained = len(tryout.scores) >= 50 and negatives > 1.15 - tryout.measure.mean() and abs(fit.z) < 3
    better = [other for other in others if tryout.matching(tryout.spare[other], tryout.labels).z > fit.z]
    if not better and not unexplained:
        return None
    text = (
        f"{name!r} is never below ½, so it looks like the confidence in each answer "
        f"rather than the probability of the class {columns.classes[1]!r}."
    )
    remedies = [tryout.with_answers(other, **tryout.as_confidence) for other in better]
    if better and not tryout.given.label:
        title = f"{better[0]!r} holds the true class, and {tryout.outcome!r} the answers"
        remedies.insert(0, Remedy(title, {**remedies[0].changes, "label": better[0], "prediction": tryout.outcome}))
    return Concern(text, (*(remedies or [supply("prediction", "Name the answers")]), tryout.as_read()))


def _unused_answers(tryout: Tryout) -> Concern | None:
    if tryout.columns.prediction or tryout.columns.positive_only:
        return None
    for name, cells in tryout.spare.items():
        cut = None if tryout.measure is None else cut_off(tryout.measure, cells)
        if cut and not cut.below <= 0.5 <= cut.above:
            text = f"{name!r} changes where the probability passes {cut.below:.3g}, so it may be the model's answers."
            pairs = {cut.low: tryout.columns.classes[0], cut.high: tryout.columns.classes[1]}
            shared = share_a_class(cells, tryout.labels)
            remedy = tryout.with_answers(name, **({} if shared else {"same_class": pairs}))
            concern = Concern(f"{text} They were taken to change at ½.", (remedy, tryout.as_read()))
            # Words of another kind, such as low and high, may be just a band of the score.
            if shared or is_right(cut.low, False, {}) is not None:
                return concern
            tryout.preview.concerns.append(_as_warning(concern))
    return None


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
    if fit.strength >= _NEAR_CHANCE or (fit.z > 3 and names.label(tryout.outcome) >= Hint.CLEAR):
        return None
    least = max(fit.strength, 0) + _FAR_BETTER + 2 / len(tryout.scores) ** 0.5
    remedies = list(map(tryout.with_truth, tryout.other_truths(least)))
    if not tryout.columns.positive_only and not names.is_prediction(prediction):
        # A feature may also agree with the labels, but the score says nothing about when it does.
        sureness = tryout.measure if tryout.as_confidence and tryout.measure is not None else tryout.sureness
        answers = [name for name in tryout.other_answers(least) if tryout.foresight(sureness, name) > 2.5]
        remedies += [tryout.with_answers(name, **tryout.as_confidence) for name in answers]
    text = f"Against {tryout.outcome!r} the model does hardly better than chance, while another column fits far better."
    return Concern(text, (*remedies, tryout.as_read())) if remedies else None
