"""The tables, bullets and headings of a page. Nothing is rendered here but the headings."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ned_builder.wiki.cells import plain_text
from ned_builder.wiki.shielding import outer_spans, shielded, template_fields, unshielded
from ned_builder.wiki.table_grid import Cell, Table
from ned_builder.wiki.tags import strip_hidden

MAX_WRAPPER_DEPTH = 4
FEWEST_ALIKE = 3
PARAGRAPH = "¶"
"""The mark of a paragraph that opens with a name in bold."""

_HTML_TABLE_TAG = re.compile(r"<(/?(?:table|tr|td|th)|li)\b([^<>]*+)>", re.IGNORECASE)
_AS_WIKITEXT = {
    "table": "\n{|\n",
    "/table": "\n|}\n",
    "tr": "\n|-\n",
    "td": "\n|%|",
    "th": "\n!%|",
    "li": "\n*",
}
_WRAPPER = re.compile(
    r"(?<![^\n])\{\{\s*+(?:[\w -]{0,12}col|div|hidden|scroll|episode table|(?:plain|flat) ?list)",
    re.IGNORECASE,
)
_NOT_A_ROW = re.compile(r"cit|.*(?:box|ref|note|image|legend|map|col|portal|header|start|top)", re.IGNORECASE)
_BOLD_NAME = re.compile(r"\s*+(?:\{\{[\w ]{1,20}\W)?'''[^:]{1,100}?'''")
_ROW_START = re.compile(r"\{\{[^{}\x11]{1,100}[/ ]row\}\}")
_LINKED_NAME = re.compile(r"(?:\{\{nowrap.)?'*+\[\[")
# A link that lacks its second bracket would hide every line up to the next stray one.
_UNCLOSED_LINK = re.compile(r"\[\[(?=[^\[\]:\n]*+(?:\](?!\])|\n[\n*#]))")
_SIDE_BOX = re.compile(r"class\s*+=[\s\"']*+(?:infobox|navbox|sidebar|toc\b|metadata)")
_CELL_DIVIDER = {"|": re.compile(r"\|\|"), "!": re.compile(r"\|\||!!")}


@dataclass(frozen=True)
class Bullet:
    sections: tuple[str, ...]
    marks: str
    wikitext: str

    @property
    def level(self) -> int:
        return self.marks.count("*") + self.marks.count("#")


@dataclass
class ListPage:
    tables: list[Table] = field(default_factory=list)
    bullets: list[Bullet] = field(default_factory=list)
    headings: list[Bullet] = field(default_factory=list)
    """A heading's `sections` end with itself."""
    lines: list[Bullet] = field(default_factory=list)
    """Lines that open with a link. They are the list of a page that has neither tables nor bullets."""


def parse_list_page(wikitext: str) -> ListPage:
    wikitext = _HTML_TABLE_TAG.sub(_tag_as_wikitext, _UNCLOSED_LINK.sub("", strip_hidden(wikitext)))
    parser = _Parser()
    for line in shielded(_unwrapped(wikitext, MAX_WRAPPER_DEPTH)).split("\n"):
        parser.read(line)
    return parser.finished()


def _tag_as_wikitext(tag: re.Match[str]) -> str:
    return _AS_WIKITEXT.get(tag[1].lower(), "").replace("%", f" {tag[2]} ")


def _unwrapped(wikitext: str, depth: int) -> str:
    """Put the lists that templates such as {{columns-list}} hold in the place of those templates."""
    if not depth or not _WRAPPER.search(wikitext):
        return wikitext
    parts: list[str] = []
    position = 0
    for start, end in outer_spans(wikitext):
        if _WRAPPER.match(wikitext, start):
            fields = template_fields(wikitext[start:end])[1].values()
            blocks = [value for value in fields if value.startswith(("*", "#", ";")) or "\n" in value]
            parts += (wikitext[position:start], _unwrapped("\n".join(blocks), depth - 1))
            position = end
    return "".join(parts) + wikitext[position:]


