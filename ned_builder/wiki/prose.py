"""Wikitext as the text that a reader sees."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ned_builder.wiki import blocks, links
from ned_builder.wiki.linked_text import LinkedText, plain_spaces, tidy_brackets
from ned_builder.wiki.marks import GAP, HOLE_START, HOLES
from ned_builder.wiki.rare_pattern import RarePattern
from ned_builder.wiki.site import ENGLISH, Site
from ned_builder.wiki.tags import mark_hidden, strip_html
from ned_builder.wiki.templates.call import Rule
from ned_builder.wiki.templates.expansion import Expansion

_LIST_TITLE = re.compile(
    r"(?:Lists?|Liste|Index|Outline|Timeline|Glossary|Comparison|Table) (?:of|de[rs]?|von) "
)
LEAST_TABLE_ROWS = 8
LEAST_ENTRIES = 3
MOST_PROSE_AN_ENTRY = 250

_SWITCH = RarePattern("_", r"_[A-Z]{3,30}(?:_[A-Z]{3,30}){0,3}__|_(?i:no|force)?(?i:toc|editsection)__")
_AFTER_SENTENCE = re.compile(r"(?:[^\W\dA-Z]{3}|[\d)\]])[\"”]?[.!?][\"”)]?( ?)$")
_ROW_OR_ITEM = re.compile(r"\n(\|-|[*#])")


@dataclass(frozen=True)
class Article:
    title: str
    prose: LinkedText
    categories: list[str]
    infoboxes: list[dict[str, str]]
    list_wikitext: str | None

    def row(self) -> dict[str, object]:
        """This page as a row of the corpus's table of pages."""
        return {name: getattr(self, name) for name in ("title", "categories", "infoboxes", "list_wikitext")}


def read_article(title: str, wikitext: str, site: Site = ENGLISH) -> Article:
    """A page's paragraphs, list items and quotations, and the structure that class lists are read from."""
    visible = mark_hidden(wikitext.replace("\r", "") if "\r" in wikitext else wikitext)
    expansion = Expansion(title)
    text, categories = links.strip_prefixed_links(expansion.expand(visible), site)
    text = blocks.paragraphs(_without_inline_markup(blocks.strip_tables(text), line_break=" "))
    prose = _finished(HOLES.sub(_hole_in_sentence, text) if HOLE_START in text else text, site)
    list_wikitext = visible.replace(GAP, "") if _is_list(title, visible, prose.text) else None
    return Article(title, prose, categories, expansion.infoboxes, list_wikitext)


def render(wikitext: str, site: Site = ENGLISH, rules: Mapping[str, Rule] | None = None) -> LinkedText:
    """A table cell, a list item or an infobox value as text. <br> and bullets start new lines.

    `rules` are tried before the template table, by the template's name in lower case.
    """
    text, _ = links.strip_prefixed_links(Expansion("", rules).expand(mark_hidden(wikitext)), site)
    return _finished(blocks.lines(_without_inline_markup(text, line_break="\n")), site)


def _without_inline_markup(text: str, line_break: str) -> str:
    if "<" in text:
        text = strip_html(text, line_break)
    return _SWITCH.sub(lambda _: GAP, links.strip_external_links(text))


def _hole_in_sentence(match: re.Match[str]) -> str:
    """Templates that follow a full stop are notes on that sentence, or else start the next one."""
    text, (start, end) = match.string, match.span()
    sentence_end = _AFTER_SENTENCE.search(text, max(start - 8, 0), start)
    if sentence_end is None:
        return match[0]
    if not sentence_end[1] or text[end : end + 1] in ("", "\n"):
        return ""
    return f"\n{match[0]}"


def _finished(text: str, site: Site) -> LinkedText:
    text = tidy_brackets(links.decode_entities(text))
    return links.cut_links(plain_spaces(text), site)


def _is_list(title: str, wikitext: str, prose: str) -> bool:
    """Whether a class could be read from this page: it is named a list, or is largely tables or bullets."""
    entries = _ROW_OR_ITEM.findall(wikitext)
    if _LIST_TITLE.match(title) or entries.count("|-") >= LEAST_TABLE_ROWS:
        return True
    return len(entries) >= max(LEAST_ENTRIES, len(prose) / MOST_PROSE_AN_ENTRY)
