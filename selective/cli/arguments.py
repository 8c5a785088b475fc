"""The flags that several commands share, and the reading of the file that they describe."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from selective.cli.output import note_reading, note_warnings, show_progress
from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON
from selective.core.methods import METHODS
from selective.inputs.columns import Columns
from selective.inputs.dataset import Dataset
from selective.inputs.grades import is_right
from selective.jobs.opening import Reading, open_dataset
from selective.tables.delimited import SEPARATORS
from selective.tables.recognition import FORMATS
from selective.tables.source import FileOptions


def add_targets(parser: argparse.ArgumentParser, method: bool = True) -> None:
    parser.add_argument("--epsilon", type=float, default=DEFAULT_EPSILON, metavar="E", help="target FDR (0.05)")
    parser.add_argument("--delta", type=float, default=DEFAULT_DELTA, metavar="D", help="failure probability (0.05)")
    if method:
        parser.add_argument("--method", choices=list(METHODS), help="how to search (sgr; walk for other evidence)")


def add_file(parser: argparse.ArgumentParser, labelled: bool = True) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=FORMATS)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    _add_output(parser.add_argument_group("the model's output (guessed unless given)"), labelled)
    if labelled:
        _add_outcome(parser.add_argument_group("what was right (guessed unless given)"))
        _add_evidence(parser.add_argument_group("other evidence than independent rows, each right or wrong"))
    group = parser.add_argument_group("the records")
    add_pairs(group, "--where", "COLUMN=VALUE", "keep only these rows")
    add_pairs(
        group, "--field", "NAME=EXPRESSION", "make a column with JMESPath, as in 'm=avg(logprobs)'", dest="fields"
    )
    group.add_argument("--rows", metavar="EXPRESSION", help="where a JSON document keeps its records, in JMESPath")
    group = parser.add_argument_group("the file (guessed unless given)")
    group.add_argument("--sheet", metavar="NAME", help="of a workbook")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    group.add_argument(
        "--separator", type=lambda name: SEPARATORS.get(name, name), metavar="NAME", help=", ".join(SEPARATORS)
    )
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    group.add_argument("--header-line", type=int, metavar="N", help="the line with the column names; 0 for none")


def _add_output(group: Any, labelled: bool) -> None:
    group.add_argument("--score", metavar="COLUMN", help="the confidence or uncertainty")
    group.add_argument("--prediction", metavar="COLUMN", help="the predicted class")
    several = {"nargs": "+", "metavar": "COLUMN"}
    group.add_argument("--probabilities", **several, help="one per class ('p_*' works), or the positive class's")
    group.add_argument("--logits", **several, help="the same, before a softmax")
    group.add_argument("--classes", nargs="+", metavar="CLASS", help="the class of each of those columns")
    if labelled:
        _add_either(
            group, "lower_is_better", ("--lower-is-better", "the score is an uncertainty"), "--higher-is-better"
        )
        group.add_argument("--positive-class", metavar="CLASS", help="the class that a single probability is for")
        group.add_argument("--positive-only", action="store_true", help="answer only that class: certifies precision")


def _add_outcome(group: Any) -> None:
    group.add_argument("--correct", metavar="COLUMN", help="marks right answers")
    group.add_argument("--wrong", metavar="COLUMN", help="marks errors")
    add_pairs(
        group, "--grade", "VALUE=correct|wrong", "define a grade", lambda word: is_right(word, False, {}), "grades"
    )
    group.add_argument("--label", metavar="COLUMN", help="the true class")
    _add_either(group, "ignore_case", ("--ignore-case", "Cat and cat are one class"), "--match-case")
    add_pairs(group, "--same-class", "A=B", "two spellings of one class")
    group.add_argument("--count", metavar="COLUMN", help="how many examples each row stands for")
    group.add_argument("--errors", metavar="COLUMN", help="how many of those were wrong")
    group.add_argument("--correct-count", metavar="COLUMN", help="or how many were right")
    group.add_argument("--skip-bad-rows", action="store_true", help="leave out unusable rows, and count them")


def _add_evidence(group: Any) -> None:
    group.add_argument("--credit", metavar="COLUMN", help="grades from 0 (wrong) to 1 (right)")
    group.add_argument("--loss", metavar="COLUMN", help="the same from 0 (right) to 1 (wrong)")
    group.add_argument("--weight", metavar="COLUMN", help="1 / each row's chance of being sampled")
    group.add_argument("--weight-by-score", action="store_true", help="the rows were sampled by bins of the score")
    group.add_argument("--max-weight", type=float, metavar="X", help="the largest weight possible (the file's)")
    group.add_argument("--cluster", metavar="COLUMN", help="the document, patient or question of each row")
    group.add_argument("--max-cluster-size", type=float, metavar="X", help="the largest cluster possible (the file's)")
    group.add_argument("--judge", metavar="COLUMN", help="a model's grade on every row; true grades may be blank")


def _add_either(group: Any, name: str, yes: tuple[str, str], no: str) -> None:
    group.add_argument(yes[0], dest=name, action="store_const", const=True, help=yes[1])
    group.add_argument(no, dest=name, action="store_const", const=False, help="the opposite")


def add_grouping(parser: argparse.ArgumentParser, purpose: str, required: bool = False) -> Any:
    """Returns the set of flags that exclude one another."""
    either = parser.add_mutually_exclusive_group(required=required)
    either.add_argument("--group", metavar="COLUMN", help=purpose)
    either.add_argument("--group-by-prediction", action="store_true", help="the same, by predicted class")
    return either


def add_pairs(
    group: Any, flag: str, form: str, about: str, meaning: Callable[[str], Any] | None = None, dest: str | None = None
) -> None:
    """A flag that may be repeated, and gathers a dict. `meaning` reads a keyword, and gives None for any other word."""

    class Gather(argparse.Action):
        def __call__(self, parser: Any, namespace: Any, text: Any, option: str | None = None) -> None:
            # The side that is free text may hold equals signs of its own.
            key, sign, value = text.rpartition("=") if meaning else text.partition("=")
            value, pairs = meaning(value) if meaning else value, getattr(namespace, self.dest) or {}
            if not sign or value is None:
                raise argparse.ArgumentError(self, f"write {form}, not {text!r}")
            if pairs.get(key, value) != value:
                raise argparse.ArgumentError(self, f"{key!r} is given twice")
            setattr(namespace, self.dest, pairs | {key: value})

    group.add_argument(flag, action=Gather, metavar=form, help=about, dest=dest)


def reading(options: argparse.Namespace) -> Reading:
    names = [field.name for field in (*fields(FileOptions), *fields(Columns))]
    chosen = {name: value for name in names if (value := getattr(options, name, None)) is not None}
    if len(chosen.get("classes", ())) == 1:
        chosen["classes"] = chosen["classes"][0].split(",")
    return Reading.of(chosen)


def read_dataset(options: argparse.Namespace) -> Dataset:
    """Read the file, and say how it was read."""
    dataset = open_dataset(options.file, reading(options), show_progress)
    note_reading(dataset)
    note_warnings(dataset.warnings)
    return dataset
