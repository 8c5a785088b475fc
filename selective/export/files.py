"""Write a file completely or not at all."""

import os
import stat
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from selective.core.errors import InputError


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """A temporary file that takes the place of `path` on success. A link is followed, and permissions are kept."""
    try:
        old = _replaceable(path, inputs)
        target = Path(os.path.realpath(path))
        temporary = target.parent / f".{uuid.uuid4().hex}.part"
        try:
            with temporary.open("xb") as file:
                if old:
                    _copy_permissions(old, temporary)
                yield file
            os.replace(temporary, target)
        finally:
            with suppress(OSError):
                temporary.unlink()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def require_distinct(outputs: Iterable[Path | None]) -> None:
    seen = set()
    for path in filter(None, outputs):
        if (target := os.path.normcase(os.path.realpath(path))) in seen:
            raise InputError(f"{path} is named for two outputs. Give each its own name.")
        seen.add(target)


def _replaceable(path: Path, inputs: Iterable[Path]) -> os.stat_result | None:
    """The status of the file that would be replaced, if there is one."""
    try:
        old = path.stat()
    except FileNotFoundError:
        return None
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input, and is never overwritten. Choose another name.")
    if not stat.S_ISREG(old.st_mode):
        raise InputError(f"{path} is not an ordinary file. Choose another name.")
    # A rename asks only the folder's permission, and the administrator may write anything.
    if not (os.access(path, os.W_OK) and old.st_mode & 0o222):
        raise InputError(f"{path} is read-only. Choose another name, or make it writable.")
    return old


def _copy_permissions(old: os.stat_result, path: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(path, old.st_uid, old.st_gid)
    path.chmod(stat.S_IMODE(old.st_mode))
