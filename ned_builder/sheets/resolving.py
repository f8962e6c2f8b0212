"""`sheets resolve`: putting the decisions of a sheet of conflicts into the class's sheet."""

from collections.abc import Sequence
from pathlib import Path

from ned_builder.errors import NedError, did_you_mean
from ned_builder.project.folder import Dataset, Project
from ned_builder.project.schema import ENTITY_COLUMN
from ned_builder.runner.lock import locked
from ned_builder.runner.summary import Summary
from ned_builder.sheets.cells import cell_fault, same_cell
from ned_builder.sheets.conflicts import (
    BLANK,
    DECISION,
    DELETED,
    SHEET,
    Cell,
    Conflict,
    Conflicts,
    conflicts_path,
)
from ned_builder.sheets.editing import SheetEditor, editing
from ned_builder.sheets.history import EDITED, Filling
from ned_builder.sheets.problems import Problem, raise_errors
from ned_builder.sheets.saving import require_closed
from ned_builder.sheets.spreadsheet_text import guard
from ned_builder.text_tables import header_key


def resolve_conflicts(
    dataset: Dataset, coarse_class: str | None = None, files: Sequence[Path] = (), prefer: str | None = None
) -> Summary:
    """Apply the decisions made in the project's sheets of conflicts, or in `files` that are copies of them.

    `prefer` names the column that settles the conflicts which have no decision.
    """
    project, summary = dataset.project, Summary()
    if coarse_class:
        project.schema(coarse_class)
    with locked(project.history):
        classes = [coarse_class] if coarse_class else project.schema_names
        waiting = {name: Conflicts(conflicts_path(project, name)) for name in classes}
        for path in files:
            _copy_decisions(Conflicts(path), list(waiting.values()), summary)
        if prefer:
            _prefer(
                prefer, [conflict for conflicts in waiting.values() for conflict in conflicts.cells.values()]
            )
        for name, conflicts in waiting.items():
            summary.read["conflicts"] += len(conflicts.cells)
            if conflicts.cells:
                _resolve_class(project, name, conflicts, summary)
            if conflicts.cells:
                summary.notes.append(
                    f"Still without a decision: {len(conflicts.cells):,}, in {conflicts.path}."
                )
    return summary


def _copy_decisions(copy: Conflicts, waiting: list[Conflicts], summary: Summary) -> None:
    for cell, theirs in copy.cells.items():
        homes = [conflicts.cells[cell] for conflicts in waiting if cell in conflicts.cells]
        if len(homes) > 1:
            raise NedError(
                f"{copy.path}, row {theirs.row}: several classes have this conflict. Name the class first."
            )
        if theirs.decision and not homes:
            summary.dropped["decisions on conflicts that are no longer open"] += 1
        elif theirs.decision and theirs.decision != homes[0].decision:
            ours = homes[0]
            has_seen_all = {ours.in_sheet, *ours.offers.values()} <= {
                theirs.in_sheet,
                *theirs.offers.values(),
            }
            rival, ours.decision = ours.decision, ours.decision or theirs.decision
            if rival or not has_seen_all:
                ours.reopen()
                ours.offer("earlier decision", theirs.decision)


def _prefer(person: str, conflicts: list[Conflict]) -> None:
    people = {SHEET, *(label for conflict in conflicts for label in conflict.offers)}
    if conflicts and header_key(person) not in map(header_key, people):
        remedy = did_you_mean(person, people) or f" Choose from: {', '.join(sorted(people))}."
        raise NedError(f"--prefer {person}: no conflict has such a column.{remedy}")
    for conflict in conflicts:
        if not conflict.decision and header_key(person) in map(header_key, (SHEET, *conflict.offers)):
            conflict.decision = person


def _resolve_class(project: Project, coarse_class: str, conflicts: Conflicts, summary: Summary) -> None:
    """The sheet is saved first, so that after a kill the decisions are still there to apply again."""
    require_closed(conflicts.path)
    people = {header_key(person) for conflict in conflicts.cells.values() for person in conflict.offers}
    with editing(project, coarse_class) as editor:
        decided = {cell: conflict for cell, conflict in conflicts.cells.items() if conflict.decision}
        deleted = set(editor.history.gone(editor.sheet))
        faults = []
        for cell, conflict in decided.items():
            name, column = editor.history.present_name(cell[0]), cell[1]
            value = _decided_value(conflict)
            if fault := _fault(editor, (name, column), conflict, value, people):
                faults.append(Problem(fault, conflicts.path, conflict.row, DECISION))
            elif value is None or _apply(editor, (name, column), conflict, value, name in deleted):
                del conflicts.cells[cell]
                summary.wrote["decisions"] += 1
            else:
                summary.notes.append(f"The sheet's {column} of {name!r} has changed since. Decide it again.")
        raise_errors(faults, "Nothing was resolved")
    conflicts.save()


def _decided_value(conflict: Conflict) -> str | None:
    """A decision is a value, or the heading of the column that has it. None leaves the sheet as it is."""
    value = conflict.decision
    if value not in conflict.offers.values():
        offers = {header_key(person): offer for person, offer in conflict.offers.items()}
        value = (offers | {SHEET: conflict.in_sheet}).get(header_key(value), value)
    return None if value == conflict.in_sheet else "" if value == BLANK else value


def _fault(
    editor: SheetEditor, cell: Cell, conflict: Conflict, value: str | None, people: set[str]
) -> str | None:
    name, column = cell
    if value is None:
        return None
    if name not in editor.history.rows or not column:
        return f"the sheet has no cell {column!r} for {name!r}. Restore this row's entity and column."
    if value == conflict.decision and header_key(value) in people and value not in conflict.offers.values():
        return f"{value!r} gave no value for this cell. Write the value itself."
    if column == ENTITY_COLUMN and value != name and (not value or value in editor.sheet.rows):
        return f"{value!r} is empty or has a row already. Choose another name, or write {SHEET}."
    attribute = editor.schema.attributes.get(column)
    return cell_fault(column, attribute, guard(value) if value in conflict.offers.values() else value)


def _apply(editor: SheetEditor, cell: Cell, conflict: Conflict, value: str, deleted: bool) -> bool:
    """Write a decision, unless a person has changed the cell since the conflict was written."""
    name, column = cell
    attribute, filling = editor.schema.attributes.get(column), editor.history.rows[name].cells.get(column)
    now = DELETED if deleted else editor.last_text(name, column) or BLANK
    by_tool = filling is not None and filling.by_tool and not deleted
    if not (
        by_tool or same_cell(attribute, now, conflict.in_sheet) or same_cell(attribute, now, value or BLANK)
    ):
        conflict.in_sheet = now
        conflict.reopen()
        return False
    if name not in editor.sheet.rows:
        editor.restore_row(name)
    evidence = "; ".join(f"{person}: {offer}" for person, offer in {SHEET: now, **conflict.offers}.items())
    editor.decide(name, column, Filling(value, EDITED, evidence, DECISION))
    return True
