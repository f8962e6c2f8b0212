"""What filled each cell of a class's sheet, and which rows it has ever had."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ned_builder.project.folder import Project, file_name
from ned_builder.project.schema import Attribute
from ned_builder.sheets.cells import same_cell, split_cell
from ned_builder.sheets.saving import current_history
from ned_builder.sheets.sheet import Sheet
from ned_builder.sheets.stored import read_stored, require_text, stored_text

EDITED = "edited"


class Filling(NamedTuple):
    value: str
    origin: str
    evidence: str = ""
    person: str = ""

    @property
    def by_tool(self) -> bool:
        return bool(self.evidence) and not self.person


@dataclass(slots=True)
class RowHistory:
    """A row as a command last saw it. It stays when the row is deleted."""

    added_by: str = ""
    page: str = ""
    aliases: str = ""
    source: str = ""
    renamed_to: str = ""
    cells: dict[str, Filling] = field(default_factory=dict)

    def texts(self) -> dict[str, str]:
        values = {column: filling.value for column, filling in self.cells.items()}
        return values | {"aliases": self.aliases, "page": self.page, "source": self.source}

    def origin(self, column: str, attribute: Attribute, cell: str, source: str) -> str:
        """What filled a cell: a change is a person's edit, unless the row's `source` changed with it."""
        filling = self.cells.get(column)
        if filling and same_cell(attribute, filling.value, cell):
            return filling.origin
        return source if source and source != self.source else EDITED


_TEXT_FIELDS = ("added_by", "page", "aliases", "source", "renamed_to")


def history_path(project: Project, coarse_class: str) -> Path:
    return project.history / file_name(coarse_class) / "rows.jsonl"


class History:
    def __init__(self, rows: dict[str, RowHistory]) -> None:
        self.rows = rows

    @classmethod
    def read(cls, project: Project, coarse_class: str) -> History:
        path = current_history(project.sheet_path(coarse_class), history_path(project, coarse_class))
        return cls(dict(read_stored(path, _from_json)[1]) if path.exists() else {})

    def to_text(self) -> str:
        return stored_text({}, (_to_json(name, self.rows[name]) for name in sorted(self.rows)))

    def gone(self, sheet: Sheet) -> list[str]:
        """The names that were in the sheet and no longer are."""
        return [name for name in self.rows if name not in sheet.rows]

    def follow_renames(self, sheet: Sheet) -> None:
        """A new name is a vanished row's if it has that row's page, or keeps its name as an alias."""
        gone = {name for name in self.gone(sheet) if not self.rows[name].renamed_to}
        by_page = {self.rows[name].page or name: name for name in sorted(gone)}
        for name in [name for name in sheet.rows if name not in self.rows] if gone else ():
            clues = (by_page.get(sheet.cell(name, "page") or name), *split_cell(sheet.cell(name, "aliases")))
            if old_name := next((clue for clue in clues if clue in gone), None):
                gone.remove(old_name)
                self.rename(old_name, name)

    def rename(self, name: str, new_name: str) -> None:
        self.rows[new_name], self.rows[name] = self.rows[name], RowHistory(renamed_to=new_name)

    def present_name(self, name: str) -> str:
        seen = set()
        while name not in seen and name in self.rows and self.rows[name].renamed_to:
            seen.add(name)
            name = self.rows[name].renamed_to
        return name

    def catch_up(self, sheet: Sheet) -> None:
        """Take note of what people did to the sheet since a command last saw it."""
        self.follow_renames(sheet)
        rows = [self.rows.get(name) or self.rows.setdefault(name, RowHistory()) for name in sheet.rows]
        sources = sheet.texts("source")
        for column in sheet.schema.attributes.keys() & sheet.columns.keys():
            attribute = sheet.schema.attributes[column]
            for row, cell, source in zip(rows, sheet.texts(column), sources, strict=True):
                filling = row.cells.get(column)
                if not same_cell(attribute, filling.value if filling else "", cell):
                    row.cells[column] = Filling(cell, row.origin(column, attribute, cell, source))
        for row, page, aliases, source in zip(
            rows, sheet.texts("page"), sheet.texts("aliases"), sources, strict=True
        ):
            row.page, row.aliases, row.source, row.renamed_to = page, aliases, source, ""


def _from_json(line: Any) -> tuple[str, RowHistory]:
    name, cells = line.pop("entity"), line.pop("cells", {})
    require_text([name], line.values(), *cells.values())
    return name, RowHistory(**line, cells={column: Filling(*filling) for column, filling in cells.items()})


def _to_json(name: str, row: RowHistory) -> dict[str, Any]:
    fields = {key: getattr(row, key) for key in _TEXT_FIELDS if getattr(row, key)}
    cells = {
        column: filling[: 4 if filling.person else 3 if filling.evidence else 2]
        for column, filling in sorted(row.cells.items())
    }
    return {"entity": name, **fields, "cells": cells}
