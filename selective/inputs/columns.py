"""The user's choice of columns: whether it fits together, and how a table spells it."""

import fnmatch
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from selective.core.classes import class_identity, group_name
from selective.core.concerns import Question, supply
from selective.core.errors import InputError, finite_number
from selective.core.reading import EVIDENCE_ROLES, OUTCOME_ROLES, PER_CLASS_ROLES, SAMPLING_ROLES, SINGLE_ROLES, Columns
from selective.inputs.grades import grade_key
from selective.tables.headers import find_column, named_column, no_such_column

_EVIDENCE = {"credit": "partial credit", "loss": "partial credit", "weight": "weights", "sampling_chance": "weights"}
_EVIDENCE |= {"cluster": "clusters", "judge": "a judge's grades", "count": "counts"}
NOT_ON_A_SHEET = (*SAMPLING_ROLES, "count")


def resolved(given: Columns, available: Sequence[str]) -> Columns:
    """The same choices in the table's own spelling."""

    def several(role: str, item: str) -> list[str]:
        if item in known:
            return [item]
        if "," in item:
            return [name for part in item.split(",") for name in several(role, part.strip())]
        if "*" in item:
            found = fnmatch.filter(available, item)
        else:
            name = find_column(item, available)
            found = [name] if name else []
        if not found:
            raise no_such_column(item, available, role)
        return found

    known = set(available)
    changes: dict[str, Any] = {}
    for role in SINGLE_ROLES:
        if (wanted := getattr(given, role)) is not None:
            changes[role] = named_column(wanted, available, role)
    if given.sampling_chance:
        changes["weight"] = changes["sampling_chance"] = named_column(
            given.sampling_chance, available, "sampling_chance"
        )
    for role in PER_CLASS_ROLES:
        changes[role] = tuple(dict.fromkeys(name for item in getattr(given, role) for name in several(role, item)))
    changes["classes"] = tuple(group_name(name) for name in given.classes)
    changes["grades"] = {grade_key(str(grade)): right for grade, right in given.grades.items()}
    for limit in ("max_weight", "max_cluster_size"):
        if getattr(given, limit) is not None:
            changes[limit] = finite_number(getattr(given, limit), limit)
    changes["same_class"] = _spellings(given.same_class)
    if given.positive_class is not None:
        changes["positive_class"] = group_name(given.positive_class)
    return replace(given, **changes)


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
    if len(columns.named(*OUTCOME_ROLES).keys() - {"label"}) > 1:
        raise InputError("Choose one column that says which answers are right or wrong, not several.")
    if not all(isinstance(right, bool) for right in columns.grades.values()):
        raise InputError("Each grade must mean True (correct) or False (wrong).")
    _require_supported_evidence(columns)
    parts = [name for role, name in columns.named(*SINGLE_ROLES).items() if role != "group"]
    parts += [name for name in columns.per_class if name != columns.score]
    if len(set(parts)) < len(parts):
        twice = next(name for name in parts if parts.count(name) > 1)
        raise InputError(f"The column {twice!r} is chosen for two different parts.")
    if columns.group in columns.in_hindsight:
        raise InputError(f"{columns.group!r} is not known when the model answers, so it cannot choose a threshold.")


def _require_supported_evidence(columns: Columns) -> None:
    if columns.sampling_chance:
        if columns.weight not in (None, columns.sampling_chance):
            raise InputError("Give each row's weight or its chance of being sampled, not both.")
        columns = replace(columns, weight=columns.sampling_chance)
    if not columns.weight and (columns.weight_by_score or columns.max_weight is not None):
        raise Question("Weights by score and a largest weight both need a column of weights.", supply("weight"))
    if not columns.cluster and columns.max_cluster_size is not None:
        raise Question("A largest cluster size needs a column of clusters.", supply("cluster"))
    counted = columns.count or columns.errors or columns.correct_count
    for role, name in columns.named("credit", "loss", *EVIDENCE_ROLES).items():
        if counted:
            raise InputError(
                f"The {role} column {name!r} needs one row per answer, but {counted!r} makes this a table of counts."
            )
        if columns.judge and role in ("weight", "cluster"):
            raise InputError(
                f"The judge's column {columns.judge!r} cannot be combined with the {role} column {name!r}: "
                "the bound is not known to hold then."
            )


def require_plain_rows(columns: Columns, job: str) -> None:
    for role, name in columns.named("credit", "loss", *SAMPLING_ROLES).items():
        needs = f"{job} needs independent, unweighted rows with true labels"
        raise InputError(f"{needs}, so it cannot use {_EVIDENCE[role]} ({name!r}).")


def require_drawn_evenly(columns: Columns) -> None:
    for role, name in columns.named(*NOT_ON_A_SHEET).items():
        draws = "A sheet draws single rows, all with the same chance and all to be labelled."
        raise InputError(f"{draws} It does not cover {_EVIDENCE[role]} ({name!r}).")
