"""Notice scores that are sorted by rank within each row, which look like one column per class."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from selective.core.classes import Classes
from selective.core.concerns import Concern, supply
from selective.core.reading import Columns
from selective.inputs.classes import classes_of_columns
from selective.inputs.guessing.agreement import agreement, share_a_class
from selective.inputs.guessing.preview import Preview
from selective.inputs.guessing.tryout import reading
from selective.inputs.scoring import class_probabilities, class_values, is_binary
from selective.tables.cells import parse_classes
from selective.wording.numbers import listed

_FEWEST_ROWS = 5


def ranked_scores(preview: Preview, columns: Columns) -> Concern | None:
    """With a prediction or a grade only the largest value is used, and its place does not matter."""
    per_class = columns.per_class
    if not (per_class and columns.label and columns.compares_labels) or columns.prediction:
        return None
    if is_binary(preview.table, per_class):
        return None
    values = class_values(preview.table, per_class)
    labels = preview.classes(columns.label)
    rows = np.isfinite(values).all(axis=1) & ~labels.blank
    values, labels = values[rows], labels.select(rows)
    if len(values) < _FEWEST_ROWS or (values[:, 1:] > values[:, :-1]).any() or (values[:, 0] == values[:, -1]).all():
        return None
    in_headers = set(classes_of_columns(per_class, labels.present())).intersection(labels.present())
    if len(per_class) > 1 and not all(map(str.isdigit, in_headers)):
        return None
    firsts = {name: _first_items(preview, name).select(rows) for name in preview.spare(columns)}
    fits = {name: agreement(cells, labels) for name, cells in firsts.items() if share_a_class(cells, labels)}
    best = max(fits, key=fits.__getitem__, default=None)
    # A rare class can be the less likely one in every row. But then the other is about as common as it is likely.
    first = class_probabilities(values, bool(columns.logits))[:, 0].mean()
    excess = (first / 100 if first > 2 else first) - np.bincount(labels.codes).max() / len(values)
    follows_labels = best is not None and (
        preview.is_list(best) or (len(values) > 50 and fits[best].real and fits[best].strength > 0.5)
    )
    if not follows_labels and excess < max(0.15, 1.5 / len(values) ** 0.5):
        return None
    text = f"The values in {listed(per_class, 3)} fall in every row, so they are ranked, not one for each class."
    as_read = replace(reading("They are one for each class", preview, columns), confirms=True)
    if best is None:
        return Concern(text, (supply("prediction", "Name the first-ranked class"), as_read))
    made = {"top_class": best, "top_score": per_class[0]}
    fields = {field: f"{preview.expression(name)}[0]" for field, name in made.items() if preview.is_list(name)}
    prediction, score = (field if field in fields else name for field, name in made.items())
    changes = {"prediction": prediction, "score": score, "probabilities": (), "logits": (), "classes": ()}
    top = reading("The first-ranked class is the answer", preview, columns, **changes, fields=fields)
    return Concern(text, (top, as_read))


def _first_items(preview: Preview, name: str) -> Classes:
    if not preview.is_list(name):
        return preview.classes(name)
    items = (re.match(r"""\W*?\[\s*['"]?([^'",\]]*)""", cell) for cell in preview.table.text(name).to_pylist())
    return parse_classes(pa.chunked_array([[item[1] if item else "" for item in items]], pa.string()))
