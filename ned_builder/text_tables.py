"""Tables as people save them: CSV with any usual separator, or XLSX, perhaps under a title."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ned_builder.errors import NedError
from ned_builder.text_files import decode
lazy from ned_builder.workbooks import worksheets

MAX_TABLE_BYTES = 500_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
MAX_ROWS_ABOVE_HEADER = 50
SAMPLED_ROWS = 200
SEPARATORS = ",;\t|"
MARKDOWN_FENCE = "```"
_LIMITS = (
    f"a table may have {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. "
    "Delete what lies beyond the data, or split it."
)

Record = list[str]


def header_key(heading: str) -> str:
    """What "Is capital?" and "is_capital" have in common."""
    return re.sub(r"[\W_]+", "", heading).casefold()


@dataclass
class TextTable:
    """Every record of a file, title and empty rows too, so that it can be written back as it was."""

    path: Path
    records: list[Record]
    header_index: int
    separator: str | None = ","  # None for a workbook
    line_end: str = "\n"

    @property
    def header(self) -> Record:
        return self.records[self.header_index]

    def column(self, heading: str) -> int | None:
        key = header_key(heading)
        found = [position for position, cell in enumerate(self.header) if header_key(cell) == key]
        if len(found) > 1:
            raise NedError(
                f"{self.path}, row {self.header_index + 1}: columns {found[0] + 1} and {found[1] + 1} "
                f"are both called {heading!r}. Rename or delete one."
            )
        return found[0] if found else None

    def rows(self) -> Iterator[tuple[int, Record]]:
        """The rows that hold data, numbered as in a spreadsheet. Each is at least as wide as the header."""
        header, first = self.header, self.header_index + 1
        for number, record in enumerate(islice(self.records, first, None), first + 1):
            if record != header and "".join(record).strip() not in ("", MARKDOWN_FENCE):
                if len(record) < len(header):
                    record.extend([""] * (len(header) - len(record)))
                yield number, record

    def to_csv(self) -> bytes:
        """UTF-8 with a byte order mark, without which Excel garbles accents."""
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator or ",", lineterminator=self.line_end).writerows(
            self.records
        )
        return text.getvalue().encode("utf-8-sig")


def read_table(
    path: Path, headings: Collection[str] = (), text_cell: Callable[[str], str] = str
) -> TextTable:
    """Read a table, taking for its header the early row that holds most of `headings`.

    When no row holds any, the header is the first row that is as wide as the data. `text_cell` is applied
    to the cells that a workbook marks as text.
    """
    return parse_table(path, table_bytes(path), headings, text_cell)


def table_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise NedError(f"{path} is over the limit of {MAX_TABLE_BYTES:,} bytes for a table. Split it.")
    return path.read_bytes()


def parse_table(
    path: Path, content: bytes, headings: Collection[str] = (), text_cell: Callable[[str], str] = str
) -> TextTable:
    keys = {header_key(heading) for heading in headings}
    if content.startswith(b"PK\x03\x04"):
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles, which are not read.
            table = _parse_workbook(path, content, keys, text_cell)
    else:
        table = _parse_csv(path, decode(content), keys)
    if not any("".join(record).strip() for record in table.records):
        raise NedError(f"{path} is empty. Give it a header row and the rows below it.")
    return table


def _parse_workbook(path: Path, content: bytes, keys: set[str], text_cell: Callable[[str], str]) -> TextTable:
    tabs = [(list(islice(rows, SAMPLED_ROWS)), rows) for rows in worksheets(path, content, text_cell)]
    fits = [(_find_header(start, keys)[0][0], any(start)) for start, _ in tabs]
    if not tabs or (max(fits)[0] > 1 and fits.count(max(fits)) > 1):
        raise NedError(f"{path} has two worksheets that could be the table, or none. Keep exactly one.")
    rows = chain(*tabs[fits.index(max(fits))])
    records = _within_limits(path, rows)
    header_index = _find_header(records, keys)[1]
    if records:  # A cell under no heading is in a column all the same.
        records[header_index] += [""] * (max(map(len, records)) - len(records[header_index]))
    return TextTable(path, records, header_index, None)


def _parse_csv(path: Path, text: str, keys: set[str]) -> TextTable:
    if "\0" in text:
        raise NedError(f"{path} is neither text nor an XLSX workbook. Save it as CSV UTF-8 or as XLSX.")
    start = text[: csv.field_size_limit()]
    found = {
        mark: _find_header(list(islice(_reader(io.StringIO(start, None), mark), SAMPLED_ROWS)), keys)
        for mark in SEPARATORS
    }
    # A bar also separates the values in one cell, so only headings can vouch for it.
    separator = max(SEPARATORS, key=lambda mark: found[mark][0] if mark != "|" else (found[mark][0][0], 0, 0))
    if text.count(separator) > MAX_CELLS:
        raise NedError(f"{path}: {_LIMITS}")
    lines, header_index = io.StringIO(text, None), found[separator][1]
    title = islice(_reader(lines, separator), header_index)
    records = _within_limits(path, chain(title, _reader(lines, separator, strict=True)))
    return TextTable(path, records, header_index, separator, "\r\n" if "\r\n" in start else "\n")


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[Record]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _find_header(records: Sequence[Record], keys: set[str]) -> tuple[tuple[int, int, int], int]:
    """How well the records fit (headings found, rows as wide as the header, its width), and its index."""
    early = records[: MAX_ROWS_ABOVE_HEADER + 1]
    filled = [sum(bool(cell.strip()) for cell in record) for record in early]
    if not any(filled):
        return (0, 0, 0), 0
    matches = [len(keys.intersection(map(header_key, record[:MAX_COLUMNS]))) for record in early]
    if any(matches):
        index = max(range(len(early)), key=lambda at: (matches[at], filled[at] > 1))
    else:
        usual = sorted(filter(None, filled))[sum(map(bool, filled)) // 2]
        index = next(at for at, count in enumerate(filled) if count >= min(usual, 2))
    width = len(early[index])
    as_wide = sum(len(record) == width for record in records[index:SAMPLED_ROWS]) if width > 1 else 0
    return (matches[index], as_wide, width), index


def _within_limits(path: Path, rows: Iterable[Record]) -> list[Record]:
    records: list[Record] = []
    widest = 0
    try:
        for record in rows:
            records.append(record)
            widest = max(widest, len(record))
            if widest > MAX_COLUMNS or len(records) > MAX_ROWS or widest * len(records) > MAX_CELLS:
                raise NedError(f"{path}, row {len(records)}: {_LIMITS}")
    except csv.Error:
        raise NedError(
            f"{path}, row {len(records) + 1}: a quotation mark is not closed at the end of its cell, or the "
            f"cell is over {csv.field_size_limit():,} characters. Put the whole cell in quotation marks, "
            "and double those inside it."
        ) from None
    return records
