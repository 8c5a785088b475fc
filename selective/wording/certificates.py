"""What a certificate promises."""

from selective.core.certificate import Certificate
from selective.core.groups import GroupCertificate
from selective.core.inspection import Inspection, lacks_proof
from selective.core.methods import METHODS
from selective.core.results import Summary, summarize
from selective.core.samples.counts import Counts
from selective.diagnostics.regions import Region
from selective.wording import evidence, numbers, refusals

PROMISES = {name: method.promise for name, method in METHODS.items()}
CHOOSING_AFTERWARDS = (
    "Trying several methods, scores or settings and keeping the best spends δ once for each. "
    "Choose before looking, or confirm the choice on fresh rows."
)
WINNER_REUSED = (
    "These same rows chose this score among several, which the thresholds per group do not pay for. "
    "Confirm them on fresh rows."
)
PROVED_CHOICE = "At a δ this small, sgr's guarantee can fail in extreme cases; uniform is the proved choice."


def assumptions(certificate: Certificate | GroupCertificate) -> list[str]:
    return [
        *evidence.sampling_assumptions(certificate.evidence, evidence.cluster_noun(certificate.input)),
        "The labels are right.",
        "The model saw none of the rows in training or tuning.",
        "ε, δ and the method were chosen before looking at the result.",
    ]


def assumptions_in_brief(certificate: Certificate | GroupCertificate) -> str:
    known = certificate.evidence or evidence.PLAIN
    units = f"{evidence.cluster_noun(certificate.input)}s" if known.clustered else "rows"
    drawn = f"independent, rightly weighted {units}" if known.weighted else f"i.i.d. {units}"
    labels = "right labels on a random share" if known.judged else "right labels"
    return f"Assumes {drawn} that the model never saw, {labels}, and ε, δ and the method chosen before looking."


def verdict(certificate: Certificate | GroupCertificate, counts: Counts | None = None) -> str:
    """The guarantee in one sentence. With `counts`, the threshold is shortened as far as is harmless."""
    known, epsilon, sure = certificate.evidence, certificate.epsilon, numbers.confidence(certificate.delta)
    proviso = evidence.proviso(known, evidence.cluster_noun(certificate.input))
    rate = "a mean loss" if known and known.partial_credit else "an FDR"
    target = f"{rate} of at most {numbers.setting(epsilon)} with {sure} confidence"
    if isinstance(certificate, GroupCertificate):
        if not certificate.certified:
            return f"No group has a threshold certified for {target}."
        certified = sum(part.certified for part in certificate.groups.values())
        return (
            f"{certified:,} of {numbers.plural(len(certificate.groups), 'group')} can answer, each at its own "
            f"threshold: with {sure} confidence, {evidence.within(known, epsilon, 'the answers')} in every one of "
            f"them{proviso}."
        )
    if certificate.threshold is None:
        return f"No threshold is certified for {target}."
    rule = f"{numbers.sign(certificate.comparison)} {numbers.threshold_text(certificate.threshold, counts)}"
    return f"Answer when the score is {rule}: with {sure} confidence, {evidence.within(known, epsilon)}{proviso}."


def shared_among(candidates: int) -> str:
    return f"Each candidate is certified at δ/{candidates:,}, so keeping the best after looking is valid."


def cautions(certificate: Certificate | GroupCertificate) -> list[str]:
    return [*evidence.about_judge(certificate.evidence), *[PROVED_CHOICE] * lacks_proof(certificate)]


