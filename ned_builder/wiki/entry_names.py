"""Which words of a bullet or a cell are the name, and which only say something about it."""

import re
from calendar import month_name
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ned_builder.wiki.cells import MAX_CELL_CHARACTERS, NO_PAGE, Item, is_placeholder, read_items
from ned_builder.wiki.languages import country_name
from ned_builder.wiki.linked_text import Link
from ned_builder.wiki.shielding import outer_spans, template_fields

MOST_WORDS_IN_BULLET, MOST_WORDS_IN_CELL, MOST_WORDS_BEFORE_LINK = 8, 14, 3

MONTH = "|".join(month_name[1:])
_DATE = rf"(?:\d[\d/?]*+s?|{MONTH}|c\.|BCE?|AD|present)"
LEADING_DATE = re.compile(rf"\(?{_DATE}(?:[ ,–—-]{{1,3}}{_DATE}){{0,6}}(?:\) | ?[:–—] ?| ?- )(?=[^\d ])")
_LEADING_MARKS = re.compile(r"(?:[\s\"“«•·*†‡§^+–—♠♦;:]|\. |\d{1,3}[.)] )*+")
_TRAILING_MARKS = ' "”»*†‡§^#♠♦¤¹²³⁴⁵⁶⁷⁸⁹,;:'
_AFTER_NAME = r" \(| ?\[| [–—-] |—|\^"
_AFTER_NAME_IN_CELL = re.compile(_AFTER_NAME)
_AFTER_NAME_IN_BULLET = re.compile(
    rf"{_AFTER_NAME}|[,;](?= )|:(?= [^A-Z]| An? |$)|(?<=[a-z]{{4}})\.(?= |$)| (?:is|was|are|were|by|who) "
)
_CLOSING_QUOTE = re.compile(r"(?:(?<=[a-z]{4})\.)?[\"”](?!\w)")
_AND = re.compile(r"[\"”]?,? ?(?:and|&|/|·|•) ?[\"“]?")
_AND_OR_COMMA = re.compile(rf"(?: \([^()]*+\))?(?:{_AND.pattern}|[\"”]?[,;] ?[\"“]?)")
_MORE_OF_NAME = re.compile(r"(?=.*?[A-Z][a-z]{2})(?:'s)?(?: (?:of |the |de ){0,2}[A-Z][\w'-]*+)++")
_HONOUR = re.compile(r"(?<=[a-z]), [A-Z]{2,4}")
_EMPHASISED_START = re.compile(r"\A('''''|'''|'')(?!')([^\[\]{}<>|\n]{1,150}?)\1(?![\w'])")
_ITALICS_AFTER_LINK = re.compile(r"\]\]'*+ ++(?='')")
_NOT_A_MEMBER = re.compile(
    r"(?i:(?:grand |sub-?)?totals?|average|notes?|sources?)\b(?! [A-Z])"
    r"|See |An? [a-z]+ [a-z]|No [a-z]|\d+ [a-z]{2}|\(|.*[→↓↑]"
)
_NOTES = re.compile(r"(?:Notes?|Sources?):")
_REMARK_IN_ITALICS = re.compile(r"''(?!')(?:(?!'').)*?(?:\.''|''\.)")
_LIST_IN_CELL = re.compile(r"\*|\{\{ ?(?:ubi?l|[\w ]{0,12}list)\b", re.IGNORECASE)
_STARTS_WITH_WORD = re.compile(r"[^\W\d]")
_LIST_TITLE = re.compile(r"Lists? of ")


class Name(NamedTuple):
    label: str
    page: str = ""


def is_list_title(title: str) -> bool:
    return bool(_LIST_TITLE.match(title))


def linked_name(text: str, link: Link) -> Name:
    label = text[link.start : link.end]
    return Name(label.strip(_TRAILING_MARKS)) if link.target == NO_PAGE else Name(label.strip(), link.target)


def names_in_bullet(wikitext: str) -> list[Name]:
    """The name comes first, perhaps after a date. What follows it describes it."""
    if wikitext.count(" ") > MOST_WORDS_IN_BULLET and _REMARK_IN_ITALICS.fullmatch(wikitext):
        return []
    items = _items(wikitext)
    if not items:
        return []
    date = LEADING_DATE.match(items[0].text)
    return _names(items[0], date.end() if date else 0, _AFTER_NAME_IN_BULLET, _AND, MOST_WORDS_IN_BULLET)


