"""How tools change a sheet: they add rows and fill blank cells, and leave alone what a person decided."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import StrEnum
from functools import cached_property

from ned_builder.candidates.matching import loose_key
from ned_builder.errors import NedError
from ned_builder.files import file_sha256, write_bytes, write_text
from ned_builder.project.folder import Project
from ned_builder.project.schema import ENTITY_COLUMN
from ned_builder.runner.lock import locked
from ned_builder.sheets.cells import BadCell, is_excluded, join_cell, read_cell, split_cell, standard_cell
from ned_builder.sheets.history import Filling, History, RowHistory, history_path
from ned_builder.sheets.problems import raise_errors
from ned_builder.sheets.saving import save, settle
from ned_builder.sheets.sheet import MAX_NAME_LENGTH, Sheet
from ned_builder.sheets.spreadsheet_text import guard, tidy
from ned_builder.sheets.validation import converted_names, layout_errors
from ned_builder.text_tables import table_bytes


class Outcome(StrEnum):
    """What became of a row or a value. Each reads as a count's name in a Summary."""

    ADDED = "new rows"
    PRESENT = "members already in the sheet"
    DELETED = "members that a person deleted or renamed"
    NAME_TAKEN = "members whose name belongs to another row"
    BAD_NAME = "members with an empty or overlong name"
    FILLED = "cells"
    TAKEN = "values for cells that are filled, cleared by a person, or excluded"
    INVALID = "values that the schema does not allow"


class SheetEditor:
    """A sheet and its history in memory. Nothing is written until `editing` ends."""

    def __init__(self, sheet: Sheet, history: History) -> None:
        self.sheet, self.history, self.schema = sheet, history, sheet.schema
        history.catch_up(sheet)
        for column in self.schema.attributes:
            sheet.add_column(column)

    @property
    def names(self) -> list[str]:
        """The members, in the sheet's order, without excluded rows."""
        return [name for name in self.sheet.rows if not is_excluded(self.sheet.cell(name, "exclude"))]

    def page(self, name: str) -> str:
        return self.sheet.cell(name, "page") or name

    def aliases(self, name: str) -> list[str]:
        return split_cell(self.sheet.cell(name, "aliases"))

    def owner(self, name: str) -> str | None:
        """The row, present or deleted, with this name or alias, but for a capital or an article."""
        return self._owners.get(loose_key(tidy(name)))

    def add_row(self, name: str, origin: str, page: str = "", aliases: Iterable[str] = ()) -> Outcome:
        """Add a member that the sheet has never had. `origin` says where it was listed."""
        name, page = tidy(guard(name)), tidy(guard(page))
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            return Outcome.BAD_NAME
        if (known := self.row_of(name, page)) is not None:
            return Outcome.PRESENT if known in self.sheet.rows else Outcome.DELETED
        if self.owner(name) is not None:
            return Outcome.NAME_TAKEN
        free = [
            alias for alias in dict.fromkeys(map(tidy, aliases)) if alias != name and not self.owner(alias)
        ]
        self.insert_row(name, origin, "" if page == name else page, free)
        return Outcome.ADDED

    def insert_row(self, name: str, origin: str, page: str = "", aliases: Sequence[str] = ()) -> None:
        self._pages[page or name] = name
        self._owners.update(dict.fromkeys(map(loose_key, (name, *aliases)), name))
        self.history.rows[name] = RowHistory(origin, page, join_cell(aliases))
        self.restore_row(name)

    def restore_row(self, name: str) -> None:
        """Put a row into the sheet as the history has it."""
        cells = self.history.rows[name].texts()
        self.sheet.add_row(name)
        for column, text in cells.items():
            self.sheet.set_cell(name, column, text)

    def last_text(self, name: str, column: str) -> str:
        """What a cell holds, or held when its row was deleted."""
        if name in self.sheet.rows:
            return self.sheet.text(name, column)
        return self.history.rows[name].texts().get(column, "")

    def row_of(self, name: str, page: str = "") -> str | None:
        """The row, present or deleted, that has this page, or else this name and no other page."""
        if page in self._pages:
            return self._pages[page]
        owner = self.owner(name)
        return None if owner is None or (page and self.history.rows[owner].page) else owner

    def can_fill(self, name: str, attribute: str) -> bool:
        """Only a cell that has never held anything, in a row that is not excluded."""
        return (
            name in self.sheet.rows
            and attribute not in self.history.rows[name].cells
            and not is_excluded(self.sheet.cell(name, "exclude"))
        )

    def fill(self, name: str, attribute: str, value: str, origin: str, evidence: str) -> Outcome:
        """`value` is a cell's text ("a | b", "1998", "yes"); `origin` is a short word such as "infobox"."""
        if not self.can_fill(name, attribute):
            return Outcome.TAKEN
        definition = self.schema.attributes[attribute]
        try:
            if read_cell(definition, guard(value)) is None:
                return Outcome.INVALID
        except BadCell:
            return Outcome.INVALID
        self.decide(name, attribute, Filling(value, origin, evidence))
        return Outcome.FILLED

    def decide(self, name: str, column: str, filling: Filling) -> None:
        """Set a cell whatever it holds. Only `fill` and a person's decision may."""
        if column == ENTITY_COLUMN:
            if filling.value != name:
                self.sheet.rename(name, filling.value)
                self.history.rename(name, filling.value)
            return
        if attribute := self.schema.attributes.get(column):
            filling = filling._replace(value=standard_cell(attribute, guard(filling.value)))
            self.history.rows[name].cells[column] = filling
        elif column in ("page", "aliases", "source"):
            setattr(self.history.rows[name], column, filling.value)
        self.sheet.set_cell(name, column, filling.value)

    @cached_property
    def _owners(self) -> dict[str, str]:
        rows = self.history.rows
        order = sorted(rows, key=lambda name: name in self.sheet.rows)  # Present rows win.
        aliases = {loose_key(alias): name for name in order for alias in split_cell(rows[name].aliases)}
        return aliases | {loose_key(name): self.history.present_name(name) for name in order}

    @cached_property
    def _pages(self) -> dict[str, str]:
        rows = self.history.rows
        order = sorted(rows, key=lambda name: name in self.sheet.rows)
        return {rows[name].page or name: name for name in order if not rows[name].renamed_to}


