"""Apply a certificate to unlabelled rows, batch by batch."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO, Literal

import numpy as np
import pyarrow as pa

from selective.core.applied import Applied, Triaged, chance_of_at_most, is_shifted
from selective.core.arrays import MOST_EXAMPLES
from selective.core.concerns import Concern, Question, Remedy, doubt, supply
from selective.core.conditions import condition_key
from selective.core.errors import InputError
from selective.core.kinds import AnyCertificate
from selective.core.samples.dependence import answers_of_one_score
from selective.export.answered import answered_frame, earlier_decisions, write_answered
from selective.export.files import replacing
from selective.jobs.gate import ANY_SCALE, Gate, NewRowsRequest
from selective.jobs.new_rows import options_for, source_for
from selective.jobs.scope import OTHER_ROWS
from selective.rules.applying import Decided
from selective.rules.rule import Rule
from selective.tables.cells import parse_classes, parse_numbers
from selective.tables.reading import json_records, no_progress, read_batches
from selective.tables.recognition import JSON_LINES_SUFFIXES
from selective.tables.source import Progress, Source
from selective.tables.table import Table
from selective.wording.certificates import score_in_words
from selective.wording.numbers import listed, percent

# The first rows, and what was added to them.
FirstRows = tuple[Table, dict[str, pa.ChunkedArray]]

_PREVIEW_ROWS = 10
# New scores may stray this far beyond the calibrated range, as a share of it, and be on the same scale.
_RANGE_SLACK = 0.25
_FEWEST_FAILED = 3
_IMPOSSIBLE = 1e-4


@dataclass(frozen=True, kw_only=True)
class ApplyRequest(NewRowsRequest):
    # What to do with the decisions that an earlier run added to these rows.
    earlier: Literal["replace", "keep"] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.earlier not in (None, "replace", "keep"):
            raise InputError(f'earlier must be "replace" or "keep", not {self.earlier!r}.')
        if self.reading.options.labels is not None:
            raise InputError("Applying a certificate takes no labels. To test it on them, check it.")


class Application:
    """One pass over a file. Write it somewhere, and get the counts in return."""

    def __init__(
        self, request: ApplyRequest, certificate: AnyCertificate, source: Source, progress: Progress = no_progress
    ) -> None:
        self._certificate = certificate
        self._earlier = request.earlier
        self._replaced: list[str] = []
        self._gate = Gate(request, certificate)
        self._any_scale = request.any_scale
        self._source = source_for(certificate, source)
        self._progress = progress
        self._options = options_for(certificate, source, request.reading.options, labelled=False)
        provenance = certificate.provenance
        self._calibrated_range = provenance.score_range if provenance else None
        self._tally: Counter[str] = Counter()
        self._found_range = (math.inf, -math.inf)
        self._failed_calls: Concern | None = None
        self.concerns: list[Concern] = []
        self.notes: tuple[str, ...] = ()
        self.preview: FirstRows | None = None

    def to_stream(self, output: BinaryIO, suffix: str, exact_cells: bool) -> Applied:
        records = json_records(self._source, self._options) if suffix in JSON_LINES_SUFFIXES else None
        escaped = write_answered(self._batches(), output, suffix, exact_cells, records)
        return replace(self._result(), escaped_cells=escaped)

    def to_path(self, output: Path, exact_cells: bool, inputs: list[Path], also_read: Sequence[Path] = ()) -> Applied:
        with replacing(output, inputs, also_read) as file:
            return self.to_stream(file, output.suffix.lower(), exact_cells)

    def to_frame(self, frame: Any) -> tuple[Any, Applied]:
        """The frame is not read again: a query could give its rows in another order."""
        batches = list(self._batches())
        return answered_frame(frame, self._source.content, batches, self._replaced), self._result()

    def _batches(self) -> Iterator[tuple[Table, dict[str, pa.ChunkedArray]]]:
        gate = self._gate
        only = gate.scope(read_batches(self._source, self._options))
        for batch in read_batches(self._source, self._options, self._progress):
            if self.preview is None:
                gate.bind(batch)
                self._replaced = self._to_replace(batch)
            decided = gate.admit(batch, only)
            self._count(gate.rule, batch, decided)
            self._failed_calls = self._failed_calls or self._like_failed_calls(batch, decided)
            batch = batch.without(self._replaced) if self._replaced else batch
            self.notes = (f"The score is {score_in_words(gate.rule.columns)}.", *batch.notes)
            self.preview = self.preview or (
                batch.slice(0, _PREVIEW_ROWS),
                {name: column[:_PREVIEW_ROWS] for name, column in decided.added.items()},
            )
            yield batch, decided.added
        if not self._tally["rows"]:
            raise InputError("The file has no rows of data.")
        gate.close(may_abstain=True)
        gate.settle([self._failed_calls])
        if self._tally["out_of_scope"] and not gate.rule.model:
            self.notes += (OTHER_ROWS,)
        self.notes += tuple(gate.notes)
        # Without a recorded range, only the whole file can show another scale.
        applied = self._result()
        if applied.other_scale and not self._calibrated_range and applied.coverage > applied.calibrated_coverage:
            raise Question(self.concerns[0].text, ANY_SCALE, kind="scale")

    def _to_replace(self, first: Table) -> list[str]:
        found = [name for name in earlier_decisions(first) if name not in self._gate.rule.columns.used]
        if found and self._earlier is None:
            raise Question(
                f"The file seems to hold the decisions of an earlier run, in {listed(found)}.",
                Remedy("Replace them", {"earlier": "replace"}),
                Remedy("Keep them, and add the new ones under names that start with selective_", {"earlier": "keep"}),
            )
        return found if self._earlier == "replace" else []

    def _count(self, rule: Rule, batch: Table, decided: Decided) -> None:
        examples = np.ones(len(batch))
        if rule.columns.count:
            counts = parse_numbers(batch.cells[rule.columns.count], batch.decimal, whole=True)
            examples = np.nan_to_num(counts).clip(0, MOST_EXAMPLES)
        scores = decided.scores
        scored = np.isfinite(scores)
        low, high = self._expected_range()
        slack = _RANGE_SLACK * high - _RANGE_SLACK * low
        strays = (scores < low - slack) | (scores > high + slack)
        kinds = {"rows": np.ones(len(batch), dtype=bool), "scored": scored, "strays": strays}
        self._tally.update({name: int(examples[rows].sum()) for name, rows in (kinds | decided.counted).items()})
        lowest, highest = self._found_range
        self._found_range = scores.min(initial=lowest, where=scored), scores.max(initial=highest, where=scored)

    def _like_failed_calls(self, batch: Table, decided: Decided) -> Concern | None:
        """A failed call often logs a score of exactly 0 or 1, which the rule takes for a sure answer."""
        columns, scored = self._gate.rule.columns, np.isfinite(decided.scores)
        for score in (0, 1):
            rows = decided.counted["accepted"] & (decided.scores == score)
            if (count := int(rows.sum())) < _FEWEST_FAILED:
                continue
            if columns.prediction:
                answers = parse_classes(batch.cells[columns.prediction]).select(scored)
                if (strange := answers_of_one_score(answers, rows[scored])).any():
                    found = answers.select(strange).present() or [""]
                    said = f"the answer {listed(found, 2)}" if any(found) else "no answer"
                    sign = f"{strange.sum():,} rows have {said}, and every one has a score of exactly {score}."
                    return _failed_calls(sign, None if found[1:] else columns.prediction, found[0])
            low, high = self._calibrated_range or (score, score)
            # Of all the rows with this score, none fell among the certificate's.
            chance = chance_of_at_most(0, self._certificate.rows, count, int(scored.sum()))
            if not (self._any_scale or low <= score <= high) and chance < _IMPOSSIBLE:
                sign = f"{count:,} rows have a score of exactly {score}, which no row of the certificate had."
                return _failed_calls(sign, columns.score, str(score))
        return None

    def _expected_range(self) -> tuple[float, float]:
        """Arrays and format 1 record no range, but thresholds from 0 to 1 suggest one."""
        if self._calibrated_range:
            return self._calibrated_range
        return (0, 1) if all(0 <= value <= 1 for value in self._gate.rule.decision.cuts) else (-math.inf, math.inf)

    def _other_scale(self) -> Concern:
        here, there = (f"from {low:.4g} to {high:.4g}" for low, high in (self._found_range, self._expected_range()))
        return Concern(
            f"The scores here run {here}, but the certificate is for scores {there}. They look like another scale or "
            "another score, for which the threshold means nothing. Convert them, or name the right column."
        )

    def _no_scores(self) -> Concern:
        text = "No row has a usable score and prediction."
        if not (made := "; ".join(f"{name} = {expression}" for name, expression in self._options.fields.items())):
            return Concern(text)
        remedy = supply("fields", "If this file differs, make them anew")
        return Concern(f"{text} The certificate makes columns ({made}).", (remedy,))

    def _result(self) -> Applied:
        certificate = self._certificate
        counts = dict(self._tally)
        scored, strays = counts.pop("scored"), counts.pop("strays")
        own_rows = counts["rows"] - counts["out_of_scope"] - counts["off_scale"]
        own_coverage = counts["accepted"] / max(own_rows, 1)
        shifted = own_rows > 0 and is_shifted(own_coverage, own_rows, certificate.coverage, certificate.rows)
        other_scale = 2 * strays > scored and (shifted or self._calibrated_range is not None) and not self._any_scale
        self.concerns = [self._other_scale(), *self._gate.warnings] if other_scale else [*self._gate.warnings]
        if own_rows and not scored:
            self.concerns.append(self._no_scores())
        elif shifted and not self._gate.is_rounded:
            text = (
                f"Coverage is {percent(own_coverage)} here but was {percent(certificate.coverage)} in calibration. The "
                "data may have shifted, and the guarantee does not hold under shift. Label some of these rows and "
                "check the certificate on them."
            )
            self.concerns.append(Concern(text))
        found: dict[str, Any] = {
            **counts,
            "coverage": counts["accepted"] / counts["rows"],
            "calibrated_coverage": certificate.coverage,
            "shifted": shifted,
            "other_scale": other_scale,
            "unseen_groups": tuple(self._gate.unseen),
            "warnings": tuple(concern.text for concern in self.concerns),
        }
        if certificate.is_two_sided:
            return Triaged(**found, review=counts["rows"] - counts["accepted"])
        return Applied(**found)


def _failed_calls(sign: str, column: str | None, value: str) -> Concern:
    """`column` is None if no one value of it marks those rows."""
    text = f"{sign} They look like failed calls, and would be answered. If they failed, leave their scores blank."
    remedies = [Remedy("Leave those rows out", {"where": {condition_key(column, "!="): value}})] if column else []
    return doubt("real-answers", text, *remedies)
