"""Links in wikitext: to articles, files, categories, other wikis and the web."""

import html
import re
from functools import lru_cache
from html.entities import html5
from itertools import compress, count
from operator import ne

from ned_builder.wiki.languages import language_name
from ned_builder.wiki.linked_text import LinkedText
from ned_builder.wiki.marks import GAP, HOLE_START
from ned_builder.wiki.rare_pattern import PrefixPattern, RarePattern
from ned_builder.wiki.site import ARTICLE, CATEGORY, FILE, Site

_OTHER_WIKI = re.compile(
    "[wsqbnvcdm]|wikt(?:ionary)?|wiki(?:source|quote|books|news|versity|voyage|data|species|a)|voy|commons|"
    "meta|mw|species|fandom|doi|arxiv|hdl|oeis|imdbname|imdbtitle|google"
)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]{1,12}){0,2}|simple")
_MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gav]|webm)\s*$", re.IGNORECASE)

_PLAIN = r"[^\[\]]++|\[(?!\[)[^\[\]]*+\]|\[(?!\[)|\](?!\])"
_CAPTION = rf"(?:{_PLAIN}|\[\[(?:{_PLAIN}|\[\[(?:{_PLAIN})*+\]\])*+\]\])*+"
_PREFIXED = PrefixPattern("[[", rf"([^\[\]|:\n]*+):([^\[\]|]*+)(?:\|({_CAPTION}))?\]\]", reach=20)
_ADDRESS_AND_LABEL = r"[^\s\[\]]++((?:[^\[\]\n]++|\[\[[^\[\]\n]*+\]\])*+)\]"
_EXTERNAL = PrefixPattern("[", rf"(?i:https?|ftp|mailto|irc|news):{_ADDRESS_AND_LABEL}", reach=len("mailto"))
_WITHOUT_PROTOCOL = re.compile(rf"\[(?=//){_ADDRESS_AND_LABEL}")
_LINK = re.compile(r"\[\[(?! [\]|])([^\[\]|\n]++)(?:\|((?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+))?\]\]([a-z]*+)")
_QUALIFIER = re.compile(r" \([^()]*+\)$|, .*")
_ENTITY = RarePattern("&", r"#?\w{1,32};")
# Markup that a page shows on purpose waits as control characters, so that it is not read as markup.
_WAITING = dict(zip("[]|{}<", "\x0e\x0f\x10\x11\x12\x13", strict=True))
_BROKEN = (
    *(RarePattern(mark, re.escape(mark)) for mark in "{}[]"),
    RarePattern("<", r"/?(?:ref|math|gallery)\b"),
    RarePattern("|", r"[|}]|(?<=\{.)"),
    RarePattern("=", r"=\w[^=\n]{0,80}+=="),
)


def strip_prefixed_links(wikitext: str, site: Site) -> tuple[str, list[str]]:
    """Drop files and language links, and unlink what is not an article. Returns the categories too."""
    categories = []

    def shown(match: re.Match[str]) -> str:
        prefix, rest, label = match.groups()
        namespace = site.namespace(prefix)
        if namespace == CATEGORY and HOLE_START not in rest:
            categories.append(html.unescape(rest.replace(GAP, "")))
        if namespace in (CATEGORY, FILE) or (label is None and _is_language(prefix, rest)):
            return GAP
        if not prefix:
            # [[:Category:Moths]] and [[:de:Tarn]] are shown, and [[:Tarn]] is a plain link.
            prefix, colon, title = rest.partition(":")
            if colon and site.namespace(prefix) == CATEGORY and _is_whole_item(match):
                return GAP
            is_article = not colon or not (_is_elsewhere(prefix, site) or _is_language(prefix, title))
            return f"[[{rest}|{label or rest}]]" if is_article else label or rest
        if _is_elsewhere(prefix, site) or _is_language(prefix, rest):
            return label or (rest if label == "" else f"{prefix}:{rest}")
        # Files also go by older names of their namespace, which the header does not list.
        return GAP if _MEDIA_FILE.search(rest[-20:]) else match[0]

    stripped = _PREFIXED.sub(shown, wikitext)
    titles = site.titles([category.replace("\n", " ") for category in categories])
    return stripped, list(dict.fromkeys(filter(None, titles)))


def _is_whole_item(link: re.Match[str]) -> bool:
    """A bullet with only a link to a category is navigation."""
    text, (start, end) = link.string, link.span()
    return text.endswith(("\n*", "\n* "), 0, start) and text[end : end + 1] in ("", "\n")


def _is_elsewhere(prefix: str, site: Site) -> bool:
    return site.namespace(prefix) != ARTICLE or bool(_OTHER_WIKI.fullmatch(prefix.strip().lower()))


def _is_language(prefix: str, title: str) -> bool:
    """[[de:Tarn]] and [[De:Tarn]] lead to another language, and [[It: Chapter Two]] does not."""
    if _LANGUAGE_CODE.fullmatch(prefix):
        return prefix not in ("doi", "hdl", "voy", "mw", "wp")
    return len(prefix) == 2 and title[:1] != " " and bool(language_name(prefix.lower()))


def strip_external_links(wikitext: str) -> str:
    wikitext = _EXTERNAL.sub(_label, wikitext)
    return _WITHOUT_PROTOCOL.sub(_label, wikitext) if "[//" in wikitext else wikitext


def _label(external_link: re.Match[str]) -> str:
    return external_link[1].strip() or GAP


def decode_entities(wikitext: str) -> str:
    return _ENTITY.sub(lambda entity: _decoded(entity[0]), wikitext)


@lru_cache(maxsize=4096)
def _decoded(entity: str) -> str:
    character = html.unescape(entity) if entity[1] == "#" else html5.get(entity[1:], entity)
    return _WAITING.get(character, character)


def _split_at_links(wikitext: str) -> list[str]:
    """The parts that `LinkedText.join` takes. The spaces at a label's ends go outside its link."""
    parts = _LINK.split(wikitext)
    parts[2::4] = labels = [
        target if label is None else label or _QUALIFIER.sub("", target)  # [[Tin (metal)|]] shows "Tin".
        for target, label in zip(parts[1::4], parts[2::4], strict=True)
    ]
    for at in compress(count(2, 4), map(ne, labels, map(str.strip, labels), strict=True)):
        label = parts[at]
        parts[at] = label.strip() or parts[at - 1].strip()
        before = parts[at - 2] or (parts[at - 4] if at > 2 else "\n")
        after = parts[at + 1] or parts[at + 2] or ("[" if at + 3 < len(parts) else "\n")
        if label[0] == " " and before[-1:] not in " \n(":
            parts[at - 2] += " "
        if label[-1] == " " and after[0] not in " \n.,;:)":
            parts[at + 1 : at + 3] = "", f" {parts[at + 1]}{parts[at + 2]}"
    return parts


def cut_links(wikitext: str, site: Site) -> LinkedText:
    """The last step of rendering: the links that remain become spans."""
    linked = LinkedText.join(_split_at_links(wikitext))
    text = linked.text
    # What is left of markup that was never closed stays in sight, and damages its sentence.
    broken = [(match.start(), "broken markup") for pattern in _BROKEN for match in pattern.finditer(text)]
    for character, waiting in _WAITING.items():
        text = text.replace(waiting, character)
    return LinkedText(text, linked.starts, linked.ends, site.titles(linked.targets), [*linked.holes, *broken])
