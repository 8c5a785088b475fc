"""Certificates as strict JSON. Every released format version must keep opening: see docs/reference/certificates.md."""

import hashlib
import json
from pathlib import Path
from typing import Any

import msgspec

from selective.core.certificate import Certificate
from selective.core.concerns import ASSUMPTIONS
from selective.core.errors import InputError
from selective.core.groups import GroupCertificate
from selective.core.guarantee import require_certificate
from selective.core.kinds import AnyCertificate
from selective.core.overall import OverallCertificate
from selective.core.triage.certificate import TriageCertificate
from selective.export import schema
from selective.tables.source import Source
from selective.wording.certificates import assumptions

MOST_BYTES = 2**26
FORMAT_VERSION = 4
_FIRST_WITH_CHECKSUM = 4
Document = dict[str, Any]

_SAVED: dict[type[AnyCertificate], type[schema.Guarantee]] = {
    Certificate: schema.OneThreshold,
    GroupCertificate: schema.PerGroup,
    OverallCertificate: schema.Overall,
    TriageCertificate: schema.Triage,
}


def to_json(certificate: AnyCertificate) -> str:
    require_certificate(certificate)
    document = {
        "format_version": FORMAT_VERSION,
        "kind": certificate.kind,
        "summary": str(certificate),
        **_keys_of(certificate, _SAVED[type(certificate)]),
        "assumptions": [*assumptions(certificate), *certificate.assumed],
        **_keys_of(certificate, schema.Envelope),
    }
    return json.dumps(document | {"checksum": checksum(document)}, indent=2, allow_nan=False) + "\n"


def _keys_of(source: object, struct: type[msgspec.Struct]) -> Document:
    """The keys that the schema lists, as JSON's own types."""
    return msgspec.json.decode(msgspec.json.encode(msgspec.convert(source, struct, from_attributes=True)))


def checksum(document: Document) -> str:
    """Neither the layout, the order of keys nor the spelling of a number plays a part, since JSON tools change them."""

    def number(text: str) -> float:
        return float(text) + 0.0

    content = {key: value for key, value in document.items() if key != "checksum"}
    content = json.loads(json.dumps(content), parse_int=number, parse_float=number)
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def read_certificate(path: Path) -> AnyCertificate:
    return from_json(Source("", path).head(MOST_BYTES + 1))


def from_json(content: bytes | str) -> AnyCertificate:
    document = _parsed(content)
    is_summed = "checksum" in document or document["format_version"] >= _FIRST_WITH_CHECKSUM
    if is_summed and document.get("checksum") != checksum(document):
        raise InputError("The certificate was edited or damaged after it was saved: it does not match its checksum.")
    try:
        certificate = _built(_migrated(document))
    # Before 0.21, msgspec raises SystemError for an integer too large for a float.
    except (msgspec.ValidationError, OverflowError, RecursionError, SystemError) as error:
        raise InputError(f"The certificate is damaged: {str(error).replace('$.provenance', '$.input')}.") from None
    if not _names_its_columns(certificate):
        raise InputError("The certificate is damaged: its input does not say how to read the rows.")
    return certificate


def _built(document: Document) -> AnyCertificate:
    kind = next((kind for kind in _SAVED if kind.kind == document.get("kind")), None)
    if kind is None:
        raise InputError(f"The certificate is damaged: its kind is {document.get('kind')!r}.")
    envelope = _keys_of(document, schema.Envelope)
    claim = _keys_of(document, _SAVED[kind])
    for part in _with_parts(claim):
        # A refusal's advice is saved among the claim's own keys.
        part |= {"refusal": dict(part), "package_version": envelope["package_version"], "created": envelope["created"]}
    return msgspec.convert(claim | envelope | {"provenance": envelope["input"]}, kind)


def _with_parts(document: Document) -> list[Document]:
    """A result, and the results of its groups, its candidates or its test."""
    named = [each for key in ("groups", "candidates") if isinstance(each := document.get(key), dict)]
    parts = [document.get("test"), *(part for each in named for part in each.values())]
    return [document, *(part for part in parts if isinstance(part, dict))]


def _names_its_columns(certificate: AnyCertificate) -> bool:
    if certificate.provenance is None:
        return True
    columns, plain = certificate.provenance.columns, certificate.plain_columns
    return (
        set(columns.assume) <= ASSUMPTIONS.keys()
        and bool(columns.score or columns.per_class)
        and (not columns.per_class or len(columns.classes) >= max(2, len(columns.per_class)))
        and (columns.positive_class in columns.classes if columns.positive_only else not plain.positive_only)
        and (columns.grouped == plain.grouped or not certificate.certified)
    )


def _parsed(content: bytes | str) -> Document:
    if len(content) > MOST_BYTES:
        raise InputError("This file is far too large to be a certificate.")
    try:
        document: Any = json.loads(content, parse_float=_whole_if_possible)
        # Python reads NaN and half characters, which strict JSON does not have.
        json.dumps(document, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a certificate: it is not valid JSON ({error}).") from None
    version = document.get("format_version") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise InputError("This is not a certificate: it has no format_version.")
    if version > FORMAT_VERSION:
        raise InputError(f"This certificate has format version {version}. Upgrade Selective to open it.")
    return document


def _whole_if_possible(text: str) -> float:
    """Some JSON tools write every number as a float, including the counts."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _migrated(document: Document) -> Document:
    for version in range(document["format_version"], FORMAT_VERSION):
        document = _FROM[version](document)
    return document


def _from_1(document: Document) -> Document:
    if isinstance(groups := document.get("groups"), dict):
        # Groups from arrays were named as Python prints them, and that includes pandas' missing values.
        missing_as = [name for name in ("<NA>", "NaT") if name in groups and document.get("input") is None]
        parts = {name: _with_fdr(part) for name, part in groups.items()}
        return document | {"kind": "groups", "groups": parts, "missing_as": missing_as}
    return _with_fdr(document) | {"kind": "threshold"}


def _with_fdr(part: Any) -> Any:
    match part:
        case {"errors": int(errors), "accepted": int(accepted)} if 0 <= errors <= accepted and accepted:
            return part | {"fdr": errors / accepted}
    # A damaged part is left for the schema to name.
    return part


def _from_2(document: Document) -> Document:
    candidates, source = document.get("candidates"), document.get("input")
    if not isinstance(source, dict):
        return document
    if candidates and isinstance(candidates, dict):
        source = source | {"rivals": len(candidates)}
    match source:
        case {"options": {"where": dict(where)} as options}:
            # Every condition was an equality, whatever was typed before the equals sign.
            source = source | {
                "options": options | {"where": {key.rstrip("!<> "): each for key, each in where.items()}}
            }
    return document | {"input": source}


def _from_3(document: Document) -> Document:
    """What δ was shared among was not saved, but follows from the other keys."""
    for part in _with_parts(document):
        counts = {
            "groups": _size(part, "groups") if part.get("kind") == "groups" else 1,
            "claims": _size(part, "claims"),
            "candidates": _size(part, "input", "rivals") or _size(part, "candidates"),
            "targets": _size(part, "costs", "options"),
            "rounds": _size(part, "design", "sizes"),
        }
        part["delta_divisors"] = {name: count for name, count in counts.items() if count > 1}
    return document


def _size(value: Any, *path: str) -> int:
    """The number at that path, or the length of what is there. It is 0 for anything else."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return len(value) if isinstance(value, dict | list) else value if isinstance(value, int) else 0


_FROM = {1: _from_1, 2: _from_2, 3: _from_3}
