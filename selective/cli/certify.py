"""Choose a threshold whose FDR is certified."""

import argparse
import shlex
from pathlib import Path

from selective.cli import arguments
from selective.cli.output import NOT_MET, OK, note, note_reading, note_warnings, say_summary, show_progress, write
from selective.core.errors import InputError, checked_targets
from selective.core.triage.certificate import TriageCertificate
from selective.export.certificate_json import to_json
from selective.export.files import require_distinct
from selective.inputs.concerns import mend_reversed
from selective.jobs.advice import hints
from selective.jobs.candidates import DIRECTIONS
from selective.jobs.certify import Certified
from selective.jobs.certify_file import Contest, certify_source
from selective.jobs.handover import write_curve, write_report
from selective.wording import certificates as wording

_DIRECTIONS = {word: word for word in DIRECTIONS}


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_targets(parser)
    either = arguments.add_grouping(parser, "certify one threshold per group, sharing delta")
    either.add_argument("--candidates", nargs="+", metavar="COLUMN", help="compare these scores, and keep the best")
    either.add_argument("--model", metavar="COLUMN", help="compare the models that this column names")
    arguments.add_pairs(
        parser, "--direction", "COLUMN=lower|higher", "which values of a candidate are better", _DIRECTIONS.get
    )
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="also write a self-contained report")
    parser.add_argument("--curve", type=Path, metavar="OUT.csv", help="also write the FDR curve")
    arguments.add_file(parser)


def run(options: argparse.Namespace) -> int:
    checked_targets(options.epsilon, options.delta)
    require_distinct([options.report, options.curve])
    if options.curve and (options.group or options.group_by_prediction):
        raise InputError("--curve describes one threshold for all rows; leave out the grouping.")
    contest = Contest(options.candidates, options.direction, options.model)
    targets = options.epsilon, options.delta, options.method
    certified = certify_source(options.file, arguments.reading(options), contest, *targets, show_progress)
    note_reading(certified.dataset)
    note_warnings(certified.certificate.warnings)
    if options.curve:
        write_curve(certified, options.curve, [options.file])
    if options.report:
        write_report(certified, options.report, [options.file])
    _present(certified, options.json)
    return OK if certified.certificate.certified else NOT_MET


def _present(certified: Certified, as_json: bool) -> None:
    certificate, dataset = certified.certificate, certified.dataset
    assert not isinstance(certificate, TriageCertificate)
    scores = shlex.join(filter(None, [dataset.columns.score, *dataset.other_scores]))
    advice = [
        f"{text} Compare them with: --candidates {scores}" if topic == "scores" else text
        for topic, text in hints(certificate, dataset, "selective triage")
    ]
    if as_json:
        for line in (*wording.cautions(certificate), *advice):
            note(line)
        write(to_json(certificate))
        return
    remedy = mend_reversed(dataset.columns)
    switch = f"add {remedy.flags}" if remedy else None
    summary = wording.summary(certificate, dataset.counts, switch)
    handover = ["To use it, save it with --json; `selective rule` then prints it as Python or SQL."]
    say_summary(summary, *advice, wording.assumptions_in_brief(certificate), *handover * certificate.certified)
