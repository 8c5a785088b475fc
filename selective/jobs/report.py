"""What the report says about each kind of certificate. This loads Altair, so import it only when it is wanted."""

from collections.abc import Sequence
from functools import singledispatch
from pathlib import Path

from selective.charts.axis import readable_spacing
from selective.charts.candidates import candidates_chart
from selective.charts.planning import costs_chart
from selective.charts.risk_coverage import risk_coverage
from selective.charts.thresholds import ThresholdChart
from selective.charts.triage import triage_chart
from selective.core.certificate import Certificate, FdrCertificate
from selective.core.groups import GroupCertificate
from selective.core.kinds import AnyCertificate
from selective.core.overall import OverallCertificate
from selective.core.results import summarize
from selective.core.triage.certificate import TriageCertificate
from selective.diagnostics.profile import Profile, profile_sample
from selective.export.files import REPORT_SUFFIXES, replacing, require_suffix
from selective.export.report import Section, page
from selective.inputs.dataset import Dataset
from selective.jobs.candidates import Entrants
from selective.jobs.certify import Certified
from selective.jobs.explain import report_lines
from selective.wording import certificates, numbers, patterns, triage


def write_report(certified: Certified[AnyCertificate], path: Path, inputs: Sequence[Path]) -> None:
    require_suffix(path, "a report", *REPORT_SUFFIXES)
    with replacing(path, inputs) as file:
        file.write(report_html(certified).encode())


def report_html(certified: Certified[AnyCertificate]) -> str:
    return _report(certified.certificate, certified)


@singledispatch
def _report(certificate: AnyCertificate, certified: Certified[AnyCertificate]) -> str:
    raise NotImplementedError(certificate.kind)


@_report.register
def _one(certificate: Certificate, certified: Certified[AnyCertificate]) -> str:
    dataset = certified.dataset
    profile = profile_sample(dataset.sample)
    chart = _chart(profile)
    # Where reviewing everything is cheapest, no one ε was tested.
    main = (
        chart.overview(certificate.epsilon)
        if certificate.reason == "review_is_cheaper"
        else chart.certificate(certificate)
    )
    drawings = [main, risk_coverage(profile, certificate)]
    sections = [_candidates(certificate, certified.candidates)] if certificate.candidates else []
    sections.append(Section("FDR and coverage", [numbers.areas(profile.aurc, profile.augrc)], (), drawings))
    sections += [*_costs(certificate), *_rises(dataset, profile)]
    summary = certificates.summary(certificate, dataset.counts)
    return page(certificate, dataset, summary, sections, certificates.PROMISES[certificate.method])


@_report.register
def _per_group(certificate: GroupCertificate | OverallCertificate, certified: Certified[AnyCertificate]) -> str:
    dataset = certified.dataset
    profile = profile_sample(dataset.sample)
    summary = summarize(certificate)
    sections = [
        Section(
            f"Groups, by {repr(dataset.columns.group) if dataset.columns.group else 'predicted class'}",
            table=summary.table,
        ),
        *_costs(certificate),
        Section("All groups together", drawings=[_chart(profile).overview(certificate.epsilon)]),
        *_rises(dataset, profile),
    ]
    return page(certificate, dataset, summary, sections, certificates.PROMISES[certificate.method])


@_report.register
def _triage(certificate: TriageCertificate, certified: Certified[AnyCertificate]) -> str:
    summary = summarize(certificate)
    claims = Section("Claims", (), summary.table, [triage_chart(certified.dataset.binary_counts, certificate)])
    return page(certificate, certified.dataset, summary, [claims], triage.PROMISE)


def _candidates(certificate: Certificate, datasets: Entrants) -> Section:
    profiles = {name: profile_sample(read().sample) for name, read in datasets.items()}
    parts = zip(certificates.part_rows(certificate.candidates, "Candidate"), profiles.values(), strict=True)
    rows = [
        {"#": str(number), **row, "AURC": f"{profile.aurc:.4g}", "AUGRC": f"{profile.augrc:.4g}"}
        for number, (row, profile) in enumerate(parts, 1)
    ]
    shared = certificates.shared_among(len(rows))
    return Section("Candidates", [shared], rows, [candidates_chart(profiles, certificate)])


def _costs(certificate: FdrCertificate) -> list[Section]:
    return [Section("Cost of a row", drawings=[costs_chart(certificate.costs)])] if certificate.costs else []


def _rises(dataset: Dataset, profile: Profile) -> list[Section]:
    rows = certificates.region_rows(profile.regions, dataset.counts, profile.rises_tested)
    untested = [patterns.untested(dataset.sample.evidence)] if rows and dataset.sample.evidence else []
    sections = [Section("Rises", [patterns.RISE if rows else patterns.NO_RISE, *untested], rows)]
    if common := report_lines(dataset, profile.regions):
        sections.append(Section("What the wrong answers have in common", [*common, patterns.RELABELLING]))
    return sections


def _chart(profile: Profile) -> ThresholdChart:
    return ThresholdChart(profile, readable_spacing(profile))
