"""What the commands print. Results go to standard output, and everything else to standard error."""

import argparse
import io
import json
import os
import re
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from selective.cli.arguments import worded
from selective.core.concerns import Concern
from selective.core.errors import InputError
from selective.core.kinds import AnyCertificate
from selective.core.results import Summary
from selective.inputs.dataset import Dataset
from selective.inputs.description import describe, first_rows
from selective.jobs.certify import Certified
from selective.jobs.request import Request
from selective.wording import numbers

OK, BAD_INPUT, NOT_MET = 0, 2, 3
# As a shell reports a process that SIGINT or SIGPIPE ended.
INTERRUPTED, CLOSED_PIPE = 130, 141


class ReaderGone(Exception):
    """Standard output is a pipe whose other end was closed, as `head` does."""


def prepare_streams() -> None:
    """Pipes and files get UTF-8. A console keeps its own encoding, and must not end the run for lack of an ε."""
    # Without a buffer, as under PYTHONUNBUFFERED, a write that only partly succeeds passes unnoticed.
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        sys.stdout = open(sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, closefd=False)  # noqa: SIM115
    # If it is closed, `print` would take standard output instead.
    sys.stderr = sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def _harmless(text: str) -> str:
    """A cell's control characters must not drive the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def write(text: str) -> None:
    """Writes the text to standard output, exactly as it is."""
    if sys.stdout is None:
        raise InputError("Cannot write the result: standard output is closed.")
    try:
        print(text, end="", flush=True)
    except OSError as error:
        # Python flushes again on exit, which must find somewhere to write.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise ReaderGone from None
        raise InputError(f"Cannot write the result: {error.strerror}.") from None


def say(*lines: str) -> None:
    write(_harmless("\n".join(lines)) + "\n")


def say_json(document: Any) -> None:
    write(json.dumps(document, indent=2, allow_nan=False) + "\n")


def say_summary(summary: Summary, *closing: str) -> None:
    rows = ["", *table(summary.table), ""] if summary.table else []
    say(summary.sentence, *summary.notes, *aligned(summary.figures), *rows, *closing)


def note(text: str, end: str = "\n") -> None:
    with suppress(OSError):
        print(_harmless(text), end=end, file=sys.stderr, flush=True)


def note_reading(dataset: Dataset, request: Request) -> None:
    """Say how the file was read, and what may be wrong with that."""
    rows = [] if dataset.for_triage else aligned(first_rows(dataset, 3))
    note("\n".join([describe(dataset), *rows]))
    note_warnings(dataset.concerns, request)


def note_warnings(concerns: Iterable[Concern], request: Request | None) -> None:
    for concern in concerns:
        note(f"Warning: {worded(concern, request)}")


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def table(rows: Sequence[dict[str, str]]) -> list[str]:
    return aligned([list(rows[0]), *(list(row.values()) for row in rows)]) if rows else []


def show_progress(share: float) -> None:
    """A small file is read in one step, and shows nothing."""
    if sys.stderr.isatty():
        note(f"Reading… {share:.0%}" if share < 1 else " " * 14, end="\r")


@contextmanager
def writing_files() -> Iterator[None]:
    """A signal that ends the process runs no `finally`, and would leave a half-written file. This lets it unwind."""
    received = []

    def unwind(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    ending = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    unhandled = [number for number in ending if signal.getsignal(number) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


def input_paths(options: argparse.Namespace) -> list[Path]:
    """The files of rows that the command reads."""
    named = [options.file, getattr(options, "after", None), *(getattr(options, "labels", None) or ())]
    return [Path(path) for path in named if path]


def write_any_report(certified: Certified[AnyCertificate], options: argparse.Namespace) -> None:
    if options.report:
        from selective.jobs.report import write_report

        with writing_files():
            write_report(certified, options.report, input_paths(options))


def status_of(passed: bool, coverage: float, options: argparse.Namespace) -> int:
    if passed and coverage < (options.min_coverage or 0):
        note(
            f"The coverage, {numbers.percent_down(coverage)}, is below the {numbers.setting(options.min_coverage)} "
            "asked for."
        )
        return NOT_MET
    return OK if passed else NOT_MET
