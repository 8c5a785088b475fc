"""A file's format, from its content."""

import gzip
import re
import zipfile
from dataclasses import replace

from selective.core.errors import InputError
from selective.tables.limits import require_bytes
from selective.tables.source import Source

FORMATS = "CSV, TSV, space-separated text, xlsx, Parquet, JSON, JSON Lines or npz"
SAVE_AS = f"Save the data as {FORMATS}."
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_GZIP = b"\x1f\x8b"
_REFUSED = {
    rb"\x80[\x02-\x05]": "a pickle, which can run code and is never loaded",
    rb"\x28\xb5\x2f\xfd|\xfd7zXZ|BZh\d1AY": "compressed, and only gzip is read; unpack it first",
    rb"(?s).{257}ustar[\0 ][\0 0][\0 0]": "a tar archive; unpack it first",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    rb"\x93NUMPY": "a single NumPy array; numpy.savez can store the scores and the labels together",
    rb"(?i)(\xef\xbb\xbf)?\s*(%.*\n\s*)*@relation\s": "ARFF, which is not read",
}


def format_of(source: Source) -> str:
    if source.is_frame:
        return "frame"
    head = source.head(2**16)
    for start, what in _REFUSED.items():
        if re.match(start, head):
            raise InputError(f"This file is {what}. {SAVE_AS}")
    if head.startswith(_GZIP):
        return "gzip"
    if head.startswith(b"PAR1"):
        return "Parquet"
    if head.startswith(b"PK\x03\x04"):
        with source.open() as file:
            members = zipfile.ZipFile(file).infolist()
        require_bytes(sum(member.file_size for member in members), "The unpacked file")
        if any(member.filename.startswith("xl/") for member in members):
            return "xlsx"
        if all(member.filename.endswith(".npy") for member in members):
            return "npz"
        raise InputError(f"This zip archive is neither a workbook nor npz. {SAVE_AS}")
    # Past any byte-order mark and UTF-16's zero bytes.
    opens_object = re.match(
        rb"""[\xef\xbb\xbf\xff\xfe\s]*(\[\s*)?\{\s*(["'][^\n]*?["']\s*:|\}\s*[,\]]|\}?\s*$|\w+\s*:\s*[-\d"'])""",
        head.replace(b"\0", b""),
    )
    return "JSON" if opens_object or source.name.lower().endswith(JSON_LINES_SUFFIXES) else "text"


def recognised(source: Source) -> tuple[Source, str]:
    """The file, unpacked if it was gzip, and its format."""
    if (kind := format_of(source)) != "gzip":
        return source, kind
    content = bytearray()
    with source.open() as raw, gzip.open(raw) as file:
        while part := file.read(2**24):
            content += part
            require_bytes(len(content), "The unpacked file")
    if content.startswith(_GZIP):
        raise InputError("This file was compressed twice. Unpack it first.")
    inner = replace(source, name=source.name.lower().removesuffix(".gz"), content=bytes(content))
    return inner, format_of(inner)