def names_in_cell(wikitext: str, *, holds_places: bool = False) -> list[Name]:
    """Each line may hold names. In a column of places, "Paris, France" is one name and its country."""
    names: list[Name] = []
    for item in _items(wikitext):
        if not names and _NOTES.fullmatch(item.text):
            break
        if names and item.text.startswith("("):
            continue
        found = _names(
            item, 0, _AFTER_NAME_IN_CELL, _AND if holds_places else _AND_OR_COMMA, MOST_WORDS_IN_CELL
        )
        # Under a name, an unlinked line is a translation or a remark, unless the cell is a list.
        if not names or _LIST_IN_CELL.match(wikitext) or (found and found[0].page):
            names += found
    return names


def _items(wikitext: str) -> tuple[Item, ...]:
    """An unknown template in a name's place, such as {{Lbs|Cromer}}, nearly always shows its argument."""
    items = read_items(_marked(wikitext))
    if not items or items[0].holes[:1] != (0,) or _STARTS_WITH_WORD.match(items[0].text):
        return items
    wikitext = wikitext[:MAX_CELL_CHARACTERS]
    for start, end in outer_spans(wikitext)[:3]:
        if any(item.holes for item in read_items(wikitext[start:end])):
            fields = template_fields(wikitext[start:end])[1]
            shown = (fields.get(key, "") for key in ("name", "1", "2"))
            if name := next((text for text in shown if text.lstrip("['")[:1].isupper()), None):
                return read_items(_marked(f"{wikitext[:start]}{country_name(name) or name}{wikitext[end:]}"))
    return items


def _marked(wikitext: str) -> str:
    """Bold and italics show where a name ends, but rendering drops them."""
    if "''" not in wikitext:
        return wikitext
    return _EMPHASISED_START.sub(rf"[[{NO_PAGE}|\2]]", _ITALICS_AFTER_LINK.sub(r"\g<0>– ", wikitext))


def _names(
    item: Item, start: int, after_name: re.Pattern[str], joiner: re.Pattern[str], most: int
) -> list[Name]:
    text = item.text
    links = [link for link in item.links if link.start >= start]
    if not links or links[0].start > start:
        start = _LEADING_MARKS.match(text, start).end()  # type: ignore[union-attr]
    first = links[0] if links else None
    stop = after_name.search(text, first.end if first and first.start <= start else start)
    if first and stop and start < first.start < stop.start() < first.end:
        stop = after_name.search(text, first.end)
    if text[start - 1 : start] in ('"', "“"):
        stop = _CLOSING_QUOTE.search(text, start) or stop
    end = stop.start() if stop else len(text)
    if first and first.start < end and _is_the_name(text[start : first.start], text[first.end : end]):
        names = [linked_name(text, link) for link in _joined(text, links, joiner)]
    else:
        label = text[start:end].rstrip(_TRAILING_MARKS)
        is_holed = any(start < hole < start + len(label) for hole in item.holes)
        names = [Name(label)] if label.count(" ") < most and not is_holed else []
    return [name for name in names if _can_be_member(name)]


def _is_the_name(before: str, after: str) -> bool:
    """In "Sir [[Bo Sample]]" the link is the name; in "[[Elm]] Valley Railway" it is only a part."""
    if not before:
        return not _MORE_OF_NAME.fullmatch(after)
    words = before.split()
    return (
        len(words) <= MOST_WORDS_BEFORE_LINK
        and not words[-1].islower()
        and not after.strip(_TRAILING_MARKS + ".")
        and words[0] != "See"
    )


def _joined(text: str, links: list[Link], joiner: re.Pattern[str]) -> Iterator[Link]:
    yield links[0]
    for previous, link in pairwise(links):
        if _HONOUR.fullmatch(text, previous.end, link.end) or not joiner.fullmatch(
            text, previous.end, link.start
        ):
            return
        yield link


def _can_be_member(name: Name) -> bool:
    if name.page:
        # A member with no page of its own may link to a list, under its own name.
        is_pointer = is_list_title(name.page) and (is_list_title(name.label) or name.label[:1].islower())
        return bool(name.label) and not is_pointer
    label = name.label
    return not is_placeholder(label) and not _NOT_A_MEMBER.match(label)
