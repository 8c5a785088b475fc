"""The downloads of a certificate, which Explore and Save both offer."""

import re
from functools import partial
from pathlib import PurePath
from typing import Any

from selective.core.kinds import AnyCertificate
from selective.dashboard import widgets
from selective.export.certificate_json import to_json
from selective.jobs.certify import Certified
from selective.jobs.report import report_html


def certificate_download(certificate: AnyCertificate, label: str, **options: Any) -> None:
    name = f"{file_stem(certificate)}-certificate.json"
    widgets.download(label, partial(to_json, certificate), name, "application/json", **options)


def report_download(certified: Certified[AnyCertificate], label: str, **options: Any) -> None:
    name = f"{file_stem(certified.certificate)}-report.html"
    widgets.download(label, partial(report_html, certified), name, "text/html", **options)


def file_stem(certificate: AnyCertificate) -> str:
    """The data, the choice and the settings, so that two certificates of one file differ."""
    targets = {name: value for name, value in certificate.settings.items() if name != "method"}
    settings = "".join(f"-{name.replace('epsilon', 'eps')}{value:g}" for name, value in targets.items())
    if (provenance := certificate.provenance) is None:
        return f"arrays{settings}"
    parts = [PurePath(provenance.name).stem]
    if "candidates" in certificate.delta_divisors:
        parts += ["best", provenance.model[1] if provenance.model else provenance.columns.score or ""]
    if provenance.columns.grouped:
        parts += ["by", provenance.columns.group or "prediction"]
    if certificate.kind in ("triage", "overall"):
        parts.append(certificate.kind)
    return re.sub(r"\W+", "-", "-".join(parts))[:120].strip("-") + settings
