"""The members that a list page names, in the part of it that a schema points to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ned_builder.errors import did_you_mean
from ned_builder.project.schema import MemberSource
from ned_builder.text_tables import header_key
from ned_builder.wiki.chronicles import chronicle_names
from ned_builder.wiki.entry_names import Name, names_in_bullet
from ned_builder.wiki.list_page import PARAGRAPH, Bullet, ListPage
from ned_builder.wiki.table_columns import column_label, column_names, columns_called, name_columns
from ned_builder.wiki.table_grid import Row, Table, UnreadableList

_APPARATUS = re.compile(
    r"see also|(?:foot|end)?notes\b|references?\b|external links?|further reading|sources|bibliography"
    r"|citations|trivia|(?:table )?key\b|legend$|(?:table of )?contents|related (?:articles|lists|pages)"
    r"|other list(?:ing)?s|(?:\w+ and )?(?:terminology|definitions?|criteria)$|.* in this (?:article|list)$"
    r"|siehe auch|weblinks|einzelnachweise|literatur$|voir aussi|liens externes|véase también",
    re.IGNORECASE,
)
_LABEL = re.compile(r"^[^\[{]{1,60}?(?::| [–—-]| &[nm]dash;) ")
_GROUP_HEADING = re.compile(r".$|.*\b(?:characters|others?|cast|overview|reception)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Entry:
    name: Name
    sections: tuple[str, ...]
    table: Table | None = None
    row: Row | None = None

    def values(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """The headings and wikitext of the entry's other cells. Its section counts as two more."""
        if self.table and self.row:
            yield from self.table.values(self.row)
        if self.sections:
            yield from ((("section",), self.sections[-1]), (("top section",), self.sections[0]))


def list_entries(page: ListPage, title: str, source: MemberSource) -> tuple[list[Entry], str]:
    """The entries, and in words where they stand. With no choice made, the page's larger part is taken."""
    _check_sections(page, (*source.section, *source.skip_section))
    tables = [table for table in page.tables if is_chosen(table.sections, source)]
    # A list of characters gives the main ones a section or a paragraph each.
    has_portraits = "characters" in title.lower()
    bullets = [
        bullet
        for bullet in page.bullets
        if is_chosen(bullet.sections, source) and (has_portraits or bullet.marks != PARAGRAPH)
    ]
    if source.column:
        return _from_columns([pair for wanted in source.column for pair in _called(tables, wanted).items()])
    if source.headings:
        return _from_headings(page, source), "headings"
    listed, where = _from_bullets(bullets, source.level), "bullets"
    if source.level:
        return listed, where
    if has_portraits and (headed := _from_headings(page, source)):
        listed, where = headed + listed, "headings and bullets"
    if not tables and not listed:
        return _from_bullets([line for line in page.lines if is_chosen(line.sections, source)], None), "lines"
    if sum(len(table.rows) for table in tables) * 2 < len(listed):
        return listed, where + _left(tables)
    columns = name_columns(tables, title)
    tabled, column = _from_columns(list(columns.items()))
    if not tabled or len(tabled) * 2 < len(listed):
        return listed, where + _left(tables)
    return tabled, column + _left([table for table in tables if table not in columns], len(listed))


def _left(tables: Sequence[Table], bullets: int = 0) -> str:
    counts = {"rows of other tables": sum(len(table.rows) for table in tables), "bullets": bullets}
    left = " and ".join(f"{count:,} {part}" for part, count in counts.items() if count)
    return left and f"; not taken: {left} (see --preview)"


def is_chosen(sections: Sequence[str], source: MemberSource) -> bool:
    keys = set(map(header_key, sections))
    if not keys.isdisjoint(map(header_key, source.skip_section)):
        return False
    if source.section:
        return not keys.isdisjoint(map(header_key, source.section))
    return not any(map(_APPARATUS.match, sections))


def _check_sections(page: ListPage, wanted: Sequence[str]) -> None:
    headings = {header_key(heading.sections[-1]): heading.sections[-1] for heading in page.headings}
    for section in wanted:
        if header_key(section) not in headings:
            raise UnreadableList(f"it has no section {section!r}.{_offer(section, list(headings.values()))}")


def _called(tables: Sequence[Table], wanted: str) -> dict[Table, int]:
    if found := columns_called(tables, wanted):
        return found
    headings = dict.fromkeys(text for table in tables for stack in table.headings for text in stack)
    raise UnreadableList(f"it has no column {wanted!r}.{_offer(wanted, list(headings))}")


def _offer(wanted: str, choices: list[str]) -> str:
    return did_you_mean(wanted, choices) or (f" It has: {', '.join(choices):.200}." if choices else "")


def _from_columns(columns: list[tuple[Table, int]]) -> tuple[list[Entry], str]:
    entries, unread = [], 0
    for table, at in columns:
        for row, names in zip(table.rows, column_names(table, at), strict=True):
            entries += [Entry(name, table.sections, table, row) for name in names]
            unread += not names and bool(row[at].wikitext)
    labels = dict.fromkeys(repr(column_label(table, at)) for table, at in columns)
    return entries, f"column {', '.join(labels):.120}" + (
        f" (no name in {unread:,} of its cells)" if unread else ""
    )


def _from_headings(page: ListPage, source: MemberSource) -> list[Entry]:
    """A heading with more below it than prose stands over a group."""
    groups = {heading.sections[:-1] for heading in page.headings}
    groups.update(table.sections for table in page.tables)
    groups.update(bullet.sections for bullet in page.bullets if ":" not in bullet.marks)
    return [
        Entry(name, heading.sections[:-1])
        for heading in page.headings
        if is_chosen(heading.sections, source)
        and heading.sections not in groups
        and not _GROUP_HEADING.match(heading.sections[-1])
        for name in names_in_bullet(heading.wikitext)
    ]


def _from_bullets(bullets: Sequence[Bullet], level: int | None) -> list[Entry]:
    items = [bullet for bullet in bullets if bullet.marks.strip(":")]
    texts = [bullet.wikitext for bullet in items]
    named = chronicle_names(texts) or list(map(names_in_bullet, texts))
    # In "Highest point – Ben Nevis", what comes first is a label that each section repeats.
    labels = [names[0] for names in named if names]
    if len(set(labels)) * 4 < len(labels) and not any(label.page for label in labels):
        named = [names_in_bullet(_LABEL.sub("", text, count=1)) for text in texts]
    entries, linked_above = [], {0: False}
    for bullet, names, below, names_below in zip_longest(items, named, items[1:], named[1:]):
        linked = linked_above[bullet.level] = any(name.page for name in names)
        if level:
            is_member = bullet.level == level and ";" not in bullet.marks
        else:
            is_parent = below and below.sections == bullet.sections and below.level > bullet.level
            is_group = is_parent and names_below and (not linked or ";" in bullet.marks)
            is_remark = not linked and linked_above.get(bullet.level - 1, False) and bullet.level > 1
            is_member = not is_group and not is_remark
        entries += [Entry(name, bullet.sections) for name in names if is_member]
    # Above the first heading, a few bullets explain the signs that the list uses.
    below_lead = [entry for entry in entries if entry.sections]
    lead = entries[: len(entries) - len(below_lead)]
    is_key = len(lead) * 10 < len(entries) and not any(entry.name.page for entry in lead)
    return below_lead if is_key else entries
