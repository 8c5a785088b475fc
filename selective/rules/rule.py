"""How to get a score, an answer and a group from a row, and which thresholds apply to them."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from selective.core.applied import confident_limit
from selective.core.decisions import Decision, GroupThresholds
from selective.core.guarantee import require_rule
from selective.core.kinds import AnyCertificate
from selective.core.provenance import Place
from selective.core.reading import Columns
from selective.core.samples.counts import Comparison
from selective.inputs.sheet import score_identity

_ABOUT_THE_ANSWER = ["score", "lower_is_better", "prediction", "probabilities", "logits", "classes", "positive_class"]
_ABOUT_THE_ANSWER += ["positive_only", "count", "group", "group_by_prediction"]


@dataclass(frozen=True, kw_only=True)
class Rule:
    # `inputs.scoring.score_rows` gives these their meaning. Only the model's output and the group are set.
    columns: Columns
    decision: Decision
    # Whether a row with a blank prediction abstains.
    needs_prediction: bool = False
    # Of several models stacked in one table: the column that names them, and the one that was certified.
    model: tuple[str, str] | None = None
    # By column name. A certificate from arrays or in format 1 has none.
    places: Mapping[str, Place] = field(default_factory=dict)
    decimal: str | None = None
    # What its certificate takes on the user's word.
    assumed: tuple[str, ...] = ()
    # Scores beyond these are far from any that were calibrated, and are not answered.
    scale: tuple[float, float] | None = None
    # The certificate's sentence, and the row filters that it was made with. Exported code only has them as comments.
    claim: str = ""
    where: Mapping[str, str] = field(default_factory=dict)

    @property
    def scope(self) -> dict[str, str]:
        """The values that a row must have for the rule to speak of it."""
        return dict([self.model] if self.model else [])

    @property
    def identity(self) -> str:
        """Two rules have the same one only if they answer the same rows."""
        columns, decision = self.columns, self.decision
        cuts = sorted(decision.thresholds.items()) if isinstance(decision, GroupThresholds) else decision.sides
        score = score_identity(columns), sorted(filter(None, (place.expression for place in self.places.values())))
        rows = columns.group, columns.group_by_prediction, sorted((self.scope | dict(self.where)).items())
        return hashlib.sha256(repr((cuts, score, rows)).encode()).hexdigest()[:16]

    @property
    def comparison(self) -> Comparison:
        return self.decision.comparison


def rule_of(certificate: AnyCertificate, any_scale: bool = False) -> Rule:
    """Checking, applying, monitoring and exporting all start from this."""
    require_rule(certificate)
    decision = certificate.decision()
    provenance = certificate.provenance
    if provenance is None:
        columns = replace(certificate.plain_columns, lower_is_better=decision.comparison == "<=")
        return Rule(columns=columns, decision=decision, claim=str(certificate))
    saved = provenance.columns
    return Rule(
        columns=replace(
            with_rule_columns(Columns(), saved), unlabelled=saved.unlabelled if saved.compares_labels else ()
        ),
        decision=decision,
        needs_prediction=saved.compares_labels,
        assumed=certificate.assumed,
        scale=None if any_scale or not provenance.score_range else scale_of(decision, *provenance.score_range),
        claim=str(certificate),
        where=provenance.options.where,
        model=provenance.model,
        places=provenance.places,
        decimal=provenance.decimal or provenance.options.decimal,
    )


def scale_of(decision: Decision, lowest: float, highest: float) -> tuple[float, float]:
    floor = -confident_limit(-highest, -lowest) if "<=" in decision.sides else -math.inf
    ceiling = confident_limit(lowest, highest) if ">=" in decision.sides else math.inf
    return floor, ceiling


def with_rule_columns(columns: Columns, rule: Columns) -> Columns:
    """`columns`, with the part that is known when the model answers taken from `rule`."""
    return replace(columns, **{name: getattr(rule, name) for name in _ABOUT_THE_ANSWER})
