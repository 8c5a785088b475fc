"""Certify a dataset, and record where the certificate came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from selective.core.certificate import Certificate, certify_sample
from selective.core.groups import GroupCertificate, certify_each
from selective.core.samples.units import Sample
from selective.core.triage.certificate import TriageCertificate
from selective.export.kinds import AnyCertificate
from selective.export.provenance import Provenance, as_input
from selective.inputs.dataset import Dataset
from selective.inputs.places import group_spellings, places_of
from selective.rules.rule import rule_columns

Kind = TypeVar("Kind", Certificate, GroupCertificate, TriageCertificate)

# A slider certifies one dataset again and again. An entry goes when its dataset does.
_inputs: WeakKeyDictionary[Dataset, dict[tuple[str, str] | None, dict[str, Any]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Certified:
    certificate: AnyCertificate
    dataset: Dataset
    # Every candidate's rows, if this one was chosen among several.
    candidates: Mapping[str, Dataset] = field(default_factory=dict)


def certify_dataset(dataset: Dataset, epsilon: float, delta: float, method: str | None) -> Certified:
    """One threshold, or one per group if the dataset's columns name a grouping."""
    if dataset.columns.grouped:
        return certify_groups(dataset, dataset.group_counts(dataset.columns), epsilon, delta, method)
    return Certified(recorded(certify_sample(dataset.sample, epsilon, delta, method), dataset), dataset)


def certify_groups(
    dataset: Dataset, groups: Mapping[str, Sample], epsilon: float, delta: float, method: str | None
) -> Certified:
    return Certified(recorded(certify_each(groups, epsilon, delta, method), dataset), dataset)


def recorded(certificate: Kind, dataset: Dataset, model: tuple[str, str] | None = None) -> Kind:
    """The certificate with the dataset's warnings, and with all that its rule needs to read other files."""
    known = _inputs.setdefault(dataset, {})
    if model not in known:
        known[model] = as_input(_provenance(dataset, model))
    return replace(certificate, input=known[model], warnings=(*dataset.warnings, *certificate.warnings))


def _provenance(dataset: Dataset, model: tuple[str, str] | None) -> Provenance:
    columns, table = rule_columns(dataset.columns), dataset.table
    read = [columns.score, *columns.per_class, columns.prediction, columns.group, model and model[0]]
    grouping = columns.group or (columns.prediction if columns.group_by_prediction else None)
    lowest, highest = sorted(dataset.counts.flip(dataset.counts.scores.values[[0, -1]]).tolist())
    return Provenance(
        name=dataset.name,
        sha256=dataset.sha256,
        rows_left_out=dataset.labelled.left_out,
        options=dataset.options,
        columns=dataset.columns,
        model=model,
        places=places_of(table, dict.fromkeys(filter(None, read))),
        group_spellings=group_spellings(table.cells[grouping]) if grouping else {},
        decimal=table.decimal,
        score_range=(lowest, highest),
    )
