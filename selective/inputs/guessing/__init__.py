"""Complete the user's column choices from names and values together, and ask where that leaves doubt."""

from dataclasses import replace

from selective.core.concerns import Concern, Question, settled_by
from selective.core.errors import InputError
from selective.core.reading import Columns
from selective.inputs import names
from selective.inputs.columns import require_consistent, resolved
from selective.inputs.guessing import shapes
from selective.inputs.guessing.class_columns import with_classes
from selective.inputs.guessing.confirm import confirm, settle
from selective.inputs.guessing.gaps import may_hide_classes, with_gaps
from selective.inputs.guessing.outcome import prediction_candidates, with_counts, with_outcome
from selective.inputs.guessing.output import with_model_output, with_positive_score
from selective.inputs.guessing.preview import Preview
from selective.inputs.guessing.ranked import ranked_scores
from selective.inputs.guessing.spare import require_known_group
from selective.inputs.guessing.tryout import every_role_named
from selective.tables.table import Table


def guess_columns(table: Table, given: Columns) -> tuple[Columns, list[Concern]]:
    """Complete choices with the assumptions that they needed, and any warnings."""
    given = resolved(given, table.names)
    preview = Preview(table, given)
    columns = with_outcome(preview, with_counts(preview, given))
    shapes.require_one_label_each(preview, columns)
    prediction = next(iter(prediction_candidates(preview, columns)), None)
    if not may_hide_classes(preview, prediction):
        columns = with_gaps(preview, columns, prediction)
    settled_by(given.assume, preview.doubts)
    columns = (with_positive_score if columns.positive_only else with_model_output)(preview, columns)
    ranked = ranked_scores(preview, columns)
    try:
        columns = with_classes(preview, columns)
    except Question:
        # Asking for the class of each ranked column would lead the user astray.
        if ranked:
            raise Question.of(ranked) from None
        raise
    require_consistent(columns)
    if columns.lower_is_better and not columns.score:
        raise InputError("Lower-is-better needs a column of uncertainties as the score, not class probabilities.")
    if columns.group_by_prediction and not (columns.prediction or columns.per_class):
        raise InputError("The file has no predictions to group by.")
    if columns.lower_is_better is None:
        columns = replace(columns, lower_is_better=bool(columns.score and names.is_uncertainty(columns.score)))
    table.require_usable(columns.used | {columns.group or ""})
    shapes.require_tolerance(preview, columns)
    if ranked:
        settle(preview, ranked, every_role_named(given, columns))
    elif not columns.tolerance:
        confirm(preview, columns)
    require_known_group(preview, columns)
    return replace(columns, assume=settled_by(given.assume, preview.doubts)), preview.concerns
