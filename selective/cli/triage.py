"""Choose two thresholds for a binary model: negative, review or positive."""

import argparse
from pathlib import Path

from selective.cli import arguments
from selective.cli.output import NOT_MET, OK, note, note_warnings, say_summary, show_progress, write
from selective.core.errors import DEFAULT_DELTA, InputError
from selective.core.triage.certificate import checked_claims, checked_delta
from selective.core.triage.counts import ClaimName
from selective.export.certificate_json import to_json
from selective.jobs.certify import Certified
from selective.jobs.handover import write_report
from selective.jobs.triage import certify_binary, open_binary
from selective.jobs.triage_rows import describe_binary
from selective.wording import triage as wording

_FLAGS: dict[ClaimName, tuple[str, str, str]] = {
    "positive": ("--epsilon-positive", "E", "the share of negatives among the rows called positive"),
    "negative": ("--epsilon-negative", "E", "the share of positives among the rows called negative"),
    "missed": ("--max-missed", "B", "the share of all positives that is called negative"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    targets = parser.add_argument_group("upper limits (at least one)")
    for flag, letter, about in _FLAGS.values():
        targets.add_argument(flag, type=float, metavar=letter, help=about)
    parser.add_argument("--delta", type=float, default=DEFAULT_DELTA, metavar="D", help="failure probability (0.05)")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="also write a self-contained report")
    arguments.add_file(parser)


def run(options: argparse.Namespace) -> int:
    given = options.epsilon_positive, options.epsilon_negative, options.max_missed
    if all(target is None for target in given):
        raise InputError("Give at least one target: --epsilon-positive, --epsilon-negative or --max-missed.")
    targets, delta = checked_claims(*given), checked_delta(options.delta)
    rows = open_binary(options.file, arguments.reading(options), show_progress)
    certificate = certify_binary(rows, targets, delta)
    note(describe_binary(rows.dataset))
    note_warnings(certificate.warnings)
    if options.report:
        write_report(Certified(certificate, rows.dataset), options.report, [options.file])
    flags = {claim: flag for claim, (flag, _, _) in _FLAGS.items()}
    summary = wording.summary(certificate, rows.counts, flags)
    if options.json:
        for line in summary.notes:
            note(line)
        write(to_json(certificate))
    else:
        handover = ["To use it, save it with --json; `selective apply` and `selective rule` then take it."]
        say_summary(summary, wording.ASSUMPTIONS_IN_BRIEF, *handover * certificate.certified)
    return OK if certificate.certified else NOT_MET
