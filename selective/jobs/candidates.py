"""The scores or models to compare, each as a dataset."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from selective.core.concerns import Question, concern_of
from selective.core.errors import InputError
from selective.core.reading import ABOUT_THE_BYTES, Columns, Reading
from selective.core.sheet import Unfinished
from selective.inputs.bad_rows import RowFault
from selective.inputs.dataset import Dataset, OpenFile
from selective.inputs.guessing import guess_columns
from selective.inputs.guessing.preview import Preview
from selective.inputs.guessing.spare import require_known_group
from selective.tables.cells import parse_classes
from selective.tables.headers import named_column
from selective.tables.reading import sheets
from selective.tables.source import Source
from selective.wording.numbers import listed

MOST_CANDIDATES = 100
DIRECTIONS = ("lower", "higher")
# Among score columns, the score that the reading itself works out, such as the largest class probability.
AS_READ = "(the score as read)"


def as_rivals(datasets: Mapping[str, Dataset]) -> dict[str, Dataset]:
    """Wherever the candidates come from, this makes them share δ and be measured alike."""
    _require_few(len(datasets))
    return {name: dataset.among(len(datasets)) for name, dataset in datasets.items()}


def score_candidates(
    file: OpenFile, given: Columns, wanted: Sequence[str], directions: Mapping[str, str]
) -> dict[str, Dataset]:
    """A column's direction is its own in `directions`, or else the one in `given`, or else guessed."""
    available = [*file.table.names, AS_READ]
    parts = [part.strip() for item in wanted for part in ([item] if item in available else item.split(","))]

    def column(name: str, keyword: str) -> str:
        return name if name == AS_READ else named_column(name, file.table.names, keyword)

    names = dict.fromkeys(column(part, "candidates") for part in parts)
    lower = {column(name, "directions"): word == "lower" for name, word in directions.items()}
    if strangers := [name for name in lower if name not in names]:
        raise InputError(f"A direction was given for {listed(strangers)}, which is not among the candidates.")
    _require_few(len(names))
    given = as_candidate(given, len(names))
    candidates = {}
    for name in names:
        own = replace(given, score=name, lower_is_better=lower.get(name, given.lower_is_better))
        with _naming("score", name):
            candidates[name] = file.labelled(given if name == AS_READ else own)
    return candidates


def model_candidates(file: OpenFile, given: Columns, column: str) -> dict[str, Dataset]:
    table = file.table
    column = named_column(column, table.names, "model")
    models = parse_classes(table.cells[column])
    if models.blank.any() and (unnamed := models.blank & ~table.blank_rows()).any():
        raise InputError(RowFault(column, "needs a model's name", unnamed).described(table))
    _require_few(len(models.present()))
    if not (file.sheet or file.joined):
        # Split by its outcome, each part would raise some other question first.
        require_known_group(Preview(table), replace(guess_columns(table, given)[0], group=column))
    given = as_candidate(given, len(models.present()))
    candidates = {}
    for name in models.present():
        with _naming("model", name):
            candidates[name] = file.of_model(column, name).labelled(given)
    first = next(iter(candidates.values()))
    # The column picks the rows that the rule answers, as a group's does.
    require_known_group(Preview(table), replace(first.columns, group=column))
    return candidates


def for_further_file(first: Reading, source: Source) -> Reading:
    """Another model's file is read as the first one is: the same sheet, the same rows and the same columns."""
    its_own = ABOUT_THE_BYTES if sheets(source) else (*ABOUT_THE_BYTES, "sheet")
    return first.revised(dict.fromkeys(its_own))


def as_candidate(given: Columns, rivals: int) -> Columns:
    """Bins of one score say nothing about another, so the weights are not held to any candidate's."""
    return replace(given, weight_by_score=False) if rivals > 1 else given


def _require_few(count: int) -> None:
    if not 0 < count <= MOST_CANDIDATES:
        raise InputError(f"That makes {count:,} candidates; from 1 to {MOST_CANDIDATES} can be compared.")


@contextmanager
def _naming(kind: str, name: str) -> Iterator[None]:
    try:
        yield
    except Unfinished:
        raise
    except InputError as error:
        concern = concern_of(error)
        if concern.kind == "same-answers":
            # Other answers would be as wrong for the other candidates.
            concern = replace(concern, remedies=concern.remedies[-1:])
        raise Question.of(replace(concern, text=f"With the {kind} {name!r}: {concern.text}")) from None
