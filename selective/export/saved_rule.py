"""The rule that a certificate stands for. Checking, applying and exporting all start from it."""

from dataclasses import replace

from selective.core.errors import InputError
from selective.core.samples.counts import Comparison
from selective.export.kinds import AnyCertificate, kind_of
from selective.export.provenance import provenance_of
from selective.rules.rule import GroupThresholds, Rule, rule_columns


def rule_of(certificate: AnyCertificate) -> Rule:
    kind = kind_of(certificate)
    if not certificate.certified:
        raise InputError("This result certified no threshold, so there is no rule to use.")
    decision, comparison = kind.decision(certificate), _comparison(certificate)
    if (provenance := provenance_of(certificate)) is None:
        columns = replace(kind.plain_columns, lower_is_better=comparison == "<=")
        return Rule(columns=columns, comparison=comparison, decision=decision)
    if isinstance(decision, GroupThresholds):
        decision = replace(decision, spellings=provenance.group_spellings)
    return Rule(
        columns=rule_columns(provenance.columns),
        comparison=comparison,
        decision=decision,
        needs_prediction=provenance.columns.compares_labels,
        model=provenance.model,
        places=provenance.places,
        decimal=provenance.decimal or provenance.options.decimal,
    )


def _comparison(certificate: AnyCertificate) -> Comparison:
    # Triage has none, since its score always rises with the positive class.
    return getattr(certificate, "comparison", ">=")


def input_fits(certificate: AnyCertificate) -> bool:
    """Whether the recorded columns are ones that could have given this kind of certificate."""
    if (provenance := provenance_of(certificate)) is None:
        return True
    columns, plain = provenance.columns, kind_of(certificate).plain_columns
    return (
        bool(columns.score or columns.per_class)
        and (len(columns.classes) >= 2 or not columns.per_class)
        and (columns.positive_class in columns.classes if columns.positive_only else not plain.positive_only)
        and columns.grouped == plain.grouped
        and bool(columns.lower_is_better) == (_comparison(certificate) == "<=")
    )
