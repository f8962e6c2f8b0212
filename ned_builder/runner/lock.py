"""One writing command at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

lazy from filelock import FileLock, Timeout

from ned_builder.errors import NedError


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a folder. The holder may take it again, and the system frees it when the holder dies."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".ned.lock", is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise NedError(
            f"Another ned-build command is writing in {folder}. Wait for it to end, then run this one again."
        ) from None
    try:
        yield
    finally:
        lock.release()
