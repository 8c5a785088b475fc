"""Write a file completely or not at all."""

import os
import stat
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from selective.core.errors import InputError
from selective.inputs.sides import holds_labelled_sheet
from selective.tables.source import Source

REPORT_SUFFIXES = (".html", ".htm")


@contextmanager
def replacing(path: Path, data: Sequence[Path] = (), also_read: Sequence[Path] = ()) -> Iterator[BinaryIO]:
    """A temporary file that takes the place of `path` on success. A link is followed.

    It replaces no input, keeps the permissions of what it does replace, and is never more open than its `data`.
    """
    try:
        # Everything is asked of the name that is written: absent/../in.csv does not exist, but comes to in.csv.
        target = Path(os.path.realpath(path))
        old = _replaceable(path, target, [*data, *also_read])
        temporary = target.parent / f".{uuid.uuid4().hex}.part"
        start = 0o666 & _most_open(data, None) if old is None else 0o600
        try:
            with open(temporary, "xb", opener=partial(os.open, mode=start)) as file:
                _set_permissions(temporary, old, data)
                yield file
            os.replace(temporary, target)
        finally:
            with suppress(OSError):
                temporary.unlink()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def require_suffix(path: Path | None, what: str, *suffixes: str) -> None:
    """Another suffix more likely names a file of another kind, by mistake."""
    if path is not None and path.suffix.lower() not in suffixes:
        raise InputError(f"The name of {what} must end in {' or '.join(suffixes)}, so it cannot be {path}.")


def require_distinct(outputs: Iterable[Path | None]) -> None:
    seen = set()
    for path in filter(None, outputs):
        if (target := os.path.normcase(os.path.realpath(path))) in seen:
            raise InputError(f"{path} is named for two outputs. Give each its own name.")
        seen.add(target)


def _replaceable(path: Path, target: Path, inputs: Iterable[Path]) -> os.stat_result | None:
    """The status of the file that would be replaced, if there is one."""
    try:
        old = target.stat()
    except FileNotFoundError:
        return None
    if any(source.exists() and target.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input, and is never overwritten. Choose another name.")
    if not stat.S_ISREG(old.st_mode):
        raise InputError(f"{path} is not an ordinary file. Choose another name.")
    if holds_labelled_sheet(Source(target.name, target)):
        raise InputError(f"{path} is a sheet with labels, and is never overwritten. Choose another name.")
    # A rename asks only the folder's permission, and the administrator may write anything.
    if not (os.access(target, os.W_OK) and old.st_mode & 0o222):
        raise InputError(f"{path} is read-only. Choose another name, or make it writable.")
    return old


def _set_permissions(path: Path, old: os.stat_result | None, data: Sequence[Path]) -> None:
    if old and hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(path, old.st_uid, old.st_gid)
    new = path.stat()
    mode = stat.S_IMODE((old or new).st_mode) & _most_open(data, new.st_gid)
    if mode != stat.S_IMODE(new.st_mode):
        path.chmod(mode)


def _most_open(data: Sequence[Path], group: int | None) -> int:
    """The permissions that a file of that group may have. None stands for each input's own group."""
    mode = 0o7777
    for source in (path.stat() for path in data if path.is_file()):
        is_public = source.st_mode & stat.S_IROTH
        if not is_public:
            mode &= ~stat.S_IRWXO
        if not (is_public or (source.st_mode & stat.S_IRGRP and group in (None, source.st_gid))):
            mode &= ~stat.S_IRWXG
    return mode
