"""Choose a threshold whose FDR is certified."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from selective.cli import arguments
from selective.cli.output import (
    NOT_MET,
    input_paths,
    note,
    note_reading,
    say,
    say_summary,
    show_progress,
    status_of,
    write,
    write_any_report,
    writing_files,
)
from selective.core.certifying import before_any_round
from selective.core.concerns import Remedy
from selective.core.errors import InputError
from selective.core.kinds import PROMISE_KINDS, AnyFdrCertificate
from selective.core.results import summarize
from selective.core.sheet import Unfinished
from selective.export.certificate_json import to_json
from selective.export.csv_text import curve_csv
from selective.export.files import REPORT_SUFFIXES, replacing, require_distinct, require_suffix
from selective.jobs.advice import advice_on
from selective.jobs.certify import Certified, CertifyRequest, certify_data
from selective.wording import certificates as wording
from selective.wording.refusals import advice

REQUEST = CertifyRequest
_EXAMPLES = """examples:
  selective certify scores.csv --epsilon 0.05
  selective certify scores.csv --json --report report.html > certificate.json
  selective certify scores.csv --group topic --promise overall

Most files need only the first few options. The columns are guessed, and it asks
when in doubt, naming the flag to add."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = f"{__doc__}\n\n{_EXAMPLES}"
    arguments.add_targets(parser)
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="also write a self-contained report")
    groups = parser.add_argument_group("a threshold for each group")
    arguments.add_grouping(groups, "the column that names the groups")
    groups.add_argument(
        "--promise", choices=PROMISE_KINDS, help="epsilon holds in each group (the default), or overall"
    )
    several = parser.add_argument_group("the best of several scores or models")
    several.add_argument("--candidates", nargs="+", metavar="COLUMN", help="compare these scores")
    several.add_argument("--predictions", nargs="+", metavar="COLUMN", help="each candidate's own answers")
    several.add_argument("--outcomes", nargs="+", metavar="COLUMN", help="or each one's own grades")
    several.add_argument("--model", metavar="COLUMN", help="compare the models that this column names")
    arguments.add_pairs(several, "directions", "which values of a candidate are better")
    costs = parser.add_argument_group("costs, in place of --epsilon")
    costs.add_argument("--cost-wrong", type=float, metavar="W", help="of a wrong answer")
    costs.add_argument("--cost-review", type=float, metavar="R", help="of sending a row to a person")
    further = parser.add_argument_group("pipelines and further output")
    arguments.add_for_pipelines(further, note=True)
    further.add_argument("--curve", type=Path, metavar="OUT.csv", help="also write the FDR curve")
    arguments.add_file(parser)


def run(options: argparse.Namespace) -> int:
    require_distinct([options.report, options.curve])
    require_suffix(options.report, "a report", *REPORT_SUFFIXES)
    require_suffix(options.curve, "a curve", ".csv")
    if options.curve and options.request.reading.columns.grouped:
        raise InputError("--curve describes one threshold for all rows; leave out the grouping.")
    try:
        certified = certify_data(options.request, options.file, show_progress)
    except Unfinished as unfinished:
        if options.json:
            write(to_json(before_any_round(options.request.kind, unfinished.design, *options.request.settings)))
        (note if options.json else say)(str(unfinished))
        return NOT_MET
    certified = certified.with_note(options.note)
    note_reading(certified.dataset, options.request)
    if options.curve:
        with writing_files(), replacing(options.curve, input_paths(options)) as file:
            file.write(curve_csv(certified.dataset.sample, *certified.certificate.tests))
    write_any_report(certified, options)
    _present(certified, options)
    return status_of(certified.certificate.certified, certified.certificate.coverage, options)


def _present(certified: Certified[AnyFdrCertificate], options: argparse.Namespace) -> None:
    """The cause and the next step come straight after the verdict, and any detail after the figures."""
    certificate = certified.certificate
    first, later = [], list(_pointers(certified))
    if found := advice(certificate, certified.dataset.counts):
        first = list(filter(None, [found.cause, found.step, _as_command(found.remedy, options)]))
        later = [*found.details, *later]
    if options.json:
        for line in (*first, *wording.cautions(certificate), *later):
            note(line)
        write(to_json(certificate))
        return
    summary = summarize(certificate, certified.dataset.counts)
    later.append(wording.assumptions_in_brief(certificate))
    if certificate.certified:
        later.append("To use it, save it with --json; `selective rule` then prints it as Python or SQL.")
    say_summary(summary._replace(notes=[*first, *wording.cautions(certificate)]), *later)


def _as_command(remedy: Remedy | None, options: argparse.Namespace) -> str | None:
    if remedy is None:
        return None
    changes = remedy.changes
    if not changes.keys() & {"after", "budget"}:
        return f"  {remedy.title}: {arguments.as_flags(changes)}"
    if "after" in changes:
        reading = options.request.reading.revised({"group": None, "group_by_prediction": None})
        changes = {"after": str(options.file)} | reading.keywords
    return f"  {remedy.title}: selective sample POOL {arguments.as_flags(changes)} --output more.csv"


def _pointers(certified: Certified[AnyFdrCertificate]) -> Iterator[str]:
    dataset = certified.dataset
    for topic, text in advice_on(certified, "selective triage"):
        yield text
        if topic == "groups":
            yield f"  Try it: {arguments.as_flags({'group': dataset.telling_column, 'promise': 'overall'})}"
        elif topic == "scores":
            scores = tuple(filter(None, [dataset.columns.score, *dataset.other_scores]))
            yield f"  Compare them: {arguments.as_flags({'candidates': scores})}"
