"""Names and aliases that two rows both claim. One name is one entity across all of a dataset's sheets."""

from collections.abc import Collection, Iterator, Sequence

from ned_builder.candidates.matching import loose_key
from ned_builder.project.schema import ENTITY_COLUMN
from ned_builder.sheets.problems import Problem
from ned_builder.sheets.sheet import Sheet
from ned_builder.sheets.validation import ParsedSheet

# A name or an alias, and the row that has it.
Claim = tuple[str, Sheet, str]


def find_clashes(sheets: Sequence[ParsedSheet], chosen: Collection[Sheet]) -> Iterator[Problem]:
    """The clashes that involve a `chosen` sheet. Each is reported at the later of its two rows."""
    exact: dict[str, Claim] = {}
    loose: dict[str, Claim] = {}
    for claim in _claims(sheets):
        text, sheet, name = claim
        earlier = exact.setdefault(text, claim)
        if earlier is claim:
            earlier = loose.setdefault(loose_key(text), claim)
        if earlier is not claim and (sheet in chosen or earlier[1] in chosen):
            if earlier[2] != name:
                yield _two_entities(claim, earlier)
            elif text == name and earlier[1] is not sheet:
                yield _one_name(name, sheet, earlier[1])


def _claims(sheets: Sequence[ParsedSheet]) -> Iterator[Claim]:
    for parsed in sheets:
        yield from ((name, parsed.sheet, name) for name in parsed.names)
    for parsed in sheets:
        for name, aliases in zip(parsed.names, parsed.aliases, strict=True):
            for alias in aliases:
                if alias != name:
                    yield alias, parsed.sheet, name


def _two_entities(claim: Claim, earlier: Claim) -> Problem:
    (text, sheet, name), (other_text, other, owner) = claim, earlier
    column = ENTITY_COLUMN if text == name else "aliases"
    what = f"the name {owner!r}" if other_text == owner else f"the alias {other_text!r} of {owner!r}"
    what += f" in {_place(other, owner)}"
    if text == other_text:
        return sheet.problem(name, column, f"{text!r} is also {what}. Keep it in one of the two rows.")
    message = f"{text!r} differs from {what} only by a capital or an article. They count as two entities."
    return sheet.problem(name, column, message, is_error=False)


def _one_name(name: str, sheet: Sheet, other: Sheet) -> Problem:
    """Two sheets may list one entity, but a name cannot stand for two pages."""
    page, other_page = (each.cell(name, "page").replace("_", " ") or name for each in (sheet, other))
    if loose_key(page) == loose_key(other_page):
        message = f"{name!r} is also in {_place(other, name)}, as one entity. If they are two, rename one."
        return sheet.problem(name, ENTITY_COLUMN, message, is_error=False)
    message = (
        f"{name!r} means the page {page!r} here, and {other_page!r} in {_place(other, name)}. "
        "Rename or exclude one, or give both the same page if they are one entity."
    )
    return sheet.problem(name, ENTITY_COLUMN, message)


def _place(sheet: Sheet, name: str) -> str:
    return f"{sheet.path.name}, row {sheet.numbers[name]}"
