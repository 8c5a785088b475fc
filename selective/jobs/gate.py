"""The one gate for new rows. Applying, checking and monitoring all pass them through it, with the same words."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from selective.core.applied import chance_of_at_most
from selective.core.arrays import Ints
from selective.core.concerns import Concern, Question, Remedy, assumptions_made, doubt, settled_by
from selective.core.decisions import GroupThresholds, reaches
from selective.core.kinds import AnyCertificate
from selective.core.reading import Columns
from selective.core.triage.certificate import TriageCertificate
from selective.inputs.dataset import Dataset
from selective.jobs.request import Request
from selective.jobs.scope import scope_in
from selective.rules.applying import Decided, decide
from selective.rules.binding import bind
from selective.rules.rule import rule_of, with_rule_columns
from selective.tables.headers import find_column
from selective.tables.table import Table
from selective.wording import certificates
from selective.wording.numbers import listed, plural

_MOST_GROUPS_KEPT = 1000
# Beyond this share, scores off the scale are no stray failures, and the others cannot be trusted either.
_MOST_OFF_SCALE = 0.1
_SLIVERS = 50
_NEARLY_ALL = 0.98
_IMPOSSIBLE = 1e-6
_ALL_BUT_IMPOSSIBLE = 1e-4
ANY_SCALE = Remedy("They are the same score, on the same scale", {"any_scale": True})


@dataclass(frozen=True, kw_only=True)
class NewRowsRequest(Request):
    # The scores are on the certificate's scale, however they look.
    any_scale: bool = False


class Gate:
    """Give it the file's first batches to find the `scope`, `admit` each batch, and then `close` it."""

    def __init__(self, request: NewRowsRequest, certificate: AnyCertificate) -> None:
        self.rule = rule_of(certificate, request.any_scale)
        self.warnings: list[Concern] = []
        self.unseen: dict[str, None] = {}
        self._request = request
        self._certificate = certificate
        self._triage = certificate if isinstance(certificate, TriageCertificate) else None
        provenance = certificate.provenance
        self._range = provenance.score_range if provenance and not request.any_scale else None
        self._cluster = provenance.columns.cluster if provenance and not provenance.columns.weight else None
        self._notes: list[str] = []
        self._refused: dict[str, None] = {}
        self._cluster_sizes: Counter[str] = Counter()
        self._slivers = np.zeros(_SLIVERS, dtype=np.int64)
        self._tally: Counter[str] = Counter()
        self._first_off_scale = ""

    def scope(self, batches: Iterable[Table]) -> dict[str, str]:
        """The certificate's conditions and model, in this file's names, where the file has their columns."""
        if (provenance := self._certificate.provenance) is None:
            return {}
        conditions, doubts, warnings, self._notes = scope_in(batches, provenance, self._request.reading.options.where)
        self.settle(doubts)
        self.warnings += warnings
        return conditions

    def bind(self, table: Table) -> None:
        self.rule = bind(self.rule, table, with_rule_columns(Columns(), self._request.reading.columns))

    def admit(self, table: Table, only: Mapping[str, str]) -> Decided:
        """Decides each row by the bound rule. A score far beyond the confident end is not answered."""
        decided = decide(self.rule, table, only)
        counted, scores = decided.counted, decided.scores
        self._tally.update(
            {name: int(rows.sum()) for name, rows in counted.items()}, scored=int(np.isfinite(scores).sum())
        )
        self._tally["rounded"] += int(np.isin(scores, self._rounded_cuts).sum())
        if counted["off_scale"].any() and not self._first_off_scale:
            column = self.rule.columns.score or self.rule.columns.per_class[0]
            row = table.take(np.flatnonzero(counted["off_scale"])[:1])
            self._first_off_scale = (
                f"{table.place(row.lines[0])}, with {row.text(column)[0].as_py()[:40]!r} in {column!r}"
            )
        for kept, cause in ((self.unseen, "unseen_group"), (self._refused, "refused_group")):
            if decided.groups and len(kept) < _MOST_GROUPS_KEPT:
                codes = np.unique(decided.groups.codes[counted[cause]])[:_MOST_GROUPS_KEPT]
                kept |= dict.fromkeys(decided.groups.names[code] for code in codes)
        if self._cluster and (column := find_column(self._cluster, table.names) or ""):
            sizes = pc.value_counts(table.text(column).filter(~counted["out_of_scope"]))
            self._cluster_sizes.update(dict(zip(*(part.to_pylist() for part in sizes.flatten()), strict=True)))
        if self._range and self._range[0] < self._range[1] and self._triage:
            places = np.interp(scores[np.isfinite(scores)], self._range, (0, _SLIVERS - 1))
            self._slivers += np.bincount(np.nan_to_num(places).astype(np.int64), minlength=_SLIVERS)
        return decided

    def close(self, may_abstain: bool) -> None:
        """Raises any question about the rows as a whole. With `may_abstain`, a few off the scale are only a warning."""
        if self._range:
            self._require_on_scale(*self._range, may_abstain)
            self._require_spread(*self._range)
        self.settle([self._larger_cluster()])
        if self.unseen and isinstance(decision := self.rule.decision, GroupThresholds):
            text = f"The certificate never saw {listed(self.unseen)}, so those rows get no answer."
            self.warnings.append(Concern(f"{text} Its groups are {listed(decision.thresholds)}."))
        if self.is_rounded:
            text = f"{plural(self._tally['rounded'], 'row')} would be answered but for rounding"
            cause = "one file holds its scores as 32-bit floats, and the other does not"
            self.warnings.append(Concern(f"{text}: {cause}. Store both alike."))

    @property
    def notes(self) -> list[str]:
        refused = f"The certificate has no threshold for {listed(self._refused)}, so those rows get no answer."
        return [*self._notes, *([refused] if self._refused else []), *certificates.assumed(self._certificate)]

    @property
    def is_rounded(self) -> bool:
        """Whether rows miss a threshold only because one file has single precision and the other has not."""
        return self._tally["rounded"] > 0

    def require_some_wrong(self, dataset: Dataset, decided: Decided, rows: Ints) -> None:
        """Asks if no labelled row is wrong where some should be. `rows` are their places among the admitted ones."""
        labelled = dataset.labelled
        sizes = labelled.examples
        counted = {name: each[rows] for name, each in decided.counted.items()}
        parts = [int(sizes[counted["accepted"]].sum()), int(sizes[~counted["accepted"]].sum())]
        wrong = dataset.sample.total_errors
        if self._triage:
            positives = labelled.correct
            negatives = sizes - positives
            wrong = int(negatives[counted["called_positive"]].sum() + positives[counted["called_negative"]].sum())
        rates = zip(parts, self._certificate.error_rates, strict=False)
        if not wrong and math.prod(chance_of_at_most(0, size, *rate) for size, rate in rates) < _ALL_BUT_IMPOSSIBLE:
            text = (
                f"Not one of {plural(sum(parts), 'labelled row')} is wrong, which the certificate's own error rate "
                "makes all but impossible. The wrong rows may be left blank or kept elsewhere, or the labels may be "
                "the model's own answers."
            )
            blank = [] if dataset.columns.positive_only else [Remedy("A blank means wrong", {"grades": {"": False}})]
            self.settle([doubt("true-labels", text, *blank)])

    def settle(self, doubts: Iterable[Concern | None]) -> None:
        self.warnings += assumptions_made(settled_by(self._request.reading.columns.assume, doubts))

    @cached_property
    def _rounded_cuts(self) -> list[float]:
        """Each threshold as the other precision writes it, where that falls short of it."""
        found = []
        for comparison, cuts in self.rule.decision.sides.items():
            for cut in (cut for cut in cuts if abs(cut) < 1e38):
                twins = float(np.float32(cut)), float(str(np.float32(cut)))
                found += [twin for twin in twins if cut in twins and not reaches([twin], cut, comparison)[0]]
        return found

    def _require_on_scale(self, low: float, high: float, may_abstain: bool) -> None:
        off_scale, scored = self._tally["off_scale"], self._tally["scored"]
        if not off_scale:
            return
        text = (
            f"The certificate is for scores from {low:.4g} to {high:.4g}, and {plural(off_scale, 'row')} here had one "
            f"far beyond that. The first is {self._first_off_scale}. Such scores may be percentages or failed calls, "
            "and are never answered. Convert them, or leave them blank."
        )
        is_settled = scored and "failed-calls" in self._request.reading.columns.assume
        if not (is_settled or (may_abstain and off_scale <= _MOST_OFF_SCALE * (off_scale + scored))):
            leave_out = [Remedy("Leave those rows out", {"assume": ("failed-calls",)})] if scored else []
            raise Question(text, *leave_out, ANY_SCALE, kind="scale")
        self.warnings.append(Concern(text, (ANY_SCALE,), "scale"))

    def _require_spread(self, low: float, high: float) -> None:
        """Triage is confident at both ends, so scores on a smaller scale would all get one call."""
        scored, triage = self._tally["scored"], self._triage
        if not (triage and scored) or self._slivers.max() < _NEARLY_ALL * scored:
            return
        here, calibrated = max(
            (self._tally["called_negative"], triage.called_negative),
            (self._tally["called_positive"], triage.called_positive),
        )
        if chance_of_at_most(scored - here, scored, triage.rows - calibrated, triage.rows) < _IMPOSSIBLE:
            text = (
                f"Nearly all the scores here lie in a sliver of the certificate's range, from {low:.4g} to {high:.4g}, "
                "and would get the same call. They look like another scale. Convert them."
            )
            raise Question(text, ANY_SCALE, kind="scale")

    def _larger_cluster(self) -> Concern | None:
        evidence = self._certificate.evidence
        self._cluster_sizes.pop("", None)
        for name, size in self._cluster_sizes.most_common(1):
            if evidence and evidence.max_cluster_size and size > evidence.max_cluster_size:
                text = (
                    f"The certificate holds provided that no cluster has more than {evidence.max_cluster_size:,.10g} "
                    f"rows, but {name[:60]!r} in {self._cluster!r} has {size:,}."
                )
                return doubt("cluster-size", f"{text} Certify again, with the largest size that can occur.")
        return None
