"""What the report says about each kind of certificate. This loads Altair, so import it only when it is wanted."""

from collections.abc import Sequence
from functools import singledispatch
from pathlib import Path

from selective.charts.axis import readable_spacing
from selective.charts.candidates import candidates_chart
from selective.charts.drawing import Drawing
from selective.charts.planning import costs_chart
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
from selective.export.report import Content, Section, page
from selective.inputs.dataset import Dataset
from selective.jobs.candidates import Entrants
from selective.jobs.certify import Certified
from selective.jobs.explain import mistakes, report_lines
from selective.wording import brief, certificates, patterns, triage


def write_report(certified: Certified[AnyCertificate], path: Path, inputs: Sequence[Path]) -> None:
    require_suffix(path, "a report", *REPORT_SUFFIXES)
    with replacing(path, inputs) as file:
        file.write(report_html(certified).encode())


def report_html(certified: Certified[AnyCertificate]) -> str:
    return page(certified.certificate, certified.dataset, _content(certified.certificate, certified))


@singledispatch
def _content(certificate: AnyCertificate, certified: Certified[AnyCertificate]) -> Content:
    raise NotImplementedError(certificate.kind)


@_content.register
def _one(certificate: Certificate, certified: Certified[AnyCertificate]) -> Content:
    dataset = certified.dataset
    profile = profile_sample(dataset.sample)
    chart = _costs_instead(certificate) or _chart(profile).certificate(certificate)
    sections = [_candidates(certificate, certified.candidates)] if certificate.candidates else []
    summary = certificates.summary(certificate, dataset.counts)
    promise = certificates.PROMISES[certificate.method]
    return Content(summary, chart, sections + _rise(dataset, profile), promise, _mistakes(certificate, dataset))


@_content.register
def _per_group(certificate: GroupCertificate | OverallCertificate, certified: Certified[AnyCertificate]) -> Content:
    dataset = certified.dataset
    profile = profile_sample(dataset.sample)
    chart = _costs_instead(certificate) or _chart(profile).overview(certificate.epsilon)
    summary = summarize(certificate)
    grouping = certificates.grouping(dataset.columns)
    sections = [Section(f"Groups, by {grouping}", table=summary.table)] if summary.table else []
    promise = certificates.PROMISES[certificate.method]
    return Content(summary, chart, sections + _rise(dataset, profile), promise, _mistakes(certificate, dataset))


@_content.register
def _triage(certificate: TriageCertificate, certified: Certified[AnyCertificate]) -> Content:
    summary = summarize(certificate)
    chart = triage_chart(certified.dataset.binary_counts, certificate)
    positive = certified.dataset.columns.positive_class or "positive"
    calls = {"negative": (positive, f"not {positive}"), "positive": (f"not {positive}", positive)}
    pairs = [(*calls[side], count) for side, count in certificate.wrong_calls.most_common() if count]
    return Content(summary, chart, [Section("Claims", table=summary.table)], triage.PROMISE, brief.mistakes(pairs))


def _mistakes(certificate: FdrCertificate, dataset: Dataset) -> str:
    return brief.mistakes(mistakes(dataset, certificate.decision())) if certificate.certified else ""


def _costs_instead(certificate: FdrCertificate) -> Drawing | None:
    """Where reviewing everything is cheapest, no one ε was tested."""
    return costs_chart(certificate.costs) if certificate.costs and not certificate.certified else None


def _candidates(certificate: Certificate, datasets: Entrants) -> Section:
    profiles = {name: profile_sample(read().sample) for name, read in datasets.items()}
    parts = certificates.part_rows(certificate.candidates, "Candidate")
    rows = [{"#": str(number), **row} for number, row in enumerate(parts, 1)]
    shared = certificates.shared_among(len(rows))
    return Section("Candidates", [shared], rows, candidates_chart(profiles, certificate))


def _rise(dataset: Dataset, profile: Profile) -> list[Section]:
    """A rise gets a section only if its errors have something in common, or it is more than chance."""
    common = report_lines(dataset, profile.regions)
    if not (common or any(region.significant for region in profile.regions)):
        return []
    return [Section("A rise in the FDR", [patterns.RISE, *common, patterns.RELABELLING])]


def _chart(profile: Profile) -> ThresholdChart:
    return ThresholdChart(profile, readable_spacing(profile))
