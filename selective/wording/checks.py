"""What a check of a fixed threshold found."""

import math
from collections.abc import Mapping

from selective.core.check import Check, FdrCheck
from selective.core.groups import GroupCheck
from selective.core.overall import OverallCheck
from selective.core.results import Summary, summarize
from selective.wording import evidence, numbers
from selective.wording.numbers import listed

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


def _found(check: FdrCheck, which: str = "", where: str = "") -> str:
    """The sentence of a verdict that is supported or violated."""
    rate = f"{evidence.rate_name(check.evidence)} {which}".strip()
    relation = "at most" if check.verdict == "supported" else "above"
    claim = f"the {rate} is {relation} {numbers.setting(check.epsilon)}{where}{evidence.proviso(check.evidence)}"
    return f"{check.verdict.capitalize()}: with {numbers.confidence(check.delta)} confidence, {claim}."


def about_one_rate(check: FdrCheck, which: str) -> str:
    if check.verdict != "inconclusive":
        return _found(check, which)
    rate, target = evidence.rate_name(check.evidence), numbers.setting(check.epsilon)
    return f"Inconclusive: these rows cannot tell whether the {rate} {which} is above or below {target}."


def _group_verdict(check: GroupCheck) -> str:
    if check.verdict != "inconclusive":
        failed = sum(part.verdict == "violated" for part in check.groups.values())
        return _found(check, where=f" in {numbers.plural(failed, 'group') if failed else 'every certified group'}")
    rate, target = evidence.rate_name(check.evidence), numbers.setting(check.epsilon)
    absent = f" {numbers.plural(len(check.missing), 'certified group')} had no rows." if check.missing else ""
    return f"Inconclusive: these rows cannot show that the {rate} is at most {target} in every group.{absent}"


def verdict(check: Check, is_headline: bool = False) -> str:
    threshold = numbers.exact(check.threshold)
    rule = f"score {numbers.sign(check.comparison)} {numbers.for_headline(threshold) if is_headline else threshold}"
    if not check.accepted:
        return f"Inconclusive: no row has a {rule}, so the {evidence.rate_name(check.evidence)} is undefined."
    return about_one_rate(check, f"at {rule}")


def covered(check: FdrCheck) -> str:
    """What the coverage is a share of. For a sheet or a partly labelled log, that is more than the labelled rows."""
    if check.evidence or math.isclose(check.coverage * check.rows, check.accepted):
        return f"of {numbers.plural(check.rows, 'row')}"
    return f"of all rows, of which {check.rows:,} are labelled"


def figures(check: Check | OverallCheck) -> list[tuple[str, str]]:
    answered = evidence.answered(check.evidence, check.errors, check.accepted)
    return [
        ("Coverage", f"{numbers.percent(check.coverage)} {covered(check)}"),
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
    coverage = f"{numbers.percent(check.coverage)} {covered(check)} ({answered})"
    notes = []
    if check.missing:
        notes.append(f"Certified, but with no rows here: {listed(check.missing)}.")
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
    return [f"Clearly above ε: {listed(found)}."] if found else []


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
    rate = evidence.rate_name(next(iter(checks.values())).evidence)
    return f"the observed {rate} is above ε in {len(above):,} of {numbers.plural(len(checks), 'group')}{beyond_chance}."
