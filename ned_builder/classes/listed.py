"""A member as a source lists it, and the name that it gets in a sheet."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ned_builder.text_tables import header_key
from ned_builder.wiki.entry_names import Name, is_list_title

Values = Callable[[], Iterable[tuple[tuple[str, ...], str]]]
"""Gives the headings and the wikitext of what the source says beside the name."""

_QUALIFIER = re.compile(r" \([^()]*+\)$")
_SURNAME_FIRST = re.compile(r"([^,]++), ?(?! ?(?:[JS]r\.?|[IV]++)$)([^,]++)(?:, ([JS]r\.?|[IV]++))?")
_NUMBER = re.compile(r"(?:[\W\d]|(?<=\d)(?:st|nd|rd|th))*+")


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    page: str = ""
    aliases: tuple[str, ...] = ()
    values: Values = tuple
    origin: str = ""


def without_qualifier(title: str) -> str:
    """Running text calls "Mercury (planet)" Mercury."""
    return _QUALIFIER.sub("", title) or title


def from_link(link: Name, redirects: dict[str, str], values: Values = tuple) -> Listed:
    """The name is the one that the list shows. A bare link that redirects takes its page's name."""
    label, written = link
    page = redirects.get(written, written)
    if not written:
        return Listed(label, values=values)
    shown = _shown_name(label, written)
    if not page or is_list_title(page):
        return Listed(shown, values=values)
    title = without_qualifier(page)
    is_bare = header_key(shown) == header_key(without_qualifier(written))
    name, other = (title, shown) if page != written and is_bare else (shown, title)
    # "Santiago, Chile" places a name and is not another one.
    is_alias = other.casefold() != name.casefold() and not other.startswith(f"{name}, ")
    return Listed(name, page, (other,) if is_alias else (), values)


def from_list(links: Sequence[tuple[Name, Values]], redirects: dict[str, str]) -> list[Listed]:
    """Where the links show that a list puts surnames first, its unlinked names are turned round too."""
    linked = [name for name, _ in links if name.page]
    turned = sum(
        "," in name.label and _shown_name(*name) == _turned(name.label) != name.label for name in linked
    )
    turn = _turned if turned * 2 > len(linked) else str
    return [
        from_link(name if name.page else Name(turn(name.label)), redirects, values) for name, values in links
    ]


def _turned(label: str) -> str:
    parts = _SURNAME_FIRST.fullmatch(label)
    return " ".join(filter(None, (parts[2], parts[1], parts[3]))) if parts else label


def _shown_name(label: str, title: str) -> str:
    """A label without what only the list needs: a plural ending, a qualifier, or the surname in front."""
    bare = without_qualifier(title)
    if label.casefold() in (title.casefold(), f"{bare}s".casefold(), f"{bare}es".casefold()):
        return label[: len(bare)]
    # A number may stand for a name, but the season 1903–04 is not "1903–04 in English football".
    if _NUMBER.fullmatch(label) and not bare[:1].isdigit():
        return bare
    parts = _SURNAME_FIRST.fullmatch(label)
    if not parts or label == bare:
        return label
    if bare == parts[1] or bare.startswith(f"{parts[1]}, "):
        return parts[1]
    turned = _turned(label)
    if header_key(turned) == header_key(bare):
        return bare
    words = bare.replace(",", "").casefold().split()
    is_turned = parts[1].casefold().split()[-1:] in ([word] for word in words[1:])
    return turned if is_turned or parts[2].casefold().split()[:1] == words[:1] else label
