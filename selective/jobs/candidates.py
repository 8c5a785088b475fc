"""The scores or models to compare, each as a dataset."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from selective.core.classes import same_class
from selective.core.concerns import Question, Remedy, concern_of, settled_by, supply
from selective.core.errors import InputError
from selective.core.reading import ABOUT_THE_BYTES, GRADE_ROLES, Columns, Reading
from selective.core.sheet import Unfinished
from selective.inputs.bad_rows import RowFault
from selective.inputs.dataset import Dataset, dataset_of
from selective.inputs.guessing import guess_columns
from selective.inputs.guessing.pairs import suggested_pairs, unpaired
from selective.inputs.guessing.preview import Preview
from selective.inputs.guessing.spare import require_known_group
from selective.inputs.open_file import OpenFile
from selective.tables import names
from selective.tables.cells import parse_classes
from selective.tables.headers import named_column
from selective.tables.reading import sheets
from selective.tables.source import Source
from selective.tables.table import Table
from selective.wording.numbers import listed, plural

MOST_CANDIDATES = 100
DIRECTIONS = ("lower", "higher")
# Among score columns, the score that the reading itself works out, such as the largest class probability.
AS_READ = "(the score as read)"


# A candidate is read only when its turn comes, since all of them together can take many times the file's memory.
Entrants = Mapping[str, Callable[[], Dataset]]


@dataclass(frozen=True, kw_only=True)
class Lineup:
    """A candidate is a score with its own outcome: one of several columns, of several stacked models, or both."""

    candidates: Sequence[str] | None = None
    # For any of those, whether "lower" or "higher" is better.
    directions: Mapping[str, str] | None = None
    # With models side by side: each candidate's own answers, and its own grades.
    predictions: Sequence[str] | None = None
    outcomes: Sequence[str] | None = None
    # The column that names the stacked models.
    model: str | None = None

    @property
    def compares(self) -> bool:
        return self.candidates is not None or bool(self.model)

    def require_fitting(self, columns: Columns) -> None:
        if self.compares and columns.grouped:
            raise InputError("Candidates are compared with one threshold each, so leave out the grouping.")
        if self.candidates is not None and columns.score:
            raise Question("The candidates are the scores.", Remedy("Name no other", {"score": None}))
        if self.directions and self.candidates is None:
            lower = Remedy("If lower is better in the one score", {"lower_is_better": True, "directions": None})
            raise Question("Directions are for candidates.", supply("candidates", "Name them"), lower)
        if not set((self.directions or {}).values()) <= set(DIRECTIONS):
            raise InputError('A direction is "lower" or "higher", whichever is better.')
        if (self.predictions or self.outcomes) and self.candidates is None:
            raise Question("Predictions and outcomes are paired with candidates.", supply("candidates", "Name them"))
        shared = ["prediction"] if self.predictions else []
        shared += GRADE_ROLES if self.outcomes else ()
        if named := columns.named(*shared):
            raise Question("Each candidate has its own answers.", Remedy("Name no others", dict.fromkeys(named)))


def entrants_in(file: OpenFile, given: Columns, lineup: Lineup) -> Entrants:
    scores = {} if lineup.candidates is None else _scores(file, given, lineup)
    if file.labels:
        file.labels.require_the_models(file.table, [lineup.model])
    column = lineup.model and named_column(lineup.model, file.table.names, "model")
    models = _models(file, column) if column else []
    count = max(len(models), 1) * max(len(scores), 1)
    require_few(count if models or scores else 0)
    if column and not file.labels:
        # Split by its outcome, each part would raise some other question first.
        _require_known(file.table, column, guess_columns(file.table, next(iter(scores.values()), given))[0])

    def read(model: str | None, score: str | None) -> Dataset:
        own = as_candidate(given if score is None else scores[score], count)
        with _naming({"model": model, "score": score}):
            part = file.of_model(column, model) if column and model else file
            dataset = dataset_of(_without_others_answers(part, own, lineup), own)
        if column:
            _require_known(dataset.table, column, dataset.columns)
            if "shared-ids" in dataset.columns.assume and not dataset.columns.compares_labels:
                raise InputError(
                    f"One grade cannot serve several models. Add {column!r} to the labels, to say whose it is."
                )
        if lineup.predictions and not (lineup.outcomes or dataset.columns.compares_labels):
            _require_same_answers(part.table, [each.prediction or "" for each in scores.values()], dataset.columns)
        return dataset

    pairs = itertools.product(models or (None,), scores or (None,))
    return {": ".join(filter(None, pair)): partial(read, *pair) for pair in pairs}


def _scores(file: OpenFile, given: Columns, lineup: Lineup) -> dict[str, Columns]:
    """Each score's reading. Its direction is its own in the lineup, or else the one in `given`, or else guessed."""
    table = file.whole
    available = [*table.names, AS_READ]

    def column(name: str, keyword: str) -> str:
        return name if name == AS_READ else named_column(name, table.names, keyword)

    def several(keyword: str) -> list[str]:
        wanted = getattr(lineup, keyword) or ()
        items = [wanted] if isinstance(wanted, str) else wanted
        return [
            column(part.strip(), keyword)
            for item in items
            for part in ([item] if item in available else item.split(","))
        ]

    scores, predictions, outcomes = map(several, ("candidates", "predictions", "outcomes"))
    for keyword, partners in (("predictions", predictions), ("outcomes", outcomes)):
        if partners and not len(partners) == len(scores) == len(set(scores)):
            raise InputError(
                f"There are {len(set(scores))} candidates and {len(partners)} {keyword}. Each needs one, in the same "
                "order."
            )
    lower = {column(name, "directions"): word == "lower" for name, word in (lineup.directions or {}).items()}
    if strangers := [name for name in lower if name not in scores]:
        raise InputError(f"A direction was given for {listed(strangers)}, which is not among the candidates.")
    preview = Preview(table)
    doubted = None if predictions or outcomes else unpaired(preview, list(dict.fromkeys(scores)), given)
    settled_by(given.assume, [doubted])
    predictions = predictions or (list(suggested_pairs(preview, scores).get("predictions", ())) if outcomes else [])
    is_credit = any(map(preview.is_fractional, outcomes))
    found = {}
    for score, prediction, outcome in itertools.zip_longest(scores, predictions, outcomes):
        own: dict[str, Any] = {"prediction": prediction} if prediction else {}
        if outcome:
            roles = ("credit", "loss") if is_credit else ("correct", "wrong")
            own[roles[names.wrong(outcome) > 0]] = outcome
        if score != AS_READ:
            own |= {"score": score, "lower_is_better": lower.get(score, given.lower_is_better)}
        found[score] = replace(given, **own)
    return found


