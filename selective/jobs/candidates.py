"""Compare several scores or models, and certify the one that answers most."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from selective.core.certificate import certify_candidates
from selective.core.errors import InputError
from selective.inputs.bad_rows import RowFault
from selective.inputs.columns import Columns
from selective.inputs.dataset import Dataset
from selective.inputs.guessing.preview import Preview
from selective.inputs.guessing.spare import require_known_group
from selective.jobs.certify import Certified, recorded
from selective.jobs.opening import OpenFile
from selective.tables.cells import parse_classes
from selective.tables.headers import find_column
from selective.tables.source import Question
from selective.wording.numbers import listed

MOST_CANDIDATES = 100
DIRECTIONS = ("lower", "higher")


class Candidate(NamedTuple):
    dataset: Dataset
    # The column that names the models in a stacked file, and this one's name there.
    model: tuple[str, str] | None = None


def score_candidates(
    opened: OpenFile, given: Columns, wanted: Sequence[str], directions: Mapping[str, str]
) -> dict[str, Candidate]:
    """A column's direction is its own in `directions`, or else the one in `given`, or else guessed."""
    if given.score:
        raise InputError("The candidates are the scores, so leave out --score.")
    names = list(dict.fromkeys(_column(opened, name, "candidates") for name in _split(wanted, opened.table.names)))
    if not set(directions.values()) <= set(DIRECTIONS):
        raise InputError('A direction is "lower" or "higher", whichever is better.')
    lower = {_column(opened, name, "direction"): word == "lower" for name, word in directions.items()}
    if strangers := [name for name in lower if name not in names]:
        raise InputError(f"A direction was given for {listed(strangers)}, which is not among the candidates.")
    _require_comparable(given, len(names))
    # Bins of one score say nothing of the weights under another, so each candidate allows for the largest weight.
    given = replace(given, weight_by_score=given.weight_by_score and len(names) == 1)
    candidates = {}
    for name in names:
        own = replace(given, score=name, lower_is_better=lower.get(name, given.lower_is_better))
        with _naming("score", name):
            candidates[name] = Candidate(opened.labelled(own))
    return candidates


def model_candidates(opened: OpenFile, given: Columns, column: str) -> dict[str, Candidate]:
    column, table = _column(opened, column, "model"), opened.table
    models = parse_classes(table.cells[column])
    if models.blank.any() and (unnamed := models.blank & ~table.blank_rows()).any():
        raise InputError(RowFault(column, "needs a model's name", unnamed).described(table))
    _require_comparable(given, len(models.present()))
    candidates = {}
    for name in models.present():
        with _naming("model", name):
            candidates[name] = Candidate(opened.narrowed({column: name}).labelled(given), (column, name))
    # The column picks the rows that the rule answers, as a group's does.
    require_known_group(Preview(table), replace(candidates[name].dataset.columns, group=column))
    return candidates


def certify_best(candidates: Mapping[str, Candidate], epsilon: float, delta: float, method: str | None) -> Certified:
    datasets = {name: candidate.dataset for name, candidate in candidates.items()}
    certificate = certify_candidates({name: each.sample for name, each in datasets.items()}, epsilon, delta, method)
    winner = candidates[certificate.chosen or next(iter(candidates))]
    return Certified(recorded(certificate, *winner), winner.dataset, datasets)


def _split(wanted: Sequence[str], available: Sequence[str]) -> list[str]:
    return [part.strip() for item in wanted for part in ([item] if item in available else item.split(","))]


def _column(opened: OpenFile, name: str, flag: str) -> str:
    if (found := find_column(name, opened.table.names)) is None:
        question = f"There is no column {name!r}. The columns are {listed(opened.table.names)}."
        raise Question(question, f"Name one with --{flag}.")
    return found


def _require_comparable(given: Columns, count: int) -> None:
    if given.grouped:
        raise InputError("Candidates are compared with one threshold each, so leave out the grouping.")
    if not 0 < count <= MOST_CANDIDATES:
        raise InputError(f"That makes {count:,} candidates; from 1 to {MOST_CANDIDATES} can be compared.")


@contextmanager
def _naming(kind: str, name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (f"With the {kind} {name!r}: {error}",)
        raise
