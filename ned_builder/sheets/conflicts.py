"""The sheet of conflicts: one row for each cell on which people differ, with a column for each of them."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ned_builder.errors import NedError
from ned_builder.files import write_bytes
from ned_builder.project.folder import Project
from ned_builder.project.schema import ENTITY_COLUMN
from ned_builder.sheets.saving import require_untouched
from ned_builder.sheets.sheet import keep_as_text
from ned_builder.sheets.spreadsheet_text import guard, tidy, unguard
from ned_builder.text_tables import TextTable, header_key, parse_table, table_bytes

SHEET, DECISION = "sheet", "decision"
FIXED_COLUMNS = (ENTITY_COLUMN, "column", SHEET, DECISION)
BLANK, DELETED = "(blank)", "(row deleted)"

Cell = tuple[str, str]


@dataclass
class Conflict:
    """`offers` holds each person's value, and what is written in any column that someone added."""

    in_sheet: str
    decision: str = ""
    offers: dict[str, str] = field(default_factory=dict)
    row: int = 0

    def offer(self, person: str, value: str) -> None:
        """Add a value without writing over any. A decision made without knowing it is set aside."""
        if self.decision and value not in (self.in_sheet, *self.offers.values()):
            self.reopen()
        labels = (person if number == 1 else f"{person} ({number})" for number in count(1))
        free = (label for label in labels if header_key(label) not in FIXED_COLUMNS)
        self.offers[next(label for label in free if self.offers.get(label, value) == value)] = value

    def reopen(self) -> None:
        decision, self.decision = self.decision, ""
        if decision:
            self.offer("earlier decision", decision)


def conflicts_path(project: Project, coarse_class: str) -> Path:
    return project.sheet_path(coarse_class).with_suffix(".conflicts.csv")


class Conflicts:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.as_read = table_bytes(path) if path.exists() else None
        self.cells: dict[Cell, Conflict] = {}
        if self.as_read is not None:
            self._read(parse_table(path, self.as_read, FIXED_COLUMNS, keep_as_text))
        self._unchanged = self._content()

    def save(self) -> None:
        """Write the open conflicts, or remove the file when there are none."""
        if (content := self._content()) != self._unchanged:
            require_untouched(self.path, self.as_read)
            if self.cells:
                write_bytes(self.path, content)
            else:
                self.path.unlink()

    def _content(self) -> bytes:
        people = list(dict.fromkeys(person for conflict in self.cells.values() for person in conflict.offers))
        records = [[*FIXED_COLUMNS[:-1], *people, DECISION]]
        for cell, conflict in self.cells.items():
            offers = (conflict.offers.get(person, "") for person in people)
            records.append([*cell, conflict.in_sheet, *offers, conflict.decision])
        return TextTable(self.path, [list(map(guard, record)) for record in records], 0).to_csv()

    def _read(self, table: TextTable) -> None:
        fixed = [table.column(heading) for heading in FIXED_COLUMNS]
        positions = [position for position in fixed if position is not None]
        if None in fixed:
            missing = FIXED_COLUMNS[fixed.index(None)]
            raise NedError(
                f"{self.path} has no column {missing!r}, as a sheet of conflicts must. Put it back."
            )
        for number, record in table.rows():
            cells = [unguard(cell.strip()) for cell in record]
            entity, column, in_sheet, decision = (cells[position] for position in positions)
            if any(cells[len(table.header) :]) or (entity, column) in self.cells:
                raise NedError(
                    f"{self.path}, row {number}: this row repeats another, or has more cells than the "
                    "header. Keep one row a conflict, and put a decision with a comma in quotation marks."
                )
            conflict = Conflict(in_sheet or BLANK, row=number)
            for position, heading in enumerate(table.header):
                if position not in positions and cells[position]:
                    conflict.offer(tidy(heading) or "comment", cells[position])
            conflict.decision = decision
            self.cells[entity, column] = conflict
