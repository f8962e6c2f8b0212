"""The prose of an article that another tool has turned into text."""

import html
import re
from dataclasses import replace

from ned_builder.corpus.batch import Document
from ned_builder.corpus.word_lists import CLAUSE_WORDS
from ned_builder.wiki.blocks import SOURCES_HEADING
from ned_builder.wiki.linked_text import LinkedText, plain_spaces, tidy_brackets
from ned_builder.wiki.marks import hole, without_marks
from ned_builder.wiki.site import ENGLISH

MOST_HEADING_WORDS = 6
LEAST_PARAGRAPH = 100

_ANCHOR = re.compile(r'<a href="([^"<>\n]*+)">([^<\n]*+)</a>()')
_ESCAPE = re.compile(r"&(?:amp|lt|gt|quot|nbsp);")
_PLACEHOLDERS = {re.compile(r"formula_\d++"): hole("formula"), re.compile(r"codice_\d++"): hole("code")}


def article(title: str, text: str, *, from_wikiextractor: bool) -> Document:
    text = _ESCAPE.sub(lambda escape: html.unescape(escape[0]), without_marks(text))
    lines = [line for line in text.split("\n") if line and not line.isspace()]
    if len(lines) > 1 and lines[0].strip() == title:
        del lines[0]
    text = "\n".join(_without_headings(lines, "." if from_wikiextractor else ""))
    if "_" in text:
        for placeholder, mark in _PLACEHOLDERS.items():
            text = placeholder.sub(mark, text)
    prose = LinkedText.join(_ANCHOR.split(plain_spaces(tidy_brackets(text))))
    return Document(title, replace(prose, targets=ENGLISH.titles(prose.targets)))


def _without_headings(lines: list[str], heading_end: str) -> list[str]:
    """A heading is a few words with no closing mark, over a paragraph. WikiExtractor adds a full stop."""
    kept: list[str] = []
    over_paragraph, below_prose = False, True
    for line in reversed(lines):
        if len(line) >= LEAST_PARAGRAPH:
            over_paragraph, below_prose = True, False
        elif SOURCES_HEADING.fullmatch(words := line.rstrip().removesuffix(heading_end)):
            # Between this and the end stand only citations and the names of categories.
            if below_prose:
                kept.clear()
            continue
        elif (over_paragraph and _is_heading(words)) or line.startswith("Section::::"):
            continue
        else:
            over_paragraph = False
        kept.append(line)
    return kept[::-1]


def _is_heading(line: str) -> bool:
    words = line.lower().split()
    is_open = line[-1:].isalnum() or line.endswith(")")
    return is_open and line[0] != " " and len(words) <= MOST_HEADING_WORDS and CLAUSE_WORDS.isdisjoint(words)
