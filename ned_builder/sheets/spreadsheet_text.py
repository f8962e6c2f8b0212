"""Keeping text safe from spreadsheets, which read "=1+1" as a formula, "007" as 7 and "3-4" as a date."""

import re
import unicodedata
from functools import lru_cache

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
# A lost letter, or UTF-8 that was read as Windows-1252: "ZoÃ«".
_GARBLED = re.compile("\ufffd|â€|[ÂÃÄÅ][\x80-\xbf‚ƒ„†‡ˆ‰‹Œ˜™›œŸ]")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?")
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")


@lru_cache(maxsize=8192)
def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would change. `unguard` takes it off again."""
    bare = text.lstrip("'")
    return f"'{text}" if _AT_RISK.fullmatch(bare) and not _WHOLE_NUMBER.fullmatch(bare) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell


@lru_cache(maxsize=8192)  # Most cells of a column repeat.
def tidy(cell: str) -> str:
    """A cell's text, without its guard and without differences that nobody can see."""
    if not cell.isprintable():
        cell = _INVISIBLE.sub("", cell)
    return unguard(unicodedata.normalize("NFC", " ".join(cell.split())))


def straightened(text: str) -> str:
    """Text without the quotation marks and dashes that autocorrection puts in."""
    return text if text.isascii() else text.translate(_STRAIGHT)


def damage(cell: str) -> str | None:
    """Say how a spreadsheet seems to have spoilt a cell, and how to mend it."""
    cell = cell.strip()
    if not cell.isascii() and _GARBLED.search(cell):
        return f"{cell!r} was garbled by a wrong encoding. Type it again, and keep the file in UTF-8."
    if _FORMULA_ERROR.fullmatch(cell):
        return f"{cell!r} is what a spreadsheet shows for a failed formula. Type the text again."
    if _CONVERTED.fullmatch(cell):
        return (
            f"{cell!r} looks like text that a spreadsheet turned into a date or a number. Type it again with "
            f"an apostrophe in front, which keeps it text; if it is right as it is, write '{cell}"
        )
    return None


def is_conversion(text: str, cell: str, is_name: bool) -> bool:
    """Whether a cell that held `text` now holds what a spreadsheet makes of it."""
    if cell.strip() == remains(text) != text or (is_name and straightened(tidy(cell)) == text):
        return True
    # Whatever else becomes of such a name, a date's serial number for one, is no new name.
    return is_name and guard(text) != text and bool(damage(cell) or _number(cell) or text.upper() == cell)


def remains(text: str) -> str:
    """What is left of a text once it is read as a number, or saved in Windows-1252."""
    return _number(text) or text.encode("cp1252", "replace").decode("cp1252")


def lost_letters(text: str, cell: str) -> bool:
    """Whether only letters that Windows-1252 lacks have changed, as when Excel saves "Tōkyō" as "Tokyo"."""
    return len(text) == len(cell) and all(
        old == new or remains(old) == "?" for old, new in zip(text, cell, strict=True)
    )


def _number(text: str) -> str | None:
    return f"{float(text):.15G}" if _NUMBER.fullmatch(text) else None
