"""What a person changed in a copy, compared with what they were given or last sent."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import filterfalse

from ned_builder.project.schema import ENTITY_COLUMN, YES
from ned_builder.sheets.cells import cell_fault, is_excluded, same_cell
from ned_builder.sheets.copies import ROW_ID, CopyRow, is_copy_column, parse_row_id
from ned_builder.sheets.problems import Problem
from ned_builder.sheets.returns import Return
from ned_builder.sheets.spreadsheet_text import is_conversion, lost_letters
from ned_builder.sheets.validation import layout_errors
from ned_builder.text_tables import header_key

# A file that lacks over half of its rows, and more than this many, is taken for a part of the copy.
MOST_DELETIONS_BY_HAND = 10


@dataclass(slots=True)
class Change:
    """A `doubtful` change may not be what the person wants now, so someone has to confirm it."""

    returned: Return
    entity: str
    column: str
    before: str
    after: str
    doubtful: bool = False
    deletes_row: bool = False

    @property
    def row(self) -> CopyRow:
        return self.returned.copy.rows[self.entity]


@dataclass
class Changes:
    cells: list[Change] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)


def find_changes(returned: Return) -> Changes:
    """Compare a file with its copy's record, and enter the changes in that record."""
    sheet, copy, sender = returned.sheet, returned.copy, returned.sender
    found = Changes(errors=layout_errors(sheet, copy.rows))
    names = _names_in_record(returned)
    rows = [copy.rows.get(entity) or copy.rows.setdefault(entity, CopyRow()) for entity in names.values()]
    for column in filterfalse(is_copy_column, sheet.columns):
        for name, row, after in zip(names, rows, sheet.texts(column), strict=True):
            before = row.latest(sender, column)
            if before != after and not same_cell(sheet.schema.attributes.get(column), before, after):
                _judge(Change(returned, names[name], column, before, after), name, found)
    if copy.batch:
        found.cells += _deletions(returned, set(names.values()), found)
    _doubt_if_older(returned, found.cells)
    for change in found.cells:
        change.row.returned.setdefault(sender, {}).setdefault(change.column, []).append(change.after)
    copy.senders = sorted({*copy.senders, sender})
    copy.checksums = sorted({*copy.checksums, returned.checksum})
    return found


def _names_in_record(returned: Return) -> dict[str, str]:
    """Each row's name in the record. The name counts first, since a sort may have left the row ids behind."""
    sheet, copy = returned.sheet, returned.copy
    missing = {
        (copy.id, row.number): name
        for name, row in copy.rows.items()
        if row.number and name not in sheet.rows
    }
    id_column = next((column for column in sheet.columns if header_key(column) == header_key(ROW_ID)), ROW_ID)
    return {
        name: name
        if name in copy.rows
        else missing.pop(parse_row_id(sheet.cell(name, id_column)) or ("", 0), name)
        for name in sheet.rows
    }


def _judge(change: Change, name: str, found: Changes) -> None:
    sheet, column = change.returned.sheet, change.column
    attribute = sheet.schema.attributes.get(column)
    cell = sheet.rows[name][sheet.columns[column]]
    if is_conversion(change.before, cell, is_name=column == ENTITY_COLUMN):
        message = f"a spreadsheet turned {change.before!r} into {change.after!r}, which was not taken."
        found.warnings.append(sheet.problem(name, column, message, is_error=False))
    elif fault := cell_fault(column, attribute, cell):
        found.errors.append(sheet.problem(name, column, fault))
    else:
        change.doubtful = sheet.table.separator is not None and lost_letters(change.before, change.after)
        found.cells.append(change)


def _deletions(returned: Return, present: set[str], found: Changes) -> Iterator[Change]:
    """A row deleted from a copy is excluded in the sheet, which loses nobody's values."""
    sender = returned.sender
    had = {name: row for name, row in returned.copy.rows.items() if row.number or sender in row.returned}
    before = {name: row.latest(sender, "exclude") for name, row in had.items() if name not in present}
    deleted = [name for name, mark in before.items() if not is_excluded(mark)]
    if len(deleted) > max(len(had) / 2, MOST_DELETIONS_BY_HAND):
        message = (
            f"it lacks {len(deleted):,} of its {len(had):,} rows, as if it was saved in part. They stay in "
            "the sheet; to leave them out, write yes in their exclude cells."
        )
        found.warnings.append(Problem(message, returned.sheet.path, is_error=False))
    else:
        yield from (
            Change(returned, name, "exclude", before[name], YES, deletes_row=True) for name in deleted
        )


def _doubt_if_older(returned: Return, changes: list[Change]) -> None:
    """A file that takes back an earlier change may be older than the last one, and must undo nothing."""
    attributes = returned.sheet.schema.attributes
    second_thoughts, goes_back = [], False
    for change in changes:
        earlier = change.row.versions(returned.sender, change.column)[:-1]
        lacks_added_row = change.deletes_row and not change.row.number
        if earlier or lacks_added_row:
            second_thoughts.append(change)
            attribute = attributes.get(change.column)
            goes_back |= lacks_added_row or any(same_cell(attribute, old, change.after) for old in earlier)
    for change in second_thoughts if goes_back else ():
        change.doubtful = True
