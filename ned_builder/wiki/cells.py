"""A table cell, a bullet or an infobox value as lines of text with their links."""

import re
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from ned_builder.wiki.cell_templates import CELL_RULES
from ned_builder.wiki.linked_text import Link
from ned_builder.wiki.prose import render
from ned_builder.wiki.site import ENGLISH

MAX_CELL_CHARACTERS = 20_000
NO_PAGE = "§"
"""The target of a link that marks a name, but leads to no page of its own."""

# Most cells are plain words or one link, and need no renderer.
_WORDS = r"[\w,.()/&+–-]++(?: [\w(][\w,.()/&+–-]*+| & | [–-] )*+"
_SIMPLE = re.compile(rf"\[\[(?P<target>{_WORDS})(?:\|(?P<label>{_WORDS}))?\]\]|{_WORDS}")
_TO_NO_PAGE = re.compile(r"\[\[(?::?wikt(?:ionary)?:|[^\[\]|#\n]++#)([^\[\]|\n]*+)(?:\|([^\[\]]*+))?\]\]")
_BREAK_IN_LINK = re.compile(r"(\[\[[^\[\]<]*+)<br ?/?>(?=[^\[\]]*+\]\])", re.IGNORECASE)
_SORT_KEY = re.compile(r"<span\b[^<>]{0,99}(?:sortkey|visibility: ?hidden)[^<>]*+>[^<>]*+</span>")
_PLACEHOLDER = re.compile(
    r"\W*+(?:unknown|none|n/?a|tb[adc]|vacant|various|not (?:known|applicable|available|awarded|held))?\W*+",
    re.IGNORECASE,
)


class Item(NamedTuple):
    text: str
    links: tuple[Link, ...] = ()
    holes: tuple[int, ...] = ()
    """Where an unknown template stood."""


@lru_cache(maxsize=4096)
def read_items(wikitext: str) -> tuple[Item, ...]:
    if simple := _SIMPLE.fullmatch(wikitext[: MAX_CELL_CHARACTERS + 1]):
        text = simple["label"] or simple["target"] or wikitext
        return (
            Item(text, (Link(0, len(text), ENGLISH.title(simple["target"])),) if simple["target"] else ()),
        )
    marked = wikitext[:MAX_CELL_CHARACTERS]
    if "#" in marked or "wikt" in marked:
        marked = _TO_NO_PAGE.sub(lambda link: f"[[{NO_PAGE}|{link[2] or link[1]}]]", marked)
    if "<" in marked:
        marked = _BREAK_IN_LINK.sub(r"\1 ", _SORT_KEY.sub("", marked))
    rendered = render(marked, rules=CELL_RULES)
    links, holes = rendered.links, [position for position, _ in rendered.holes]
    starts, items, start = [link.start for link in links], [], 0
    for line in rendered.text.split("\n"):
        end = start + len(line)
        inside = links[bisect_left(starts, start) : bisect_left(starts, end)]
        lost = tuple(hole - start for hole in holes[bisect_left(holes, start) : bisect_left(holes, end + 1)])
        if line.strip() or lost:
            moved = (Link(link.start - start, link.end - start, link.target) for link in inside)
            items.append(Item(line, tuple(moved), lost))
        start = end + 1
    return tuple(items)


def plain_text(wikitext: str) -> str:
    return " ".join(item.text.strip() for item in read_items(wikitext)).strip()


def is_placeholder(text: str) -> bool:
    """Whether a cell only says that it has nothing to say."""
    return bool(_PLACEHOLDER.fullmatch(text))
