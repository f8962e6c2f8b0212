"""Replacing a sheet and its history as one step, and never over a person's newer save.

Both are first written beside their targets. Renaming the sheet is the moment of change: after a kill, a
waiting history counts if the waiting sheet is gone, whatever a person has done to the sheet since.
"""

import shutil
from pathlib import Path

from ned_builder.errors import NedError
from ned_builder.files import write_bytes, write_text


def current_history(sheet: Path, history: Path) -> Path:
    return _waiting(history) if _waiting(history).exists() and not _waiting(sheet).exists() else history


def settle(sheet: Path, history: Path) -> None:
    """Finish or undo a save that was cut short."""
    if current_history(sheet, history) != history:
        _waiting(history).replace(history.resolve())
    _waiting(history).unlink(missing_ok=True)
    _waiting(sheet).unlink(missing_ok=True)


def save(sheet: Path, as_read: bytes | None, content: bytes, history: Path, history_text: str) -> None:
    try:
        write_bytes(_waiting(sheet), content)
        if as_read is not None and sheet.exists():
            shutil.copymode(sheet, _waiting(sheet))
        write_text(_waiting(history), history_text)
        require_untouched(sheet, as_read)
        _waiting(sheet).replace(sheet.resolve())
    finally:
        settle(sheet, history)


def require_untouched(path: Path, as_read: bytes | None) -> None:
    require_closed(path)
    if (path.read_bytes() if path.exists() else None) != as_read:
        raise NedError(f"{path} changed while this command ran, so it was left as it is. Run this again.")


def require_closed(path: Path) -> None:
    """Stop if LibreOffice or Excel has a file open, since its next save would undo the change."""
    for marker in (path.with_name(f".~lock.{path.name}#"), path.with_name(f"~${path.name}")):
        if marker.exists():
            raise NedError(
                f"{path} is open in a spreadsheet, so it was left as it is. Save and close it, then run "
                f"this again. If it is not open, delete {marker}."
            )


def _waiting(path: Path) -> Path:
    path = path.resolve()
    return path.with_name(f".{path.name}.next")
