"""A wiki table as a reader sees it: spans laid out on a grid, and a heading over each column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ned_builder.errors import NedError
from ned_builder.wiki.cells import plain_text, read_items
from ned_builder.wiki.shielding import unshielded

MAX_COLUMNS = 500
MAX_CELLS = 2_000_000

_SPAN = re.compile(r"\b(row|col)span\s*=\s*[\"']?\s*(\d{1,5})", re.IGNORECASE)
# A template such as {{yes}} brings the bar that ends a cell's attributes.
_ATTRIBUTES_BEFORE_TEMPLATE = re.compile(r"""\s*+(?:[\w-]++\s*+=\s*+(?:"[^"]*+"|[^\s{]++)\s*+)++(?=\{\{)""")
_FOOTNOTE = re.compile(r"\^?\[(?:[a-zA-Z]|(?:note )?\d{1,3})\]|\^\w{1,3}$")
_BOLD = re.compile(r"\s*+(?:<[^<>]*+>\s*+)*+'''")


class UnreadableList(NedError):
    """A page does not have what a schema asks of it. The message goes on from the page's name."""


@dataclass(eq=False, slots=True)
class Cell:
    lines: list[str]
    is_heading: bool = False
    rows: int = 1
    columns: int = 1

    @classmethod
    def parse(cls, markup: str, is_heading: bool) -> Cell:
        """`markup` is shielded, and holds attributes and content."""
        attributes, bar, content = markup.partition("|")
        if not bar or "[[" in attributes:
            leading = _ATTRIBUTES_BEFORE_TEMPLATE.match(markup) if "=" in markup else None
            attributes, content = (leading[0], markup[leading.end() :]) if leading else ("", markup)
        cell = cls([content], is_heading)
        for direction, count in _SPAN.findall(attributes) if attributes else ():
            if direction.lower() == "row":
                cell.rows = max(1, int(count))
            else:
                cell.columns = min(max(1, int(count)), MAX_COLUMNS)
        return cell

    @property
    def wikitext(self) -> str:
        return unshielded("\n".join(self.lines)).strip()


Row = list[Cell]
BLANK = Cell([])


@dataclass(eq=False)
class Table:
    sections: tuple[str, ...]
    """The headings that it stands under, outermost first."""
    written: list[Row] = field(default_factory=list)
    """The rows as the page gives them, without the cells that reach in from above."""

    @classmethod
    def of_records(cls, sections: tuple[str, ...], records: list[dict[str, str]]) -> Table:
        keys = list(dict.fromkeys(key for record in records for key in record))[:MAX_COLUMNS]
        _check_size(len(keys) * len(records))
        header = [Cell([key], is_heading=True) for key in keys]
        return cls(sections, [header, *([Cell([record.get(key, "")]) for key in keys] for record in records)])

    @cached_property
    def headings(self) -> list[tuple[str, ...]]:
        """For each column, its headings from the top down."""
        header = [row for row in self._grid[: self._header_height] if not _is_banner(row)]
        width = max(map(len, self._grid), default=0)
        texts = {cell: _FOOTNOTE.sub("", plain_text(cell.wikitext)).strip() for row in header for cell in row}
        stacks = ([texts[row[at]] for row in header if at < len(row)] for at in range(width))
        return [tuple(dict.fromkeys(filter(None, stack))) for stack in stacks]

    @cached_property
    def has_header(self) -> bool:
        return any(self.headings)

    @cached_property
    def rows(self) -> list[Row]:
        """The rows of data. A cell that runs across several headings, such as a note, belongs to none."""
        width, skipped = len(self.headings), self._header_height
        return [
            [BLANK if cell.columns > 1 and self._straddles(row, cell) else cell for cell in row]
            + [BLANK] * (width - len(row))
            for row, written in zip(self._grid[skipped:], self._filled[skipped:], strict=True)
            if not (self.has_header and width > 1 and all(cell.is_heading for cell in written))
        ]

    def values(self, row: Row) -> Iterator[tuple[tuple[str, ...], str]]:
        """Each cell's headings and wikitext, as far as the cells are sure to stand under their headings."""
        is_short = row[-1] is BLANK
        for headings, cell in zip(self.headings, row, strict=True):
            wikitext = cell.wikitext
            # An unknown template in a short row may stand for several cells.
            if is_short and wikitext.startswith("{{") and any(item.holes for item in read_items(wikitext)):
                return
            yield headings, wikitext

    def _straddles(self, row: Row, cell: Cell) -> bool:
        """A cell may cover a flag's column and the name's, but not two columns with headings of their own."""
        first = row.index(cell)
        covered = {headings for headings in self.headings[first : first + cell.columns] if headings}
        return len(covered) != 1 or cell.columns >= len(self.headings) > 2

    @cached_property
    def _filled(self) -> list[Row]:
        return [row for row in self.written if row]

    @cached_property
    def _grid(self) -> list[Row]:
        grid: list[Row] = []
        hanging: dict[int, tuple[Cell, int]] = {}
        widest = 0
        for written in self._filled:
            placed = {at: cell for at, (cell, _) in hanging.items()}
            hanging = {at: (cell, left - 1) for at, (cell, left) in hanging.items() if left > 1}
            at = 0
            for cell in written:
                while at in placed:
                    at += 1
                for covered in range(at, min(at + cell.columns, MAX_COLUMNS)):
                    placed[covered] = cell
                    if cell.rows > 1:
                        hanging[covered] = (cell, cell.rows - 1)
                at += cell.columns
            grid.append([placed.get(at, BLANK) for at in range(max(placed) + 1)])
            widest = max(widest, len(grid[-1]))
            _check_size(widest * len(self._filled))
        return grid

    @cached_property
    def _header_height(self) -> int:
        """Titles across the table may come first. Old tables mark their header in bold, or in part."""
        rows, is_wide = self._filled, any(len(row) > 1 for row in self._filled)
        seen_header = seen_marked = False
        for height, row in enumerate(rows):
            if is_wide and len(row) == 1 and (row[0].is_heading or not seen_header):
                continue
            marks = [cell.is_heading for cell in row if cell.is_heading or cell.wikitext]
            next_is_marked = height + 1 < len(rows) and rows[height + 1][0].is_heading
            if any(marks) and (
                all(marks) or not (seen_header or (next_is_marked and marks.count(True) == 1))
            ):
                seen_marked = True
            elif seen_marked or not all(_BOLD.match(cell.wikitext) for cell in row if cell.wikitext):
                return height if seen_header else 0
            elif seen_header and not any(cell.rows > 1 for cell in rows[height - 1]):
                return height
            seen_header = True
        return len(rows) if len(rows) < 3 else 1


def _is_banner(row: Row) -> bool:
    return len(row) > 1 and len(set(row) - {BLANK}) == 1


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise UnreadableList(
            f"a table is over the limit of {MAX_CELLS:,} cells. Save its names as a file instead."
        )
