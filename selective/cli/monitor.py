"""Watch a saved certificate on dated rows, and raise an alarm when it no longer holds."""

import argparse
from pathlib import Path

from selective.cli import arguments
from selective.cli.output import (
    NOT_MET,
    OK,
    note,
    note_warnings,
    say_json,
    say_summary,
    show_progress,
    table,
)
from selective.core.monitor.log import DEFAULT_EVERY, EVERY
from selective.core.results import summarize
from selective.export.certificate_json import read_certificate
from selective.inputs.dates import ORDERS
from selective.jobs.monitor import watch
from selective.jobs.monitor_log import open_log
from selective.wording import monitor as wording

_PERIODS_SHOWN = 12


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--certificate", type=Path, required=True, metavar="JSON", help="the thresholds and targets")
    parser.add_argument("--time", metavar="COLUMN", help="each row's date (the only column of dates)")
    parser.add_argument("--every", choices=EVERY, default=DEFAULT_EVERY, help="the length of a period (week)")
    parser.add_argument("--date-order", choices=list(ORDERS), help="of dates such as 03/04/2025")
    parser.add_argument("--delta", type=float, metavar="D", help="chance of ever a false alarm (the certificate's)")
    parser.add_argument("--group", metavar="COLUMN", help="the groups' column, if it was renamed since the certificate")
    arguments.add_file(parser)


def run(options: argparse.Namespace) -> int:
    opened = open_log(read_certificate(options.certificate), options.file, arguments.reading(options), show_progress)
    watched = watch(opened, options.time, options.every, options.delta, options.date_order)
    result = watched.result
    note(watched.description)
    note_warnings(result.warnings)
    if options.json:
        say_json(watched.document())
    else:
        latest = table(wording.period_rows(result)[-_PERIODS_SHOWN:])
        say_summary(summarize(result), f"The latest {result.every}s:", *latest, wording.ASSUMPTIONS_IN_BRIEF)
    return NOT_MET if result.alarm else OK