def _without_others_answers(file: OpenFile, own: Columns, lineup: Lineup) -> OpenFile:
    """A candidate with a grade of its own must not be given some other model's answers by a guess."""
    if not lineup.outcomes or own.prediction:
        return file
    others = [
        name for name in file.table.names if names.prediction(name) and name not in own.used and name != lineup.model
    ]
    return replace(file, table=file.table.without(others))


def _models(file: OpenFile, column: str) -> list[str]:
    table = file.table
    models = parse_classes(table.cells[column])
    if models.blank.any() and (unnamed := models.blank & ~table.blank_rows()).any():
        raise InputError(RowFault(column, "needs a model's name", unnamed).described(table))
    return models.present()


def _require_known(table: Table, column: str, columns: Columns) -> None:
    """The column of models picks the rows that the rule answers, as a group's does."""
    require_known_group(Preview(table), replace(columns, group=column))


def _require_same_answers(table: Table, predictions: Sequence[str], columns: Columns) -> None:
    first, *others = (parse_classes(table.cells[name]) for name in predictions)
    differing = int(np.any([~same_class(first, other) for other in others], axis=0).sum())
    if differing:
        raise Question(
            f"One grade, {columns.outcome!r}, cannot serve models whose answers differ, as these do on "
            f"{plural(differing, 'row')}. Each needs a grade of its own, or the file needs the true label.",
            supply("outcomes", "Name each one's grades"),
            supply("label", "Name the true label"),
        )


def for_further_file(first: Reading, source: Source) -> Reading:
    """Another model's file is read as the first one is: the same sheet, the same rows and the same columns."""
    its_own = ABOUT_THE_BYTES if sheets(source) else (*ABOUT_THE_BYTES, "sheet")
    return first.revised(dict.fromkeys(its_own))


def as_candidate(given: Columns, rivals: int) -> Columns:
    """Bins of one score say nothing about another, so the weights are not held to any candidate's."""
    return replace(given, weight_by_score=False) if rivals > 1 else given


def require_few(count: int) -> None:
    if not 0 < count <= MOST_CANDIDATES:
        raise InputError(f"That makes {count:,} candidates; from 1 to {MOST_CANDIDATES} can be compared.")


@contextmanager
def _naming(parts: Mapping[str, str | None]) -> Iterator[None]:
    try:
        yield
    except Unfinished:
        raise
    except InputError as error:
        concern = concern_of(error)
        if concern.kind == "same-answers":
            # Other answers would be as wrong for the other candidates.
            concern = replace(concern, remedies=concern.remedies[-1:])
        which = " and ".join(f"the {kind} {name!r}" for kind, name in parts.items() if name)
        raise Question.of(replace(concern, text=f"With {which}: {concern.text}")) from None
