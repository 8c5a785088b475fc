"""CSV that is safe to open in a spreadsheet: text that would run as a formula gets a leading apostrophe."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.certificate import Certificate
from selective.core.inspection import bounds_at
from selective.core.samples.counts import Curve
from selective.core.samples.units import Sample
from selective.tables.table import as_text, text_array

_SIGN = r"[=+\-@＝＋－＠]"
_FORMULA = rf"^\s*{_SIGN}"
# A spreadsheet takes the quotes off first.
_QUOTED_FORMULA = rf'^\s*"?\s*{_SIGN}'
# These can call nothing: a number, a phone number, or signs alone, such as the class +.
_NUMBER = r"[-+]?((\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)? ?%?|(?i:inf|infinity))"
_HARMLESS = rf'^\s*"?({_NUMBER}|[-+][\d\s\pZ()./-]+|({_SIGN}|[\s/?!*])+)"?\s*$'
MOST_POINTS = 100_000


@dataclass
class CsvLines:
    separator: str = ","
    guard_formulas: bool = True
    # How many cells have been given the apostrophe so far.
    escaped: int = 0

    def header(self, names: Sequence[str]) -> bytes:
        cells = self.quoted(pa.chunked_array([text_array(names)]))
        return (self.separator.join(cells.to_pylist()) + "\n").encode()

    def rows(self, columns: Sequence[pa.ChunkedArray], verbatim: Sequence[pa.ChunkedArray] = ()) -> bytes:
        """`verbatim` columns come first, and already hold whatever quotes their file gave them."""
        cells = [*(self._guarded(column, _QUOTED_FORMULA) for column in verbatim), *map(self.quoted, columns)]
        return "\n".join([*pc.binary_join_element_wise(*cells, self.separator).to_pylist(), ""]).encode()

    def quoted(self, column: pa.ChunkedArray) -> Any:
        text = as_text(column)
        if pa.types.is_integer(column.type) or pa.types.is_floating(column.type) or pa.types.is_boolean(column.type):
            return text
        text = self._guarded(text, _FORMULA)
        # Many readers of TSV know no quotes. A spreadsheet may split CSV on a semicolon or a tab, whatever it is told.
        pattern = r'^"|[\r\n\t]' if self.separator == "\t" else rf'["\r\n;\t{self.separator}]'
        if not pc.any(special := pc.match_substring_regex(text, pattern)).as_py():
            return text
        in_quotes = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
        return pc.if_else(special, in_quotes, text)

    def _guarded(self, text: Any, formula: str) -> Any:
        if not self.guard_formulas or not pc.any(risky := pc.match_substring_regex(text, formula)).as_py():
            return text
        risky = pc.and_not(risky, pc.match_substring_regex(text, _HARMLESS))
        self.escaped += pc.sum(risky).as_py()
        return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)


def csv_bytes(table: pa.Table) -> bytes:
    lines = CsvLines()
    return lines.header(table.column_names) + lines.rows(table.columns)


def curve_csv(sample: Sample, certificate: Certificate) -> bytes:
    """One line per distinct score. Past MOST_POINTS they are spread evenly, and the tested thresholds are kept."""
    thresholds = sample.counts.curve().thresholds
    chosen = [] if certificate.threshold is None else [sample.flip(certificate.threshold)]
    if len(thresholds) > MOST_POINTS:
        kept = [*chosen, *(sample.flip(stop.threshold) for stop in certificate.tested)]
        thresholds = np.union1d(thresholds[np.linspace(0, len(thresholds) - 1, MOST_POINTS).astype(np.int64)], kept)
    columns = curve_columns(sample, certificate, sample.counts.curve_at(thresholds), "upper_bound")
    return csv_bytes(pa.table(columns | {"chosen": np.isin(thresholds, chosen)}))


def curve_columns(sample: Sample, certificate: Certificate, curve: Curve, bound_name: str) -> dict[str, Any]:
    """The figures at each of the curve's thresholds, for the CSV file and for the library's DataFrame."""
    _, bounds, passed = bounds_at(sample, certificate, curve.thresholds)
    return {
        "threshold": sample.flip(curve.thresholds),
        "accepted": curve.accepted,
        "errors": curve.errors,
        "fdr": sample.fdr(curve.thresholds),
        bound_name: bounds,
        "coverage": sample.coverage(curve.thresholds),
        "passes": passed,
    }
