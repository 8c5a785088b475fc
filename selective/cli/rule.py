"""Print a certificate's rule as Python or SQL."""

import argparse
from pathlib import Path

from selective.cli.output import OK, note_warnings, write
from selective.core.concerns import Concern
from selective.export.certificate_json import read_certificate
from selective.jobs.scope import left_to_the_caller
from selective.rules.code import DIALECTS, LANGUAGES, write_rule
from selective.rules.rule import rule_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("certificate", type=Path, metavar="CERTIFICATE", help="from certify --json or triage --json")
    parser.add_argument("--language", type=str.lower, choices=list(LANGUAGES), required=True)
    parser.add_argument("--dialect", type=str.lower, metavar="NAME", help=f"of SQL: {', '.join(DIALECTS)}")
    parser.add_argument(
        "--any-scale", action="store_true", help="answer scores however far from the certificate's range"
    )


def run(options: argparse.Namespace) -> int:
    certificate = read_certificate(options.certificate)
    code = write_rule(rule_of(certificate, options.any_scale), options.language, options.dialect)
    note_warnings(map(Concern, left_to_the_caller(certificate)), None)
    write(code.rstrip("\n") + "\n")
    return OK
