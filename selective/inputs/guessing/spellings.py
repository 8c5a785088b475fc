"""Labels and predictions that are written differently, so that right answers count as wrong."""

import os

import numpy as np

from selective.core.agreement import paired_agreement, pairing, share_a_class
from selective.core.classes import loose_identity, same_class
from selective.core.concerns import Concern, Remedy, doubt, supply
from selective.inputs.grades import YES_NO, grade_key
from selective.inputs.guessing.offers import first_as_answer, in_list, is_in_list
from selective.inputs.guessing.preview import ENOUGH_TO_TELL
from selective.inputs.guessing.tryout import FAR_BETTER, Tryout
from selective.tables.headers import words
from selective.wording.numbers import listed

_MOST_PAIRS = 200
_FEWEST_REORDERED = 5


def no_shared_class(tryout: Tryout) -> Concern | None:
    """Where there is a way to mend it, naming every role does not settle it: such a reading is of no use."""
    preview, prediction = tryout.preview, tryout.columns.prediction
    if not prediction or share_a_class(tryout.labels, tryout.answers):
        return None
    text = (
        "No prediction ever matches a label, so every row counts as wrong. "
        f"{tryout.outcome!r} has {listed(tryout.labels.present(), 3)}, "
        f"and {prediction!r} {listed(tryout.answers.present(), 3)}."
    )
    if is_in_list(preview, prediction, tryout.outcome).any():
        looked_up = in_list(preview, prediction, tryout.outcome)
        remedy = tryout.reading(looked_up.title, label=None, **looked_up.changes)
        text = f"{tryout.outcome!r} holds lists of accepted answers, which no prediction equals."
        return doubt("all-wrong", text, remedy)
    if is_in_list(preview, tryout.outcome, prediction).any():
        return doubt("all-wrong", text, first_as_answer(preview, prediction))
    remedies = [*_proposed_pairs(tryout), *map(tryout.with_truth, tryout.other_truths(FAR_BETTER))]
    if remedies := [*remedies, *map(tryout.with_answers, tryout.other_answers(FAR_BETTER))]:
        return doubt("all-wrong", text, *remedies)
    cells = zip(*(preview.table.text(name).to_pylist() for name in (tryout.outcome, prediction)), strict=True)
    if np.mean([label in answer for label, answer in cells if label]) > 0.3:
        graded = supply("correct", "Cut each answer down to its class, or grade them and name that column")
        return doubt("all-wrong", f"{text} The answers seem to hold the label among other words.", graded)
    pairs = supply("same_class", "Name other columns, or say which spellings are one class")
    is_telling = len(tryout.scores) >= ENOUGH_TO_TELL and len(tryout.answers.present()) > 1
    return Concern(text, (pairs, tryout.as_read()) if is_telling else (pairs,))


def _proposed_pairs(tryout: Tryout) -> list[Remedy]:
    """Pairs that the spelling makes evident, or else the rows."""
    answers, labels = _by_meaning(tryout.answers.present()), _by_meaning(tryout.labels.present())
    pairs = {answer: labels[meaning] for meaning, answer in answers.items() if meaning in labels}
    why = "These spellings are one class"
    if len(pairs) < 0.8 * min(len(tryout.answers.present()), len(tryout.labels.present())):
        fit = paired_agreement(tryout.answers, tryout.labels)
        pairs = pairing(tryout.answers, tryout.labels) if fit.real and fit.strength > FAR_BETTER else {}
        why = "These mostly go together, and are one class"
    return [Remedy(why, {"same_class": pairs})] if 0 < len(pairs) <= _MOST_PAIRS else []


def _by_meaning(spellings: list[str]) -> dict[str | bool, str]:
    """Each by what is left of it without punctuation, and without the words that they all start or end with."""
    parts = [[each] if each.lstrip("-").isdigit() else list(words(each)) for each in spellings]
    start = len(os.path.commonprefix(parts)) if len(parts) > 1 else 0
    end = len(os.path.commonprefix([each[start:][::-1] for each in parts])) if len(parts) > 1 else 0
    rests = ("".join(each[start : len(each) - end]) for each in parts)
    return {YES_NO.get(grade_key(rest), rest): each for rest, each in zip(rests, spellings, strict=True) if rest}


def leftover_classes(tryout: Tryout) -> Concern | None:
    """Warns of a prediction that is never a label, if it mostly goes with a label that is never predicted."""
    answers, labels = tryout.answers, tryout.labels
    predicted, true = (set(map(loose_identity, each.present())) for each in (answers, labels))
    pairs = {}
    for answer, label in pairing(answers, labels).items() if tryout.columns.prediction and predicted & true else ():
        if loose_identity(answer) not in true and loose_identity(label) not in predicted:
            ours, theirs = answers.where_named(answer), labels.where_named(label)
            if (ours & theirs).sum() >= max(10, ours.sum() / 2, theirs.sum() / 2):
                pairs[answer] = label
    if not pairs:
        return None
    answer, label = next(iter(pairs.items()))
    return Concern(
        f"The prediction {answer!r} is never a label and the label {label!r} is never predicted, "
        "but they mostly go together. Those rows count as wrong.",
        (Remedy("They are one class", {"same_class": pairs}),),
    )


def sets_in_any_order(tryout: Tryout) -> Concern | None:
    labels, answers, prediction = tryout.labels, tryout.answers, tryout.columns.prediction
    if not prediction or tryout.columns.same_class:
        return None
    for mark in (mark for mark in "#|;,+" if any(mark in name for name in labels.names)):
        written = [name for each in (tryout.outcome, prediction) for name in tryout.preview.whole_classes(each).names]
        in_order = {name: mark.join(sorted(map(str.strip, name.split(mark)))) for name in written if mark in name}
        pairs = {name: ordered for name, ordered in in_order.items() if name != ordered}
        reordered = same_class(labels.renamed(pairs), answers.renamed(pairs)) & ~same_class(labels, answers)
        if np.sum(reordered) >= _FEWEST_REORDERED:
            as_sets = [Remedy("They are sets", {"same_class": pairs})] if len(pairs) <= _MOST_PAIRS else []
            return Concern(
                f"The labels look like sets joined by {mark!r}, and some predictions count as wrong for their order "
                "alone. To compare them as sets, sort the parts in both columns.",
                (*as_sets, tryout.as_read()),
            )
    return None
