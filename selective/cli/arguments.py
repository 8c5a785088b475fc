"""The command line's side of a request: a flag for each keyword, and remedies worded as flags."""

import argparse
import shlex
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, get_origin

from selective.core.concerns import UNLABELLED, Concern, with_remedies
from selective.core.conditions import as_typed, parse_conditions
from selective.core.methods import METHODS
from selective.core.reading import ADDING_UP, OPTIONS, Topic, parse_pairs
from selective.export.certificate_json import read_certificate
from selective.inputs.grades import is_right
from selective.jobs.candidates import DIRECTIONS
from selective.jobs.request import Request
from selective.tables.delimited import SEPARATORS
from selective.tables.recognition import FORMATS
from selective.wording import sheets

_TITLES: dict[Topic, str] = {
    "output": "the model's output (guessed unless given)",
    "outcome": "what was right (guessed unless given)",
    "classes": "classes, grades and bad rows",
    "collection": "other evidence than independent rows, each right or wrong",
    "doubts": "doubts",
    "records": "the records",
    "text": "the file (guessed unless given)",
}
# A flag that gives one pair at a time is singular.
_SINGULAR = {"grades": "grade", "fields": "field", "directions": "direction"}
_OPPOSITES = {"lower_is_better": "--higher-is-better", "ignore_case": "--match-case"}
_FORMS = {name: option.form for name, option in OPTIONS.items()} | {"directions": "COLUMN=lower|higher"}
_FORMS |= dict.fromkeys(("candidates", "predictions", "outcomes", "model", "time"), "COLUMN")
_FORMS |= {"budget": "B", "audit_rate": "A", "label_delay": "DAYS", "date_format": "FORMAT"}
_MEANINGS: dict[str, Callable[[str], Any]] = {
    "grades": lambda word: is_right(word, False, {}),
    "directions": dict(zip(DIRECTIONS, DIRECTIONS, strict=True)).get,
}
_PAIRS = [name for name, form in _FORMS.items() if "=" in form]


def flag(name: str) -> str:
    return f"--{_SINGULAR.get(name, name).replace('_', '-')}"


def add_targets(parser: argparse.ArgumentParser, method: bool = True) -> None:
    parser.add_argument("--epsilon", type=float, metavar="E", help="target FDR (0.05)")
    parser.add_argument("--delta", type=float, metavar="D", help="failure probability (0.05)")
    if method:
        parser.add_argument("--method", choices=list(METHODS), help="how to search (sgr; walk for other evidence)")


def add_file(
    parser: argparse.ArgumentParser, offered: Collection[str] = OPTIONS, name: str = "FILE", several: bool = False
) -> None:
    parser.add_argument("file", type=Path, nargs="+" if several else None, metavar=name, help=FORMATS)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    for topic, title in _TITLES.items():
        group = parser.add_argument_group(title)
        for option in offered:
            if OPTIONS[option].topic == topic:
                add_option(group, option)


def add_option(group: Any, name: str, about: str | None = None) -> None:
    kind = OPTIONS[name].type
    about = about or OPTIONS[name].about
    if name in _OPPOSITES or kind is bool:
        group.add_argument(flag(name), action="store_const", const=True, help=about)
        if name in _OPPOSITES:
            group.add_argument(_OPPOSITES[name], dest=name, action="store_const", const=False, help="the opposite")
    elif name in _PAIRS or name in ADDING_UP:
        add_pairs(group, name, about)
    elif name == "labels":
        group.add_argument(flag(name), action="extend", nargs="+", metavar=_FORMS[name], help=about)
    elif name == "separator":
        group.add_argument(flag(name), type=lambda word: SEPARATORS.get(word, word), help=", ".join(SEPARATORS))
    else:
        parse = {int | None: int, float | None: float}.get(kind, str)
        several = "+" if get_origin(kind) is tuple else None
        group.add_argument(flag(name), type=parse, nargs=several, metavar=_FORMS[name], help=about)


