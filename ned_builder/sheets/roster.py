"""Which row, in any of a dataset's sheets, a listed member already is."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from ned_builder.candidates.matching import loose_key
from ned_builder.classes.listed import Listed
from ned_builder.classes.pages import Pages
from ned_builder.classes.wiki_sources import page_title
from ned_builder.project.folder import Dataset
from ned_builder.sheets.cells import is_excluded, split_cell
from ned_builder.sheets.editing import SheetEditor
from ned_builder.sheets.members import read_sheet

_UNSOUNDED = re.compile(r"[\s.,'’–\u0300-\u036f-]+")
_SURROUNDINGS = re.compile(
    r"^(?:Sir|Dame|Dr\.?) |,? (?:Inc|Ltd|Limited|LLC|plc|AG|SE|GmbH|S\.A|N\.V|Corp|Corporation)\.?$"
)


@lru_cache(maxsize=100_000)
def name_key(name: str) -> str:
    """What "St. Louis" and "St Louis", or "polar bear" and "Polar Bear", have in common."""
    return _UNSOUNDED.sub("", unicodedata.normalize("NFKD", loose_key(name))).casefold() or name


def _shorter(name: str) -> str:
    """A row may have the short form of "Sir James Chadwick", "Adidas AG" or "Chicago, Illinois"."""
    place = name.partition(", ")[0]
    return _SURROUNDINGS.sub("", place if place.count(" ") < 2 else name)


@dataclass(frozen=True, slots=True)
class KnownRow:
    coarse_class: str
    name: str
    page: str
    aliases: tuple[str, ...]


class Likeness(Enum):
    SAME = auto()
    PROBABLE = auto()
    """The row has the member's name and no page, so nothing tells "Mercury" from "Mercury (planet)"."""
    HOMONYM = auto()


def own_rows(coarse_class: str, editor: SheetEditor) -> list[KnownRow]:
    """Every row that the sheet has or had. Those that it has come last, and so prevail."""
    history = editor.history
    return [
        KnownRow(coarse_class, history.present_name(name), row.page, (name, *split_cell(row.aliases)))
        for name, row in sorted(history.rows.items(), key=lambda pair: pair[0] in editor.sheet.rows)
    ]


def class_rows(dataset: Dataset, coarse_class: str) -> list[KnownRow]:
    """The members of a class as its sheet has them now."""
    if not dataset.project.sheet_path(coarse_class).exists():
        return []
    sheet = read_sheet(dataset, coarse_class)
    return [
        KnownRow(coarse_class, name, sheet.cell(name, "page"), tuple(split_cell(sheet.cell(name, "aliases"))))
        for name in sheet.rows
        if not is_excluded(sheet.cell(name, "exclude"))
    ]


class Roster:
    def __init__(self, rows: Collection[KnownRow], pages: Pages | None) -> None:
        """With `pages`, a row is also found under the page that its own title redirects to."""
        titles = [page_title(row.page or row.name) for row in rows]
        redirects = pages.redirects(set(titles)) if pages else {}
        self._pages: dict[str, KnownRow] = {}
        self._names: dict[str, tuple[KnownRow, str]] = {}
        ends = [redirects.get(title) or title for title in titles]
        for row, end in zip(rows, ends, strict=True):
            self._names |= {name_key(alias): (row, end) for alias in row.aliases}
        for row, end in zip(rows, ends, strict=True):
            self._names[name_key(row.name)] = (row, end)
            if row.page or not (end in self._pages and self._pages[end].page):
                self._pages[end] = row

    def has_name(self, name: str) -> bool:
        return name_key(name) in self._names

    def find(self, member: Listed, listed_pages: Collection[str]) -> tuple[KnownRow, Likeness] | None:
        """`listed_pages` are the pages of all the listed members: a row that is one of them is no other."""
        if member.page in self._pages:
            return self._pages[member.page], Likeness.SAME
        for name in (member.name, *member.aliases, _shorter(member.name)):
            row, page = self._names.get(name_key(name), (None, ""))
            if row is None:
                continue
            is_own_name = name == member.name
            if name_key(page) == name_key(member.page) or (is_own_name and not member.page):
                return row, Likeness.SAME
            if not (row.page and member.page) and page not in listed_pages:
                is_plain = is_own_name and name_key(member.page) == name_key(name)
                return row, Likeness.SAME if is_plain else Likeness.PROBABLE
            if is_own_name:
                return row, Likeness.HOMONYM
        return None


def distinct(members: Iterable[Listed]) -> Iterator[tuple[Listed, list[str]]]:
    """One member for each page, with its other names. An unlinked name is taken for the linked one."""
    members = list(members)
    pages: dict[str, set[str]] = {}
    for member in members:
        if member.page:
            pages.setdefault(name_key(member.name), set()).add(member.page)
    groups: dict[tuple[str, str], list[Listed]] = {}
    for member in members:
        key = name_key(member.name)
        page = member.page or min(pages.get(key, [""]))
        groups.setdefault((page, "" if page else key), []).append(member)
    for (page, _), group in groups.items():
        names = {name_key(member.name): member.name for member in reversed(group)}
        others = [name for name in reversed(names.values()) if name != group[0].name]
        aliases = dict.fromkeys([*others, *(alias for member in group for alias in member.aliases)])
        yield replace(group[0], page=page, aliases=tuple(aliases)), others
