"""The separate values in a cell or an infobox field, such as "[[Rock music|Rock]], pop (early)"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ned_builder.classes.listed import without_qualifier
from ned_builder.wiki.cells import NO_PAGE, Item, is_placeholder

_REMARK = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]|^[^:]{1,40}+:(?: |$)")
_DIVIDER = re.compile(
    r"[,;](?! ?(?:Inc|Ltd|LLC|Jr|Sr|D\.C|S\.A)\b)(?: and| or)?(?!\d)| [/·•] "
    r"|(?<=\x01) *+(?:/|&|and|or) *+(?=\x01)"
)
_ABBREVIATION = re.compile(r"(?:[A-Z]\.?){2,3}")
_COUNTRIES = {"US": "United States", "USA": "United States", "UK": "United Kingdom"}


class Part(NamedTuple):
    text: str
    other_names: tuple[str, ...] = ()
    """What else it is called as a whole: the page that it links to, or its Wikidata id."""


def whole(item: Item) -> Part:
    return Part(" ".join(_REMARK.sub(" ", item.text).split()).strip(" ,;"))


def parts(item: Item) -> Iterator[Part]:
    """Punctuation inside a link divides nothing."""
    characters = list(item.text)
    for link in item.links:
        characters[link.start : link.end] = "\x01" * (link.end - link.start)
    masked = _REMARK.sub(lambda remark: " " * len(remark[0]), "".join(characters))
    shown = "".join(text if mask == "\x01" else mask for text, mask in zip(item.text, masked, strict=False))
    targets = {item.text[link.start : link.end].strip(): link.target for link in item.links}
    start = 0
    for divider in (*_DIVIDER.finditer(masked), None):
        text = " ".join(shown[start : divider.start() if divider else None].split()).strip(' "“”*†')
        start = divider.end() if divider else 0
        target = targets.get(text) or targets.get(text.removesuffix("."))
        if target and target != NO_PAGE:
            text = without_qualifier(text if text in targets else text[:-1])
            yield Part(text, (without_qualifier(target), target))
        elif not is_placeholder(text) or text in ("✓", "✔", "✗", "✘"):
            yield Part(text)


def spelt_out(part: Part) -> str:
    """[[United States|U.S.]] is the United States, so that one value has one spelling."""
    if country := _COUNTRIES.get(part.text.replace(".", "")):
        return country
    is_short = part.other_names and " " in part.other_names[0] and _ABBREVIATION.fullmatch(part.text)
    return part.other_names[0] if is_short else part.text
