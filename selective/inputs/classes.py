"""Cells as class names, and the matching of names between columns."""

import os
import re
from collections.abc import Collection, Sequence

from selective.core.classes import class_identity, group_name
from selective.tables.headers import squashed


def spelled_as_labels(candidates: Sequence[str], labels: Collection[str]) -> list[str]:
    """Each candidate as the labels spell it, allowing for the case and punctuation that headers lose."""
    exact = {class_identity(label): label for label in labels}
    taken = {class_identity(group_name(candidate)) for candidate in candidates}
    loose: dict[str, list[str]] = {}
    for key, label in exact.items():
        if key not in taken and not re.fullmatch(r"[-\d.]+", label):
            loose.setdefault(squashed(label), []).append(label)

    def spelled(name: str) -> str:
        similar = loose.get(squashed(name), []) if class_identity(name) not in exact else [exact[class_identity(name)]]
        return similar[0] if len(similar) == 1 and name else name

    return [spelled(group_name(candidate)) for candidate in candidates]


def classes_of_columns(columns: Sequence[str], labels: Collection[str]) -> list[str]:
    """The class that each column stands for: its name without whatever prefix and suffix best match the labels."""
    prefix = os.path.commonprefix([column.lower() for column in columns])
    suffix = os.path.commonprefix([column.lower()[::-1] for column in columns])
    # Without labels to go by, cut at the last separator.
    usual = [len(re.sub(r"[^\W_]*$", "", part)) for part in (prefix, suffix)]
    cuts = [(start, end) for start in (usual[0], len(prefix), *range(len(prefix))[:24]) for end in {usual[1], 0}]
    best: list[str] = []
    for start, end in dict.fromkeys([(usual[0], usual[1]), *cuts]):
        option = spelled_as_labels([column[start : len(column) - end] for column in columns], labels)
        better = not best or len(set(option).intersection(labels)) > len(set(best).intersection(labels))
        if better and all(option) and len(set(option)) == len(option):
            best = option
            if set(best).issuperset(labels):
                break
    return best or list(columns)
