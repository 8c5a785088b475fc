"""What a bound rule decides for each row of a table."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Bools, Floats
from selective.core.certificate import IDK
from selective.core.classes import Classes
from selective.core.triage.certificate import DECISIONS, zone_codes
from selective.inputs.scoring import score_rows
from selective.rules.rule import GroupThresholds, OneThreshold, Rule, Zones
from selective.tables.cells import parse_classes
from selective.tables.table import Table
from selective.tables.where import rows_with


class Decided(NamedTuple):
    # The columns to add to the table.
    added: dict[str, pa.ChunkedArray]
    # NaN where the rule could not be used.
    scores: Floats
    # The rows that each count takes in. The causes of abstaining exclude one another.
    counted: dict[str, Bools]
    unseen_groups: list[str]


def decide(rule: Rule, table: Table, only: Mapping[str, str]) -> Decided:
    """Rows whose values differ from those in `only` are not the rule's to answer, and abstain."""
    scores, predictions, faults = score_rows(table, rule.columns)
    missing = np.logical_or.reduce([~np.isfinite(scores), *(fault.rows for fault in faults)])
    if predictions is not None and rule.needs_prediction:
        missing |= predictions.blank
    outside = ~rows_with(table, rule.scope | dict(only))
    scores = np.where(missing | outside, np.nan, scores)
    counted, unseen_groups = {"missing_score": missing & ~outside, "out_of_scope": outside}, []
    match rule.decision:
        case Zones() as zones:
            return _triaged(zones, scores, counted)
        case OneThreshold(threshold):
            thresholds: Floats | float = threshold
        case GroupThresholds(by_name):
            groups = parse_classes(table.cells[rule.columns.group]) if rule.columns.group else predictions
            assert groups is not None
            thresholds = np.array([by_name.get(name) for name in groups.names], dtype=float)[groups.codes]
            unseen = np.isfinite(scores) & groups.where([name not in by_name for name in groups.names])
            counted |= {"unseen_group": unseen, "refused_group": np.isfinite(scores) & np.isnan(thresholds) & ~unseen}
            unseen_groups = [groups.names[code] for code in np.unique(groups.codes[unseen])]
    accepted = scores >= thresholds if rule.comparison == ">=" else scores <= thresholds
    added = {"accepted": pa.chunked_array([accepted])}
    if predictions is not None:
        added["answer"] = pc.if_else(added["accepted"], _answers(rule, table, predictions), IDK)
    return Decided(added, scores, counted | {"accepted": accepted}, unseen_groups)


def _answers(rule: Rule, table: Table, predictions: Classes) -> pa.Array | pa.ChunkedArray:
    # An answer keeps the spelling of its own cell.
    if rule.columns.prediction:
        return table.text(rule.columns.prediction)
    return pa.array(predictions.names).take(predictions.codes)


def _triaged(zones: Zones, scores: Floats, counted: dict[str, Bools]) -> Decided:
    codes = zone_codes(scores, zones.lower, zones.upper)
    negative, positive = (codes == DECISIONS.index(name) for name in ("negative", "positive"))
    calls = {"accepted": negative | positive, "called_negative": negative, "called_positive": positive}
    return Decided({"decision": pa.chunked_array([pa.array(DECISIONS).take(codes)])}, scores, counted | calls, [])
