"""Links in wikitext: to articles, files, categories, other wikis and the web."""

import html
import re
from dataclasses import replace
from functools import lru_cache
from html.entities import html5

from ned_builder.wiki.languages import language_name
from ned_builder.wiki.linked_text import LinkedText
from ned_builder.wiki.marks import GAP, HOLE_START
from ned_builder.wiki.site import ARTICLE, CATEGORY, FILE, Site

_OTHER_WIKI = re.compile(
    "[wsqbnvcdm]|wikt(?:ionary)?|wiki(?:source|quote|books|news|versity|voyage|data|species|a)|voy|commons|"
    "meta|mw|species|fandom|doi|arxiv|hdl|oeis|imdbname|imdbtitle|google"
)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]{1,12}){0,2}|simple")
_MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gav]|webm)\s*$", re.IGNORECASE)

_PLAIN = r"[^\[\]]++|\[(?!\[)[^\[\]]*+\]|\[(?!\[)|\](?!\])"
_CAPTION = rf"(?:{_PLAIN}|\[\[(?:{_PLAIN}|\[\[(?:{_PLAIN})*+\]\])*+\]\])*+"
_PREFIXED = re.compile(rf"\[\[([^\[\]|:\n]{{0,20}}+):([^\[\]|]*+)(?:\|({_CAPTION}))?\]\]")
_EXTERNAL = re.compile(
    r"\[(?i:https?:|ftp:|mailto:|irc:|news:|(?=//))[^\s\[\]]++((?:[^\[\]\n]++|\[\[[^\[\]\n]*+\]\])*+)\]"
)
_LINK = re.compile(r"\[\[([^\[\]|\n]++)(?:\|((?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+))?\]\]([a-z]*+)")
_UNUSUAL_LINK = re.compile(
    r"\[\[(?:([^\[\]|\n]++)\|( [^\[\]|\n]*+|[^\[\]|\n]*+(?<=[ |]))|( [^\[\]|\n]*+|[^\[\]|\n]*+(?<= )))\]\]"
)
_QUALIFIER = re.compile(r" \([^()]*+\)$|, .*")
_ENTITY = re.compile(r"&#?\w{1,32};")
# Markup that a page shows on purpose waits as control characters, so that it is not read as markup.
_WAITING = dict(zip("[]|{}<", "\x0e\x0f\x10\x11\x12\x13", strict=True))
_BROKEN = {mark: re.compile(re.escape(mark * 2)) for mark in "{}[]"} | {
    "<": re.compile(r"</?(?:ref|math)\b"),
    "|": re.compile(r"\|(?:[|}]|(?<=\{.))"),
    "=": re.compile(r"==\w[^=\n]{0,80}+=="),
}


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
            is_article = not colon or not (_is_elsewhere(prefix, site) or _is_language(prefix, title))
            return f"[[{rest}|{label or rest}]]" if is_article else label or rest
        if _is_elsewhere(prefix, site) or _is_language(prefix, rest):
            return label or (rest if label == "" else f"{prefix}:{rest}")
        # Files also go by older names of their namespace, which the header does not list.
        return GAP if _MEDIA_FILE.search(rest[-20:]) else match[0]

    stripped = _PREFIXED.sub(shown, wikitext)
    titles = site.titles([category.replace("\n", " ") for category in categories])
    return stripped, list(dict.fromkeys(filter(None, titles)))


def _is_elsewhere(prefix: str, site: Site) -> bool:
    return site.namespace(prefix) != ARTICLE or bool(_OTHER_WIKI.fullmatch(prefix.strip().lower()))


def _is_language(prefix: str, title: str) -> bool:
    """[[de:Tarn]] and [[De:Tarn]] lead to another language, and [[It: Chapter Two]] does not."""
    if _LANGUAGE_CODE.fullmatch(prefix):
        return prefix not in ("doi", "hdl", "voy", "mw", "wp")
    return len(prefix) == 2 and title[:1] != " " and bool(language_name(prefix.lower()))


def strip_external_links(wikitext: str) -> str:
    return _EXTERNAL.sub(lambda link: link[1].strip() or GAP, wikitext)


def decode_entities(wikitext: str) -> str:
    return _ENTITY.sub(lambda entity: _decoded(entity[0]), wikitext)


@lru_cache(maxsize=4096)
def _decoded(entity: str) -> str:
    character = html.unescape(entity) if entity[1] == "#" else html5.get(entity[1:], entity)
    return _WAITING.get(character, character)


def trim_labels(wikitext: str) -> str:
    """Keep the spaces at a label's ends out of its link, and show [[Tin (metal)|]] as "Tin"."""

    def trimmed(match: re.Match[str]) -> str:
        target = match[1] or match[3]
        label = match[3] or match[2] or _QUALIFIER.sub("", target)
        before, after = " " * label.startswith(" "), " " * label.endswith(" ")
        return f"{before}[[{target}|{label.strip()}]]{after}" if label.strip() else " "

    return _UNUSUAL_LINK.sub(trimmed, wikitext)


def cut_links(wikitext: str, site: Site) -> LinkedText:
    """The last step of rendering: the links that remain become spans."""
    linked = LinkedText.cut(wikitext, _LINK)
    text = linked.text
    # What is left of markup that was never closed stays in sight, and damages its sentence.
    broken = [
        (match.start(), "broken markup")
        for mark, pattern in _BROKEN.items()
        if mark in text
        for match in pattern.finditer(text)
    ]
    for character, waiting in _WAITING.items():
        text = text.replace(waiting, character)
    return replace(linked, text=text, targets=site.titles(linked.targets), holes=[*linked.holes, *broken])
