"""Add `accepted` and the answer or IDK, or a triage `decision`, to unlabelled rows."""

import argparse
from dataclasses import asdict
from pathlib import Path

from selective.cli import arguments
from selective.cli.output import (
    NOT_MET,
    OK,
    input_paths,
    note,
    note_warnings,
    say,
    say_json,
    show_progress,
    writing_files,
)
from selective.core.reading import FileOptions
from selective.export.certificate_json import read_certificate
from selective.jobs.apply import Application, ApplyRequest
from selective.tables.source import Source
from selective.wording.applied import escaped

REQUEST = ApplyRequest
_ABOUT_THE_ROWS = ["score", "prediction", "probabilities", "logits", "classes", "assume"]
_ABOUT_THE_ROWS += [name for name in vars(FileOptions()) if name not in ("labels", "on")]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("certificate", type=Path, metavar="CERTIFICATE", help="from certify --json or triage --json")
    parser.add_argument(
        "--output", type=Path, required=True, metavar="OUT", help="a .csv, .tsv, .parquet or .jsonl file"
    )
    arguments.add_for_new_rows(parser)
    parser.add_argument("--earlier", choices=["replace", "keep"], help="the decisions of an earlier run in FILE (ask)")
    arguments.add_exact_cells(parser)
    arguments.add_file(parser, _ABOUT_THE_ROWS)


def run(options: argparse.Namespace) -> int:
    certificate = read_certificate(options.certificate)
    application = Application(options.request, certificate, Source.of(options.file, streamed=True), show_progress)
    with writing_files():
        applied = application.to_path(options.output, options.exact_cells, input_paths(options), [options.certificate])
    for line in application.notes:
        note(line)
    note_warnings(application.concerns, options.request)
    if options.json:
        say_json(asdict(applied))
    else:
        escapes = [escaped(applied.escaped_cells, "add --exact-cells")] if applied.escaped_cells else []
        say(str(applied), f"Wrote {options.output}.", *escapes)
    return NOT_MET if applied.off_scale else OK
