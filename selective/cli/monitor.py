"""Watch a saved certificate on dated rows, and raise an alarm when it no longer holds."""

import argparse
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
from selective.core.monitor.log import EVERY
from selective.core.results import summarize
from selective.export.certificate_json import read_certificate
from selective.inputs.dates import ORDERS
from selective.jobs.monitor import MonitorRequest, open_log, watch
from selective.wording import monitor as wording

_PERIODS_SHOWN = 12


REQUEST = MonitorRequest


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--certificate", type=Path, required=True, metavar="JSON", help="the thresholds and targets")
    parser.add_argument("--time", metavar="COLUMN", help="each row's date (the only column of dates)")
    parser.add_argument("--every", choices=EVERY, help="the length of a period (week)")
    parser.add_argument("--date-order", choices=list(ORDERS), help="of dates such as 03/04/2025")
    parser.add_argument("--date-format", metavar="FORMAT", help="of any other dates, such as '%%d.%%m.%%Y %%H.%%M'")
    parser.add_argument("--label-delay", type=int, metavar="DAYS", help="the longest that a label takes to come")
    arguments.add_audit_rate(parser)
    parser.add_argument("--delta", type=float, metavar="D", help="chance of ever a false alarm (the certificate's)")
    arguments.add_for_new_rows(parser)
    arguments.add_for_pipelines(parser, note=False)
    arguments.add_file(parser, several=True)


def run(options: argparse.Namespace) -> int:
    request = options.request
    watched = watch(request, open_log(request, read_certificate(options.certificate), options.file, show_progress))
    result = watched.result
    note(watched.description)
    note_warnings(watched.concerns, request)
    if options.json:
        say_json(watched.document())
    else:
        claim = wording.worst_first(result)[0]
        latest = table(wording.period_rows(result, claim)[-_PERIODS_SHOWN:])
        words = wording.words_for(result)
        whose = f" of {words.claim(claim)!r}" if words.has_named_claims else ""
        say_summary(summarize(result), f"The latest {result.every}s{whose}:", *latest, wording.ASSUMPTIONS_IN_BRIEF)
    return status_of(result.alarm is None, result.latest_coverage, options)
