"""Models side by side in one row: which answers, or which grades, go with which score."""

from collections.abc import Sequence

import numpy as np

from selective.core.concerns import Concern, Remedy, doubt, supply
from selective.core.reading import GRADE_ROLES, Columns
from selective.inputs.guessing.preview import Preview
from selective.tables import names
from selective.tables.headers import words
from selective.wording.numbers import listed


def answer_columns(preview: Preview, besides: Sequence[str]) -> dict[str, list[str]]:
    """Finds the columns that look like some model's answers or grades, under the keyword that pairs them."""
    free = [name for name in preview.spare(Columns()) if name not in besides and not preview.is_list(name)]
    predictions = [name for name in free if names.prediction(name) and not preview.is_fractional(name)]
    plainly = list(filter(names.is_prediction, predictions))
    # A grade and its opposite, or a copy, say the same thing.
    grades: dict[bytes, str] = {}
    for name in free:
        if names.grade(name) and not names.is_judge(name):
            values = preview.grades(name, names.wrong(name) > 0, Columns())
            if np.isfinite(values).any():
                grades.setdefault(values.tobytes(), name)
    tagged = predictions if by_name(besides, predictions) else []
    return {"predictions": plainly if len(plainly) > 1 else tagged or plainly, "outcomes": list(grades.values())}


def by_name(scores: Sequence[str], answers: Sequence[str]) -> tuple[str, ...] | None:
    """Pairs each score with the answers that have its tag, as conf_b with pred_b. None unless all pair off."""
    common = set.intersection(*(set(words(name)) for name in answers)) if answers else set()
    tags = {name: set(words(name)) - common for name in answers}
    found = []
    for score in scores:
        fitting = [name for name in answers if tags[name] <= set(words(score))]
        fitting.sort(key=lambda name: -len(tags[name]))
        if not fitting or (fitting[1:] and len(tags[fitting[0]]) == len(tags[fitting[1]])):
            return None
        found.append(fitting[0])
    return tuple(found) if len(set(found)) > 1 else None


def suggested_pairs(preview: Preview, scores: Sequence[str]) -> dict[str, tuple[str, ...]]:
    found = {keyword: by_name(scores, answers) for keyword, answers in answer_columns(preview, scores).items()}
    return {keyword: pairs for keyword, pairs in found.items() if pairs}


def pairing(scores: Sequence[str], pairs: dict[str, tuple[str, ...]]) -> Remedy:
    partners = next(iter(pairs.values()))
    shown = [f"{score!r} with {partner!r}" for score, partner in zip(scores, partners, strict=True)]
    withdrawn = dict.fromkeys(("score", "prediction", *(GRADE_ROLES if "outcomes" in pairs else ())))
    title = f"Compare the models, pairing {', '.join(shown[:3])}{' and so on' if shown[3:] else ''}"
    return Remedy(title, {"candidates": tuple(scores), **pairs, **withdrawn})


def side_by_side(preview: Preview) -> list[Remedy]:
    """The comparison that the file's names suggest, if they do."""
    scores = list(filter(preview.is_named_score, preview.spare(Columns())))
    return [pairing(scores, pairs)] if (pairs := suggested_pairs(preview, scores)) else []


def unpaired(preview: Preview, scores: Sequence[str], given: Columns) -> Concern | None:
    """One model's score, graded by another's answers, would be certified falsely."""
    taken = [*scores, *filter(None, (given.label, given.judge))]
    several = {keyword: found for keyword, found in answer_columns(preview, taken).items() if len(found) > 1}
    pairs = suggested_pairs(preview, scores)
    if len(scores) < 2 or not (several or pairs):
        return None
    by_hand = [supply(keyword, "Name each score's own, in their order") for keyword in several]
    remedies = [pairing(scores, pairs)] if pairs else by_hand
    columns = listed([name for found in (several or pairs).values() for name in found], 6)
    return doubt(
        "same-answers",
        f"The file has several models' answers or grades: {columns}. Which go with each score?",
        *remedies,
    )
