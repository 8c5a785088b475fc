"""A reading tried out on the sample's usable rows, and the other readings that the spare columns allow."""

import fnmatch
import functools
import os
from dataclasses import replace
from typing import Any

import numpy as np

from selective.core.agreement import (
    Fit,
    agreement,
    cut_off,
    paired_agreement,
    pairing,
    respells,
    rise,
    share_a_class,
)
from selective.core.arrays import Floats
from selective.core.classes import Classes, same_class
from selective.core.concerns import Concern, Question, Remedy
from selective.core.reading import OUTCOME_ROLES, PER_CLASS_ROLES, Columns
from selective.inputs.guessing.preview import Preview
from selective.inputs.scoring import class_probabilities, class_values, score_rows
from selective.tables import names
from selective.tables.names import Hint

_ROLES = (*OUTCOME_ROLES, "prediction", "score", *PER_CLASS_ROLES)
_MOST_OFFERED = 3
# As strengths of a Fit.
NEAR_CHANCE, FAR_BETTER = 0.2, 0.3


def settle(preview: Preview, columns: Columns, concern: Concern) -> None:
    """A concern that the reading can be confirmed against is a question until every role is named, then a warning."""
    if concern.kind != "reading":
        preview.doubts.append(concern)
        return
    mends = tuple(remedy for remedy in concern.remedies if not remedy.confirms)
    named = columns.named(*_ROLES).items() <= preview.given.named(*_ROLES).items()
    if len(mends) < len(concern.remedies) and not named:
        raise Question.of(concern)
    preview.concerns.append(replace(concern, remedies=mends))


def reading(title: str, preview: Preview, columns: Columns, **changes: Any) -> Remedy:
    """`columns` with these changes. It names every role, so that it is not questioned again."""
    roles = {role: getattr(columns, role) for role in _ROLES} | changes
    roles |= {role: _shortened(roles[role], preview.table.names) for role in PER_CLASS_ROLES}
    return Remedy(title, {name: value for name, value in roles.items() if value or getattr(preview.given, name, None)})


def _shortened(per_class: tuple[str, ...], available: list[str]) -> tuple[str, ...]:
    """Many columns as a pattern such as p_*, if one matches just those."""
    start = os.path.commonprefix(per_class)
    end = os.path.commonprefix([name[::-1] for name in per_class])[::-1]
    pattern = f"{start}*{end}"
    is_worth_it = len(per_class) > _MOST_OFFERED and "," not in pattern
    fits = is_worth_it and tuple(fnmatch.filter(available, pattern)) == per_class
    return (pattern,) if fits else per_class


def _best(fits: dict[str, Fit], least: float) -> list[str]:
    found = [name for name, fit in fits.items() if fit.real and least <= fit.strength < 1 - 1e-9]
    return sorted(found, key=fits.__getitem__, reverse=True)[:_MOST_OFFERED]


