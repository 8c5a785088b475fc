"""How to get a score, an answer and a group from a row, and which thresholds apply to them."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace

from selective.core.provenance import Place
from selective.core.samples.counts import Comparison
from selective.inputs.columns import Columns

_ABOUT_THE_ANSWER = ["score", "lower_is_better", "prediction", "probabilities", "logits", "classes", "positive_class"]
_ABOUT_THE_ANSWER += ["positive_only", "count", "group", "group_by_prediction"]


@dataclass(frozen=True)
class OneThreshold:
    threshold: float


@dataclass(frozen=True)
class GroupThresholds:
    """By group name. None is a group that was refused; it abstains, as does any group that is not listed."""

    thresholds: Mapping[str, float | None]
    # How the calibration file wrote each group, where that differs from its name.
    spellings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Zones:
    """Triage: negative up to `lower`, positive from `upper`, and review between. None turns a side off."""

    lower: float | None
    upper: float | None


Decision = OneThreshold | GroupThresholds | Zones


@dataclass(frozen=True, kw_only=True)
class Rule:
    # `inputs.scoring.score_rows` gives these their meaning. Only the model's output and the group are set.
    columns: Columns
    comparison: Comparison
    decision: Decision
    # Whether a row with a blank prediction abstains.
    needs_prediction: bool = False
    # Of several models stacked in one table: the column that names them, and the one that was certified.
    model: tuple[str, str] | None = None
    # By column name. A certificate from arrays or in format 1 has none.
    places: Mapping[str, Place] = field(default_factory=dict)
    decimal: str | None = None

    @property
    def scope(self) -> dict[str, str]:
        """The values that a row must have for the rule to speak of it."""
        return dict([self.model] if self.model else [])

    @property
    def thresholds(self) -> list[float]:
        decision = self.decision
        values = decision.thresholds.values() if isinstance(decision, GroupThresholds) else astuple(decision)
        return [value for value in values if value is not None]


def rule_columns(columns: Columns) -> Columns:
    """The part of a reading that is known when the model answers."""
    return with_rule_columns(Columns(), columns)


def with_rule_columns(columns: Columns, rule: Columns) -> Columns:
    return replace(columns, **{name: getattr(rule, name) for name in _ABOUT_THE_ANSWER})
