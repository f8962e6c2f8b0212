"""Wikitext as the text that a reader sees."""

import re
from collections.abc import Callable, Mapping, Sequence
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

type Step = Callable[[str], str]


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
    return read_articles([title], [wikitext], site)[0]


def read_articles(titles: Sequence[str], wikitexts: Sequence[str], site: Site) -> list[Article]:
    """Many pages, a step at a time. That is an eighth faster than a page at a time, with the same result."""
    visible = [mark_hidden(text.replace("\r", "") if "\r" in text else text) for text in wikitexts]
    expansions = [Expansion(title) for title in titles]
    expanded = [expansion.expand(text) for expansion, text in zip(expansions, visible, strict=True)]
    stripped = [links.strip_prefixed_links(text, site) for text in expanded]
    texts = _through(
        [text for text, _ in stripped],
        blocks.strip_tables,
        *_inline_markup_steps(line_break=" "),
        blocks.paragraphs,
        _place_holes,
    )
    return [
        Article(title, prose, categories, expansion.infoboxes, _list_wikitext(title, wikitext, prose.text))
        for title, prose, (_, categories), expansion, wikitext in zip(
            titles, _finished(texts, site), stripped, expansions, visible, strict=True
        )
    ]


def render(wikitext: str, site: Site = ENGLISH, rules: Mapping[str, Rule] | None = None) -> LinkedText:
    """A table cell, a list item or an infobox value as text. <br> and bullets start new lines.

    `rules` are tried before the template table, by the template's name in lower case.
    """
    text, _ = links.strip_prefixed_links(Expansion("", rules).expand(mark_hidden(wikitext)), site)
    return _finished(_through([text], *_inline_markup_steps(line_break="\n"), blocks.lines), site)[0]


def _through(texts: list[str], *steps: Step) -> list[str]:
    for step in steps:
        texts = [step(text) for text in texts]
    return texts


def _inline_markup_steps(line_break: str) -> tuple[Step, ...]:
    return (
        lambda text: strip_html(text, line_break) if "<" in text else text,
        links.strip_external_links,
        lambda text: _SWITCH.sub(lambda _: GAP, text),
    )


def _place_holes(text: str) -> str:
    return HOLES.sub(_hole_in_sentence, text) if HOLE_START in text else text


def _hole_in_sentence(match: re.Match[str]) -> str:
    """Templates that follow a full stop are notes on that sentence, or else start the next one."""
    text, (start, end) = match.string, match.span()
    sentence_end = _AFTER_SENTENCE.search(text, max(start - 8, 0), start)
    if sentence_end is None:
        return match[0]
    if not sentence_end[1] or text[end : end + 1] in ("", "\n"):
        return ""
    return f"\n{match[0]}"


def _finished(texts: list[str], site: Site) -> list[LinkedText]:
    plain = _through(texts, links.decode_entities, tidy_brackets, plain_spaces)
    return [links.cut_links(text, site) for text in plain]


def _list_wikitext(title: str, visible: str, prose: str) -> str | None:
    return visible.replace(GAP, "") if _is_list(title, visible, prose) else None


def _is_list(title: str, wikitext: str, prose: str) -> bool:
    """Whether a class could be read from this page: it is named a list, or is largely tables or bullets."""
    entries = _ROW_OR_ITEM.findall(wikitext)
    if _LIST_TITLE.match(title) or entries.count("|-") >= LEAST_TABLE_ROWS:
        return True
    return len(entries) >= max(LEAST_ENTRIES, len(prose) / MOST_PROSE_AN_ENTRY)
