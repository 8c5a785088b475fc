"""What a check of a fixed threshold found."""

from collections.abc import Mapping

from selective.core.check import Check
from selective.core.groups import GroupCheck
from selective.core.overall import OverallCheck
from selective.core.results import Summary, summarize
from selective.wording import evidence, numbers
from selective.wording.applied import listed_groups

FIXED_BEFOREHAND = "A check is valid only for a threshold chosen without looking at these rows."
SAME_ROWS = (
    "These rows include those that the certificate was made from, so the check is no new evidence. Use fresh rows."
)
CHOSEN_HERE = "These same rows choose this τ. If you took it from them, check it on fresh rows instead."
DESCRIPTIVE = (
    "Descriptive only: the same rows chose the threshold, and each group's bound is taken on its own, at level δ."
)


def repeated(monitor: str) -> str:
    return f"Checking again and again raises false alarms; repeated checks belong in {monitor}."


def graded_differently(was: str, now: str) -> str:
    return f"The certificate's rows were graded by {was!r}, and these by {now!r}."


def _group_verdict(check: GroupCheck) -> str:
    target = numbers.setting(check.epsilon)
    sure = numbers.confidence(check.delta)
    rate = evidence.rate_name(check.evidence)
    proviso = evidence.proviso(check.evidence)
    failed = numbers.plural(sum(part.verdict == "violated" for part in check.groups.values()), "group")
    absent = f" {numbers.plural(len(check.missing), 'certified group')} had no rows." if check.missing else ""
    return {
        "supported": f"Supported: with {sure} confidence, the {rate} is at most {target} in every certified "
        f"group{proviso}.",
        "violated": f"Violated: with {sure} confidence, the {rate} is above {target} in {failed}{proviso}.",
        "inconclusive": f"Inconclusive: these rows cannot show that the {rate} is at most {target} in every "
        f"group.{absent}",
    }[check.verdict]


def verdict(check: Check, is_headline: bool = False) -> str:
    target = numbers.setting(check.epsilon)
    sure = numbers.confidence(check.delta)
    rate = evidence.rate_name(check.evidence)
    proviso = evidence.proviso(check.evidence)
    threshold = numbers.exact(check.threshold)
    rule = f"score {numbers.sign(check.comparison)} {numbers.for_headline(threshold) if is_headline else threshold}"
    if not check.accepted:
        return f"Inconclusive: no row has a {rule}, so the {rate} is undefined."
    return {
        "supported": f"Supported: with {sure} confidence, the {rate} at {rule} is at most {target}{proviso}.",
        "violated": f"Violated: with {sure} confidence, the {rate} at {rule} is above {target}{proviso}.",
        "inconclusive": f"Inconclusive: these rows cannot tell whether the {rate} at {rule} is above or below "
        f"{target}.",
    }[check.verdict]


def figures(check: Check | OverallCheck) -> list[tuple[str, str]]:
    answered = evidence.answered(check.evidence, check.errors, check.accepted)
    return [
        ("Coverage", f"{numbers.percent(check.coverage)} of {numbers.plural(check.rows, 'row')}"),
        (f"Observed {evidence.rate_name(check.evidence)}", f"{numbers.percent(check.fdr)} ({answered})"),
        ("Lower bound", numbers.percent_down(check.lower)),
        ("Upper bound", numbers.percent_up(check.upper)),
    ]


@summarize.register
def _(check: Check) -> Summary:
    score = [("Score", check.score)] if check.score else []
    return Summary(verdict(check), [*score, *figures(check)], notes=evidence.about_judge(check.evidence))


@summarize.register
def _(check: GroupCheck) -> Summary:
    answered = evidence.answered(check.evidence, check.errors, check.accepted)
    coverage = f"{numbers.percent(check.coverage)} of {numbers.plural(check.rows, 'row')} ({answered})"
    notes = []
    if check.missing:
        notes.append(f"Certified, but with no rows here: {listed_groups(check.missing)}.")
    return Summary(_group_verdict(check), [("Coverage", coverage)], group_rows(check.groups), notes)


def standing(check: Check) -> str:
    if check.fdr is None:
        return "nothing answered"
    if check.fdr > check.epsilon:
        return "clearly above ε" if check.verdict == "violated" else "above ε"
    return "clearly within ε" if check.verdict == "supported" else "within ε"


def worst_first(checks: Mapping[str, Check]) -> dict[str, Check]:
    """Those that are clearly above ε come first, so that one wrong answer of two cannot crowd them out."""

    def badness(name: str) -> tuple[float, float]:
        check = checks[name]
        return (check.lower or 0) if check.verdict == "violated" else 0, -1 if check.fdr is None else check.fdr

    return {name: checks[name] for name in sorted(checks, key=badness, reverse=True)}


def clearly_above(checks: Mapping[str, Check]) -> list[str]:
    """A line that names them, if there are any."""
    found = [name for name, check in worst_first(checks).items() if check.verdict == "violated"]
    return [f"Clearly above ε: {listed_groups(found)}."] if found else []


def rate_of(checks: Mapping[str, Check]) -> str:
    return evidence.rate_name(next((check.evidence for check in checks.values()), None))


def group_rows(checks: Mapping[str, Check]) -> list[dict[str, str]]:
    return [
        {
            "Group": name or "(blank)",
            "Standing": standing(check),
            evidence.rate_name(check.evidence): numbers.percent(check.fdr),
            "Upper bound": numbers.percent_up(check.upper),
            "Coverage": numbers.percent(check.coverage),
            "Counts": evidence.answered(check.evidence, check.errors, check.accepted),
        }
        for name, check in worst_first(checks).items()
    ]


def groups_above(checks: Mapping[str, Check]) -> str:
    above = [check for check in checks.values() if check.fdr is not None and check.fdr > check.epsilon]
    clearly = sum(check.verdict == "violated" for check in above)
    beyond_chance = f", {f'{clearly:,}' if clearly else 'none'} of them clearly" if above else ""
    return (
        f"the observed {rate_of(checks)} is above ε in {len(above):,} of "
        f"{numbers.plural(len(checks), 'group')}{beyond_chance}."
    )
