"""`sheets check`: every error and warning in a dataset's sheets, and how far the work has got."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ned_builder.project.folder import Dataset
from ned_builder.project.schema import UNSURE
from ned_builder.runner.collector import paused_collector
from ned_builder.sheets.advice import doubtful_values, weak_attributes
from ned_builder.sheets.conflicts import conflicts_path
from ned_builder.sheets.members import parse_sheets
from ned_builder.sheets.problems import Problem, in_reading_order
from ned_builder.sheets.spreadsheet_text import tidy
from ned_builder.sheets.validation import ParsedSheet


@dataclass(frozen=True)
class Progress:
    """One attribute's cells, without those of excluded rows."""

    coarse_class: str
    attribute: str
    members: int
    known: int
    unsure: int
    blank: int
    values: int


@dataclass(frozen=True)
class Report:
    members: dict[str, int]
    progress: list[Progress]
    errors: list[Problem]
    warnings: list[Problem]
    notes: list[Problem]


@paused_collector()
def check_sheets(dataset: Dataset, classes: Sequence[str] = ()) -> Report:
    """Check some classes, or all of the dataset's. Names are compared with all its sheets either way."""
    chosen = list(dict.fromkeys(classes or dataset.classes))
    others = [name for name in dataset.classes if name not in chosen]
    sheets, problems = parse_sheets(dataset, chosen, beside=others)
    entities = [parsed.sheet.rows for parsed in sheets.values()]
    sheets = {name: sheets[name] for name in chosen if name in sheets}
    for name, parsed in sheets.items():
        problems += [*doubtful_values(parsed, entities), *_waiting_work(dataset, name)]
    problems = in_reading_order(problems)
    return Report(
        {name: len(parsed.names) for name, parsed in sheets.items()},
        [_progress(name, parsed, column) for name, parsed in sheets.items() for column in parsed.values],
        [problem for problem in problems if problem.is_error],
        [problem for problem in problems if not problem.is_error],
        [note for parsed in sheets.values() for note in weak_attributes(parsed)],
    )


def _waiting_work(dataset: Dataset, coarse_class: str) -> Iterator[Problem]:
    if (path := conflicts_path(dataset.project, coarse_class)).exists():
        command = dataset.command(f"sheets resolve {coarse_class}")
        yield Problem(
            f"these conflicts are open. Fill in their decisions, then run {command}.", path, is_error=False
        )
    if (path := dataset.project.sheet_path(coarse_class).with_suffix(".xlsx")).exists():
        command = dataset.command(f"sheets import {path}")
        yield Problem(
            f"only the CSV file is read. To take edits from this one, run {command}.", path, is_error=False
        )


def _progress(coarse_class: str, parsed: ParsedSheet, column: str) -> Progress:
    cells: Counter[str] = Counter()
    for cell, count in Counter(parsed.cells[column]).items():
        cells[tidy(cell)] += count
    values = parsed.values[column]
    distinct = {value for held in set(values) for value in held or ()}
    known = len(values) - values.count(None)
    return Progress(coarse_class, column, len(values), known, cells[UNSURE], cells[""], len(distinct))
