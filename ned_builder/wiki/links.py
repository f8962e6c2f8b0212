"""Links in wikitext: to articles, files, categories, other wikis and the web."""

import html
import re
from dataclasses import replace
from functools import lru_cache

from ned_builder.wiki.languages import language_name
from ned_builder.wiki.linked_text import LinkedText
from ned_builder.wiki.marks import GAP, HOLE_START
from ned_builder.wiki.site import ARTICLE, CATEGORY, FILE, Site

_OTHER_WIKIS = frozenset(
    "w wikt wiktionary s wikisource q wikiquote b wikibooks n wikinews v wikiversity voy wikivoyage c commons "
    "d wikidata m meta mw species wikispecies wikia fandom doi arxiv hdl oeis imdbname imdbtitle google".split()
)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]{1,12}){0,2}|simple")
_MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gav]|webm)\s*$", re.IGNORECASE)

_PLAIN = r"[^\[\]]++|\[(?!\[)[^\[\]]*+\]|\[(?!\[)|\](?!\])"
_CAPTION = rf"(?:{_PLAIN}|\[\[(?:{_PLAIN}|\[\[(?:{_PLAIN})*+\]\])*+\]\])*+"
_PREFIXED = re.compile(rf"\[\[([^\[\]|:\n]{{0,40}}+):([^\[\]|]*+)(?:\|({_CAPTION}))?\]\]")
_EXTERNAL = re.compile(
    r"\[(?:https?:|ftp:|mailto:|irc:|news:|(?=//))[^\s\[\]]++((?:[^\[\]\n]++|\[\[[^\[\]\n]*+\]\])*+)\]"
)
_LABEL = r"(?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+"
_LINK = re.compile(rf"\[\[(?=([^\[\]|\n]++))(?:[^\[\]|\n]++\|)?({_LABEL})\]\]([a-z]*+)")
_UNUSUAL_LABEL = re.compile(r"\|(?: ([^\[\]|\n]*+)|([^\[\]|\n]*+)(?<=[ |]))\]\]")
_ENTITY = re.compile(r"&#?\w{1,32};")
# Decoded brackets and bars wait as control characters until the links are cut.
_WAITING = {"[": "\x06", "]": "\x07", "|": "\x08"}


def strip_prefixed_links(wikitext: str, site: Site) -> tuple[str, list[str]]:
    """Drop files and language links, and unlink what is not an article. Returns the categories too."""
    categories = []

    def shown(match: re.Match[str]) -> str:
        prefix, rest, label = match[1].replace(GAP, "").strip(), match[2].replace(GAP, ""), match[3]
        if not prefix:
            inner, colon, _ = rest.partition(":")
            if colon and (_is_elsewhere(inner, site) or language_name(inner.lower())):
                return label or rest
            return f"[[{rest}|{label or rest}]]"
        namespace = site.namespace(prefix)
        if namespace == CATEGORY:
            if HOLE_START not in rest and (category := site.title(html.unescape(rest))):
                categories.append(category)
            return GAP
        # Files also go by older names of their namespace, which the header does not list.
        if namespace == FILE or (namespace == ARTICLE and _MEDIA_FILE.search(rest[-20:])):
            return GAP
        if _is_elsewhere(prefix, site):
            return label or (rest if label == "" else f"{prefix}:{rest}")
        if _LANGUAGE_CODE.fullmatch(prefix) or (
            len(prefix) == 2 and rest[:1] != " " and language_name(prefix.lower())
        ):
            return label or GAP
        return match[0]

    return _PREFIXED.sub(shown, wikitext), categories


def _is_elsewhere(prefix: str, site: Site) -> bool:
    return site.namespace(prefix) != ARTICLE or prefix.strip().lower() in _OTHER_WIKIS


def strip_external_links(wikitext: str) -> str:
    return _EXTERNAL.sub(lambda link: link[1].strip() or GAP, wikitext)


def without_links(wikitext: str) -> str:
    """Each link as its label alone."""
    return _LINK.sub(r"\2\3", wikitext)


def decode_entities(wikitext: str) -> str:
    return _ENTITY.sub(lambda entity: _decoded(entity[0]), wikitext)


@lru_cache(maxsize=4096)
def _decoded(entity: str) -> str:
    character = html.unescape(entity)
    return _WAITING.get(character, character)


def trim_labels(wikitext: str) -> str:
    """Move the spaces at a label's ends out of the link, or drop them."""
    return _UNUSUAL_LABEL.sub(
        lambda match: f"|{(match[1] or match[2] or '').strip()}]]{' ' * match[0].endswith(' ]]')}", wikitext
    )


def cut_links(wikitext: str, site: Site) -> LinkedText:
    """The last step of rendering: the links that remain become spans."""
    linked = LinkedText.cut(wikitext, _LINK)
    text = linked.text
    for character, waiting in _WAITING.items():
        text = text.replace(waiting, character)
    return replace(linked, text=text, targets=list(map(site.title, linked.targets)))
