"""Find columns with one probability or logit per class, and the class that each stands for."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from selective.core.arrays import Floats
from selective.core.classes import Classes, class_identity, group_name
from selective.core.concerns import Question, Remedy, supply
from selective.core.errors import InputError
from selective.core.reading import Columns
from selective.inputs.classes import classes_of_columns, spelled_as_labels
from selective.inputs.guessing.preview import Preview
from selective.inputs.scoring import PROBABILITY_SLACK, class_probabilities, class_values, is_binary
from selective.tables import names
from selective.tables.headers import words
from selective.wording.numbers import listed

# Negative, then positive.
_OPPOSITES = [("0", "1"), ("-1", "1"), ("no", "yes"), ("n", "y"), ("f", "t"), ("neg", "pos"), ("negative", "positive")]
# Such as pred_label or prob_max.
_SUMMARY = re.compile(r"(?i)[\W_](max|label|class|score|conf\w*|prob)$")
_OTHER = "other"
_MOST_OFFERED = 10


class ClassColumns(NamedTuple):
    columns: tuple[str, ...]
    # "probabilities", "logits", or None when neither the values nor the names tell.
    role: str | None
    # On the sample's rows.
    scores: Floats
    predictions: Classes


def find_class_columns(preview: Preview, columns: Columns) -> ClassColumns | None:
    labels = preview.classes(columns.label).present() if columns.label else []
    options = [columns.per_class] if columns.per_class else dict.fromkeys(_options(preview, columns, labels))
    found = [judged for option in options if (judged := _judged(preview, option, labels, columns))]
    for role in ("probabilities", "logits", None):
        if fitting := [option for option in found if option.role == role]:
            widest = max(fitting, key=lambda option: len(option.columns))
            rivals = [option for option in fitting if set(option.columns).isdisjoint(widest.columns)]
            if rivals and role:
                raise Question(
                    f"Which are the class columns: {listed(widest.columns, 3)} or {listed(rivals[0].columns, 3)}?",
                    *(
                        Remedy(f"They are {listed(each.columns, 3)}", {role: each.columns})
                        for each in (widest, rivals[0])
                    ),
                )
            return widest
    return None


def with_role(columns: Columns, found: ClassColumns) -> Columns:
    if found.role is None:
        question = f"The values in {listed(found.columns, 4)} do not add up to 1. Are they logits or probabilities?"
        answers = tuple(Remedy(f"They are {role}", {role: found.columns}) for role in ("logits", "probabilities"))
        raise Question(question, *answers)
    return replace(columns, **{found.role: found.columns})  # type: ignore[arg-type]


def _options(preview: Preview, columns: Columns, labels: list[str]) -> Iterator[tuple[str, ...]]:
    """The sets of columns that could be one for each class."""
    free = preview.free(columns)
    numeric = [name for name in free if preview.is_numeric(name)]
    yield from ((name,) for name in free if names.is_per_class(name) and preview.is_list(name))
    yield from _sharing_a_word(numeric, labels)
    yield from _named_after_classes(preview, numeric, labels)
    yield tuple(name for name in numeric if not names.is_known(name) and preview.is_fractional(name))


def _sharing_a_word(numeric: list[str], labels: list[str]) -> Iterator[tuple[str, ...]]:
    """Such as p_cat and p_dog: each family whole, without its summaries, and with only the labels' classes."""
    families: dict[tuple[int, str], list[str]] = {}
    for name, end in itertools.product(numeric, (0, -1)):
        if len(parts := words(name)) > 1 and parts[end] in names.PER_CLASS:
            families.setdefault((end, parts[end]), []).append(name)
    known = set(labels)
    for family in families.values():
        for members in (family, [name for name in family if not _SUMMARY.search(name)]):
            if len(members) > 1:
                yield tuple(members)
                yield tuple(
                    itertools.compress(members, (each in known for each in classes_of_columns(members, labels)))
                )


def _named_after_classes(preview: Preview, numeric: list[str], labels: list[str]) -> Iterator[tuple[str, ...]]:
    known = set(labels)
    if named := set(itertools.compress(numeric, (each in known for each in spelled_as_labels(numeric, labels)))):
        yield tuple(name for name in numeric if name in named)
        # A class may have a column and never occur as a label.
        yield tuple(
            name for name in numeric if name in named or (preview.is_probability(name) and not names.is_known(name))
        )


def _judged(preview: Preview, option: tuple[str, ...], labels: list[str], columns: Columns) -> ClassColumns | None:
    if not option or is_binary(preview.table, option):
        return None
    values = class_values(preview.table, option)
    complete = values[np.isfinite(values).all(axis=1)]
    if values.shape[1] < 2 or not (len(complete) or columns.per_class):
        return None
    classes = list(columns.classes or _class_names(preview, option, values.shape[1], labels)[0])
    if columns.per_class:
        role: str | None = "logits" if columns.logits else "probabilities"
    elif all(names.has(name, names.LOGIT) for name in option):
        role = "logits"
    elif _add_up_to_one(complete):
        role = "probabilities"
    elif len(option) == 1 or len(set(classes_of_columns(option, labels)).intersection(labels)) > 1:
        role = None
    else:
        return None
    probabilities = class_probabilities(values, role == "logits")
    codes = np.minimum(probabilities.argmax(axis=1), len(classes) - 1)
    return ClassColumns(option, role, probabilities.max(axis=1), Classes(codes, classes))


