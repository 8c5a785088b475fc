"""What a rule comes to in any language: the cells to read, and the numbers to compare them with."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from scipy import special

from selective.core.decisions import GroupThresholds, Zones
from selective.core.errors import InputError
from selective.core.provenance import Place
from selective.core.samples.counts import Comparison
from selective.inputs.scoring import PROBABILITY_SLACK
from selective.rules.rule import Rule

LARGEST = sys.float_info.max
LEAST_PROBABILITY = -PROBABILITY_SLACK
MOST_PROBABILITY = 1 + PROBABILITY_SLACK
MOST_PERCENT = 100 + PROBABILITY_SLACK
# Two softmaxes differ in their last digits, and a threshold is some row's score, so it gives way by this share.
SOFTMAX_ROUNDING = 1e-14
# Nearer to 1 than this, rows crowd into those last digits. There only the order of adding matters, so that is copied.
_SATURATED = 1e-6
# Beyond this a sigmoid is exactly 0 or 1.
_WIDEST_LOGIT = 800.0

_NOT_PLAIN = re.compile(r"""^(\d{4}-\d\d-\d\d[T ])?\d+:\d\d:\d\d|^\{\s*["']|^\[\s*["'\d]""")
Outputs = Literal["binary", "columns", "list"]


@dataclass(frozen=True)
class Recipe:
    rule: Rule

    def place(self, column: str) -> Place:
        place = self.rule.places.get(column) or Place(path=(column,), content="number")
        if not place.path and place.expression is None:
            raise InputError(
                f"No rule can name the column {column!r}, because the file gives it no header of its own. "
                "Give it one and certify again, or use apply."
            )
        return place

    def name_place(self, column: str) -> Place:
        """The place of a column that names a class, a group or a model."""
        if (place := self.place(column)).content == "list":
            raise InputError(
                f"The column {column!r} holds lists, and a rule needs one name in each cell. "
                "Store the name in a column and certify again, or use apply."
            )
        return place

    def require_plain_names(self, column: str, names: Iterable[str]) -> None:
        """Every loader and engine writes such values in its own way, so they would match no row."""
        for name in filter(_NOT_PLAIN.search, names):
            raise InputError(
                f"The column {column!r} has values such as {name[:60]!r}, and a rule cannot know how a time or a piece "
                "of JSON will be written. Store a plain name in a column and certify again, or use apply."
            )

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the most score that is answered at all. What comes from logits is always between them."""
        columns = self.rule.columns
        low, high = self.rule.scale or (-math.inf, math.inf)
        if columns.logits and not columns.score:
            return -LARGEST, LARGEST
        return max(low, -LARGEST), min(high, LARGEST)

    def is_spelled(self, column: str) -> bool:
        """Whether its numbers may be written like 0,9 or 91%."""
        place = self.place(column)
        return place.expression is None if self.rule.decimal == "," else place.content in ("spelled number", "text")

    @cached_property
    def outputs(self) -> Outputs | None:
        """How the class probabilities or logits are stored."""
        columns = self.rule.columns
        if len(columns.per_class) != 1:
            return "columns" if columns.per_class else None
        place = self.rule.places.get(columns.per_class[0])
        return "list" if (place.content == "list" if place else columns.positive_class is None) else "binary"

    @property
    def compares_logit(self) -> bool:
        """A sigmoid only rises, so its threshold can be moved to the logit, where nothing is rounded."""
        return bool(self.rule.columns.logits) and not self.rule.columns.score and self.outputs == "binary"

    @property
    def has_softmax(self) -> bool:
        return bool(self.rule.columns.logits) and not self.rule.columns.score and self.outputs != "binary"

    @property
    def is_saturated(self) -> bool:
        return any(1 - threshold < _SATURATED for threshold in self.rule.decision.cuts)

    @property
    def positive(self) -> int:
        """The place among the classes of the one that `positive_only` speaks for."""
        columns = self.rule.columns
        return 1 if columns.positive_class is None else columns.classes.index(columns.positive_class)

    @property
    def group_column(self) -> str | None:
        """The column of groups, or None where the group is a class that no column names."""
        columns = self.rule.columns
        if columns.group or columns.positive_only:
            return columns.group
        return columns.prediction or (None if columns.per_class else "prediction")

    @property
    def required_prediction(self) -> str | None:
        columns = self.rule.columns
        return columns.prediction if self.rule.needs_prediction and not columns.positive_only else None

    def cut(self, threshold: float, comparison: Comparison | None = None) -> float:
        """The number that the code compares with."""
        side = 1 if (comparison or self.rule.comparison) == ">=" else -1
        if self.compares_logit:
            return _last_logit_accepted(threshold, side)
        if self.has_softmax and 1 - threshold >= _SATURATED:
            return threshold * (1 - side * SOFTMAX_ROUNDING)
        return float(threshold)

    def group_cuts(self, decision: GroupThresholds) -> dict[str, float]:
        cuts = {name: self.cut(threshold) for name, threshold in decision.thresholds.items() if threshold is not None}
        if not cuts:
            raise InputError("No group has a certified threshold, so there is no rule to write.")
        return cuts

    def zone_cuts(self, zones: Zones) -> list[tuple[str, Comparison, float]]:
        sides: list[tuple[str, Comparison, float | None]]
        sides = [("negative", "<=", zones.lower), ("positive", ">=", zones.upper)]
        cuts = [(word, side, self.cut(threshold, side)) for word, side, threshold in sides if threshold is not None]
        if not cuts:
            raise InputError("Neither side has a certified threshold, so there is no rule to write.")
        return cuts


def is_whole(name: str) -> bool:
    """Whether this is the name that a whole number gets, with few enough digits for a float to hold."""
    return bool(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name))


def numbers_named(names: Iterable[str]) -> dict[str, float]:
    """Names such as 0.50 and 007, which a column of numbers no longer spells, where the number singles them out."""
    values = {
        name: float(name) for name in names if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", name)
    }
    shared = Counter(values.values())
    return {
        name: value for name, value in values.items() if shared[value] == 1 and abs(value) < 1e15 and not is_whole(name)
    }


def _last_logit_accepted(threshold: float, side: int) -> float:
    def accepted(logit: float) -> bool:
        return side * special.expit(logit) >= side * threshold

    inside, outside = side * _WIDEST_LOGIT, -side * _WIDEST_LOGIT
    if accepted(outside):
        return math.copysign(LARGEST, outside)
    while (middle := (inside + outside) / 2) not in (inside, outside):
        inside, outside = (middle, outside) if accepted(middle) else (inside, middle)
    return inside
