"""The words for a claim and its counts, which depend on how the rows were collected and graded."""

import re

from selective.core.provenance import Provenance
from selective.core.samples.evidence import Evidence
from selective.wording import numbers

PLAIN = Evidence()
_FILLERS = ("id", "ids", "uid", "uuid", "key", "name", "no", "nr", "number", "index", "idx")


def cluster_noun(provenance: Provenance | None) -> str:
    """The word for a cluster, such as "document" for document_id. Only plain letters pass, so it is safe anywhere."""
    column = (provenance.columns.cluster if provenance else None) or ""
    words = [word for word in re.split(r"[ _-]|(?<=[a-z])(?=[A-Z])", column) if word.lower() not in _FILLERS]
    singular = len(words) == 1 and re.fullmatch(r"[A-Za-z]{3,20}(?<![sxyhSXYH])", words[0])
    return words[0].lower() if singular else "cluster"


def within(evidence: Evidence | None, epsilon: float, answers: str = "those answers") -> str:
    """What it means for the FDR to be at most ε."""
    evidence, target = evidence or PLAIN, numbers.setting(epsilon)
    claim = f"at most {target} of {answers} are wrong"
    if evidence.partial_credit:
        claim = f"the answers lose at most {target} of the credit on average"
    if evidence.judged:
        return f"{claim} by the true labels"
    return f"{claim} in the population sampled from" if evidence.weighted else claim


def proviso(evidence: Evidence | None, noun: str = "cluster") -> str:
    """The condition that the claim rests on, to follow it in the same sentence."""
    evidence = evidence or PLAIN
    if (size := evidence.max_cluster_size) is not None:
        if evidence.weighted:
            return f", provided no {noun} has a total weight above {_limit(size)}"
        return f", provided no {noun} has more than {_limit(size)} {'row' if size == 1 else 'rows'}"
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
    if evidence.judged:
        return f"{meaning} It is the judge's figure, corrected by the true labels."
    return f"{meaning} Each row counts by its weight." if evidence.weighted else meaning


def answered(evidence: Evidence | None, errors: int, accepted: int) -> str:
    """The counts behind an observed FDR. With other evidence it is not their ratio."""
    evidence = evidence or PLAIN
    fault = "short of full credit" if evidence.partial_credit else "wrong"
    known = "known to be " if evidence.judged else ""
    return f"{errors:,} {known}{fault} of {accepted:,} answered{_unweighted(evidence)}"


def covered(evidence: Evidence | None, accepted: int, rows: int) -> str:
    return f"{accepted:,} of {numbers.plural(rows, 'row')}{_unweighted(evidence)}"


def _unweighted(evidence: Evidence | None) -> str:
    return ", before weighting" if evidence and evidence.weighted else ""


def rows_held(evidence: Evidence | None, rows: int, errors: int, noun: str) -> str:
    evidence = evidence or PLAIN
    text = f"{rows:,}" if evidence.clusters is None else f"{rows:,} in {numbers.plural(evidence.clusters, noun)}"
    if evidence.labelled is not None:
        text += f", {evidence.labelled:,} with a true label"
    return f"{text}, of which {errors:,} {'short of full credit' if evidence.partial_credit else 'wrong'}"


def sampling_assumptions(evidence: Evidence | None, noun: str) -> list[str]:
    evidence = evidence or PLAIN
    source = "the same distribution as the data the model will meet"
    if evidence.weighted:
        source = "the data the model will meet, and each row's weight is 1 / its chance of being sampled"
    found = [f"The {noun + 's' if evidence.clustered else 'rows'} are independent draws from {source}."]
    if evidence.judged:
        found.append("The rows with a true label are a simple random sample of all the rows.")
    return found


def about_judge(evidence: Evidence | None) -> list[str]:
    if evidence is None or not evidence.judged or evidence.agreement is None:
        return []
    agreement = f"The judge agrees with {numbers.percent(evidence.agreement)} of the {evidence.labelled:,} true labels."
    poor = " It is too poor to help: the claim holds, but the true labels alone would likely certify more."
    return [agreement + poor if evidence.judge_helps is False else agreement]


def axis_title(evidence: Evidence | None) -> str:
    return "Mean loss" if evidence and evidence.partial_credit else "False discovery rate"
