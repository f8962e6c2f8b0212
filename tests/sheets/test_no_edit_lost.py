"""People and tools work on one sheet in a random order, and whatever a person typed must stay findable.

Every typed value is unique. It may leave the sheet only by the hand of someone who saw it there.
"""

import random
from itertools import count

import pytest

from ned_builder.sheets.conflicts import conflicts_path
from ned_builder.sheets.editing import editing
from ned_builder.sheets.exporting import export_sheets
from ned_builder.sheets.merging import merge_files
from ned_builder.sheets.resolving import resolve_conflicts
from ned_builder.sheets.sharing import Sharing
from tests.sheets.helpers import by_name, delete, edit, read_rows, write_class, write_rows

COLUMNS = ("colour", "shape")
NAMES = ["Ash", "Elm", "Oak", "Yew", "Fir"]


class Team:
    def __init__(self, project, seed):
        self.project, self.dataset, self.random = project, project.dataset(), random.Random(seed)
        schema = "".join(f"[attributes.{column}]\n" for column in COLUMNS)
        self.sheet = write_class(project, "entity,colour,shape,exclude\nAsh,,,\n", "trees", schema)
        self.conflicts = conflicts_path(project, "trees")
        self.serial = count()
        self.owed = set()  # Values that must be in the sheet or among its conflicts.
        self.settled = set()  # Values that someone saw and replaced.
        self.deleted, self.cleared = set(), set()
        self.copies, self.typed, self.replaced = [], {}, {}
        self.import_members()

    def _type_into(self, path):
        rows = by_name(path)
        name, column = self.random.choice(list(rows)), self.random.choice(COLUMNS)
        value = "" if rows[name][column] and self.random.random() < 0.2 else f"person{next(self.serial)}"
        edit(path, name, **{column: value})
        return name, column, rows[name][column], value

    def edit_sheet(self):
        name, column, old, new = self._type_into(self.sheet)
        self.settled.add(old)
        self.owed.add((name, column, new))
        if not new and old.startswith("tool"):
            self.cleared.add((name, column))

    def delete_from_sheet(self):
        rows = by_name(self.sheet)
        if len(rows) > 2:
            name = self.random.choice(list(rows))
            delete(self.sheet, name)
            self.settled.update(rows[name].values())
            self.deleted.add(name)

    def import_members(self):
        with editing(self.project, "trees") as editor:
            for name in self.random.sample(NAMES, 2):
                editor.add_row(name, "list")

    def prefill(self):
        before = by_name(self.sheet)
        with editing(self.project, "trees") as editor:
            for name in editor.names:
                editor.fill(name, self.random.choice(COLUMNS), f"tool{next(self.serial)}", "infobox", "field")
        for name, row in by_name(self.sheet).items():
            for column in COLUMNS:
                if before[name][column] or (name, column) in self.cleared:
                    assert row[column] == before[name][column]

    def export(self):
        path = self.project.root / f"copy{next(self.serial)}.csv"
        export_sheets(self.dataset, out=path, sharing=Sharing(blind=self.random.random() < 0.3))
        self.copies.append(path)
        self.typed[path], self.replaced[path] = {}, set()

    def edit_copy(self):
        if self.copies:
            path = self.random.choice(self.copies)
            name, column, old, new = self._type_into(path)
            self.typed[path][name, column] = new
            self.replaced[path].add(old)

    def delete_from_copy(self):
        if self.copies and len(rows := by_name(path := self.random.choice(self.copies))) > 1:
            delete(path, name := self.random.choice(list(rows)))
            self.typed[path] = {cell: value for cell, value in self.typed[path].items() if cell[0] != name}

    def merge(self):
        paths = self.random.sample(self.copies, min(len(self.copies), self.random.randint(1, 3)))
        merge_files(self.dataset, paths)
        for path in paths:
            self.owed.update((*cell, value) for cell, value in self.typed[path].items())
            self.settled.update(self.replaced[path])
        merged = self.sheet.read_bytes()
        merge_files(self.dataset, paths)
        assert self.sheet.read_bytes() == merged

    def resolve(self):
        if self.conflicts.exists():
            rows = read_rows(self.conflicts)
            row = self.random.choice(rows)
            row["decision"] = self.random.choice([column for column in list(row)[2:-1] if row[column]])
            write_rows(self.conflicts, rows)
            resolve_conflicts(self.dataset)
            self.settled.update(row.values())
            if row["sheet"] == "(row deleted)":
                self.deleted.discard(row["entity"])

    def check(self):
        rows = by_name(self.sheet)
        found = {(name, column, row[column]) for name, row in rows.items() for column in COLUMNS}
        for row in read_rows(self.conflicts) if self.conflicts.exists() else ():
            found.update((row["entity"], row["column"], value) for value in row.values())
        assert not {edit for edit in self.owed - found if edit[2] and edit[2] not in self.settled}
        assert not self.deleted & rows.keys()


WEIGHTS = {
    Team.edit_sheet: 3,
    Team.delete_from_sheet: 1,
    Team.import_members: 1,
    Team.prefill: 1,
    Team.export: 2,
    Team.edit_copy: 8,
    Team.delete_from_copy: 1,
    Team.merge: 4,
    Team.resolve: 1,
}


@pytest.mark.parametrize("seed", range(20))
def test_no_edit_is_lost(project, seed):
    team = Team(project, seed)
    for step in team.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=60):
        step(team)
        team.check()
