"""What a labelling plan says."""

from selective.core.methods import METHODS
from selective.core.planning import ROUNDS, SAMPLE_SIZES, TRIALS, LabelPlan, TradeOff
from selective.core.results import Summary, summarize
from selective.wording import numbers


def verdict(plan: LabelPlan) -> str:
    coverage = numbers.percent(plan.coverage)
    target = numbers.setting(plan.epsilon)
    if plan.rows_needed is not None:
        chance = numbers.percent(plan.chance, digits=2)
        return (
            f"About {plan.rows_needed:,} labelled rows give {plan.method} a chance of {chance} "
            f"to certify an FDR of at most {target} with a coverage of at least {coverage}. {_span(plan)}"
        )
    if plan.obstacle == "uncertain":
        return (
            f"These rows cannot tell whether any number of labels will certify an FDR of at most {target} with a "
            f"coverage of {coverage}. {_span(plan)}"
        )
    if plan.obstacle == "method":
        other = METHODS[plan.method].alternative
        advice = f" It may be missing thresholds; try {other.name}." if other else ""
        return (
            f"No number of labels up to {SAMPLE_SIZES[-1]:,} is likely to do with {plan.method}, although the "
            f"observed FDR at that coverage can be as low as {numbers.percent(plan.best_fdr)}.{advice}"
        )
    reachable = f" It is under {target} only up to a coverage of {numbers.percent(plan.best_coverage)}."
    return (
        f"No number of labels is likely to do: at a coverage of {coverage} or more, the observed FDR is at least "
        f"{numbers.percent(plan.best_fdr)}.{reachable if plan.best_coverage else ''}"
    )


def _span(plan: LabelPlan) -> str:
    low, high = plan.rows_range
    if low and high:
        return f"The real need is likely from {low:,} to {high:,}."
    least = f"It may take {low:,} or far more, and there" if low else "There"
    return f"{least} may be no such number: the chance of that is about {plan.chance_of_no_number:.0%}."


def cautions(plan: LabelPlan) -> list[str]:
    lines = ["An estimate that allows for how little the present rows show of their population."]
    if plan.chances:
        lines.append(f"Each size was tried on {TRIALS} to {TRIALS * ROUNDS:,} simulated samples.")
    if plan.rows_needed and plan.fragile:
        lines.append(
            "These rows do not rule out an FDR above ε at that coverage, so the real need could be far higher."
        )
    if plan.set_by_lowest_scores:
        lines.append(
            "A threshold is one of the sample's own scores, so this coverage needs a sample that meets the very lowest "
            "of these. New data will have lower scores still. A coverage of 99% may need far fewer labels."
        )
    return lines


@summarize.register
def _plan_summary(plan: LabelPlan) -> Summary:
    table = [{"Rows": f"{size:,}", "Chance": numbers.percent(chance, digits=2)} for size, chance in plan.chances]
    return Summary(verdict(plan), table=table, notes=cautions(plan))


@summarize.register
def _tradeoff_summary(point: TradeOff) -> Summary:
    start = f"At ε = {numbers.setting(point.epsilon)}"
    if point.threshold is None:
        return Summary(f"{start}, no threshold is certified.")
    threshold = numbers.exact(point.threshold)
    coverage = numbers.percent(point.coverage)
    return Summary(f"{start}, the threshold {threshold} is certified, with a coverage of {coverage}.")
