"""What other targets would certify on a dataset, and how many labels a target needs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from selective.core.planning import DEFAULT_CHANCE, LabelPlan, TradeOff, plan_sample, tradeoff_of
from selective.inputs.dataset import Dataset
from selective.jobs.request import Settings, TargetRequest


@dataclass(frozen=True, kw_only=True)
class PlanRequest(TargetRequest):
    coverage: float | None = None
    chance: float = DEFAULT_CHANCE


def tradeoff(dataset: Dataset, settings: Settings, epsilons: Iterable[float] | None = None) -> list[TradeOff]:
    """The coverage that certifying the dataset gives at each ε. With groups, no point has a threshold."""
    samples = list(dataset.groups.values()) if dataset.columns.grouped else [dataset.sample]
    points = tradeoff_of(samples, _share(dataset, settings.delta), settings.method, epsilons)
    if not dataset.columns.grouped:
        return points
    return [replace(point, coverage=point.coverage * dataset.rows.pool_share) for point in points]


def labels_needed(
    dataset: Dataset, settings: Settings, coverage: float, chance: float, group: str | None = None
) -> LabelPlan:
    """If the dataset has groups, the plan is for the one named, at its share of δ."""
    sample = dataset.sample if group is None else dataset.groups[group]
    return plan_sample(sample, coverage, settings.epsilon, _share(dataset, settings.delta), settings.method, chance)


def _share(dataset: Dataset, delta: float) -> float:
    return delta / dataset.shares / (len(dataset.groups) if dataset.columns.grouped else 1)
