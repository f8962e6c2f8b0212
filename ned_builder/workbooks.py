"""The cells of an XLSX workbook, as text."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import repeat
from operator import is_not
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from ned_builder.errors import NedError

MAX_UNPACKED_BYTES = 400_000_000
MAX_EXPANSION = 200
MAX_WORKSHEETS = 100
MAX_FORMATTED_CELLS = 20_000_000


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
        cells = 0
        for values in tab.iter_rows(values_only=True):
            if (cells := cells + len(values)) > MAX_FORMATTED_CELLS:
                raise NedError(
                    f"{path} has over {MAX_FORMATTED_CELLS:,} cells, empty or not. Save it as CSV."
                )
            # One formatted cell far to the right pads its row with thousands of empty ones.
            used = bytes(map(is_not, values, repeat(None))).rstrip(b"\0")
            yield [
                text_cell(value) if isinstance(value, str) else _as_text(value)
                for value in values[: len(used)]
            ]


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
        yield
    except NedError, MemoryError:
        raise
    except Exception as error:  # openpyxl lets through whatever its ZIP and XML readers raise.
        raise NedError(
            f"{path} cannot be read as an XLSX workbook ({error!s:.100}). "
            "Open it in a spreadsheet, and save it as XLSX or CSV."
        ) from None
