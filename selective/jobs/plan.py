"""What other targets would certify on a dataset, and how many labels a target needs."""

from collections.abc import Iterable
from dataclasses import dataclass

from selective.core.planning import DEFAULT_CHANCE, LabelPlan, TradeOff, plan_rows, tradeoff_of
from selective.inputs.dataset import Dataset
from selective.jobs.request import Settings, TargetRequest


@dataclass(frozen=True, kw_only=True)
class PlanRequest(TargetRequest):
    coverage: float | None = None
    chance: float = DEFAULT_CHANCE


def tradeoff(dataset: Dataset, settings: Settings, epsilons: Iterable[float] | None = None) -> list[TradeOff]:
    """The coverage that certifying the dataset gives at each ε. With groups, no point has a threshold."""
    return tradeoff_of(dataset, settings.delta, settings.method, epsilons)


def labels_needed(
    dataset: Dataset, settings: Settings, coverage: float, chance: float, group: str | None = None
) -> LabelPlan:
    """If the dataset has groups, the plan is for the one named, at its share of δ."""
    return plan_rows(dataset, coverage, *settings, chance, group)
