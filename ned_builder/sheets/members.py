"""A dataset's classes and their members, as the sheets give them to the later stages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ned_builder.errors import NedError
from ned_builder.project.folder import Dataset
from ned_builder.project.schema import Schema
from ned_builder.runner.collector import paused_collector
from ned_builder.sheets.clashes import find_clashes
from ned_builder.sheets.history import History, RowHistory
from ned_builder.sheets.problems import Problem, raise_errors
from ned_builder.sheets.sheet import Sheet
from ned_builder.sheets.spreadsheet_text import tidy
from ned_builder.sheets.validation import ParsedSheet, parse_sheet


@dataclass(frozen=True, slots=True)
class Member:
    """`values` has every attribute: None if unknown, () for n/a. `provenance` has the known ones."""

    name: str
    aliases: tuple[str, ...]
    values: dict[str, tuple[str, ...] | None]
    provenance: dict[str, str]


@dataclass(frozen=True)
class CoarseClass:
    name: str
    schema: Schema
    members: list[Member]


@paused_collector()
def load_classes(dataset: Dataset) -> list[CoarseClass]:
    """Read every sheet of a dataset, or raise one error that lists all their faults. Nothing is written."""
    sheets, problems = parse_sheets(dataset, dataset.classes)
    raise_errors(problems, "The sheets cannot be used")
    aliases: dict[str, set[str]] = defaultdict(set)
    for parsed in sheets.values():
        for name, own in zip(parsed.names, parsed.aliases, strict=True):
            aliases[name].update(own)
    shared = {name: tuple(sorted(own - {name})) for name, own in aliases.items()}
    return [
        CoarseClass(name, parsed.sheet.schema, _members(parsed, shared)) for name, parsed in sheets.items()
    ]


def parse_sheets(
    dataset: Dataset, classes: Sequence[str], beside: Sequence[str] = ()
) -> tuple[dict[str, ParsedSheet], list[Problem]]:
    """The sheets that can be read, and the problems of `classes`, including clashes with those `beside`."""
    sheets, problems = {}, []
    for name in (*beside, *classes):
        try:
            sheets[name] = parse_sheet(read_sheet(dataset, name), History.read(dataset.project, name))
        except NedError as error:
            problems += [Problem(str(error))] if name in classes else []
    chosen = [parsed for name, parsed in sheets.items() if name in classes]
    problems += [error for parsed in chosen for error in parsed.errors]
    return sheets, [*problems, *find_clashes(list(sheets.values()), {parsed.sheet for parsed in chosen})]


def read_sheet(dataset: Dataset, coarse_class: str) -> Sheet:
    return Sheet.read(existing_sheet(dataset, coarse_class), dataset.project.schema(coarse_class))


def existing_sheet(dataset: Dataset, coarse_class: str) -> Path:
    path = dataset.project.sheet_path(coarse_class)
    if not path.is_file():
        dataset.project.schema(coarse_class)  # A misspelt class is the likelier cause.
        raise NedError(
            f"{path} does not exist. {dataset.command(f'import-classes {coarse_class}')} writes it."
        )
    return path


def _members(parsed: ParsedSheet, aliases: dict[str, tuple[str, ...]]) -> list[Member]:
    attributes, unseen, members = parsed.sheet.schema.attributes, RowHistory(), []
    for index, name in enumerate(parsed.names):
        row, source = parsed.history.rows.get(name, unseen), tidy(parsed.cells["source"][index])
        values = {column: parsed.values[column][index] for column in attributes}
        provenance = {
            column: row.origin(column, attribute, parsed.cells[column][index], source)
            for column, attribute in attributes.items()
            if values[column] is not None
        }
        members.append(Member(name, aliases[name], values, provenance))
    return sorted(members, key=lambda member: member.name)
