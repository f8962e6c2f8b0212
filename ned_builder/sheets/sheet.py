"""A class's sheet: a table with one row for each entity, whose columns are known by their standard names."""

from collections.abc import Callable, Iterator
from difflib import get_close_matches
from pathlib import Path

from ned_builder.errors import NedError
from ned_builder.project.schema import ENTITY_COLUMN, OPTIONAL_COLUMNS, Schema
from ned_builder.sheets.problems import Problem
from ned_builder.sheets.spreadsheet_text import guard, tidy, unguard
from ned_builder.text_tables import Record, TextTable, header_key, parse_table, table_bytes

MAX_NAME_LENGTH = 300


def standard_columns(schema: Schema) -> list[str]:
    return [ENTITY_COLUMN, *schema.attributes, *OPTIONAL_COLUMNS]


def keep_as_text(cell: str) -> str:
    """A workbook's text cell as a CSV sheet would hold it."""
    return guard(unguard(cell))


def _as_typed(cell: str) -> str:
    return cell and unguard(cell.strip())


class Sheet:
    """`rows` holds the table's own records by name, so a change to a cell leaves all else as it was saved."""

    def __init__(self, table: TextTable, schema: Schema) -> None:
        self.table, self.schema, self.path = table, schema, table.path
        self.columns = self._find_columns()
        self.rows: dict[str, Record] = {}
        self.numbers: dict[str, int] = {}
        self.faults: list[Problem] = []
        self._index_rows()

    @classmethod
    def read(cls, path: Path, schema: Schema, content: bytes | None = None) -> Sheet:
        content = table_bytes(path) if content is None else content
        return cls(parse_table(path, content, standard_columns(schema), keep_as_text), schema)

    @classmethod
    def empty(cls, path: Path, schema: Schema) -> Sheet:
        return cls(TextTable(path, [standard_columns(schema)], 0), schema)

    def cell(self, name: str, column: str) -> str:
        """A cell's tidied text; blank if the sheet has no such column."""
        return tidy(self.rows[name][self.columns[column]]) if column in self.columns else ""

    def text(self, name: str, column: str) -> str:
        """Like `cell`, but notes and a person's own columns keep their line breaks and spacing."""
        return self._cleaner(column)(self.rows[name][self.columns[column]]) if column in self.columns else ""

    def texts(self, column: str) -> list[str]:
        """The `text` of each row."""
        return list(map(self._cleaner(column), self.raw_column(column)))

    def _cleaner(self, column: str) -> Callable[[str], str]:
        return (
            tidy
            if column in (ENTITY_COLUMN, "aliases", "page", "source") or column in self.schema.attributes
            else _as_typed
        )

    def raw_column(self, column: str) -> list[str]:
        position = self.columns.get(column)
        return [""] * len(self.rows) if position is None else [row[position] for row in self.rows.values()]

    def set_cell(self, name: str, column: str, text: str) -> None:
        if text or column in self.columns:
            self.add_column(column)
            self.rows[name][self.columns[column]] = guard(text)

    def add_column(self, column: str) -> None:
        if column not in self.columns:
            self.columns[column] = len(self.table.header)
            self.table.header.append(guard(column))
            for record in self.rows.values():
                record.append("")

    def add_row(self, name: str) -> None:
        self.rows[name] = [""] * len(self.table.header)
        self.table.records.append(self.rows[name])
        self.numbers[name] = len(self.table.records)
        self.set_cell(name, ENTITY_COLUMN, name)

    def rename(self, name: str, new_name: str) -> None:
        self.set_cell(name, ENTITY_COLUMN, new_name)
        self.rows[new_name], self.numbers[new_name] = self.rows.pop(name), self.numbers.pop(name)

    def problem(self, name: str, column: str, message: str, is_error: bool = True) -> Problem:
        return Problem(message, self.path, self.numbers[name], column, is_error)

    def misspelt_columns(self) -> Iterator[tuple[str, str]]:
        """Each of a person's own columns that seems meant as a missing standard one, with that one."""
        standard = standard_columns(self.schema)
        own = {header_key(column): column for column in self.columns if column not in standard}
        # Only these columns change the samples; "age" beside no `page` is no slip.
        for column in (*self.schema.attributes, "aliases", "exclude"):
            if column not in self.columns:
                for key in get_close_matches(header_key(column), own, n=1, cutoff=0.8):
                    yield own[key], column

    def _find_columns(self) -> dict[str, int]:
        table = self.table
        names = {table.column(name): name for name in standard_columns(self.schema)}
        if ENTITY_COLUMN not in names.values():
            raise NedError(
                f"{self.path}, row {table.header_index + 1}: no column is called {ENTITY_COLUMN!r} "
                f"(this row holds {', '.join(table.header)!r:.200}). Write {ENTITY_COLUMN} above the names."
            )
        columns: dict[str, int] = {}
        for position, heading in enumerate(table.header):
            name = names.get(position) or tidy(heading)
            columns[name if name and name not in columns else f"column {position + 1}"] = position
        return columns

    def _index_rows(self) -> None:
        width, at = len(self.table.header), self.columns[ENTITY_COLUMN]
        data = [
            self.columns[name]
            for name in (*self.schema.attributes, "aliases", "page")
            if name in self.columns
        ]
        for number, record in self.table.rows():
            name = tidy(record[at])
            if len(record) > width and "".join(record[width:]).strip():
                fault = (
                    f"this row has {len(record)} cells, and the header {width}. Put a cell that holds "
                    f"{self.table.separator!r} in quotation marks, or give the extra column a heading."
                )
            elif name in self.rows:
                fault = f"{name!r} is also in row {self.numbers[name]}. Keep one row, or rename one."
            elif len(name) > MAX_NAME_LENGTH:
                fault = f"{name[:40]!r}... is over {MAX_NAME_LENGTH} characters. Shorten the name."
            elif name:
                del record[width:]
                self.rows[name], self.numbers[name] = record, number
                continue
            elif any(tidy(record[position]) for position in data):
                fault = "this row has values but no name. Type the name, or delete the row."
            else:
                continue
            self.faults.append(Problem(fault, self.path, number, ENTITY_COLUMN))
