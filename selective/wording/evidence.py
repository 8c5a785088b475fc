"""The words for a claim and its counts, which depend on how the rows were collected and graded."""

import re
from typing import Any

from selective.core.samples.evidence import Evidence
from selective.wording import numbers

PLAIN = Evidence()
_FILLERS = ("id", "ids", "uid", "uuid", "key", "name", "no", "nr", "number", "index", "idx")


def cluster_noun(source: dict[str, Any] | None) -> str:
    """ "document" for a column document_id. Only plain letters pass, so the word is safe in any text."""
    column = (source or {}).get("columns", {}).get("cluster") or ""
    words = [word for word in re.split(r"[ _-]|(?<=[a-z])(?=[A-Z])", column) if word.lower() not in _FILLERS]
    singular = len(words) == 1 and re.fullmatch(r"[A-Za-z]{3,20}(?<![sxyhSXYH])", words[0])
    return words[0].lower() if singular else "cluster"


def within(evidence: Evidence | None, epsilon: float, answers: str = "those answers") -> str:
    """What it means for the FDR to be at most ε."""
    evidence, target = evidence or PLAIN, numbers.setting(epsilon)
    claim = f"at most {target} of {answers} are wrong"
    if evidence.partial_credit:
        claim = f"the answers lose at most {target} of the credit on average"
    return claim + " by the true labels" * evidence.judged + " in the population sampled from" * evidence.weighted


def proviso(evidence: Evidence | None, noun: str = "cluster") -> str:
    """The condition that the claim rests on, to follow it in the same sentence."""
    evidence = evidence or PLAIN
    if (size := evidence.max_cluster_size) is not None:
        limit = f"a total weight above {_limit(size)}" if evidence.weighted else f"more than {_limit(size)} row"
        return f", provided no {noun} has {limit}{'s' * (size != 1 and not evidence.weighted)}"
    if evidence.weights_by_score:
        return ", provided the rows were sampled by bins of the score"
    return "" if evidence.max_weight is None else f", provided no row has a weight above {_limit(evidence.max_weight)}"


def _limit(value: float) -> str:
    return f"{value:,.6g}" if value < 1e5 else f"{value:,.0f}"


def rate_name(evidence: Evidence | None) -> str:
    return "mean loss" if evidence and evidence.partial_credit else "FDR"


def rate_meaning(evidence: Evidence | None) -> str:
    evidence = evidence or PLAIN
    meaning = "False discovery rate: the share of answers that are wrong, in these rows."
    if evidence.partial_credit:
        meaning = "The share of the credit that the answers lose on average, in these rows. It takes the FDR's place."
    weighted, judged = " Each row counts by its weight.", " It is the judge's figure, corrected by the true labels."
    return meaning + weighted * evidence.weighted + judged * evidence.judged


def answered(evidence: Evidence | None, errors: int, accepted: int) -> str:
    """The counts behind an observed FDR. With other evidence it is not their ratio."""
    evidence = evidence or PLAIN
    fault = "short of full credit" if evidence.partial_credit else "wrong"
    known = "known to be " * evidence.judged
    return f"{errors:,} {known}{fault} of {accepted:,} answered" + ", before weighting" * evidence.weighted


def covered(evidence: Evidence | None, accepted: int, rows: int) -> str:
    return f"{accepted:,} of {numbers.plural(rows, 'row')}" + ", before weighting" * (evidence or PLAIN).weighted


def rows_held(evidence: Evidence | None, rows: int, errors: int, noun: str) -> str:
    evidence = evidence or PLAIN
    text = f"{rows:,}" if evidence.clusters is None else f"{rows:,} in {numbers.plural(evidence.clusters, noun)}"
    if evidence.labelled is not None:
        text += f", {evidence.labelled:,} with a true label"
    return f"{text}, of which {errors:,} {'short of full credit' if evidence.partial_credit else 'wrong'}"


def sampling_assumptions(evidence: Evidence | None, noun: str) -> list[str]:
    evidence = evidence or PLAIN
    source = "the same distribution as the data the model will meet (i.i.d.)"
    if evidence.weighted:
        source = "the data the model will meet, and each row's weight is 1 / its chance of being sampled"
    found = [f"The {noun + 's' if evidence.clustered else 'rows'} are independent draws from {source}."]
    return found + ["The rows with a true label are a simple random sample of all the rows."] * evidence.judged


def about_judge(evidence: Evidence | None) -> list[str]:
    if evidence is None or evidence.agreement is None:
        return []
    agreement = f"The judge agrees with {numbers.percent(evidence.agreement)} of the {evidence.labelled:,} true labels."
    poor = " It is too poor to help: the claim holds, but the true labels alone would likely certify more."
    return [agreement + poor * (evidence.judge_helps is False)]