@summarize.register(Certificate)
@summarize.register(GroupCertificate)
def summary(
    certificate: Certificate | GroupCertificate,
    counts: Counts | None = None,
    switch: str | None = "turn the score's direction round",
) -> Summary:
    """`switch` says how to mend a reversed score in the caller's front end."""
    noun, notes = evidence.cluster_noun(certificate.input), cautions(certificate)
    figures = [("Rows", evidence.rows_held(certificate.evidence, certificate.rows, certificate.total_errors, noun))]
    if left_out := (certificate.input or {}).get("rows_left_out"):
        figures.append(("Bad rows", f"{left_out:,} left out"))
    if isinstance(certificate, GroupCertificate):
        answered = evidence.answered(certificate.evidence, certificate.errors, certificate.accepted)
        figures.append(("Coverage", f"{numbers.percent(certificate.coverage)} ({answered})"))
        shared, table = f" shared among {numbers.plural(len(certificate.groups), 'group')}", group_rows(certificate)
    else:
        figures += _threshold_figures(certificate)
        notes = [*(refusals.refusal(certificate, switch, counts) if certificate.reason else ()), *notes]
        table = part_rows(certificate.candidates, "Candidate")
        shared = f" shared among {numbers.plural(len(table), 'candidate')}" if table else ""
        shared += f", level α = {numbers.level(certificate.level)}"
    settings = f"{certificate.method}, ε = {certificate.epsilon:g}, δ = {certificate.delta:g}{shared}"
    return Summary(verdict(certificate, counts), [*figures, ("Method", settings)], table, notes)


def _threshold_figures(certificate: Certificate) -> list[tuple[str, str]]:
    if certificate.threshold is None:
        return [] if certificate.chosen is None else [("Explained", certificate.chosen)]
    known = certificate.evidence
    answered = evidence.answered(known, certificate.errors, certificate.accepted)
    return [
        *([] if certificate.chosen is None else [("Chosen", certificate.chosen)]),
        ("Threshold", f"score {numbers.sign(certificate.comparison)} {numbers.exact(certificate.threshold)}"),
        ("Coverage", numbers.percent(certificate.coverage)),
        (f"Observed {evidence.rate_name(known)}", f"{numbers.percent(certificate.fdr)} ({answered})"),
        ("Bound", numbers.percent_up(certificate.bound)),
    ]


def group_rows(certificate: GroupCertificate) -> list[dict[str, str]]:
    return part_rows(certificate.groups, "Group")


def part_rows(parts: dict[str, Certificate], heading: str) -> list[dict[str, str]]:
    return [
        {
            heading: name or "(blank)",
            "Threshold": part_threshold(part),
            "Rows": f"{part.rows:,}",
            "Coverage": numbers.percent(part.coverage),
            "Result": part_result(part),
        }
        for name, part in parts.items()
    ]


def part_threshold(part: Certificate) -> str:
    return "none" if part.threshold is None else f"{numbers.sign(part.comparison)} {numbers.exact(part.threshold)}"


def part_result(part: Certificate) -> str:
    return refusals.brief(part) if part.reason else evidence.answered(part.evidence, part.errors, part.accepted)


def region_rows(regions: list[Region], counts: Counts, tested: bool = True) -> list[dict[str, str]]:
    return [
        {
            "From τ": numbers.short_threshold(region.start, counts),
            "To τ": numbers.short_threshold(region.end, counts),
            "FDR": f"{numbers.percent(region.fdr_start)} → {numbers.percent(region.fdr_end)}",
            "Rows answered": f"{region.accepted_start:,} → {region.accepted_end:,}",
            "Evidence": "not tested" if not tested else "significant" if region.significant else "may be chance",
        }
        for region in regions
    ]


def inspected(inspection: Inspection, certificate: Certificate, counts: Counts) -> str:
    method, known = certificate.method, certificate.evidence
    facts = (
        f"At τ = {numbers.threshold_text(inspection.threshold, counts)}: "
        f"{evidence.answered(known, inspection.errors, inspection.accepted)}, "
        f"{evidence.rate_name(known)} {numbers.percent(inspection.fdr)}, "
        f"upper bound {numbers.percent_up(inspection.bound)}, coverage {numbers.percent(inspection.coverage)}."
    )
    if inspection.threshold == certificate.threshold:
        return f"{facts} This is the certified threshold."
    if inspection.covered:
        return f"{facts} Certified at ε: {method} covers every passing τ that it tries, even one picked after looking."
    if not inspection.passes:
        return f"{facts} Not certified: its bound is above ε."
    covers = "the thresholds on its list" if certificate.tested else "the τ that its search returns"
    return f"{facts} Not certified: it passes the test, but {method} covers only {covers}."
