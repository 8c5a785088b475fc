"""One promise over all groups: what it says, and what a check of it found."""

from selective.core.overall import OverallCertificate, OverallCheck
from selective.core.results import Summary, summarize
from selective.core.samples.counts import Counts
from selective.wording import certificates, checks, costs, evidence, numbers, refusals

ONE_MAY_BE_ABOVE = "Any one group may be above that."
SAME_MIX = "The groups keep the shares that they have in these rows."
DESCRIPTIVE = "Only the claim about all answers together is tested. The groups are described, each bound on its own."
PICKING = "Picking among these after looking spends δ again. Choose beforehand, or confirm the choice on fresh rows."


@summarize.register
def _(certificate: OverallCertificate, counts: Counts | None = None) -> Summary:
    sentence = certificates.no_rule(certificate, "No thresholds by group are certified")
    test = certificate.test
    if test is None:
        return certificates.without_a_test(certificate, sentence) or Summary(sentence)
    if certificate.certified:
        answering = sum(group.threshold is not None for group in certificate.groups.values())
        groups = f"{answering:,} of {numbers.plural(len(certificate.groups), 'group')}"
        claim = certificates.claim(certificate, "all their answers together")
        sentence = f"{groups} can answer, each at its own threshold: {claim} {ONE_MAY_BE_ABOVE}"
    answered = evidence.answered(certificate.evidence, certificate.errors, certificate.accepted)
    figures = [
        *certificates.row_figures(certificate),
        *([("Coverage", f"{numbers.percent(certificate.coverage)} ({answered})")] if test.certified else []),
        ("Split", f"{certificate.learning_rows:,} rows set the thresholds, and {test.rows:,} others tested them"),
        *([("Bound", numbers.percent_up(test.bound))] if test.certified else []),
        *costs.figures(certificate.costs),
        ("Method", certificates.settings_text(certificate)),
    ]
    notes = [*refusals.lines(certificate), *certificates.cautions(certificate)]
    return Summary(sentence, figures, group_rows(certificate) if certificate.certified else [], notes)


def group_rows(certificate: OverallCertificate) -> list[dict[str, str]]:
    sign = numbers.sign(certificate.comparison)
    return [
        {
            "Group": name or "(blank)",
            "Threshold": "none" if group.threshold is None else f"{sign} {numbers.exact(group.threshold)}",
            "Rows": f"{group.rows:,}",
            certificates.coverage_heading(certificate): numbers.percent(group.coverage),
            "Observed FDR": f"{numbers.percent(group.fdr)} ({group.errors:,} of {group.accepted:,})"
            if group.accepted
            else "",
        }
        for name, group in certificate.groups.items()
    ]


@certificates.assumptions.register
def _(certificate: OverallCertificate) -> list[str]:
    return [*certificates.assumptions.dispatch(object)(certificate), SAME_MIX]


@summarize.register
def _(check: OverallCheck) -> Summary:
    target, sure = numbers.setting(check.epsilon), numbers.confidence(check.delta)
    rate = f"the {evidence.rate_name(check.evidence)} of all the answers together"
    proviso = evidence.proviso(check.evidence)
    sentence = {
        "supported": f"Supported: with {sure} confidence, {rate} is at most {target}{proviso}.",
        "violated": f"Violated: with {sure} confidence, {rate} is above {target}{proviso}.",
        "inconclusive": f"Inconclusive: these rows cannot tell whether {rate} is above or below {target}.",
    }[check.verdict]
    return Summary(sentence, checks.figures(check), checks.group_rows(check.groups), [DESCRIPTIVE])