def _add_up_to_one(values: Floats) -> bool:
    # Each value may have been rounded to two digits.
    slack = min(0.011 + 0.005 * values.shape[1], 0.06)
    with np.errstate(over="ignore", invalid="ignore"):
        sums = values.sum(axis=1)
    fits = ((np.abs(sums - 1) <= slack) | (np.abs(sums - 100) < 2)) & (values.min(axis=1) >= -PROBABILITY_SLACK)
    return bool(fits.mean() >= 0.75)


def _class_names(
    preview: Preview, option: Sequence[str], width: int, labels: list[str]
) -> tuple[list[str], str | None]:
    """The classes in column order, and a note if their order had to be assumed."""
    if len(option) > 1:
        classes = classes_of_columns(option, labels)
    elif len(preview.whole.class_names) == width:
        classes = spelled_as_labels(preview.whole.class_names, labels)
    else:
        classes = spelled_as_labels([str(index) for index in range(width)], labels)
    matched = len(set(labels).intersection(classes))
    if matched < len(labels):
        for first in (0, 1):
            numbered = [str(first + index) for index in range(width)]
            if set(labels) <= set(numbered):
                return numbered, f"The labels were taken to number the classes from {first}, in column order."
    return classes, None


def with_classes(preview: Preview, columns: Columns) -> Columns:
    binary = is_binary(preview.table, columns.per_class) or (columns.positive_only and not columns.per_class)
    if columns.positive_class is not None and not (binary or columns.positive_only):
        raise InputError("A positive class needs one column with that class's probability or logit.")
    if columns.positive_only and (columns.prediction or not columns.compares_labels):
        raise InputError("To answer the positive class only, use the true label and no prediction or grade.")
    if not (columns.per_class or binary):
        return columns
    labels = preview.all_labels(columns)
    if binary:
        pair = _binary_classes(preview, columns, labels)
        return replace(columns, classes=pair, positive_class=pair[1])
    columns = _with_column_classes(preview, columns, labels)
    return replace(columns, positive_class=_positive_among(columns)) if columns.positive_only else columns


def _positive_among(columns: Columns) -> str:
    spelling = {class_identity(name).casefold(): name for name in columns.classes}
    usual = next((option for option in _OPPOSITES if spelling.keys() == set(option)), None)
    if columns.positive_class is None and usual:
        return spelling[usual[1]]
    if (wanted := columns.positive_class) is not None and class_identity(wanted).casefold() in spelling:
        return wanted if wanted in columns.classes else spelling[class_identity(wanted).casefold()]
    raise _which_positive(f"Which is the positive class? The classes are {listed(columns.classes)}.", columns.classes)


def _which_positive(question: str, classes: Sequence[str]) -> Question:
    if len(classes) > _MOST_OFFERED:
        return Question(question, supply("positive_class"))
    return Question(question, *(Remedy(f"It is {name!r}", {"positive_class": name}) for name in classes))


def _with_column_classes(preview: Preview, columns: Columns, labels: list[str]) -> Columns:
    width = len(columns.per_class)
    if width == 1:
        width = class_values(preview.table, columns.per_class).shape[1]
    if columns.classes:
        if len(columns.classes) != width or len(set(columns.classes)) != width:
            raise InputError(f"The class columns need {width} different class names, one each and in order.")
        return columns
    classes, note = _class_names(preview, columns.per_class, width, labels)
    meant = {columns.same_class.get(name, name) for name in classes}
    if labels and not columns.prediction and meant.isdisjoint(labels):
        raise Question(
            f"Which class does each column stand for? The columns suggest {listed(classes, 4)}, "
            f"but the labels are {listed(labels, 4)}.",
            supply("classes", "List the classes in column order"),
            supply("label", "Name another column as the true class"),
        )
    if note:
        preview.warn(note)
    return replace(columns, classes=tuple(classes))


def _binary_classes(preview: Preview, columns: Columns, labels: list[str]) -> tuple[str, ...]:
    if len(columns.classes) == 2 and columns.positive_class in (None, columns.classes[1]):
        return columns.classes
    if len(columns.classes) == 2 and columns.positive_class == columns.classes[0]:
        return columns.classes[::-1]
    # Any further label is reported as a bad row.
    frequency = {}
    if columns.label:
        seen = preview.classes(columns.label).renamed(columns.spellings)
        frequency = dict(zip(seen.names, np.bincount(seen.codes, minlength=len(seen.names)), strict=True))
    pair = sorted(labels, key=lambda label: -frequency.get(label, 0))[:2]
    spelling = {class_identity(label).casefold(): label for label in reversed(pair)}
    usual = next((option for option in _OPPOSITES if spelling.keys() <= set(option)), None)
    classes = [spelling.get(name, name) for name in usual] if usual else pair
    positive = columns.positive_class
    if positive is None:
        column = (*columns.per_class, columns.score or "")[0]
        negations = frozenset({"not", "non"})
        negated = names.has(column, negations)
        in_name = [name for name in classes if names.ends_with(column, name) and names.has(name, negations) == negated]
        if len(in_name) != 1 and (negated or not usual):
            measure = "probability" if columns.per_class else "score"
            raise _which_positive(f"Which class is {column!r} the {measure} of? The labels are {listed(pair)}.", pair)
        positive = in_name[0] if len(in_name) == 1 else classes[1]
    positive = columns.same_class.get(positive, positive)
    positive = spelling.get(class_identity(group_name(positive)).casefold(), positive)
    others = [name for name in classes if name != positive]
    if len(others) > 1:
        raise InputError(f"The positive class {positive!r} is not among the labels, which are {listed(pair)}.")
    return others[0] if others else _OTHER, positive