class _Parser:
    def __init__(self) -> None:
        self.page = ListPage()
        self.levels: list[int] = []
        self.sections: tuple[str, ...] = ()
        self.open: list[Table] = []
        self.bullets: list[tuple[Bullet, Table | None]] = []
        self.template_rows: dict[tuple[str, tuple[str, ...]], list[dict[str, str]]] = defaultdict(list)

    def read(self, line: str) -> None:
        bare = line.strip()
        if bare.lstrip(": ").startswith("{|"):
            self._open_table()
            if _SIDE_BOX.search(bare):
                self.page.tables.pop()
        elif bare.startswith("|}"):
            del self.open[-1:]
        elif bare.startswith("|-"):
            # A template may have opened the table.
            (self.open[-1] if self.open else self._open_table()).written.append([])
        elif self.open and bare.startswith(("|", "!")):
            if not bare.startswith("|+"):
                cells = _CELL_DIVIDER[bare[0]].split(bare[1:])
                self.open[-1].written[-1] += [Cell.parse(cell, bare[0] == "!") for cell in cells]
        elif self.open and (start := _ROW_START.match(bare)):
            self.open[-1].written.append([Cell([bare[start.end() :]])])
        elif line.startswith("=") and bare.endswith("=") and bare.strip("="):
            self._heading(bare)
        elif bare and not (bare.startswith("{{") and self._template_row(bare)):
            self._text(line)

    def _open_table(self) -> Table:
        table = Table(self.sections, [[]])
        self.open.append(table)
        self.page.tables.append(table)
        return table

    def _heading(self, line: str) -> None:
        level = min(len(line) - len(line.lstrip("=")), len(line) - len(line.rstrip("=")), 6)
        wikitext = unshielded(line.strip("= "))
        self.levels = [*(outer for outer in self.levels if outer < level), level]
        self.sections = (*self.sections[: len(self.levels) - 1], plain_text(wikitext))
        self.page.headings.append(Bullet(self.sections, "=" * level, wikitext))
        # A table of data that is still open was closed by a template. One for layout may hold headings.
        if self.open and any(cell.is_heading for row in self.open[-1].written[:3] for cell in row):
            self.open.pop()

    def _template_row(self, line: str) -> bool:
        """Many lists write each row as a template with named fields, such as {{Episode list}}."""
        name, fields = template_fields(unshielded(line[: line.rfind("}}") + 2]))
        named = {key: value for key, value in fields.items() if not key.isdigit()}
        if len(named) < 2 or _NOT_A_ROW.match(name):
            return False
        self.template_rows[name.casefold(), self.sections].append(named)
        return True

    def _text(self, line: str) -> None:
        table = self.open[-1] if self.open else None
        if table and table.written[-1]:
            table.written[-1][-1].lines.append(line)
        content = line.lstrip("*#;:")
        if content != line:
            marks = line[: len(line) - len(content)]
            self.bullets.append((Bullet(self.sections, marks, unshielded(content).strip()), table))
        elif self.sections and not table and _BOLD_NAME.match(line):
            self.bullets.append((Bullet(self.sections, PARAGRAPH, unshielded(line)), None))
        elif not table and _LINKED_NAME.match(line):
            self.page.lines.append(Bullet(self.sections, "*", unshielded(line)))

    def _read_cards(self) -> None:
        """Some lists give each member a small table, which opens with its name in bold."""
        cards = {
            table: Bullet(table.sections, "*", unshielded(first.lines[0]).strip())
            for table in self.page.tables
            if (first := next((row[0] for row in table.written if row), None))
            and first.rows > 1
            and _BOLD_NAME.match(first.lines[0])
            and first.rows == sum(map(bool, table.written))
        }
        if len(cards) >= FEWEST_ALIKE:
            self.page.tables = [table for table in self.page.tables if table not in cards]
            self.bullets = [pair for pair in self.bullets if pair[1] not in cards]
            self.bullets += [(card, None) for card in cards.values()]

    def finished(self) -> ListPage:
        self._read_cards()
        # Bullets in a table with no header are a list set in columns.
        self.page.bullets = [bullet for bullet, table in self.bullets if not (table and table.has_header)]
        layouts = {table for _, table in self.bullets if table and not table.has_header}
        tables = [table for table in self.page.tables if table not in layouts]
        uses = Counter(name for (name, _), rows in self.template_rows.items() for _ in rows)
        for (name, sections), rows in self.template_rows.items():
            if uses[name] >= FEWEST_ALIKE:
                tables.append(Table.of_records(sections, rows))
        self.page.tables = [table for table in tables if table.rows]
        return self.page
