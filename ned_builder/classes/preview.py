"""What a list page offers: its tables with their columns, and its bullets by section."""

from collections.abc import Iterator
from itertools import groupby, islice

from ned_builder.project.schema import MemberSource
from ned_builder.wiki.cells import plain_text
from ned_builder.wiki.entry_names import names_in_bullet
from ned_builder.wiki.list_page import ListPage
from ned_builder.wiki.lists import is_chosen
from ned_builder.wiki.table_columns import column_label

MOST_PARTS = 40
EXAMPLES = 3


def describe_page(page: ListPage, title: str) -> list[str]:
    lines = [*islice(_tables(page), MOST_PARTS * 4), *islice(_bullets(page, title), MOST_PARTS)]
    return lines or ["no tables and no bullets"]


def _tables(page: ListPage) -> Iterator[str]:
    for headings, alike in groupby(page.tables, lambda table: table.headings):
        tables = list(alike)
        first, rows = tables[0], sum(len(table.rows) for table in tables)
        more = f" and {len(tables) - 1} more like it" if tables[1:] else ""
        yield f"table {_place(first.sections)}{more}, {rows:,} rows"
        for at in range(len(headings)):
            cells = (plain_text(row[at].wikitext)[:30] for row in first.rows[:EXAMPLES])
            yield f"  column {column_label(first, at)!r}: {'; '.join(filter(None, cells))}"


def _bullets(page: ListPage, title: str) -> Iterator[str]:
    whole_page = MemberSource.model_validate({"list": title})
    bullets = (bullet for bullet in page.bullets if bullet.level and is_chosen(bullet.sections, whole_page))
    for sections, group in groupby(bullets, lambda bullet: bullet.sections):
        members = list(group)
        names = (name.label for bullet in members[:EXAMPLES] for name in names_in_bullet(bullet.wikitext))
        yield f"{len(members):,} bullets {_place(sections)}: {'; '.join(names)}"


def _place(sections: tuple[str, ...]) -> str:
    return f"in section {' > '.join(map(repr, sections))}" if sections else "above the first heading"
