"""The part of a certificate that says which file and columns it came from."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from selective.core.errors import InputError
from selective.core.provenance import Place
from selective.export import schema
from selective.export.kinds import AnyCertificate
from selective.inputs.columns import Columns
from selective.tables.source import FileOptions


@dataclass(frozen=True, kw_only=True)
class Provenance:
    name: str
    sha256: str
    rows_left_out: int
    options: FileOptions
    columns: Columns
    model: tuple[str, str] | None = None
    places: dict[str, Place] = field(default_factory=dict)
    group_spellings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    decimal: str | None = None
    score_range: tuple[float, float] | None = None


def as_input(provenance: Provenance) -> dict[str, Any]:
    """A certificate's `input`, which is the same before saving and after loading."""
    return as_document(provenance, schema.Input)


def as_document(value: object, saved: type[msgspec.Struct]) -> Any:
    """The keys that the schema lists, as JSON's own types."""
    # NumPy's numbers can come in with a caller's options.
    plain = msgspec.to_builtins(value, enc_hook=lambda number: number.item())
    return msgspec.json.decode(msgspec.json.encode(msgspec.convert(plain, saved)))


def provenance_of(certificate: AnyCertificate) -> Provenance | None:
    """None for a certificate made from arrays."""
    try:
        return msgspec.convert(certificate.input, Provenance | None)
    except msgspec.ValidationError as error:
        raise InputError(f"The certificate's record of its input is damaged: {error}.") from None
