"""Members from a person's own file: a name a line, or a table."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ned_builder.classes.listed import Listed, without_qualifier
from ned_builder.classes.wiki_sources import page_title
from ned_builder.errors import NedError, did_you_mean
from ned_builder.project.schema import ENTITY_COLUMN
from ned_builder.sheets.cells import is_excluded, split_cell
from ned_builder.sheets.spreadsheet_text import damage, tidy
from ned_builder.sheets.validation import is_row_of_totals
from ned_builder.text_files import decode
from ned_builder.text_tables import MARKDOWN_FENCE, Record, TextTable, header_key, parse_table, table_bytes
from ned_builder.wiki.marks import literal
from ned_builder.wiki.table_columns import singular

TICK_COLUMN = "tick"
NAME_HEADINGS = (ENTITY_COLUMN, "name", "member", "title")


def file_members(path: Path, columns: Sequence[str], coarse_class: str) -> list[Listed]:
    """A table may also have the columns `page`, `aliases`, `exclude` and `tick`."""
    content = table_bytes(path)
    # A table of one column is often headed by what it lists: "City", in cities.csv.
    plurals = (header_key(coarse_class), header_key(path.stem))
    headings = columns or (*NAME_HEADINGS, *filter(None, (*plurals, *map(singular, plurals))))
    if not columns and path.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        return _from_lines(path, decode(content), headings)
    table = parse_table(path, content, headings)
    positions = [position for heading in headings if (position := table.column(heading)) is not None]
    if len(positions) < len(columns):
        lacking = next(column for column in columns if table.column(column) is None)
        remedy = did_you_mean(lacking, table.header) or f" It has: {', '.join(table.header):.200}."
        raise NedError(f"{path} has no column {lacking!r}.{remedy}")
    if positions:
        return [member for at in positions[: len(columns) or 1] for member in _from_table(table, at)]
    if any(sum(bool(cell.strip()) for cell in record) > 1 for record in table.records):
        raise NedError(
            f"{path} has several columns ({', '.join(table.header):.200}), none called {ENTITY_COLUMN}. "
            'Name the one with the members in the schema: column = "...".'
        )
    cells = ((number, "".join(record)) for number, record in enumerate(table.records, 1))
    return [_member(path, number, cell) for number, cell in cells if tidy(cell)]


def _from_lines(path: Path, text: str, headings: Sequence[str]) -> list[Listed]:
    if "\0" in text:
        raise NedError(f"{path} is not text. Save it with a name on each line, or as CSV or XLSX.")
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if tidy(line)]
    if tabbed := next((number for number, line in lines if "\t" in line.strip()), None):
        raise NedError(
            f'{path}, line {tabbed}: this has several columns. Name one in the schema: column = "...".'
        )
    has_header = bool(lines) and header_key(lines[0][1]) in headings
    return [_member(path, number, line) for number, line in lines[has_header:]]


def _from_table(table: TextTable, position: int) -> Iterator[Listed]:
    others = {heading: table.column(heading) for heading in ("page", "aliases", "exclude", TICK_COLUMN)}
    rows = list(table.rows())
    for number, record in rows[-1:]:
        figures = record[:position] + record[position + 1 :]
        if any(figures) and is_row_of_totals(record[position], figures):
            raise NedError(
                f"{table.path}, row {number}: this looks like a row of totals. "
                "Delete it, or move it up if it is a member."
            )
    for number, record in rows:
        cells = {heading: "" if at is None else record[at] for heading, at in others.items()}
        # As in `exclude`, anything but a blank or a "no" is a tick.
        is_ticked = others[TICK_COLUMN] is None or is_excluded(cells[TICK_COLUMN])
        if is_ticked and tidy(record[position]) and not is_excluded(cells["exclude"]):
            member = _member(table.path, number, record[position])
            page = page_title(tidy(cells["page"])) or member.page
            yield Listed(
                member.name, page, tuple(split_cell(cells["aliases"])), partial(_values, table, record)
            )


def _member(path: Path, number: int, cell: str) -> Listed:
    if cell.startswith(MARKDOWN_FENCE):
        raise NedError(f"{path}, row {number}: this is a Markdown fence, not a name. Delete the row.")
    if fault := damage(cell):
        raise NedError(f"{path}, row {number}: {fault}")
    title = tidy(cell)
    name = without_qualifier(title)
    return Listed(name, "" if name == title else page_title(title))


def _values(table: TextTable, record: Record) -> Iterator[tuple[tuple[str, ...], str]]:
    for heading, cell in zip(table.header, record, strict=False):
        yield (heading,), "<br>".join(map(literal, split_cell(cell)))
