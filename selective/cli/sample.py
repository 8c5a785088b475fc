"""Draw a random sheet of rows to label, from a pool that has only scores."""

import argparse
import shlex
from dataclasses import asdict
from pathlib import Path

from selective.cli import arguments
from selective.cli.output import OK, input_paths, note, note_warnings, say, say_json, show_progress, writing_files
from selective.core.reading import OPTIONS
from selective.jobs.sample import SampleRequest, draw_sheet
from selective.tables.source import Source
from selective.wording.applied import escaped

REQUEST = SampleRequest
_OFFERED = [name for name, option in OPTIONS.items() if option.topic not in ("collection", "groups")]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, required=True, metavar="SHEET", help="a .csv, .tsv or .parquet file")
    parser.add_argument("--budget", type=int, metavar="B", help="how many rows can be labelled")
    parser.add_argument("--rounds", type=int, metavar="K", help="rounds of labelling, to stop early (1)")
    parser.add_argument(
        "--top", type=float, metavar="S", help="draw from this share of the best scores only, such as 0.5"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same sheet (a new one)")
    parser.add_argument(
        "--after", type=Path, metavar="LABELLED", help="go on from rows that were refused, in four rounds"
    )
    watching = parser.add_argument_group("to monitor a certificate in use")
    watching.add_argument("--certificate", type=Path, metavar="JSON", help="draw only from the rows that it answers")
    arguments.add_for_new_rows(watching)
    arguments.add_exact_cells(parser)
    arguments.add_file(parser, [*_OFFERED, "credit", "loss"], "POOL")


def run(options: argparse.Namespace) -> int:
    sheet = draw_sheet(options.request, Source.of(options.file, streamed=True), show_progress)
    with writing_files():
        changed = sheet.to_path(options.output, options.exact_cells, input_paths(options))
    note(" ".join(sheet.notes))
    note_warnings(sheet.concerns, options.request)
    if options.json:
        say_json(asdict(sheet.design) | {"warnings": [concern.text for concern in sheet.concerns]})
    else:
        escapes = [escaped(changed, "add --exact-cells")] if changed else []
        drawn, how_to_label = sheet.sentences
        say(drawn, *escapes, how_to_label, _next_command(options.output, options.certificate))
    return OK


def _next_command(sheet: Path, certificate: Path | None) -> str:
    if certificate is None:
        return f"Then run: selective certify {shlex.quote(str(sheet))}"
    command = shlex.join(["selective", "monitor", str(sheet), "--certificate", str(certificate)])
    return f"Then run, with all the earlier sheets too: {command}"
