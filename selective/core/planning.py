"""What other targets would give on these rows, and how many labels a target needs."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from selective.core.bounds import passes
from selective.core.delta import Delta
from selective.core.errors import InputError, checked_targets, finite_number
from selective.core.methods import method_for
from selective.core.results import Result
from selective.core.samples.counts import Counts, Curve
from selective.core.samples.labelled import LabelledRows
from selective.core.samples.plausible import from_the_top, plausible_populations
from selective.core.samples.units import Sample
from selective.core.sheet import round_sizes, top_rank

DEFAULT_CHANCE = 0.8
_RANGE_CHANCES = (0.2, 0.95)
_FRAGILE = 0.05
# Samples are drawn this many at a time, until the chance is clearly on one side of the one wanted.
TRIALS, ROUNDS = 100, 6
_STEPS = [*range(100, 200, 5), *range(200, 500, 10), *range(500, 1000, 25)]
SAMPLE_SIZES = [*range(1, 100), *(step * 10**power for power in range(6) for step in _STEPS), 10**8]
_ROUND_SIZES = [step * 10**power for power in range(7) for step in (10, 15, 20, 30, 50, 70)] + [10**8]
_EVEN_BINS, _TOP_BINS, _NEAR_BINS = 400, 40, 60
_EPSILONS = [0.001, 0.002, 0.003, 0.005, 0.0075, 0.01, 0.015, 0.02, 0.025, 0.03, 0.04, 0.05, 0.06, 0.07, 0.08, 0.09]
_EPSILONS += [0.1, 0.125, 0.15, 0.175, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]


@dataclass(frozen=True, kw_only=True)
class TradeOff(Result):
    """What the method certifies at one ε. Choosing ε from several of these spends δ once for each."""

    epsilon: float
    threshold: float | None
    coverage: float


@dataclass(frozen=True, kw_only=True)
class LabelPlan(Result):
    """An estimate over the populations that the present rows could have come from.

    `rows_needed` is None if no size has the chance wanted. `obstacle` then says whether the errors are why, or the
    method, or that these rows leave the FDR too uncertain.
    `rows_range` runs from a size with a chance of one in five to one with nineteen in twenty; None is out of reach.
    `chance_of_no_number` is the chance that the true FDR at that coverage is not under ε, so that no size will do.
    `chances` pairs some sizes with its chance of certifying at least `coverage`.
    `fragile` means that the present rows do not themselves show the FDR at that coverage to be under ε.
    `set_by_lowest_scores` means that the size is mostly needed to meet the few rows with the lowest scores.
    """

    rows_needed: int | None
    chance: float | None
    obstacle: Literal["too_many_errors", "uncertain", "method"] | None
    fragile: bool
    best_fdr: float
    best_coverage: float
    chances: tuple[tuple[int, float], ...]
    coverage: float
    epsilon: float
    delta: float
    method: str
    set_by_lowest_scores: bool = False
    rows_range: tuple[int | None, int | None] = (None, None)
    chance_of_no_number: float = 0.0


def tradeoff_of(
    rows: LabelledRows, delta: float, method: str | None, epsilons: Iterable[float] | None = None
) -> list[TradeOff]:
    """By default ε takes round values, up to one that answers nearly every row. With groups, no threshold is given."""
    is_grouped = rows.row_groups is not None
    samples = list(rows.groups.values()) if is_grouped else [rows.sample]
    share = _planned_delta(rows, delta).share
    procedure = method_for(rows.sample, method)
    weights = np.array([sample.total_weight for sample in samples], dtype=float)
    weights *= (rows.draw.pool_share if is_grouped else 1) / weights.sum()
    points = []
    for value in _EPSILONS if epsilons is None else epsilons:
        epsilon, _ = checked_targets(value, delta)
        found = [procedure.threshold(sample, epsilon, share) for sample in samples]
        each = [0 if at is None else sample.coverage(at) for sample, at in zip(samples, found, strict=True)]
        threshold = None if is_grouped or found[0] is None else rows.sample.flip(found[0])
        points.append(TradeOff(epsilon=epsilon, threshold=threshold, coverage=float(weights @ each)))
        if epsilons is None and points[-1].coverage > 0.995:
            break
    return points


def _planned_delta(rows: LabelledRows, delta: float) -> Delta:
    return rows.delta_to_certify(delta).among("groups", 1 if rows.row_groups is None else len(rows.groups))


def plan_rows(
    rows: LabelledRows,
    coverage: float,
    epsilon: float,
    delta: float,
    method: str | None,
    chance: float,
    group: str | None = None,
) -> LabelPlan:
    """If the rows have groups, the plan is for the one named."""
    sample = rows.sample if group is None else rows.groups[group]
    return _plan_sample(sample, coverage, epsilon, _planned_delta(rows, delta), method, chance)


def _plan_sample(
    sample: Sample, coverage: float, epsilon: float, delta: Delta, method: str | None, chance: float
) -> LabelPlan:
    if sample.evidence:
        raise InputError(
            f"A plan for labels cannot allow for {' and '.join(sample.evidence.kinds)}. It simulates independent rows, "
            "each right or wrong by a true label, and would give the wrong number for this sample."
        )
    epsilon, _ = checked_targets(epsilon, delta.total)
    counts, procedure = sample.counts, method_for(sample, method)
    for name, value in (("coverage", coverage), ("chance", chance)):
        if not 0 < finite_number(value, name) <= 1:
            raise InputError(f"{name} must be above 0 and at most 1 (0.8 means 80%), not {value:g}.")
    if counts.pool_share < 1:
        return _plan_for_top(counts, coverage, epsilon, delta, method, chance)
    wanted_rows = top_rank(coverage, counts.rows)
    strictest = counts.scores.at_rank(counts.rows - wanted_rows)
    population = _binned_around(counts, strictest)
    enough = population.thresholds <= strictest
    best_fdr = float(population.fdr[enough].min())

    shares = plausible_populations(population, TRIALS * ROUNDS, np.random.default_rng(0))
    wrong, right = from_the_top(shares).swapaxes(0, 1)
    covers = wrong + right >= coverage * (1 - 1e-9)
    hopeless = 1 - float((covers & (wrong < epsilon * (wrong + right))).any(axis=1).mean())

    def succeeds(rows: int, trial: int) -> bool:
        drawn = np.random.default_rng([rows, trial]).multinomial(rows, shares[trial].ravel()).reshape(2, -1)
        sample = Counts.from_totals(population.thresholds, drawn.sum(axis=0), drawn[0])
        threshold = procedure.threshold(sample, epsilon, delta.share)
        return threshold is not None and bool(covers[trial, population.thresholds.searchsorted(threshold)])

    needed, chances, span = _search(succeeds, chance) if best_fdr < epsilon else (None, {}, (None, None))
    doubt: Literal["uncertain", "method"] = "uncertain" if hopeless > (1 - chance) / 2 else "method"
    share_low_enough = 1 - counts.scores.above(strictest) / counts.rows
    return LabelPlan(
        rows_needed=needed,
        chance=chances[needed] if needed else None,
        obstacle=None if needed else "too_many_errors" if best_fdr >= epsilon else doubt,
        fragile=hopeless > _FRAGILE
        or not passes(population.errors[enough], population.accepted[enough], epsilon, delta.share).any(),
        rows_range=span,
        chance_of_no_number=hopeless,
        best_fdr=best_fdr,
        best_coverage=float(population.accepted[population.fdr < epsilon].max(initial=0) / counts.rows),
        chances=tuple(sorted(chances.items())),
        coverage=float(coverage),
        epsilon=epsilon,
        delta=delta.total,
        method=procedure.name,
        set_by_lowest_scores=bool(needed and coverage > 0.99 and needed * share_low_enough < 10),
    )


def _plan_for_top(
    counts: Counts, coverage: float, epsilon: float, delta: Delta, method: str | None, chance: float
) -> LabelPlan:
    """Plans for more labels from the same share of the pool. The plan's coverages are the pool's."""
    share = counts.pool_share
    if coverage > share:
        raise InputError(f"These rows were drawn from {share:.1%} of the pool, so they cannot plan for more coverage.")
    plan = _plan_sample(replace(counts, pool_share=1), coverage / share, epsilon, delta, method, chance)
    return replace(plan, coverage=float(coverage), best_coverage=plan.best_coverage * share)


def _binned_around(counts: Counts, threshold: float) -> Curve:
    """Bins that narrow to single scores at `threshold`. A wider one would round scores that miss it down onto it."""
    steps = np.rint(np.geomspace(1, counts.rows, _NEAR_BINS)).astype(np.int64)
    first, last = counts.rows - counts.scores.at_least(threshold), counts.rows - counts.scores.above(threshold) - 1
    ranks = np.concatenate([first - steps, [first], last + steps]).clip(0, counts.rows - 1)
    return counts.curve_at(np.union1d(counts.rank_grid(_EVEN_BINS, _TOP_BINS), counts.scores.at_rank(ranks)))


def _search(
    succeeds: Callable[[int, int], bool], wanted: float
) -> tuple[int | None, dict[int, float], tuple[int | None, int | None]]:
    """The smallest size found to have the chance wanted, the chances there and at round sizes nearby, and the range."""
    outcomes: dict[int, list[bool]] = {}

    def chance_with(rows: int, thorough: bool = False, target: float = wanted) -> float:
        seen = outcomes.setdefault(rows, [])
        while len(seen) < TRIALS * ROUNDS:
            noise = math.sqrt(len(seen) * target * (1 - target))
            if not thorough and abs(sum(seen) - len(seen) * target) > 2 * noise:
                break
            seen += [succeeds(rows, trial) for trial in range(len(seen), len(seen) + TRIALS)]
        return sum(seen) / len(seen)

    def first_round_size(target: float) -> int | None:
        index = bisect_left(_ROUND_SIZES, True, key=lambda rows: chance_with(rows, target=target) >= target)
        return _ROUND_SIZES[index] if index < len(_ROUND_SIZES) else None

    low, high = map(first_round_size, _RANGE_CHANCES)
    index = bisect_left(SAMPLE_SIZES, True, key=lambda rows: chance_with(rows) >= wanted)
    centre = SAMPLE_SIZES[index] if index < len(SAMPLE_SIZES) else 5 * (low or SAMPLE_SIZES[-1])
    middle = bisect_left(_ROUND_SIZES, centre)
    nearby = _ROUND_SIZES[max(0, middle - 4) : middle + 3]
    # The chance does not always rise with the size, so a smaller round size may do.
    hopeful = sorted({*nearby, *SAMPLE_SIZES[index : index + 12]})
    needed = next((rows for rows in hopeful if chance_with(rows) >= wanted and chance_with(rows, True) >= wanted), None)
    if needed:
        low, high = min(low or needed, needed), high and max(high, needed)
    return needed, {rows: chance_with(rows) for rows in [*nearby, needed] if rows}, (low, high)


def forecast_sheet(
    pilot: Sample, budget: int, top: float, rounds: int, epsilon: float, delta: float, method: str | None
) -> float:
    """The mean coverage that a wholly labelled sheet certifies, over the populations that the pilot may be from."""
    counts, procedure = pilot.counts, method_for(pilot, method)
    population = _binned_around(counts, counts.scores.at_rank(counts.rows - top_rank(top, counts.rows)))
    first = np.count_nonzero(population.accepted >= top_rank(top, counts.rows)) - 1
    thresholds = population.thresholds[first:]
    rng = np.random.default_rng(0)
    share = Delta(delta).among("rounds", rounds).share
    found = []
    for shares in plausible_populations(population, TRIALS, rng)[:, :, first:]:
        drawn = [rng.multinomial(size, shares.ravel() / shares.sum()) for size in round_sizes(budget, rounds)]
        looks = np.cumsum(drawn, axis=0).reshape(rounds, 2, -1)
        samples = (Counts.from_totals(thresholds, look.sum(axis=0), look[0]) for look in looks)
        cuts = [procedure.threshold(sample, epsilon, share) for sample in samples]
        found.append(shares[:, thresholds >= min((cut for cut in cuts if cut is not None), default=np.inf)].sum())
    return float(np.mean(found))
