"""Which column plays which part."""

import fnmatch
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from selective.core.classes import class_identity, group_name
from selective.core.errors import InputError, finite_number
from selective.inputs.grades import grade_key
from selective.tables.headers import find_column
from selective.tables.source import Question
from selective.wording.numbers import listed

OUTCOME_ROLES = ("correct", "wrong", "credit", "loss", "errors", "correct_count", "label")
EVIDENCE_ROLES = ("weight", "cluster", "judge")
SINGLE_ROLES = ("score", "prediction", "count", "group", *EVIDENCE_ROLES, *OUTCOME_ROLES)
PER_CLASS_ROLES = ("probabilities", "logits")


@dataclass(frozen=True, kw_only=True)
class Columns:
    """What is left unset gets guessed. docs/input-files.md describes each field, under its flag."""

    score: str | None = None
    lower_is_better: bool | None = None
    prediction: str | None = None
    probabilities: tuple[str, ...] = ()
    logits: tuple[str, ...] = ()
    # One per class column; for a single column, the negative class and then the positive one.
    classes: tuple[str, ...] = ()
    positive_class: str | None = None
    positive_only: bool = False
    label: str | None = None
    ignore_case: bool | None = None
    correct: str | None = None
    wrong: str | None = None
    grades: dict[str, bool] = field(default_factory=dict)
    count: str | None = None
    errors: str | None = None
    correct_count: str | None = None
    group: str | None = None
    group_by_prediction: bool = False
    skip_bad_rows: bool = False
    # Other spellings of a class, each with the one that it stands for.
    same_class: dict[str, str] = field(default_factory=dict)
    credit: str | None = None
    loss: str | None = None
    weight: str | None = None
    weight_by_score: bool = False
    max_weight: float | None = None
    cluster: str | None = None
    max_cluster_size: float | None = None
    judge: str | None = None

    @property
    def per_class(self) -> tuple[str, ...]:
        return self.probabilities or self.logits

    @property
    def used(self) -> set[str]:
        return {getattr(self, role) for role in SINGLE_ROLES if role != "group"}.union(self.per_class) - {None}

    @property
    def has_outcome(self) -> bool:
        return any(getattr(self, role) for role in OUTCOME_ROLES)

    @property
    def compares_labels(self) -> bool:
        """Whether an answer is judged against the true class, there being no grade."""
        return [role for role in OUTCOME_ROLES if getattr(self, role)] == ["label"]

    @property
    def partial_credit(self) -> bool:
        return bool(self.credit or self.loss)

    @property
    def grouped(self) -> bool:
        return bool(self.group) or self.group_by_prediction


def resolved(given: Columns, available: Sequence[str]) -> Columns:
    """The same choices in the table's own spelling."""

    def missing(role: str, wanted: str) -> Question:
        question = f"There is no column {wanted!r}. The columns are {listed(available)}."
        return Question(question, f"Name one with --{role.replace('_', '-')}.")

    def several(role: str, item: str) -> list[str]:
        if item in known:
            return [item]
        if "," in item:
            return [name for part in item.split(",") for name in several(role, part.strip())]
        if "*" in item:
            found = fnmatch.filter(available, item)
        else:
            found = [name] if (name := find_column(item, available)) else []
        if not found:
            raise missing(role, item)
        return found

    known = set(available)
    changes: dict[str, Any] = {}
    for role in SINGLE_ROLES:
        if (wanted := getattr(given, role)) is not None:
            changes[role] = find_column(wanted, available)
            if changes[role] is None:
                raise missing(role, wanted)
    for role in PER_CLASS_ROLES:
        items = [value] if isinstance(value := getattr(given, role), str) else value
        changes[role] = tuple(dict.fromkeys(name for item in items for name in several(role, item)))
    changes["classes"] = tuple(group_name(name) for name in given.classes)
    changes["grades"] = {grade_key(str(grade)): right for grade, right in given.grades.items()}
    for limit in ("max_weight", "max_cluster_size"):
        if (value := getattr(given, limit)) is not None:
            changes[limit] = finite_number(value, limit)
    changes["same_class"] = _spellings(given.same_class)
    if given.positive_class is not None:
        changes["positive_class"] = group_name(given.positive_class)
    columns = replace(given, **changes)
    require_consistent(columns)
    return columns


def _spellings(given: Mapping[str, str]) -> dict[str, str]:
    named = {group_name(first): group_name(second) for first, second in given.items()}
    pairs = {first: second for first, second in named.items() if class_identity(first) != class_identity(second)}
    if "" in (*pairs, *pairs.values()):
        raise InputError("Both spellings of a class are needed, as in Yes=1. A blank cell is a missing value.")
    # 0=1 with 1=2 is meant to shift the classes, but would merge them all and hide every error.
    for name in sorted(set(map(class_identity, pairs)).intersection(map(class_identity, pairs.values()))):
        raise InputError(
            f"{name!r} is on both sides of the pairs that are one class. They can join spellings, as in Y=yes and "
            "1=yes, but cannot swap or shift classes: correct those in the file."
        )
    return pairs


def require_consistent(columns: Columns) -> None:
    if columns.probabilities and columns.logits:
        raise InputError("Choose probabilities or logits, not both.")
    if columns.group and columns.group_by_prediction:
        raise InputError("Group by a column or by the prediction, not both.")
    if sum(bool(getattr(columns, role)) for role in OUTCOME_ROLES if role != "label") > 1:
        raise InputError("Choose one column that says which answers are right or wrong, not several.")
    if not all(isinstance(right, bool) for right in columns.grades.values()):
        raise InputError("Each grade must mean True (correct) or False (wrong).")
    _require_supported_evidence(columns)
    parts = [name for role in SINGLE_ROLES if role != "group" and (name := getattr(columns, role))]
    parts += [name for name in columns.per_class if name != columns.score]
    if len(set(parts)) < len(parts):
        twice = next(name for name in parts if parts.count(name) > 1)
        raise InputError(f"The column {twice!r} is chosen for two different parts.")
    if columns.group is not None and columns.group in (getattr(columns, role) for role in (*OUTCOME_ROLES, "judge")):
        raise InputError(f"{columns.group!r} is not known when the model answers, so it cannot choose a threshold.")


def _require_supported_evidence(columns: Columns) -> None:
    if not columns.weight and (columns.weight_by_score or columns.max_weight is not None):
        raise Question("Weights by score and a largest weight both need a column of weights.", "Name it with --weight.")
    if not columns.cluster and columns.max_cluster_size is not None:
        raise Question("A largest cluster size needs a column of clusters.", "Name it with --cluster.")
    counted = columns.count or columns.errors or columns.correct_count
    for role in ("credit", "loss", *EVIDENCE_ROLES):
        name = getattr(columns, role)
        if name and counted:
            raise InputError(
                f"The {role} column {name!r} needs one row per answer, but {counted!r} makes this a table of counts."
            )
        if name and columns.judge and role in ("weight", "cluster"):
            raise InputError(
                f"The judge's column {columns.judge!r} cannot be combined with the {role} column {name!r}: "
                "the bound is not known to hold then."
            )
