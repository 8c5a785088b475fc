"""A file or a frame to read."""

import codecs
import hashlib
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import chardet
import pyarrow as pa

from selective.core.errors import InputError
from selective.tables.frames import arrow_table, frame_sha256
from selective.tables.limits import MOST_BYTES, require_bytes

# What stands for the name of rows that come from no file.
FRAME_NAME = "DataFrame"
# Told the share of the file that has been read.
Progress = Callable[[float], object]

_ENCODING_SAMPLE = 2**23
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes | Path | pa.Table = field(repr=False)
    # For text that is not Unicode. A table has too little prose to tell one code page from another.
    code_page: str = "cp1252"

    @classmethod
    def of(cls, data: Any, streamed: bool = False) -> "Source":
        """Takes a path, or a pandas, Polars or Arrow frame. A `streamed` file stays on disk, and may be any size."""
        if isinstance(data, cls):
            return data
        if not isinstance(data, str | PathLike):
            return cls(FRAME_NAME, arrow_table(data))
        path = Path(data)
        return cls(path.name, path) if streamed else cls.load(path)

    @classmethod
    def load(cls, path: Path) -> "Source":
        """The whole file, read once, so that its hash and its table come from the same bytes."""
        with cls(path.name, path).open() as file:
            require_bytes(size := path.stat().st_size)
            # A pipe has no size.
            content = file.read(size or MOST_BYTES + 1)
        require_bytes(len(content))
        return cls(path.name, content)

    @property
    def is_frame(self) -> bool:
        return isinstance(self.content, pa.Table)

    @property
    def size(self) -> int:
        if isinstance(self.content, pa.Table):
            return self.content.nbytes
        with self.open() as file:
            if not file.seekable():
                raise InputError(f"{self.name} is a pipe. Save it as a file first.")
            return file.seek(0, io.SEEK_END)

    def open(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            return self.content.open("rb")
        except OSError as error:
            raise InputError(f"Cannot open {self.content}: {error.strerror}.") from None

    def head(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    def sha256(self) -> str:
        if self.is_frame:
            return frame_sha256(self.content)
        if isinstance(self.content, bytes):
            return hashlib.sha256(self.content).hexdigest()
        with self.open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]

    def open_text(self, encoding: str | None) -> io.TextIOWrapper:
        try:
            return io.TextIOWrapper(self.open(), encoding or self.encoding, newline="")
        except LookupError:
            raise InputError(f"{encoding!r} is not a text encoding. Try utf-8, utf-16 or cp1252.") from None

    @contextmanager
    def open_utf8(self, encoding: str | None) -> Iterator[tuple[BinaryIO, Callable[[], float]]]:
        """The text as UTF-8 bytes, and a function for the share read so far. A file in UTF-8 passes unchecked."""
        with self.open_text(encoding) as text:
            file: Any = text.buffer
            if codecs.lookup(text.encoding).name != "utf-8":
                file = io.BufferedReader(pa.transcoding_input_stream(pa.PythonFile(file, "r"), text.encoding, "utf-8"))
            yield file, lambda: self.share_read(text)

    def share_read(self, file: "io.TextIOWrapper[Any]") -> float:
        return float(file.buffer.tell() / self.size)

    @cached_property
    def encoding(self) -> str:
        data = self.content if isinstance(self.content, bytes) else self._telling_lines()
        # Where all is ASCII, the rest says no more than the start.
        data = data[: 2**16] if data.isascii() else data
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False)
        name = found["encoding"] or ""
        # Control characters give no answer, and the reading then shows whether the text is UTF-8.
        return name if "16" in name else self.code_page if name == "cp1252" else "utf-8"

    def _telling_lines(self) -> bytes:
        """The first stretch that is not all ASCII, up to a line's end, so that no character is cut in two."""
        with self.open() as file:
            data = file.read(_ENCODING_SAMPLE)
            while data.isascii() and b"\0" not in data[:4] and (more := file.read(_ENCODING_SAMPLE)):
                data = more
            data += file.readline(_ENCODING_SAMPLE)
            # In UTF-16 a zero byte follows the line end.
            return data + (b"\0" if file.read(1) == b"\0" and len(data) % 2 else b"")
