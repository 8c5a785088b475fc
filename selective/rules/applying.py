"""What a bound rule decides for each row of a table."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Bools, Floats
from selective.core.classes import Classes
from selective.core.decisions import IDK, ZONES, Zones
from selective.core.reading import Columns
from selective.inputs.scoring import class_values, score_rows
from selective.rules.rule import Rule
from selective.tables.cells import parse_classes
from selective.tables.table import Table
from selective.tables.where import rows_with


class Decided(NamedTuple):
    # The columns to add to the table.
    added: dict[str, pa.ChunkedArray]
    # NaN where the rule could not be used.
    scores: Floats
    groups: Classes | None
    # The rows that each count takes in. The causes of abstaining exclude one another.
    counted: dict[str, Bools]


def decide(rule: Rule, table: Table, only: Mapping[str, str]) -> Decided:
    """Rows whose values differ from those in `only` abstain, and so do scores off the rule's scale."""
    columns, decision = rule.columns, rule.decision
    scores, predictions, faults = score_rows(table, columns)
    missing = np.logical_or.reduce([~np.isfinite(scores), *(fault.rows for fault in faults)])
    if predictions is not None and rule.needs_prediction:
        missing |= predictions.blank
    outside = ~rows_with(table, rule.scope | dict(only))
    off_scale = np.zeros(len(table), dtype=bool)
    if scale := rule.scale:
        is_beyond = (scores < scale[0]) | (scores > scale[1])
        off_scale = ~outside & np.where(missing, _no_probabilities(columns, table, missing), is_beyond)
    scores = np.where(missing | outside | off_scale, np.nan, scores)
    groups = predictions if columns.group_by_prediction else None
    if columns.group:
        groups = parse_classes(table.cells[columns.group])
    accepted = decision.answers(scores, groups)
    counted = {
        "accepted": accepted,
        "missing_score": missing & ~outside & ~off_scale,
        "off_scale": off_scale,
        "out_of_scope": outside,
    }
    if isinstance(decision, Zones):
        added = {"decision": pa.chunked_array([pa.array(ZONES).take(decision.codes(scores))])}
    else:
        added = {"accepted": pa.chunked_array([accepted])}
        if predictions is not None:
            added["answer"] = pc.if_else(added["accepted"], _answers(rule, table, predictions), IDK)
    return Decided(added, scores, groups, counted | decision.counted(scores, groups))


def _no_probabilities(columns: Columns, table: Table, unusable: Bools) -> Bools:
    """The rows that are unusable for holding a number far outside 0 to 1, such as a percentage."""
    found = np.zeros(len(table), dtype=bool)
    if columns.probabilities and unusable.any():
        values = class_values(table.take(np.flatnonzero(unusable)), columns.per_class, len(columns.classes))
        found[unusable] = (np.isfinite(values) & (np.abs(values - 0.5) > 0.75)).any(axis=1)
    return found


def _answers(rule: Rule, table: Table, predictions: Classes) -> pa.Array | pa.ChunkedArray:
    # An answer keeps the spelling of its own cell.
    if rule.columns.prediction:
        return table.text(rule.columns.prediction)
    return pa.array(predictions.names).take(predictions.codes)
