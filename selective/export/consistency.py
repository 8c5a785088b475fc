"""Whether a loaded certificate's record of its input agrees with itself and with the claim."""

import math
import re

from selective.core.guarantee import AnyCertificate
from selective.core.provenance import Place, Provenance, columns_read
from selective.core.reading import Columns
from selective.core.samples.evidence import Evidence


def is_consistent(certificate: AnyCertificate) -> bool:
    provenance = certificate.provenance
    if provenance is None:
        return True
    return (
        _thresholds_in_range(certificate, provenance)
        and _has_every_column(certificate, provenance)
        and _evidence_has_its_columns(getattr(certificate, "evidence", None) or Evidence(), provenance.columns)
        and all(_is_place_of(name, place, provenance) for name, place in provenance.places.items())
    )


def _thresholds_in_range(certificate: AnyCertificate, provenance: Provenance) -> bool:
    lowest, highest = provenance.score_range or (-math.inf, math.inf)
    cuts = certificate.decision().cuts if certificate.certified else []
    return lowest <= highest and all(lowest <= cut <= highest for cut in cuts)


def _has_every_column(certificate: AnyCertificate, provenance: Provenance) -> bool:
    columns, chosen = provenance.columns, getattr(certificate, "chosen", None)
    # Format 1 has neither places nor candidates.
    has_places = bool(provenance.places or provenance.score_range or chosen)
    return (
        (not has_places or provenance.places.keys() == set(columns_read(columns, provenance.model)))
        and len(columns.per_class) in (0, 1, len(columns.classes))
        and (provenance.model is None or chosen is None or chosen.startswith(" ".join(provenance.model[1].split())))
    )


def _evidence_has_its_columns(evidence: Evidence, columns: Columns) -> bool:
    found = (evidence.partial_credit, evidence.weighted, evidence.clustered, evidence.judged)
    return found == (columns.partial_credit, bool(columns.weight), bool(columns.cluster), bool(columns.judge))


def _is_place_of(name: str, place: Place, provenance: Provenance) -> bool:
    made = {" ".join(field.split()): expression for field, expression in provenance.options.fields.items()}
    if place.expression != made.get(name):
        return False
    written = " ".join(".".join(place.path).replace('"', "").split())
    # A name that was taken got a number.
    return not place.path or bool(
        re.fullmatch(rf"{re.escape(written)}( \(\d+\))*", " ".join(name.replace('"', "").split()))
    )
