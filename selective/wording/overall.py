"""One promise over all groups: what it says, and what a check of it found."""

from selective.core.overall import OverallCertificate, OverallCheck
from selective.core.results import Summary, summarize
from selective.core.samples.counts import Counts
from selective.wording import certificates, checks, costs, evidence, numbers, refusals

ONE_MAY_BE_ABOVE = "Any one group may be above that."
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
    return [
        {
            "Group": name or "(blank)",
            "Threshold": numbers.rule_text(group.threshold, certificate.comparison),
            "Rows": numbers.count(group.rows),
            certificates.coverage_heading(certificate): numbers.percent(group.coverage),
            "FDR": numbers.percent(group.fdr),
            "Counts": numbers.wrong_of(group.errors, group.accepted),
        }
        for name, group in certificate.groups.items()
    ]


@summarize.register
def _(check: OverallCheck) -> Summary:
    sentence = checks.about_one_rate(check, "of all the answers together")
    return Summary(sentence, checks.figures(check), checks.group_rows(check.groups), [DESCRIPTIVE])
