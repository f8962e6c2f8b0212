"""Writes that are whole or absent, and checksums."""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

TEMPORARY_FILES = ".*.tmp"


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a temporary path for a file or a folder, which takes the place of `target` on success."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = _temporary_name(target)
    try:
        yield temporary
        if temporary.is_file():
            with temporary.open("r+b") as written:
                os.fsync(written.fileno())
            if target.is_file():
                shutil.copymode(target, temporary)
        replace(temporary, target)
    except OSError as error:
        if " requested and " in str(error):  # How NumPy reports a write that found no room.
            raise OSError(errno.ENOSPC, str(error), str(target)) from None
        if error.errno and error.filename in (None, str(temporary)):
            error.filename = str(target)
        raise
    finally:
        remove(temporary)


def replace(new: Path, target: Path) -> None:
    """Rename a file over a file, or a folder over a folder."""
    if new.is_dir() and target.is_dir():
        old = target.rename(_temporary_name(target))
        new.rename(target)
        shutil.rmtree(old)
    else:
        new.replace(target)


def remove(path: Path) -> None:
    """A folder is renamed first, so that a kill leaves no part of it under its name."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path.rename(_temporary_name(path)))
    else:
        path.unlink(missing_ok=True)


def write_bytes(target: Path, content: bytes) -> None:
    with atomic(target) as temporary:
        temporary.write_bytes(content)


def write_text(target: Path, text: str) -> None:
    write_bytes(target, text.encode())


def write_json(target: Path, content: Any) -> None:
    write_text(target, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def files_under(path: Path) -> list[Path]:
    """A file itself, or the files below a folder in name order, without hidden ones."""
    if not path.is_dir():
        return [path] if path.exists() else []
    shown = (file for file in path.rglob("*") if not any(p[0] == "." for p in file.relative_to(path).parts))
    return sorted(file for file in shown if file.is_file())


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*parts: Any) -> str:
    """A short, stable hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _temporary_name(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
