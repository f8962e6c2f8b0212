"""The cells of an XLSX workbook, as text."""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from ned_builder.errors import NedError

MAX_UNPACKED_BYTES = 400_000_000
MAX_EXPANSION = 200
MAX_WORKSHEETS = 100


def worksheets(path: Path, content: bytes, text_cell: Callable[[str], str]) -> Iterator[Iterator[list[str]]]:
    """The rows of each worksheet. A formula gives its last result."""
    with _refusing_damage(path):
        _require_modest_size(path, content)
        tabs = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False).worksheets
    if len(tabs) > MAX_WORKSHEETS:
        raise NedError(
            f"{path} has over {MAX_WORKSHEETS} worksheets. Save the one that holds the table alone."
        )
    return (_rows(path, tab, text_cell) for tab in tabs)


def _require_modest_size(path: Path, content: bytes) -> None:
    # The stated sizes can be trusted: zipfile reads no more of a part.
    unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
    if unpacked > min(MAX_UNPACKED_BYTES, MAX_EXPANSION * len(content)):
        raise NedError(
            f"{path} unpacks to over the limit of {MAX_UNPACKED_BYTES:,} bytes, or of {MAX_EXPANSION} times "
            "its size. Save it as CSV."
        )


def _rows(path: Path, tab: Any, text_cell: Callable[[str], str]) -> Iterator[list[str]]:
    with _refusing_damage(path):
        tab.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
        for values in tab.iter_rows(values_only=True):
            record = [text_cell(value) if isinstance(value, str) else _as_text(value) for value in values]
            while record and not record[-1]:
                record.pop()
            yield record


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15G}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
    return str(value)


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles, which are not read.
            yield
    except (NedError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its ZIP and XML readers raise.
        raise NedError(
            f"{path} cannot be read as an XLSX workbook ({error!s:.100}). "
            "Open it in a spreadsheet, and save it as XLSX or CSV."
        ) from None
