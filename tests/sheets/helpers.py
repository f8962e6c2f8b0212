"""A small class, and what people do to its files."""

import csv

from ned_builder.sheets.members import load_classes

SCHEMA = """
title = "Cities"

[attributes.country]
description = "The country that it lies in."

[attributes.is_capital]
type = "boolean"

[attributes.location]
values = ["coastal", "inland", "on a river"]
multiple = true
definitions = { coastal = "On the open sea." }

[attributes.founded]
type = "year"
bins = [1000, 1800]
"""
HEADER = "entity,country,is_capital,location,founded"
SHEET = f"""{HEADER},aliases,source
Rome,Italy,yes,inland | on a river,-753,Roma,model-labelled
Genoa,Italy,no,coastal,?,,model-labelled
Zürich,Switzerland,no,n/a,,,
Windhoek,NA,yes,,1890,,
"""


def write_class(project, sheet=SHEET, name="cities", schema=SCHEMA):
    project.schema_path(name).write_text(schema, encoding="utf-8")
    project.sheet_path(name).write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
    return project.sheet_path(name)


def members(project):
    return {member.name: member for member in load_classes(project.dataset())[0].members}


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, header=("entity",)):
    columns = dict.fromkeys([*header, *(column for row in rows for column in row)])
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(rows)


def by_name(path):
    return {row["entity"]: row for row in read_rows(path)}


def edit(path, name, /, **cells):
    """Change a row as a person would, or add it."""
    rows = by_name(path)
    rows.setdefault(name, {"entity": name}).update(cells)
    write_rows(path, list(rows.values()))


def delete(path, *names):
    rows = read_rows(path)
    write_rows(path, [row for row in rows if row["entity"] not in names], rows[0])
