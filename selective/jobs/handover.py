"""The files that go with a certificate: its report and its curve."""

from collections.abc import Sequence
from pathlib import Path

from selective.core.certificate import Certificate
from selective.export.csv_text import curve_csv
from selective.export.files import replacing
from selective.jobs.certify import Certified


def write_curve(certified: Certified, path: Path, inputs: Sequence[Path]) -> None:
    assert isinstance(certified.certificate, Certificate)
    with replacing(path, inputs) as file:
        file.write(curve_csv(certified.dataset.sample, certified.certificate))


def write_report(certified: Certified, path: Path, inputs: Sequence[Path]) -> None:
    # Altair loads only when a chart is wanted.
    from selective.jobs.report import report_html

    with replacing(path, inputs) as file:
        file.write(report_html(certified).encode())
