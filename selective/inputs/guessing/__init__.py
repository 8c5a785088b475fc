"""Complete the user's column choices from names and values together, and ask where that leaves doubt."""

from dataclasses import replace

from selective.core.concerns import Concern, Question, no_labels, settled_by
from selective.core.errors import InputError
from selective.core.reading import Columns
from selective.inputs.columns import require_consistent, resolved
from selective.inputs.guessing import shapes
from selective.inputs.guessing.class_columns import with_classes
from selective.inputs.guessing.confirm import confirm
from selective.inputs.guessing.gaps import may_hide_classes, with_gaps
from selective.inputs.guessing.offers import require_no_words
from selective.inputs.guessing.outcome import prediction_candidates, with_counts, with_outcome
from selective.inputs.guessing.output import with_model_output, with_positive_score
from selective.inputs.guessing.preview import Preview
from selective.inputs.guessing.spare import require_known_group
from selective.inputs.guessing.tryout import settle
from selective.inputs.scoring import class_values
from selective.tables import names
from selective.tables.table import Table, is_blank


def guess_columns(table: Table, given: Columns, known: Columns | None = None) -> tuple[Columns, list[Concern]]:
    """Complete choices with the assumptions that they needed, and any warnings.

    `known` adds to `given` what the file says of itself. That overrules no question, as the user's word does.
    """
    given = resolved(given, table.names)
    preview = Preview(table, given)
    require_no_words(preview, given.score)
    columns = with_outcome(preview, with_counts(preview, resolved(known, table.names) if known else given))
    _require_some_label(preview, columns)
    shapes.require_one_label_each(preview, columns)
    prediction = next(iter(prediction_candidates(preview, columns)), None)
    if not may_hide_classes(preview, prediction):
        columns = with_gaps(preview, columns, prediction)
    settled_by(given.assume, preview.doubts)
    columns = (with_positive_score if columns.positive_only else with_model_output)(preview, columns)
    ranked = shapes.ranked_scores(preview, columns)
    try:
        columns = with_classes(preview, columns)
    except Question:
        # Asking for the class of each ranked column would lead the user astray.
        if ranked:
            raise Question.of(ranked) from None
        raise
    require_consistent(columns)
    columns = _with_direction(columns)
    if columns.group_by_prediction and not (columns.prediction or columns.per_class):
        raise InputError("The file has no predictions to group by.")
    table.require_usable(columns.used | {columns.group or ""})
    shapes.require_tolerance(preview, columns)
    if ranked:
        settle(preview, columns, ranked)
    elif not columns.tolerance:
        confirm(preview, columns)
    require_known_group(preview, columns)
    return replace(columns, assume=settled_by(given.assume, preview.doubts)), preview.concerns


def _require_some_label(preview: Preview, columns: Columns) -> None:
    name = columns.outcome or ""
    if not columns.judge and all(is_blank(table.text(name)).all() for table in (preview.table, preview.whole)):
        preview.whole.require_usable([name])
        raise no_labels(f"No row is labelled: {name!r} is blank throughout.")


def guess_score(table: Table, given: Columns) -> Columns:
    """Guesses just enough to give a score to rows that have no outcome."""
    given = resolved(given, table.names)
    preview = Preview(table, given)
    columns = with_model_output(preview, given)
    table.require_usable(columns.used)
    if columns.per_class and not columns.classes:
        width = class_values(preview.table, columns.per_class).shape[1]
        columns = replace(columns, classes=tuple(map(str, range(max(width, 2)))))
    return _with_direction(columns)


def _with_direction(columns: Columns) -> Columns:
    if columns.lower_is_better and not columns.score:
        raise InputError("Lower-is-better needs a column of uncertainties as the score, not class probabilities.")
    if columns.lower_is_better is not None:
        return columns
    return replace(columns, lower_is_better=bool(columns.score and names.is_uncertainty(columns.score)))
