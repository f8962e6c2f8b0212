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
        rows: dict[str, dict[str, list[Change]]] = defaultdict(lambda: defaultdict(list))
        columns = {header_key(column): column for column in self.sheet.columns}
        names: dict[tuple[str, bool], str] = {}
        for change in changes:
            key = (change.entity, bool(change.returned.copy.rows[change.entity].number))
            name = names.get(key) or names.setdefault(key, self._row_for(*key, change))
            # An added row's name is no renaming.
            if change.column != ENTITY_COLUMN or change.before:
                rows[name][
                    columns.setdefault(header_key(change.column) or change.column, change.column)
                ].append(change)
        for name, cells in rows.items():
            self._doubt_deletions(name, cells)
            for column in sorted(cells, key=lambda column: column == ENTITY_COLUMN):  # Renaming comes last.
                self._merge_cell(name, column, cells[column])

    def _row_for(self, entity: str, was_given: bool, change: Change) -> str:
        """The name in the sheet of a copy's row, which is added if the sheet has never had it."""
        editor = self.editor
        if entity in editor.history.rows:
            name = editor.history.present_name(entity)
        elif was_given or (name := editor.owner(entity) or "") == "":
            name = entity
            editor.insert_row(name, EDITED)
            self.summary.wrote["new rows"] += 1
        if name not in self.sheet.rows and not was_given:
            self.summary.notes.append(
                f"{name!r}, in {change.returned.label}, was deleted from the sheet and stays out."
            )
        return name

    def _doubt_deletions(self, name: str, cells: dict[str, list[Change]]) -> None:
        """Deleting a row conflicts with anyone's work on it."""
        for change in cells.get("exclude", ()):
            if change.deletes_row:
                row = change.returned.copy.rows[change.entity]
                known = {
                    column: (row.withheld.get(column, ""), *row.versions(change.returned.sender, column))
                    for column in self.editor.schema.attributes
                }
                change.doubtful |= len(cells) > 1 or any(
                    filling.origin == EDITED
                    and not any(
                        same_cell(self.editor.schema.attributes[column], filling.value, seen)
                        for seen in known[column]
                    )
                    for column, filling in self.editor.history.rows[name].cells.items()
                    if column in known
                )

    def _merge_cell(self, name: str, column: str, changes: list[Change]) -> None:
        attribute, now = self.editor.schema.attributes.get(column), self.editor.last_text(name, column)
        deleted = name not in self.sheet.rows
        if (
            column == "exclude"
            and (deleted or is_excluded(now))
            and all(change.deletes_row for change in changes)
        ):
            return
        if (name, column) not in self.open:
            if all(same_cell(attribute, change.after, now) for change in changes):
                self.summary.read["changes that the sheet has already"] += 1
                return
            value = None if deleted else self._agreed_value(name, column, now, changes)
            if value is not None:
                self._take(name, column, value, now, changes)
                return
        self._add_conflict((name, column), DELETED if deleted else now or BLANK, changes)

    def _agreed_value(self, name: str, column: str, now: str, changes: list[Change]) -> str | None:
        attribute, wanted = self.editor.schema.attributes.get(column), changes[0].after
        if any(change.doubtful for change in changes) or (
            column == ENTITY_COLUMN and wanted in self.sheet.rows
        ):
            return None
        filling = self.editor.history.rows[name].cells.get(column)
        if all(
            same_cell(attribute, change.after, wanted) and self._may_replace(change, now, filling)
            for change in changes
        ):
            return wanted
        return _combined(now, changes) if column in COMBINED_COLUMNS else None

    def _may_replace(self, change: Change, now: str, filling: Filling | None) -> bool:
        """The person saw what the cell holds, or only a tool has filled it since."""
        copy = change.returned.copy
        if filling and filling.by_tool and not copy.blind:
            return True
        cleared_unseen = filling is not None and not now and not copy.batch
        return not cleared_unseen and same_cell(
            self.editor.schema.attributes.get(change.column), change.before, now
        )

    def _take(self, name: str, column: str, value: str, now: str, changes: list[Change]) -> None:
        first = changes[0]
        row = first.returned.copy.rows[first.entity]
        sources = row.versions(first.returned.sender, "source")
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