@contextmanager
def editing(project: Project, coarse_class: str) -> Iterator[SheetEditor]:
    """Open a class's sheet, or start one, and save it with its history if the block ends without a fault."""
    schema = project.schema(coarse_class)
    path, history = project.sheet_path(coarse_class), history_path(project, coarse_class)
    with locked(project.history):
        settle(path, history)
        as_read = table_bytes(path) if path.exists() else None
        if as_read is None:
            sheet, before = Sheet.empty(path, schema), History({})
            if history.exists():  # A deleted sheet starts afresh, but this may be all that is left of it.
                kept = project.history / f"{coarse_class}.deleted" / f"{file_sha256(history)[:8]}.jsonl"
                write_bytes(kept, history.read_bytes())
        else:
            sheet, before = Sheet.read(path, schema, as_read), History.read(project, coarse_class)
        if sheet.table.separator is None:
            raise NedError(f"{path} is a workbook under a CSV file's name. Save it as CSV UTF-8.")
        raise_errors(
            [*layout_errors(sheet, before.rows), *converted_names(sheet, before)],
            "The sheet was left as it is",
        )
        unchanged = None if as_read is None else sheet.table.to_csv()
        editor = SheetEditor(sheet, before)
        yield editor
        content, history_text = sheet.table.to_csv(), editor.history.to_text()
        if content != unchanged:
            save(path, as_read, content, history, history_text)
        elif not history.exists() or history.read_bytes() != history_text.encode():
            write_text(history, history_text)


def remember_sheets(project: Project) -> None:
    """Record every sheet as it is now, so that later edits and deletions are known for a person's."""
    for coarse_class in project.schema_names:
        path, history = project.sheet_path(coarse_class), history_path(project, coarse_class)
        if path.exists():
            # A faulty sheet is for `sheets check` to report.
            with locked(project.history), suppress(NedError):
                settle(path, history)
                sheet = Sheet.read(path, project.schema(coarse_class), table_bytes(path))
                known = History.read(project, coarse_class)
                if not layout_errors(sheet, known.rows):
                    known.catch_up(sheet)
                    write_text(history, known.to_text())
