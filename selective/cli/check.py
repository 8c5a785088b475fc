"""Test a threshold, or a saved certificate, on labelled rows."""

import argparse
from dataclasses import asdict
from pathlib import Path

from selective.cli import arguments
from selective.cli.output import (
    note,
    note_warnings,
    say_json,
    say_summary,
    show_progress,
    status_of,
    table,
)
from selective.core.check import Check
from selective.core.results import summarize
from selective.export.certificate_json import read_certificate
from selective.inputs.dataset import Dataset, open_dataset
from selective.inputs.description import describe
from selective.jobs.check import CheckRequest, check_fixed, check_saved
from selective.jobs.explain import wrong_rows
from selective.wording import checks as wording

_ERRORS_SHOWN = 5
_COLUMNS_SHOWN = 11


REQUEST = CheckRequest


def configure(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group(required=True)
    either.add_argument("--threshold", type=float, metavar="T", help="in the score's own units")
    either.add_argument("--certificate", type=Path, metavar="JSON", help="also gives the default epsilon and delta")
    arguments.add_targets(parser, method=False)
    arguments.add_for_new_rows(parser)
    parser.add_argument(
        "--independent-rows", action="store_true", help="unlike the certificate's, these have no weights or clusters"
    )
    arguments.add_audit_rate(parser)
    about = "exit 3 on this verdict or a worse one (inconclusive)"
    parser.add_argument("--fail-on", choices=["inconclusive", "violated"], default="inconclusive", help=about)
    arguments.add_for_pipelines(parser, note=False)
    arguments.add_file(parser)


def run(options: argparse.Namespace) -> int:
    request = options.request
    if options.certificate:
        check, dataset = check_saved(request, read_certificate(options.certificate), options.file, show_progress)
    else:
        dataset = open_dataset(options.file, request.reading, show_progress)
        check = check_fixed(request, dataset)
    note(describe(dataset))
    note_warnings(dataset.concerns, request)
    if options.json:
        say_json(asdict(check) | {"rows_left_out": dataset.labelled.left_out})
    else:
        worst = _worst(dataset, check) if isinstance(check, Check) else []
        say_summary(summarize(check), *worst, wording.FIXED_BEFOREHAND, wording.repeated("selective monitor"))
    return status_of(check.verdict not in ("violated", options.fail_on), check.coverage, options)


def _worst(dataset: Dataset, check: Check) -> list[str]:
    if not check.errors:
        return []
    rows = wrong_rows(dataset, check.threshold, _ERRORS_SHOWN)[0].to_pylist()
    shown = [{name: str(cell)[:24] for name, cell in list(row.items())[:_COLUMNS_SHOWN]} for row in rows]
    return ["The most confident wrong rows:", *table(shown)]
