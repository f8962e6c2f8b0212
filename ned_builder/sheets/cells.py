"""What the text of a cell means."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from ned_builder.errors import did_you_mean
from ned_builder.project.schema import ENTITY_COLUMN, NO, NOT_APPLICABLE, SEPARATOR, UNSURE, YES, Attribute
from ned_builder.sheets.spreadsheet_text import damage, straightened, tidy

# Spreadsheets save TRUE and FALSE in the language of their menus.
_BOOLEANS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "wahr", "vrai", "verdadero", "vero", "waar"), YES),
    **dict.fromkeys(("no", "n", "false", "f", "0", "falsch", "faux", "falso", "onwaar"), NO),
}
_YEAR = re.compile(r"(?:ad ?)?([-−–]?)(\d{1,6}|\d{1,3}[,' ]\d{3})(?:[.,]00?)? ?(?:(bce?)|ad|ce)?")
_LAST_YEAR = 9999


class BadCell(ValueError):
    """A cell that its attribute does not allow. The message ends with the remedy."""


def value_key(value: str) -> str:
    """What spellings of one value share: they may differ in case, spacing, a full stop, or as 3 and 3.0."""
    key = "".join(straightened(unicodedata.normalize("NFKC", value)).split()).casefold()
    return re.sub(r"^(-?\d+)\.00?$", r"\1", key).removesuffix(".") if "." in key[1:] else key


def split_cell(cell: str) -> list[str]:
    return [part for part in map(str.strip, tidy(cell).split(SEPARATOR)) if part]


def join_cell(values: Iterable[str]) -> str:
    return f" {SEPARATOR} ".join(values)


def read_cell(attribute: Attribute, cell: str) -> tuple[str, ...] | None:
    """A cell's values in the schema's spelling, with years as numerals: None if unknown, and () for n/a."""
    parts = split_cell(cell)
    if not parts or parts == [UNSURE]:
        return None
    keys = [value_key(part) for part in parts]
    if keys == [NOT_APPLICABLE]:
        return ()
    if UNSURE in keys or NOT_APPLICABLE in keys:
        raise BadCell(f"{tidy(cell)!r} mixes values with ? or n/a. Give every value, or ? alone.")
    if len(set(keys)) > 1 and not attribute.multiple:
        raise BadCell(
            f"{tidy(cell)!r} holds several values. Keep one, or set `multiple = true` in the schema."
        )
    if attribute.type == "category" and not attribute.values and (spoilt := damage(cell)):
        raise BadCell(spoilt)
    return tuple(
        sorted({key: _read_value(attribute, part) for key, part in zip(keys, parts, strict=True)}.values())
    )


def cell_fault(column: str, attribute: Attribute | None, cell: str) -> str | None:
    """What is wrong with a cell of any column, and the remedy."""
    if attribute is None:
        return damage(cell) if column in (ENTITY_COLUMN, "aliases") else None
    try:
        read_cell(attribute, cell)
    except BadCell as fault:
        return str(fault)
    return None


def standard_cell(attribute: Attribute, cell: str) -> str:
    """A cell as a tool would write it. One that is not valid stays as it is."""
    try:
        values = read_cell(attribute, cell)
    except BadCell:
        return tidy(cell)
    return tidy(cell) if values is None else join_cell(values) or NOT_APPLICABLE


def same_cell(attribute: Attribute | None, one: str, other: str) -> bool:
    """Whether two cells say the same, as "TRUE" and "yes" do. Outside attributes, spelling counts."""
    if one == other:
        return True
    if attribute is None or not (one and other):
        return tidy(one) == tidy(other)
    return cell_key(attribute, one) == cell_key(attribute, other)


def cell_key(attribute: Attribute, cell: str) -> frozenset[str]:
    return frozenset(map(value_key, split_cell(standard_cell(attribute, cell))))


def is_excluded(cell: str) -> bool:
    """Any word but a "no" excludes a row, so that the cell can give the reason."""
    key = value_key(tidy(cell))
    return key not in ("", "-", UNSURE, NOT_APPLICABLE) and _BOOLEANS.get(key) != NO


def _read_value(attribute: Attribute, text: str) -> str:
    if attribute.type == "year":
        return _read_year(text)
    if not attribute.vocabulary:
        return text
    key = value_key(text)
    spellings = _spellings(attribute.vocabulary)
    if value := spellings.get(key) or spellings.get(_BOOLEANS.get(key, "")):
        return value
    allowed = (*attribute.vocabulary, NOT_APPLICABLE)
    remedy = did_you_mean(text[:200], allowed) or f" Write one of: {', '.join(allowed)}, or ? if unsure."
    raise BadCell(f"{text!r:.200} is not a value of this attribute.{remedy}")


@cache
def _spellings(vocabulary: tuple[str, ...]) -> dict[str, str]:
    return {value_key(tidy(value)): value for value in vocabulary}


def _read_year(text: str) -> str:
    if match := _YEAR.fullmatch(text.casefold()):
        year = int(re.sub(r"\D", "", match[2])) * (-1 if match[1] or match[3] else 1)
        if year <= _LAST_YEAR:
            return str(year)
    inside = re.search(r"(?<!\d)\d{4}(?!\d)", text)
    remedy = f"Did you mean '{inside[0]}'?" if inside else "Write one like 1998 or -500, or ? if unsure."
    raise BadCell(f"{text!r:.200} is not a year. {remedy}")
