"""Scores and classes that mean something else than they were read as, with the changes that would mend them."""

import json
import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from selective.core.classes import group_name, loose_identity
from selective.core.concerns import Concern, Remedy
from selective.inputs.grades import YES_NO, grade_key
from selective.inputs.guessing.agreement import cut_off, paired_agreement, pairing
from selective.inputs.guessing.tryout import Tryout
from selective.tables.headers import squashed, words

# Beyond this, every logit gives a probability of exactly 1.
_LARGEST_LOGIT = 30
_MOST_PAIRS = 200


def one_sided_score(tryout: Tryout) -> Concern | None:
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
    remedy = tryout.reading("Use the size of the margin as the score", **changes)
    return Concern(
        f"{score!r} is under about {cut.above:.3g} exactly when the answer is {cut.low!r}. So it says which "
        f"class is likelier and not how sure the answer is: a threshold leaves out the surest {neglected!r} first.",
        (remedy,),
    )


def confidence_for_positive(tryout: Tryout) -> Concern | None:
    """Where the score should rise with the positive class, but a column of answers does so far better."""
    columns, preview = tryout.columns, tryout.preview
    score = columns.score or columns.per_class[0]
    if len(columns.per_class) > 1 or preview.is_list(score):
        return None
    unsure = tryout.other_answers(tryout.fit(tryout.labels).strength + 0.2)
    answers = [
        name
        for name in unsure
        if tryout.foresight(tryout.scores, name) > 2.5 and tryout.fit(tryout.spare[name]).strength < 0.8
    ]
    if not answers:
        return None
    name, positive = answers[0], columns.positive_class
    text = f"{score!r} looks like the confidence in {name!r}, so it does not rise with the class {positive!r}."
    written = set(preview.table.text(name).to_pylist())
    meant = pairing(tryout.spare[name], tryout.labels)
    cell = next((cell for cell in written if meant.get(group_name(cell)) == positive), None)
    if cell is None or len(written) != 2 or not (preview.is_probability(score) and tryout.scores.min() >= 0.5):
        return Concern(f"{text} Add a column with the probability of that class.", (tryout.as_read(),))
    answer = preview.expression(name)
    value = f"to_number({preview.expression(score)})"
    literal = repr(float(cell)) if np.isfinite(preview.numbers(name)).all() and "," not in cell else None
    test = f"{answer} == `{literal}`" if literal else f"to_string({answer}) == `{json.dumps(cell)}`"
    changes = {"score": None, "lower_is_better": None, "logits": (), "probabilities": ("p_positive",)}
    fields = {"p_positive": f"{test} && {value} || abs(sum([{value}, `-1`]))"}
    title = "Work out that class's probability from the two"
    return Concern(text, (tryout.reading(title, **changes, positive_class=positive, fields=fields), tryout.as_read()))


def proposed_pairs(tryout: Tryout) -> Iterator[Remedy]:
    """For columns that share no class: pairs that the spelling makes evident, or else the rows."""
    answers, labels = tryout.answers, tryout.labels
    pairs = _by_spelling(answers.present(), labels.present())
    why = "These spellings are one class"
    if not pairs and (fit := paired_agreement(answers, labels)).real and fit.strength > 0.3:
        pairs = pairing(answers, labels)
        why = "These mostly go together, and are one class"
    if 0 < len(pairs) <= _MOST_PAIRS:
        yield Remedy(why, {"same_class": pairs})


def other_spellings(tryout: Tryout) -> Iterator[Concern]:
    """For columns that share some classes: the leftovers of each, if they mostly go together."""
    if not tryout.columns.prediction:
        return
    answers, labels = tryout.answers, tryout.labels
    predicted, true = (set(map(loose_identity, each.present())) for each in (answers, labels))
    pairs = {}
    for answer, label in pairing(answers, labels).items():
        if loose_identity(answer) not in true and loose_identity(label) not in predicted:
            ours, theirs = answers.where_named(answer), labels.where_named(label)
            if (ours & theirs).sum() >= max(10, ours.sum() / 2, theirs.sum() / 2):
                pairs[answer] = label
    if pairs:
        answer, label = next(iter(pairs.items()))
        yield Concern(
            f"The prediction {answer!r} is never a label and the label {label!r} is never predicted, "
            "but they mostly go together. Those rows count as wrong.",
            (Remedy("They are one class", {"same_class": pairs}),),
        )


def _by_spelling(answers: list[str], labels: list[str]) -> dict[str, str]:
    for key in (_yes_or_no, _letters, _without_affixes):
        ours, theirs = key(answers), key(labels)
        meant = dict(zip(theirs, labels, strict=True))
        pairs = {answer: meant[each] for answer, each in zip(answers, ours, strict=True) if each and each in meant}
        if len(meant) == len(labels) and len(pairs) >= 0.8 * min(len(answers), len(labels)):
            return pairs
    return {}


def _yes_or_no(spellings: list[str]) -> list[str]:
    return [str(YES_NO.get(grade_key(each), "")) for each in spellings]


def _letters(spellings: list[str]) -> list[str]:
    return [squashed(each) if not each.lstrip("-").isdigit() else each for each in spellings]


def _without_affixes(spellings: list[str]) -> list[str]:
    """Without the words that they all start or end with."""
    parts = [list(words(each)) for each in spellings]
    start = len(os.path.commonprefix(parts)) if len(parts) > 1 else 0
    end = len(os.path.commonprefix([each[start:][::-1] for each in parts])) if len(parts) > 1 else 0
    return ["".join(each[start : len(each) - end]) for each in parts]