class Tryout:
    def __init__(self, preview: Preview, columns: Columns) -> None:
        self.preview = preview
        self.given = preview.given
        self.columns = columns
        scores, answers, faults = score_rows(preview.table, columns)
        assert columns.outcome is not None
        self.outcome = columns.outcome
        unusable = [preview.classes(self.outcome).blank, *(fault.rows for fault in faults)]
        self._rows = ~functools.reduce(np.logical_or, unusable)
        self.scores = scores[self._rows]
        self.sureness = -self.scores if columns.lower_is_better else self.scores
        self.labels = self.column(self.outcome).renamed(columns.spellings)
        # Without any, every row has the same blank answer.
        answers = answers or Classes(np.zeros(len(scores), dtype=np.int64), [""])
        self.answers = answers.select(self._rows).renamed(columns.spellings)

    def column(self, name: str) -> Classes:
        return self.preview.classes(name).select(self._rows)

    @functools.cached_property
    def chances(self) -> Floats:
        """Each class's probability."""
        values = class_values(self.preview.table, self.columns.per_class, len(self.columns.classes))[self._rows]
        chances = class_probabilities(values, bool(self.columns.logits))
        return chances / np.where(chances.sum(axis=1, keepdims=True) > 50, 100, 1)

    @functools.cached_property
    def measure(self) -> Floats | None:
        """What rises with one of two classes, where the answer comes from that."""
        if self.columns.positive_only:
            return self.scores
        return self.chances[:, 1] if len(self.columns.classes) == 2 and not self.columns.prediction else None

    @functools.cached_property
    def spare(self) -> dict[str, Classes]:
        """The unused columns that could hold classes, other than the labels in other words."""
        preview = self.preview
        plain = [name for name in preview.spare(self.columns) if not preview.is_fractional(name)]
        found = {name: self.column(name) for name in plain if not preview.is_list(name)}
        varied = {name: cells for name, cells in found.items() if len(cells.present()) > 1 and cells.blank.mean() < 0.5}
        return {name: cells for name, cells in varied.items() if not respells(cells, self.labels)}

    def fit(self, truth: Classes) -> Fit:
        """How well the model would do if these were the labels, however they are spelled."""
        if self.measure is None:
            return self.matching(truth, self.answers)
        present = truth.present()
        if len(present) != 2:
            return Fit(0, 0)
        return Fit(*map(abs, rise(self.measure, truth.codes == truth.names.index(present[0]))))

    @staticmethod
    def matching(first: Classes, second: Classes) -> Fit:
        if share_a_class(first, second):
            return agreement(first, second)
        return paired_agreement(first, second) if len(first.present()) <= len(second.present()) + 1 else Fit(0, 0)

    def other_truths(self, least: float = 0) -> list[str]:
        """Spare columns that the model predicts well, but not so well that they are its own output."""
        unclaimed = [name for name in self.spare if not (names.is_prediction(name) or names.grade(name))]
        outputs = [self.scores] if self.measure is None else [self.scores, self.measure]
        free = [name for name in unclaimed if not any(cut_off(output, self.spare[name]) for output in outputs)]
        return _best({name: self.fit(self.spare[name]) for name in free}, least)

    def other_answers(self, least: float = 0) -> list[str]:
        """Spare columns that agree well with the labels, but are no copy of them."""
        unclaimed = [name for name in self.spare if names.label(name) < Hint.CERTAIN and not names.grade(name)]
        return _best({name: self.matching(self.spare[name], self.labels) for name in unclaimed}, least)

    def foresight(self, sureness: Floats, name: str) -> float:
        """As a z: how much surer the model is where a spare column agrees with the labels than where it does not.

        A feature may also agree with the labels, but the score says nothing about when it does.
        """
        cells = self.spare[name]
        return rise(sureness, same_class(cells.renamed(pairing(cells, self.labels)), self.labels)).z

    def reading(self, title: str, **changes: Any) -> Remedy:
        return reading(title, self.preview, self.columns, **changes)

    @property
    def as_confidence(self) -> dict[str, Any]:
        """The changes that make a lone probability the confidence in each answer, instead of one class's."""
        columns = self.columns
        if columns.positive_class is None or not columns.probabilities:
            return {}
        score = columns.score or columns.probabilities[0]
        return {"score": score, "probabilities": (), "positive_class": None, "classes": ()}

    def as_read(self) -> Remedy:
        return replace(self.reading("It was read rightly"), confirms=True)

    def with_truth(self, name: str) -> Remedy:
        truth = self.spare[name]
        columns = self.columns
        changes = dict[str, Any](label=name)
        if self.measure is not None and len(columns.per_class) < 2:
            pair = sorted(truth.present(), key=lambda each: rise(self.measure, truth.where_named(each)))  # type: ignore[arg-type]
            listed = columns.positive_class is None or self.given.classes
            changes |= {"classes": tuple(pair), "positive_class": None} if listed else {"positive_class": pair[1]}
            # The column that was taken for the truth may be the model's answers, at a cut-off of its own.
            own = rise(self.measure, self.labels.where_named(pair[1])).strength == 1 and not columns.positive_only
            if own and not same_class(self.labels, self.answers).all():
                changes["prediction"] = self.outcome
        elif not share_a_class(truth, self.answers):
            changes["same_class"] = pairing(self.answers, truth)
        return self.reading(f"{name!r} holds the true class", **changes)

    def with_answers(self, name: str, **changes: Any) -> Remedy:
        if not share_a_class(self.spare[name], self.labels):
            changes.setdefault("same_class", pairing(self.spare[name], self.labels))
        return self.reading(f"{name!r} holds the model's answers", prediction=name, **changes)
