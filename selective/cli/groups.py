"""Describe each group at the overall threshold."""

import argparse
from dataclasses import asdict

from selective.cli import arguments
from selective.cli.output import NOT_MET, OK, note, note_reading, say, say_json, show_progress, table
from selective.inputs.dataset import open_dataset
from selective.jobs.groups import GroupsRequest, describe_dataset
from selective.wording import checks, numbers

REQUEST = GroupsRequest


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_grouping(parser, "the column that names the groups", required=True)
    parser.add_argument("--threshold", type=float, metavar="T", help="use this one instead of certifying one")
    arguments.add_targets(parser)
    arguments.add_file(parser)


def run(options: argparse.Namespace) -> int:
    request = options.request
    dataset = open_dataset(options.file, request.reading, show_progress)
    note_reading(dataset, request)
    threshold, groups, certificate = describe_dataset(dataset, request.threshold, request.settings)
    if threshold is None:
        note(f"{certificate} Give one with --threshold, or try: selective certify --group")
    if options.json:
        described = {name: asdict(check) for name, check in groups.items()}
        say_json({"threshold": threshold, "groups": described, "warnings": dataset.warnings})
    elif threshold is not None:
        rule = f"At score {numbers.sign(dataset.counts.comparison)} {numbers.exact(threshold)}:"
        say(f"{rule} {checks.groups_above(groups)}", *table(checks.group_rows(groups)), checks.DESCRIPTIVE)
    return NOT_MET if threshold is None else OK
