"""Certificates as strict JSON. Every released format version must keep opening: see docs/certificates.md."""

import json
from pathlib import Path
from typing import Any

import msgspec

from selective.core.errors import InputError
from selective.export.kinds import KINDS, AnyCertificate, kind_of
from selective.export.provenance import as_document
from selective.export.saved_rule import input_fits
from selective.tables.source import Source

MOST_BYTES = 2**26
FORMAT_VERSION = 2
Document = dict[str, Any]


def to_json(certificate: AnyCertificate) -> str:
    kind = kind_of(certificate)
    fields = as_document(certificate, kind.saved)
    document = {
        "format_version": FORMAT_VERSION,
        "package_version": fields.pop("package_version"),
        "kind": kind.name,
        "summary": str(certificate),
        **fields,
        "assumptions": kind.assumptions(certificate),
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def read_certificate(path: Path) -> AnyCertificate:
    return from_json(Source("", path).head(MOST_BYTES + 1))


def from_json(content: bytes | str) -> AnyCertificate:
    document = migrated(_parsed(content))
    kind = next((kind for kind in KINDS if kind.name == document.get("kind")), None)
    if kind is None:
        raise InputError(f"The certificate is damaged: its kind is {document.get('kind')!r}.")
    try:
        fields = as_document(document, kind.saved)
        for part in (*fields.get("groups", {}).values(), *fields.get("candidates", {}).values()):
            part["package_version"] = fields["package_version"]
        certificate = msgspec.convert(fields, kind.result)
    # Before 0.21, msgspec raises SystemError for an integer too large for a float.
    except (msgspec.ValidationError, OverflowError, RecursionError, SystemError) as error:
        raise InputError(f"The certificate is damaged: {error}.") from None
    if not (kind.adds_up(certificate) and input_fits(certificate)):
        raise InputError("The certificate's numbers do not support its claim. It was edited or damaged.")
    return certificate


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
        return document | {"kind": "groups", "groups": {name: _with_fdr(part) for name, part in groups.items()}}
    return _with_fdr(document) | {"kind": "threshold"}


def _with_fdr(part: Any) -> Any:
    match part:
        case {"errors": int(errors), "accepted": int(accepted)} if 0 <= errors <= accepted and accepted:
            return part | {"fdr": errors / accepted}
    # A damaged part is left for the schema to name.
    return part


_FROM = {1: _from_1}
