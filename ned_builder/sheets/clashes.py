"""Names and aliases that two rows both claim. One name is one entity across all of a dataset's sheets."""

from collections.abc import Collection, Iterator, Sequence

from ned_builder.candidates.matching import loose_key
from ned_builder.project.schema import ENTITY_COLUMN
from ned_builder.sheets.problems import Problem
from ned_builder.sheets.sheet import Sheet
from ned_builder.sheets.validation import ParsedSheet


def find_clashes(sheets: Sequence[ParsedSheet], chosen: Collection[Sheet]) -> Iterator[Problem]:
    """Two sheets may list one entity, under the same name and page. Every other shared name is an error.

    Only clashes that involve a `chosen` sheet are given; those sheets must come last.
    """
    claims: dict[str, tuple[Sheet, str, str]] = {}
    for parsed in sheets:
        sheet = parsed.sheet
        for name in parsed.names:
            other, owner, _ = claims.setdefault(loose_key(name), (sheet, name, name))
            if (other is not sheet or owner != name) and sheet in chosen:
                yield _shared_name(sheet, name, other, owner)
    for parsed in sheets:
        for name, aliases in zip(parsed.names, parsed.aliases, strict=True):
            for alias in aliases:
                other, owner, claimed = claims.setdefault(loose_key(alias), (parsed.sheet, name, alias))
                if owner != name and (parsed.sheet in chosen or other in chosen):
                    what = (
                        f"the name {owner!r}" if claimed == owner else f"the alias {claimed!r} of {owner!r}"
                    )
                    message = f"{alias!r} clashes with {what} in {_place(other, owner)}. Keep it in one row."
                    yield parsed.sheet.problem(name, "aliases", message)


def _shared_name(sheet: Sheet, name: str, other: Sheet, owner: str) -> Problem:
    place = _place(other, owner)
    page, other_page = sheet.cell(name, "page") or name, other.cell(owner, "page") or owner
    if name != owner:
        fault = f"{name!r} and {owner!r} in {place} would match the same phrases"
    elif loose_key(page) != loose_key(other_page):
        fault = f"{name!r} means the page {page!r} here, and {other_page!r} in {place}"
    else:
        message = (
            f"{name!r} is also in {place}, and counts as one entity. If it is two, rename or exclude one."
        )
        return sheet.problem(name, ENTITY_COLUMN, message, is_error=False)
    remedy = "Rename or exclude one; if they are one entity, give them the same name and page."
    return sheet.problem(name, ENTITY_COLUMN, f"{fault}. {remedy}")


def _place(sheet: Sheet, name: str) -> str:
    return f"{sheet.path.name}, row {sheet.numbers[name]}"
