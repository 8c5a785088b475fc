"""What is said about a choice by cost."""

from selective.core.costs import Costs
from selective.wording import numbers

OPTIMISTIC = "The observed cost is a little optimistic, since the same rows picked it."
# People think in cases, not in shares of one.
CASES = 1000


def amount(cost: float) -> str:
    return f"{cost:,.0f}" if 1000 <= cost < 1e15 else f"{cost:.3g}"


def prices(costs: Costs) -> str:
    return f"{costs.wrong:,.10g} for a wrong answer and {costs.review:,.10g} for a review"


def review_everything(costs: Costs) -> str:
    """Each target had only a share of δ, so one ε at the whole δ may still be certified."""
    epsilons = [option.epsilon for option in costs.options] or [0]
    span = f"from {numbers.setting(min(epsilons))} to {numbers.setting(max(epsilons))}"
    return (
        f"Review every row: at {prices(costs)}, none of the {len(costs.options)} targets that were tried, {span} and "
        "sharing δ, gave a rule that costs less."
    )


def for_cases(cost: float) -> str:
    return amount(CASES * cost)


def recommendation(costs: Costs) -> str:
    """What to do and what it saves, in one sentence with no notation."""
    if costs.epsilon is None:
        advice = "Have a person review every case, since none of the rules that were tried saves anything"
    else:
        saving, promised = costs.review - costs.cost, costs.review - costs.cost_at_epsilon
        limit = f"and {for_cases(promised)} even" if promised > 0 else "but would save nothing"
        advice = (
            f"Use the rule: against reviewing everything it saves about {for_cases(saving)} for every {CASES:,} cases "
            f"({numbers.percent(saving / costs.review, digits=2)}), {limit} at the promised limit"
        )
    if _is_undercut(costs):
        advice += "; answering everything costs less on these cases, but comes with no promise"
    return f"{advice}."


def _is_undercut(costs: Costs) -> bool:
    return costs.answer_everything is not None and costs.answer_everything < 0.99 * costs.cost


def figures(costs: Costs | None) -> list[tuple[str, str]]:
    if costs is None:
        return []
    own = f"{amount(costs.cost)} as observed, and {amount(costs.cost_at_epsilon)} with the FDR at ε"
    everything = [] if costs.answer_everything is None else [("Answering everything", amount(costs.answer_everything))]
    return [
        *([] if costs.epsilon is None else [("Cost of a row", own)]),
        *everything,
        ("Reviewing everything", amount(costs.review)),
    ]


def notes(costs: Costs | None) -> list[str]:
    if costs is None:
        return []
    found = []
    if costs.epsilon is not None:
        chosen = f"ε = {numbers.setting(costs.epsilon)} is the cheapest of {len(costs.options)} targets"
        found.append(f"{chosen}, at {prices(costs)}. {OPTIMISTIC}")
    if costs.cost_at_epsilon > costs.review:
        found.append(
            f"The saving is not promised: with the FDR at ε a row would cost {amount(costs.cost_at_epsilon)}, against "
            f"{amount(costs.review)} for reviewing everything."
        )
    if _is_undercut(costs):
        found.append("Answering everything costs less on these rows, but comes with no promise.")
    return found
