"""The `selective` command."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from selective.cli import apply, certify, check, dashboard, groups, monitor, plan, rule, sample, triage
from selective.cli.arguments import request_from, worded
from selective.cli.output import BAD_INPUT, CLOSED_PIPE, INTERRUPTED, NOT_MET, ReaderGone, note, prepare_streams
from selective.core.concerns import concern_of
from selective.core.errors import InputError
from selective.core.sheet import Unfinished
from selective.version import __version__

# In the order of the help. Each module has `configure(parser)` and `run(options)`.
# If it names its kind of `REQUEST`, the options come with that `request`.
COMMANDS = (dashboard, sample, certify, groups, triage, plan, apply, rule, check, monitor)


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_streams()
    options = _parser().parse_args(arguments)
    request = None
    try:
        if kind := getattr(options.command, "REQUEST", None):
            request = options.request = request_from(options, kind)
        return int(options.command.run(options))
    except InputError as error:
        note(f"selective: {worded(concern_of(error), request)}")
        return NOT_MET if isinstance(error, Unfinished) else BAD_INPUT
    except ReaderGone:
        return CLOSED_PIPE
    except KeyboardInterrupt:
        return INTERRUPTED


class _Store(argparse.Action):
    """Refuses a second file, where argparse would keep the last and drop the other without a word."""

    def __call__(self, parser: argparse.ArgumentParser, namespace: Any, values: Any, flag: str | None = None) -> None:
        if self.type is Path and flag and getattr(namespace, self.dest) is not None:
            parser.error(f"{flag} names one file, and was given twice")
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Store)

    def error(self, message: str) -> NoReturn:
        """One line, where argparse would first print every flag."""
        self.exit(BAD_INPUT, f"{self.prog}: {message}. See {self.prog} --help.\n")


class _Help(argparse.RawDescriptionHelpFormatter):
    def add_usage(
        self, usage: str | None, actions: Iterable[argparse.Action], groups: Any, prefix: str | None = None
    ) -> None:
        """Shows only what must be given, where argparse would list fifty flags before saying anything."""
        needed = [action for action in actions if action.required or not action.option_strings]
        super().add_usage(usage, [*needed, argparse.Action([], "", nargs="?", metavar="options")], [], prefix)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="selective",
        description='Choose and certify the score below which a model says "I don\'t know".',
        epilog="Exit status: 0 done, certified or supported; 3 not certified, not supported or an alarm; 2 bad input.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"selective {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in COMMANDS:
        name = command.__name__.rpartition(".")[2]
        # An abbreviation would stop working once a later flag shared its beginning.
        subparser = commands.add_parser(
            name, help=command.__doc__, description=command.__doc__, allow_abbrev=False, formatter_class=_Help
        )
        command.configure(subparser)
        subparser.set_defaults(command=command)
    return parser
