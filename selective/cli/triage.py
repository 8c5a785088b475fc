"""Choose two thresholds for a binary model: negative, review or positive."""

import argparse
from pathlib import Path

from selective.cli import arguments
from selective.cli.output import (
    note,
    note_reading,
    say,
    say_summary,
    show_progress,
    status_of,
    write,
    write_any_report,
)
from selective.export.certificate_json import to_json
from selective.export.files import REPORT_SUFFIXES, require_suffix
from selective.inputs.dataset import open_dataset
from selective.jobs.triage import TriageRequest, as_binary, certify_binary
from selective.wording import triage as wording

_TARGETS = {
    "epsilon_positive": "the share of negatives among the rows called positive",
    "epsilon_negative": "the share of positives among the rows called negative",
    "max_missed": "the share of all positives that is called negative",
}


REQUEST = TriageRequest


def configure(parser: argparse.ArgumentParser) -> None:
    targets = parser.add_argument_group("upper limits (at least one)")
    for name, about in _TARGETS.items():
        targets.add_argument(arguments.flag(name), type=float, metavar="X", help=about)
    parser.add_argument("--delta", type=float, metavar="D", help="failure probability (0.05)")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="also write a self-contained report")
    arguments.add_for_pipelines(parser, note=True)
    arguments.add_file(parser)


def run(options: argparse.Namespace) -> int:
    request = options.request
    require_suffix(options.report, "a report", *REPORT_SUFFIXES)
    dataset = as_binary(open_dataset(options.file, request.binary_reading, show_progress))
    certified = certify_binary(request, dataset).with_note(options.note)
    certificate = certified.certificate
    note_reading(dataset, request)
    write_any_report(certified, options)
    summary = wording.summary(certificate, certified.dataset.binary_counts, arguments.as_flags)
    if options.json:
        for line in summary.notes:
            note(line)
        write(to_json(certificate))
    else:
        say_summary(summary, wording.ASSUMPTIONS_IN_BRIEF)
        if certificate.certified:
            say("To use it, save it with --json; `selective apply` and `selective rule` then take it.")
    return status_of(certificate.certified, certificate.coverage, options)
