"""A copy of a sheet as an XLSX workbook, with drop-downs, page links and the attributes' descriptions."""

import io
from collections.abc import Sequence
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs

from ned_builder.errors import NedError
from ned_builder.project.schema import NOT_APPLICABLE, UNSURE, Attribute, Schema
from ned_builder.sheets.cells import split_cell
from ned_builder.sheets.copies import FILLED_FROM, ROW_ID
from ned_builder.sheets.spreadsheet_text import guard, unguard
from ned_builder.text_tables import Record

# Excel's own limits.
MAX_ROWS, MAX_LINKS, MAX_LINK_LENGTH, MAX_CELL_LENGTH = 1_048_575, 65_530, 2_000, 32_767
MAX_PROMPT_TITLE, MAX_PROMPT = 32, 255
MAX_SUGGESTED_VALUES = 500
TEXT = {"num_format": "@", "valign": "top"}

RULES = (
    ("blank", "Nobody has looked yet. A blank never means no."),
    (UNSURE, "You looked, and could not tell."),
    (NOT_APPLICABLE, "The entity has no value for this attribute."),
    ("exclude", "Write yes, or a reason, if the entity does not belong in this class."),
    (ROW_ID, "Leave this column as it is: it tells which copy this is. New rows need none."),
)


def workbook_bytes(schema: Schema, records: Sequence[Record], links: Sequence[str]) -> bytes:
    """The first record is the header, and the first column holds the names."""
    if len(records) > MAX_ROWS or any(len(cell) > MAX_CELL_LENGTH for record in records for cell in record):
        raise NedError(
            f"XLSX holds {MAX_ROWS:,} rows, and {MAX_CELL_LENGTH:,} characters a cell. Use --format csv."
        )
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        table = book.add_worksheet("Sheet")
        _write_table(book, table, records, links)
        _write_guide(book, book.add_worksheet("Guide"), schema)
        choices = book.add_worksheet("Choices")
        choices.hide()
        for position, column in enumerate(records[0]):
            if attribute := schema.attributes.get(column):
                offered = _choices(attribute, {record[position] for record in records[1:]})
                for row, choice in enumerate(offered, 1):
                    choices.write_string(row, position, choice)
                source = f"=Choices!{xl_range_abs(1, position, len(offered), position)}"
                table.data_validation(1, position, MAX_ROWS, position, _drop_down(column, attribute, source))
    return content.getvalue()


def _write_table(book: Any, table: Any, records: Sequence[Record], links: Sequence[str]) -> None:
    # Whole columns are text, so that what a person types later stays as typed too.
    plain, grey = book.add_format(TEXT), book.add_format(TEXT | {"font_color": "#808080"})
    link = book.add_format(TEXT | {"font_color": "#0645AD", "underline": True})
    heading = book.add_format(TEXT | {"bold": True, "bg_color": "#DDE6F0", "bottom": 1})
    for position, (column, *cells) in enumerate(zip(*records, strict=True)):
        style = grey if column in (ROW_ID, FILLED_FROM) else plain
        table.set_column(position, position, min(max(len(column) + 4, *map(len, cells), 10) + 2, 45), style)
        table.write_string(0, position, column, heading)
        for row, cell in enumerate(cells, 1):
            shown = cell if unguard(cell) == cell else guard(cell)
            if position == 0 and row <= MAX_LINKS and len(links[row - 1]) <= MAX_LINK_LENGTH:
                table.write_url(row, position, links[row - 1], link, shown)
            elif cell:
                table.write_string(row, position, shown, style)
    table.freeze_panes(1, 1)
    table.autofilter(0, 0, len(records) - 1, len(records[0]) - 1)
    table.ignore_errors({"number_stored_as_text": "A:XFD"})


def _choices(attribute: Attribute, cells: set[str]) -> list[str]:
    """A closed vocabulary, or the values that an open one has so far."""
    used = set() if attribute.type == "year" else {value for cell in cells for value in split_cell(cell)}
    suggested = sorted(used - {UNSURE, NOT_APPLICABLE}, key=str.casefold)[:MAX_SUGGESTED_VALUES]
    return [*(attribute.vocabulary or suggested), UNSURE, NOT_APPLICABLE]


def _drop_down(column: str, attribute: Attribute, source: str) -> dict[str, Any]:
    prompt = f"{_form(attribute)} {attribute.description}".strip()
    return {
        "validate": "list",
        "source": source,
        "input_title": column[:MAX_PROMPT_TITLE],
        "input_message": prompt
        if len(prompt) <= MAX_PROMPT
        else f"{prompt[: MAX_PROMPT - 20]}... (see Guide)",
        "show_error": bool(attribute.vocabulary) and not attribute.multiple,
        "error_message": "Choose from the list, or write ? if you cannot tell.",
    }


def _form(attribute: Attribute) -> str:
    if attribute.type != "category":
        return "Yes or no." if attribute.type == "boolean" else "A year, such as 1998 or -500."
    return "Every value that holds, as in a | b." if attribute.multiple else "One value."


def _write_guide(book: Any, guide: Any, schema: Schema) -> None:
    lines = [(schema.title, "", schema.description), ("", "", "")]
    for column, attribute in schema.attributes.items():
        lines.append((column, "", f"{attribute.description} {_form(attribute)}".strip()))
        values = dict.fromkeys((*attribute.values, *attribute.definitions))
        lines += [("", value, attribute.definitions.get(value, "")) for value in values]
    lines += [("", "", ""), *((what, "", rule) for what, rule in RULES)]
    styles = [book.add_format(TEXT | {"text_wrap": True, "bold": bold}) for bold in (True, False, False)]
    for position, width in enumerate((28, 28, 90)):
        guide.set_column(position, position, width, styles[position])
        for row, line in enumerate(lines):
            if line[position]:
                guide.write_string(row, position, line[position])
