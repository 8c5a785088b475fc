"""What the report says about each kind of certificate."""

from collections.abc import Mapping

from selective.charts.axis import readable_spacing
from selective.charts.candidates import candidates_chart
from selective.charts.risk_coverage import risk_coverage
from selective.charts.thresholds import ThresholdChart
from selective.charts.triage import triage_chart
from selective.core.certificate import Certificate
from selective.core.groups import GroupCertificate
from selective.core.results import summarize
from selective.core.triage.certificate import TriageCertificate
from selective.diagnostics.profile import Profile, profile_sample
from selective.export.report import Section, page
from selective.inputs.dataset import Dataset
from selective.inputs.description import describe
from selective.jobs.certify import Certified
from selective.jobs.triage_rows import binary_counts, describe_binary
from selective.jobs.wrong_rows import report_lines
from selective.wording import certificates, numbers, patterns, triage


def report_html(certified: Certified) -> str:
    certificate, dataset = certified.certificate, certified.dataset
    if isinstance(certificate, TriageCertificate):
        summary, picture = summarize(certificate), triage_chart(binary_counts(dataset), certificate)
        return page(
            certificate,
            dataset,
            summary,
            [Section("Claims", (), summary.table, [picture])],
            triage.PROMISE,
            describe_binary(dataset),
        )
    profile = profile_sample(dataset.sample)
    sections = (
        _per_group(certificate, profile) if isinstance(certificate, GroupCertificate) else _one(certificate, profile)
    )
    if isinstance(certificate, Certificate) and certificate.candidates:
        sections.insert(0, _candidates(certificate, certified.candidates))
    sections += _rises(dataset, profile)
    summary = certificates.summary(certificate, dataset.counts)
    return page(certificate, dataset, summary, sections, certificates.PROMISES[certificate.method], describe(dataset))


def _one(certificate: Certificate, profile: Profile) -> list[Section]:
    drawings = [_chart(profile).certificate(certificate), risk_coverage(profile, certificate)]
    return [Section("FDR and coverage", [numbers.areas(profile.aurc, profile.augrc)], (), drawings)]


def _candidates(certificate: Certificate, datasets: Mapping[str, Dataset]) -> Section:
    profiles = {name: profile_sample(dataset.sample) for name, dataset in datasets.items()}
    parts = zip(certificates.part_rows(certificate.candidates, "Candidate"), profiles.values(), strict=True)
    rows = [
        {"#": str(number), **row, "AURC": f"{profile.aurc:.4g}", "AUGRC": f"{profile.augrc:.4g}"}
        for number, (row, profile) in enumerate(parts, 1)
    ]
    shared = certificates.shared_among(len(rows))
    return Section("Candidates", [shared], rows, [candidates_chart(profiles, certificate)])


def _per_group(certificate: GroupCertificate, profile: Profile) -> list[Section]:
    return [
        Section("Groups", table=certificates.group_rows(certificate)),
        Section("All groups together", drawings=[_chart(profile).overview(certificate.epsilon)]),
    ]


def _rises(dataset: Dataset, profile: Profile) -> list[Section]:
    rows = certificates.region_rows(profile.regions, dataset.counts, profile.rises_tested)
    untested = [patterns.untested(dataset.sample.evidence)] if rows and dataset.sample.evidence else []
    sections = [Section("Non-monotone regions", [patterns.RISE if rows else patterns.NO_RISE, *untested], rows)]
    if common := report_lines(dataset, profile.regions):
        sections.append(Section("What the wrong answers have in common", [*common, patterns.RELABELLING]))
    return sections


def _chart(profile: Profile) -> ThresholdChart:
    return ThresholdChart(profile, readable_spacing(profile))
