"""Members from a wiki: a list page, a category, or the pages with one type of infobox."""

from ned_builder.classes.listed import Listed, from_link, from_list, without_qualifier
from ned_builder.classes.pages import Pages
from ned_builder.project.schema import MemberSource
from ned_builder.wiki.entry_names import Name, is_list_title
from ned_builder.wiki.list_page import ListPage, parse_list_page
from ned_builder.wiki.lists import list_entries
from ned_builder.wiki.site import ENGLISH
from ned_builder.wiki.table_grid import UnreadableList

CATEGORY = "Category:"


class Absent(UnreadableList):
    """The wiki has no such page, category or infobox, as is usual with a small corpus."""


def page_title(written: str) -> str:
    """A title as the wiki spells it. The page's address will do too."""
    return ENGLISH.title(written.partition("/wiki/")[2] if written.startswith("http") else written)


def open_list(pages: Pages, written: str) -> tuple[str, ListPage]:
    title = page_title(written)
    title = pages.redirects([title]).get(title) or title
    wikitext = pages.list_wikitext(title)
    if wikitext is None:
        raise Absent(f"it is not in {pages}.")
    if not wikitext:
        raise UnreadableList(f"{pages} has this page as prose, not as a list. Read it with --api.")
    return title, parse_list_page(wikitext)


def wiki_members(pages: Pages, source: MemberSource) -> tuple[list[Listed], str]:
    """The members, and in words where on the page they stand."""
    if source.kind == "list":
        title, page = open_list(pages, source.name)
        entries, where = list_entries(page, title, source)
        redirects = pages.redirects({entry.name.page for entry in entries} - {""})
        return from_list([(entry.name, entry.values) for entry in entries], redirects), where
    if source.kind == "category":
        titles = _category(pages, page_title(page_title(source.name).removeprefix(CATEGORY)), source.depth)
    else:
        titles = pages.with_infobox(source.name)
    if not titles:
        raise Absent(f"no page in {pages} has it.")
    redirects = pages.redirects(titles)
    return [from_link(Name(title, title), redirects) for title in titles if not is_list_title(title)], ""


def _category(pages: Pages, name: str, depth: int) -> list[str]:
    seen, level, articles = {name}, {name}, set()
    for _ in range(depth + 1):
        titles = set(pages.categorised(level))
        below = {title for title in titles if title.startswith(CATEGORY)}
        articles |= titles - below
        level = {title.removeprefix(CATEGORY) for title in below} - seen
        seen |= level
    # The article "Chemical element" is in the category "Chemical elements", and is not one.
    topic = without_qualifier(name)
    topics = {topic, topic.removesuffix("s"), topic.removesuffix("es"), topic.removesuffix("ies") + "y"}
    return sorted(articles - topics)
