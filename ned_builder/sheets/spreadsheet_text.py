"""Keeping text safe from spreadsheets, which read "=1+1" as a formula, "007" as 7 and "3-4" as a date."""

import re
import unicodedata

_MONTH = (
    "(?:january|february|march|april|june|july|august|september|october|november|december"
    "|jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sept?|o[ck]t|nov|de[cz])"
)
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}")
_AT_RISK = re.compile(
    rf"[=+\-@].*|true|false|(?=.*\d)(?:[\d\s.,:/%$€£()+-]|{_MONTH}\b|{_MONTH}(?=\d)|[ap]m\b|e(?=[+-]?\d))++",
    re.IGNORECASE | re.DOTALL,
)
_CONVERTED = re.compile(
    rf"""\d{{1,2}}(?:-|\.\ ){_MONTH}(?:-\d{{2,4}})? | {_MONTH}-\d\d
    | (?:\d{{1,2}}[/.-]\d{{1,2}}[/.-](?:\d\d|\d{{4}}) | \d{{4}}[/-]\d\d?[/-]\d\d?) (?:[ T][\d:]+)?
    | \d\d?:\d\d:\d\d(?:\ [AP]M)? | -?\d(?:[.,]\d+)?E[+-]\d+""",
    re.IGNORECASE | re.VERBOSE,
)
_FORMULA_ERROR = re.compile(r"#(?:NAME\?|N/A|(?:VALUE|REF|NUM|NULL|DIV/0|ERROR|SPILL)!)|Err:\d{3}")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would change. `unguard` takes it off again."""
    bare = text.lstrip("'")
    return f"'{text}" if _AT_RISK.fullmatch(bare) and not _WHOLE_NUMBER.fullmatch(bare) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell


def tidy(cell: str) -> str:
    """A cell's text, without its guard and without differences that nobody can see."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    return unguard(" ".join(cell.split()))


def damage(cell: str) -> str | None:
    """Say how a spreadsheet seems to have spoilt a cell, and how to mend it."""
    cell = cell.strip()
    if "\ufffd" in cell:
        return f"{cell!r} has lost a letter to a wrong encoding. Type it again, and save as CSV UTF-8."
    if _FORMULA_ERROR.fullmatch(cell):
        return f"{cell!r} is what a spreadsheet shows for a failed formula. Type the text again."
    if _CONVERTED.fullmatch(cell):
        return (
            f"{cell!r} looks like text that a spreadsheet turned into a date or a number. Type it again with "
            f"an apostrophe in front, which keeps it text; if it is right as it is, write '{cell}"
        )
    return None


def could_become(text: str, cell: str) -> bool:
    """Whether `cell` may be what a spreadsheet made of `text`."""
    if guard(text) == text:
        return as_number(text) is not None and as_number(text) == as_number(cell)
    if as_number(text) is not None and as_number(cell) is not None:
        return as_number(text) == as_number(cell)
    return bool(damage(cell) or as_number(cell) is not None or text.casefold() == cell.casefold())


def as_number(text: str) -> str | None:
    try:
        return f"{float(text):.5e}"
    except ValueError:
        return None