def add_pairs(group: Any, name: str, about: str) -> None:
    group.add_argument(flag(name), dest=name, action="append", metavar=_FORMS[name], help=about)


def add_grouping(parser: Any, purpose: str, required: bool = False) -> None:
    either = parser.add_mutually_exclusive_group(required=required)
    add_option(either, "group", purpose)
    add_option(either, "group_by_prediction")


def add_for_pipelines(parser: Any, note: bool) -> None:
    parser.add_argument("--min-coverage", type=share, metavar="X", help="exit 3 if less than this share is answered")
    if note:
        parser.add_argument("--note", metavar="TEXT", help="kept with the certificate, such as the model's version")


def share(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1:
        raise argparse.ArgumentTypeError(f"give a share from 0 to 1 (0.6 means 60 percent), not {text}")
    return value


def add_audit_rate(parser: argparse.ArgumentParser) -> None:
    about = "for triage: this share of the rows called negative was labelled, and all the others"
    parser.add_argument("--audit-rate", type=float, metavar="A", help=about)


def add_exact_cells(parser: argparse.ArgumentParser) -> None:
    about = "put no apostrophe before text that a spreadsheet would run"
    parser.add_argument("--exact-cells", action="store_true", help=about)


def add_for_new_rows(parser: Any) -> None:
    parser.add_argument("--any-scale", action="store_true", help="use scores however far from the certificate's range")
    add_option(parser, "group", "the groups' column, if it was renamed since the certificate")


def request_from(options: argparse.Namespace, kind: type[Request]) -> Request:
    given: dict[str, Any] = {name: getattr(options, name, None) for name in (*OPTIONS, *kind.own_keywords())}
    for name in _PAIRS:
        texts, form = given.get(name), f"{flag(name)} {_FORMS[name]}"
        if texts and name == "where":
            given[name] = parse_conditions(texts, form)
        elif texts:
            given[name] = parse_pairs(texts, form, _MEANINGS.get(name))
    if given.get("certificate"):
        given["certificate"] = read_certificate(given["certificate"])
    given["assume"] = [kind for text in given["assume"] or () for kind in text.split(",")]
    if len(given["classes"] or ()) == 1:
        given["classes"] = given["classes"][0].split(",")
    return kind.of(given)


def worded(concern: Concern, request: Request | None) -> str:
    text = with_remedies(request.usable(concern) if request else concern, as_flags)
    if concern.kind == UNLABELLED:
        text += f"\n  {sheets.IF_UNLABELLED}: selective sample FILE --budget 500 --output sheet.csv"
    return text


def as_flags(changes: Mapping[str, Any]) -> str:
    words = " ".join(word for name, value in changes.items() for word in _words(name, value))
    withdrawn = " or ".join(flag(name) for name, value in changes.items() if value is None or value == ())
    if not withdrawn:
        return words
    return f"{words} (without {withdrawn})" if words else f"leave out {withdrawn}"


def _words(name: str, value: Any) -> Iterator[str]:
    if value is ...:
        yield f"{flag(name)} {_FORMS.get(name, 'X')}"
    elif isinstance(value, bool):
        yield flag(name) if value else _OPPOSITES[name]
    elif isinstance(value, dict):
        for key, item in value.items():
            meaning = ("correct" if item else "wrong") if name == "grades" else item
            yield from _words(name, as_typed(key, item) if name == "where" else f"{key}={meaning}")
    elif name in ADDING_UP and isinstance(value, tuple):
        for item in value:
            yield from _words(name, item)
    elif value is not None and value != ():
        items = value if isinstance(value, tuple | list) else [f"{value:g}" if isinstance(value, float) else str(value)]
        # On its own, a value with a dash in front would be taken for a flag.
        dashed = any(item.startswith("-") for item in items)
        yield shlex.join([f"{flag(name)}={','.join(items)}"] if dashed else [flag(name), *items])
