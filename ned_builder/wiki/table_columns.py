"""Finding a table's column: by its heading, or as the one that holds the names."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ned_builder.text_tables import header_key
from ned_builder.wiki.entry_names import MONTH, Name, names_in_cell
from ned_builder.wiki.table_grid import Table

SAMPLE_ROWS = 15

_REMARK = re.compile(r" ?[(\[].*")
_NAME_HEADING = re.compile(
    r"(?:(?:english|common|short|full) ?)?(?:name|title)\b"
    r"|(?!code|other|former|native|original).* (?:name|title)$",
    re.IGNORECASE,
)
_SIDE_HEADING = re.compile(r"notes?|ref|rank|no\b|image|photo|flag|comment|descr|date|year", re.IGNORECASE)
_PLACE_HEADING = re.compile(r"city|town|location|place|venue|capital|headquarters|seat|site", re.IGNORECASE)
_NUMBER_OR_DATE = re.compile(rf"(?:[\W\d]|{MONTH}|(?<=\d)(?:st|nd|rd|th))*+")
_END_OF_SUBJECT = re.compile(r" (?:in|by|of|on|at|for|from|to|with|without|who|that|which) |,| \(")


def heading_keys(headings: Sequence[str]) -> set[str]:
    """What a column answers to: each of its headings or all together, with or without a remark."""
    texts = [*headings, " ".join(headings)]
    return {header_key(spelling) for text in texts for spelling in (text, _REMARK.sub("", text))} - {""}


def column_label(table: Table, column: int) -> str:
    return " / ".join(table.headings[column]) or str(column + 1)


def columns_called(tables: Sequence[Table], wanted: str) -> dict[Table, int]:
    """Each table's column of that heading or number. Failing any, "Player" finds "Player name"."""
    key, words = header_key(wanted), re.compile(rf"\b{re.escape(wanted.strip())}\b", re.IGNORECASE)
    for matches in (
        lambda at, headings: key in heading_keys(headings),
        lambda at, headings: wanted == str(at + 1),
        lambda at, headings: any(map(words.match, headings)),
    ):
        found = {
            table: columns
            for table in tables
            if (columns := [at for at, headings in enumerate(table.headings) if matches(at, headings)])
        }
        if found:
            # One heading may stand over a colour or a flag as well as the name.
            return {
                table: max(columns, key=lambda at: _name_score(table, at)) if columns[1:] else columns[0]
                for table, columns in found.items()
            }
    return {}


def name_columns(tables: Sequence[Table], title: str) -> dict[Table, int]:
    """The column that a list of this title is about, in the tables that are like its main one."""
    subject = _END_OF_SUBJECT.split(title.partition(" of ")[2] or title)[0]
    plurals = re.findall(r"\w{2,}(?:s|men)\b", subject)
    nouns = {singular(word.lower()) for word in list(filter(str.islower, plurals)) or plurals}
    best: dict[Table, int] = {}
    weights: dict[str, float] = defaultdict(float)
    for table in tables:
        bonuses = [_heading_bonus(headings, nouns) - at * 0.08 for at, headings in enumerate(table.headings)]
        score, column = 0.7, None
        for at in sorted(range(len(bonuses)), key=bonuses.__getitem__, reverse=True):
            if bonuses[at] + 2 > score and (names := _name_score(table, at)) and names + bonuses[at] > score:
                score, column = names + bonuses[at], at
        if column is not None:
            best[table] = column
            weights[_key(table, column)] += len(table.rows) * score**2
    if not best:
        return {table: 0 for table in tables if table.headings[0] and table.headings == tables[0].headings}
    key = max(weights, key=weights.__getitem__)
    main = max(
        (table for table in best if _key(table, best[table]) == key), key=lambda table: len(table.rows)
    )
    chosen = {}
    for table, at in best.items():
        if (
            _key(table, at) == key
            or singular(_key(table, at)) in nouns
            or _is_like(table, at, main, best[main])
        ):
            chosen[table] = at
        elif key and (same := [at for at in range(len(table.headings)) if _key(table, at) == key]):
            chosen[table] = same[0]
    return chosen


def column_names(table: Table, column: int, rows: int | None = None) -> list[list[Name]]:
    """The names in each row's cell."""
    headings = table.headings[column]
    holds_places = any(map(_PLACE_HEADING.search, headings))
    cells = (names_in_cell(row[column].wikitext, holds_places=holds_places) for row in table.rows[:rows])
    return [[name for name in names if name.label not in headings] for names in cells]


def _key(table: Table, column: int) -> str:
    return header_key(_own_heading(table.headings[column]))


def _own_heading(headings: Sequence[str]) -> str:
    """The lowest one, but "English" under "Title" is the title."""
    return _REMARK.sub("", next((heading for heading in reversed(headings) if heading != "English"), ""))


def _is_like(table: Table, column: int, main: Table, main_column: int) -> bool:
    """Tables of one list may call their names "Island" and "Name", or differ in that heading alone."""
    key = _key(table, column)
    if key == "title" or (key == "name" and column == 0):
        return True
    # Among titles of several kinds, the section "Video games" has a column "Game".
    if _key(main, main_column) == "title" and header_key("".join(table.sections)).endswith(f"{key}s"):
        return bool(key)
    alike = len(set(table.headings) & set(main.headings) - {()})
    return column == main_column and alike * 3 > len(main.headings) * 2


def singular(word: str) -> str:
    return re.sub(r"men$", "man", re.sub(r"ies$", "y", word)).removesuffix("s")


def _heading_bonus(headings: Sequence[str], nouns: set[str]) -> float:
    heading = _own_heading(headings)
    words = [singular(word) for word in re.findall(r"\w+", heading.lower())]
    if nouns.intersection(words if "name" in words else words[-1:] if len(words) < 3 else ()):
        return 1.5
    return 0.8 if _NAME_HEADING.match(heading) else -0.8 if _SIDE_HEADING.match(heading) else 0


def _name_score(table: Table, column: int) -> float:
    """From 0 to 2: names are words, differ from row to row, and are often linked, few to a cell."""
    cells = column_names(table, column, SAMPLE_ROWS)
    names = {
        found[0]
        for found in cells
        if found and not _NUMBER_OR_DATE.fullmatch(found[0].page or found[0].label)
    }
    written = len({row[column] for row in table.rows[:SAMPLE_ROWS] if row[column].lines})
    crowded = sum(len(found) > 2 for found in cells)
    return max(0, len(names) + sum(bool(name.page) for name in names) - crowded) / max(written, 1)
