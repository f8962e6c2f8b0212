"""Bringing people's changes into a sheet. A change is taken only where it writes over nobody else's."""

from collections import defaultdict
from collections.abc import Sequence

from ned_builder.project.schema import ENTITY_COLUMN, SEPARATOR
from ned_builder.runner.summary import Summary
from ned_builder.sheets.cells import is_excluded, join_cell, same_cell
from ned_builder.sheets.changes import Change
from ned_builder.sheets.conflicts import BLANK, DELETED, Cell, Conflict, Conflicts
from ned_builder.sheets.editing import SheetEditor
from ned_builder.sheets.history import EDITED, Filling
from ned_builder.text_tables import header_key

# Lists, in which one person's additions do not contradict another's.
COMBINED_COLUMNS = ("aliases", "notes")


class ThreeWayMerge:
    def __init__(self, editor: SheetEditor, conflicts: Conflicts, summary: Summary) -> None:
        self.editor, self.sheet, self.conflicts, self.summary = editor, editor.sheet, conflicts, summary
        self.open = {
            (editor.history.present_name(name), column): conflict
            for (name, column), conflict in conflicts.cells.items()
        }

    def apply(self, changes: Sequence[Change]) -> None:
        for name, cells in self._by_cell(changes).items():
            for change in cells.get("exclude", ()):
                # Deleting a row conflicts with anyone else's work on it.
                change.doubtful |= change.deletes_row and (
                    len(cells) > 1 or self._edited_unseen(name, change)
                )
            for column in sorted(cells, key=lambda column: column == ENTITY_COLUMN):  # Renaming comes last.
                self._merge_cell(name, column, cells[column])

    def _by_cell(self, changes: Sequence[Change]) -> dict[str, dict[str, list[Change]]]:
        """The changes under the names that their rows and columns have in the sheet."""
        rows: dict[str, dict[str, list[Change]]] = defaultdict(lambda: defaultdict(list))
        columns = {header_key(column): column for column in self.sheet.columns}
        for change in changes:
            name = self._row_for(change)
            if change.column != ENTITY_COLUMN or change.before:
                column = columns.setdefault(header_key(change.column) or change.column, change.column)
                rows[name][column].append(change)
            elif name not in self.sheet.rows:
                self.summary.notes.append(
                    f"{change.returned.label} adds {name!r}, which was deleted and stays out."
                )
        return rows

    def _row_for(self, change: Change) -> str:
        """The name in the sheet of a copy's row, which is added if the sheet has never had it."""
        if change.entity in self.editor.history.rows:
            return self.editor.history.present_name(change.entity)
        if owner := self.editor.owner(change.entity):
            return owner
        self.editor.insert_row(change.entity, EDITED)
        self.summary.wrote["new rows"] += 1
        return change.entity

    def _edited_unseen(self, name: str, change: Change) -> bool:
        """Whether the sheet's row holds a person's edit that is newer than the copy."""
        for column, filling in self.editor.history.rows[name].cells.items():
            seen = (change.row.withheld.get(column, ""), *change.row.versions(change.returned.sender, column))
            if filling.origin == EDITED and not any(self._same(column, filling.value, old) for old in seen):
                return True
        return False

    def _same(self, column: str, one: str, other: str) -> bool:
        return same_cell(self.editor.schema.attributes.get(column), one, other)

    def _merge_cell(self, name: str, column: str, changes: list[Change]) -> None:
        now, deleted = self.editor.last_text(name, column), name not in self.sheet.rows
        if all(change.deletes_row for change in changes) and (deleted or is_excluded(now)):
            return
        if (name, column) not in self.open:
            if all(self._same(column, change.after, now) for change in changes):
                self.summary.dropped["changes that the sheet has already"] += len(changes)
                return
            value = None if deleted else self._agreed_value(name, column, now, changes)
            if value is not None:
                self._take(name, column, value, now, changes)
                return
        self._add_conflict((name, column), DELETED if deleted else now or BLANK, changes)

    def _agreed_value(self, name: str, column: str, now: str, changes: list[Change]) -> str | None:
        wanted = changes[0].after
        name_is_taken = column == ENTITY_COLUMN and wanted in self.sheet.rows
        if name_is_taken or any(change.doubtful for change in changes):
            return None
        filling = self.editor.history.rows[name].cells.get(column)
        unanimous = all(self._same(column, change.after, wanted) for change in changes)
        if unanimous and all(self._may_replace(change, now, filling) for change in changes):
            return wanted
        return _combined(now, changes) if column in COMBINED_COLUMNS else None

    def _may_replace(self, change: Change, now: str, filling: Filling | None) -> bool:
        """The person saw what the cell holds, or only a tool has filled it since."""
        copy = change.returned.copy
        if filling and filling.by_tool and not copy.blind:
            return True
        # A table that was never handed out may be older than a person's clearing of the cell.
        cleared_unseen = filling is not None and not now and not copy.batch
        return not cleared_unseen and self._same(change.column, change.before, now)

    def _take(self, name: str, column: str, value: str, now: str, changes: list[Change]) -> None:
        first = changes[0]
        sources = first.row.versions(first.returned.sender, "source")
        origin = sources[-1] if len(sources) > 1 and sources[-1] else EDITED
        people = ", ".join(change.returned.label for change in changes)
        self.editor.decide(name, column, Filling(value, origin, f"was {now}" if now else "", people))
        if column == ENTITY_COLUMN:
            self.summary.notes.append(f"{people} renamed {name!r} to {value!r}.")
        self.summary.wrote["deleted rows marked as excluded" if first.deletes_row else "cells"] += 1

    def _add_conflict(self, cell: Cell, in_sheet: str, changes: list[Change]) -> None:
        if cell not in self.open:
            self.open[cell] = self.conflicts.cells[cell] = Conflict(in_sheet)
        for change in changes:
            self.open[cell].offer(change.returned.label, change.after or BLANK)
        self.summary.wrote["conflicts"] += 1


def _combined(now: str, changes: list[Change]) -> str:
    def parts(cell: str) -> list[str]:
        return [part.strip() for part in cell.split(SEPARATOR) if part.strip()]

    removed = {part for change in changes for part in set(parts(change.before)) - set(parts(change.after))}
    added = [part for change in changes for part in parts(change.after) if part not in parts(change.before)]
    return join_cell(dict.fromkeys([*(part for part in parts(now) if part not in removed), *added]))
