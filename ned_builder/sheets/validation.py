"""One sheet's errors, and the values of its cells."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import compress

from ned_builder.project.schema import ENTITY_COLUMN, Attribute
from ned_builder.sheets.cells import BadCell, is_excluded, read_cell, split_cell, value_key
from ned_builder.sheets.history import History
from ned_builder.sheets.problems import Problem
from ned_builder.sheets.sheet import Sheet
from ned_builder.sheets.spreadsheet_text import damage, guard, remains, tidy
from ned_builder.text_tables import header_key

Values = tuple[str, ...] | None


@dataclass
class ParsedSheet:
    """A sheet's members, column by column: each list runs beside `names`. Excluded rows are left out."""

    sheet: Sheet
    history: History
    names: list[str]
    aliases: list[tuple[str, ...]]
    cells: dict[str, list[str]]
    values: dict[str, list[Values]]
    errors: list[Problem]


def parse_sheet(sheet: Sheet, history: History) -> ParsedSheet:
    marks = sheet.raw_column("exclude")
    excluded = {mark: is_excluded(mark) for mark in set(marks)}
    kept = [not excluded[mark] for mark in marks]
    names = list(compress(sheet.rows, kept))
    wanted = (ENTITY_COLUMN, "aliases", "source", *sheet.schema.attributes)
    cells = {column: list(compress(sheet.raw_column(column), kept)) for column in wanted}
    aliases = [tuple(split_cell(cell)) if cell else () for cell in cells["aliases"]]
    errors = [*layout_errors(sheet, history.rows), *_missing_columns(sheet), *converted_names(sheet, history)]
    for column in (ENTITY_COLUMN, "aliases"):
        spoilt = ((name, damage(cell)) for name, cell in zip(names, cells[column], strict=True) if cell)
        errors += [sheet.problem(name, column, message) for name, message in spoilt if message]
    values = {}
    for column, attribute in sheet.schema.attributes.items():
        meanings, faults = _read_column(attribute, Counter(cells[column]))
        values[column] = list(map(meanings.get, cells[column]))
        if faults:
            pairs = zip(names, cells[column], strict=True)
            errors += [sheet.problem(name, column, faults[cell]) for name, cell in pairs if cell in faults]
    history.follow_renames(sheet)
    return ParsedSheet(sheet, history, names, aliases, cells, values, errors)


def layout_errors(sheet: Sheet, known: Container[str]) -> list[Problem]:
    """The errors that leave it open which row or column is which. `known` holds the names it had before."""
    return [*sheet.faults, *_misspelt_columns(sheet), *_row_of_totals(sheet, known)]


def _misspelt_columns(sheet: Sheet) -> Iterator[Problem]:
    for heading, meant in sheet.misspelt_columns():
        message = (
            f"no column is called {meant!r}. Rename this one, or add an empty column {meant!r} beside it."
        )
        yield Problem(message, sheet.path, sheet.table.header_index + 1, heading)


def _row_of_totals(sheet: Sheet, known: Container[str]) -> Iterator[Problem]:
    """A new last row called Total that holds only numbers. There is a company of that name, too."""
    name = next(reversed(sheet.rows), "")
    cells = (sheet.cell(name, column) for column in (*sheet.schema.attributes, "page"))
    if name not in known and is_row_of_totals(name, cells):
        message = "this looks like a row of totals. Delete it, or give its page if it is a member."
        yield sheet.problem(name, ENTITY_COLUMN, message)


def is_row_of_totals(name: str, other_cells: Iterable[str]) -> bool:
    is_total = header_key(name) in ("total", "totals", "grandtotal", "sum")
    return is_total and not any(map(str.isalpha, "".join(other_cells)))


def _missing_columns(sheet: Sheet) -> Iterator[Problem]:
    reported = {meant for _, meant in sheet.misspelt_columns()}
    for column in sheet.schema.attributes:
        if column not in sheet.columns and column not in reported:
            message = (
                "the schema has this attribute, but the sheet has no such column. Add it, even if empty."
            )
            yield Problem(message, sheet.path, sheet.table.header_index + 1, column)


def converted_names(sheet: Sheet, history: History) -> Iterator[Problem]:
    """New names that are what a spreadsheet leaves of a vanished one: 7 of "007", or "?ód?" of "Łódź"."""
    for old in history.gone(sheet):
        name = remains(old)
        if name in sheet.rows and name not in history.rows and not damage(name):
            message = (
                f"a spreadsheet turned {old!r} into {name!r}. Type {guard(old)} again, and save as CSV UTF-8."
            )
            yield sheet.problem(name, ENTITY_COLUMN, message)


def _read_column(attribute: Attribute, counts: Counter[str]) -> tuple[dict[str, Values], dict[str, str]]:
    """What each distinct cell means, and what is wrong with the others."""
    meanings, faults = {}, {}
    for cell in counts:
        try:
            meanings[cell] = read_cell(attribute, cell)
        except BadCell as fault:
            faults[cell] = str(fault)
    if attribute.vocabulary:
        return meanings, faults
    uses: Counter[str] = Counter()
    for cell, values in meanings.items():
        for value in values or ():
            uses[value] += counts[cell]
    final = (
        {year: attribute.era(int(year)) for year in uses} if attribute.bins else _spellings(attribute, uses)
    )
    return {
        cell: values and tuple(sorted(final[value] for value in values)) for cell, values in meanings.items()
    }, faults


def _spellings(attribute: Attribute, uses: Counter[str]) -> dict[str, str]:
    """One spelling for each value of an open vocabulary: the schema's, or else the commonest."""
    in_schema = {value_key(value): tidy(value) for value in (*attribute.map.values(), *attribute.definitions)}
    variants = defaultdict(list)
    for value in uses:
        variants[value_key(value)].append(value)
    final: dict[str, str] = {}
    for key, group in variants.items():
        best = in_schema.get(key) or min(group, key=lambda value: (-uses[value], value.isupper(), value))
        final.update(dict.fromkeys(group, best))
    return final
