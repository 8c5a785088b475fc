"""Certificates as strict JSON. Every released format version must keep opening: see docs/certificates.md."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from selective.core.arrays import MOST_EXAMPLES
from selective.core.certificate import Certificate
from selective.core.concerns import ASSUMPTIONS
from selective.core.errors import InputError
from selective.core.groups import GroupCertificate
from selective.core.guarantee import AnyCertificate, require_certificate
from selective.core.overall import OverallCertificate
from selective.core.reading import OPTIONS
from selective.core.triage.certificate import TriageCertificate
from selective.export import schema
from selective.export.consistency import is_consistent
from selective.tables.source import Source
from selective.wording.certificates import assumptions

MOST_BYTES = 2**26
FORMAT_VERSION = 3
Document = dict[str, Any]


_SAVED: dict[type[AnyCertificate], type[msgspec.Struct]] = {
    Certificate: schema.OneThreshold,
    GroupCertificate: schema.PerGroup,
    OverallCertificate: schema.Overall,
    TriageCertificate: schema.Triage,
}


def to_json(certificate: AnyCertificate) -> str:
    require_certificate(certificate)
    plain = msgspec.to_builtins(replace(certificate, provenance=None), enc_hook=lambda number: number.item())
    fields = _saved_keys(plain | {"input": certificate.input}, type(certificate))
    document = {
        "format_version": FORMAT_VERSION,
        "package_version": fields.pop("package_version"),
        "kind": certificate.kind,
        "created": fields.pop("created"),
        "note": fields.pop("note"),
        "summary": str(certificate),
        **fields,
        "assumptions": [*assumptions(certificate), *certificate.assumed],
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _saved_keys(document: Document, kind: type[AnyCertificate]) -> Document:
    """The keys that the schema lists, as JSON's own types."""
    return msgspec.json.decode(msgspec.json.encode(msgspec.convert(document, _SAVED[kind])))


def read_certificate(path: Path) -> AnyCertificate:
    return from_json(Source("", path).head(MOST_BYTES + 1))


def from_json(content: bytes | str) -> AnyCertificate:
    document = migrated(_parsed(content))
    kind = next((kind for kind in _SAVED if kind.kind == document.get("kind")), None)
    if kind is None:
        raise InputError(f"The certificate is damaged: its kind is {document.get('kind')!r}.")
    try:
        fields = _saved_keys(document, kind)
        parts = [*fields.get("groups", {}).values(), *fields.get("candidates", {}).values(), fields.get("test", {})]
        for part in parts:
            part |= {"package_version": fields["package_version"], "created": fields["created"]}
        certificate = msgspec.convert(fields | {"provenance": fields["input"]}, kind)
    # Before 0.21, msgspec raises SystemError for an integer too large for a float.
    except (msgspec.ValidationError, OverflowError, RecursionError, SystemError) as error:
        raise InputError(f"The certificate is damaged: {str(error).replace('$.provenance', '$.input')}.") from None
    if not (_input_fits(certificate, fields["input"]) and certificate.supports_claim() and is_consistent(certificate)):
        raise InputError("The certificate's numbers do not support its claim. It was edited or damaged.")
    return certificate


def _input_fits(certificate: AnyCertificate, saved: Document) -> bool:
    """Whether the recorded input is whole, and could have given this kind of certificate."""
    if certificate.provenance is None:
        return True
    columns, plain = certificate.provenance.columns, certificate.plain_columns
    return (
        {name for name, option in OPTIONS.items() if option.since == 1} <= {*saved["options"], *saved["columns"]}
        and 1 <= certificate.provenance.rivals <= MOST_EXAMPLES
        and set(columns.assume) <= ASSUMPTIONS.keys()
        and bool(columns.score or columns.per_class)
        and (len(columns.classes) >= 2 or not columns.per_class)
        and (columns.positive_class in columns.classes if columns.positive_only else not plain.positive_only)
        and (columns.grouped == plain.grouped or getattr(certificate, "reason", None) == "review_is_cheaper")
        and bool(columns.lower_is_better) == (getattr(certificate, "comparison", ">=") == "<=")
    )


def _parsed(content: bytes | str) -> Document:
    if len(content) > MOST_BYTES:
        raise InputError("This file is far too large to be a certificate.")
    try:
        document: Any = json.loads(content)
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


def migrated(document: Document) -> Document:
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


_FROM = {1: _from_1, 2: _from_2}
