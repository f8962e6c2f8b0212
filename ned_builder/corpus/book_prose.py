"""The prose of a book: paragraphs on one line each, without boilerplate, contents and headings."""

import re
from collections.abc import Iterator

from ned_builder.corpus.batch import Document
from ned_builder.corpus.word_lists import UNCAPITALISED_IN_TITLES
from ned_builder.runner.summary import Summary
from ned_builder.wiki.linked_text import LinkedText, plain_spaces

WIDEST_WRAP = 132

_START = re.compile(
    r"\*\*\* ?START OF (?:THE |THIS )?PROJECT GUTENBERG[^*]{0,300}+\**+|\*END\*? ?THE SMALL PRINT[^\n]*+",
    re.IGNORECASE,
)
_END = re.compile(r"\n[ *]{0,9}End of (?:the |this )?Project Gutenberg", re.IGNORECASE)
_TITLE = re.compile(r"\nTitle: *+([^\n]++)")
_CREDIT = re.compile(
    r"(?:This e-?(?:text|book) was )?(?:Produced|E-?text prepared|Transcribed) (?:by|from) |"
    r"Transcriber['’]?s? Note",
    re.IGNORECASE,
)
_INSERT = re.compile(
    r"\[(?:Illustration|Picture|Footnote|Sidenote|Transcriber|Pg |Page \d)(?:[^\[\]]++|\[[^\[\]]*+\])*+\]"
)
_FOOTNOTE_MARK = re.compile(r"\[(?<=\S.)(?:[A-Z]|\d{1,3})\](?!\w)")
# _Word_, _any_thing and Rain_bow_, but not snake_case.
_EMPHASIS = re.compile(r"_(?:(?<![^\W_]_)(?:([^\W_]++)_)?|([^\W_]++)_(?!\w)|(?![^\W_]))")
_BLANK_LINES = re.compile(r"\n\s*\n")
_NUMBER = (
    r"(?:\d{1,3}|[IVXLC]{1,8}|(?i:(?:the )?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|"
    r"twelve|thir|fif|twent|fort|first|second|last)(?:een|teen|ty|y|th|d)?"
    r"(?:[- ](?:one|two|three|four|five|six|seven|eight|nine))?))"
)
_CHAPTER = re.compile(
    rf"(?:(?i:chapter|book|part|volume|act|stave|adventure) {_NUMBER}\b(?! [a-z]|,)|"
    r"#{1,6} |(?:\d{1,3}|[IVXLC]{1,8})\.?$)"
)
_NUMBERED = re.compile(r"(?:\d{1,3}|[IVXLC]{1,8})(?:\.|--| {2})")
_SENTENCE_ENDS = tuple(".!?,;:\"'”’)—-…")
_LONGEST_HEADING = 90


def book_prose(file: str, text: str, summary: Summary, title: str = "") -> Document:
    """`text` has blank lines between paragraphs, or a paragraph on each line."""
    text = "\n".join(["", *text.splitlines(), ""])
    start = _START.search(text)
    end = _END.search(text, start.end() if start else 0)
    named = _TITLE.search(text, 0, start.start()) if start else None
    body = text[start.end() if start else 0 : end.start() if end else len(text)]
    if not (start and end) and "Project Gutenberg" in text:
        missing = "START" if end else "END" if start else "START or END"
        summary.notes.append(
            f"{file} names Project Gutenberg but has no {missing} marker, so boilerplate may remain."
        )
    kept: list[str] = []
    after_chapter = False
    body = _EMPHASIS.sub(r"\1\2", _FOOTNOTE_MARK.sub("", _INSERT.sub("", body)))
    for paragraph in _paragraphs(body):
        is_chapter = _is_chapter(paragraph)
        if is_chapter or _is_heading(paragraph, after_chapter) or (not kept and _CREDIT.match(paragraph[0])):
            summary.dropped["headings and other paragraphs that are not prose"] += 1
        else:
            kept.append(_joined(paragraph))
        after_chapter = is_chapter and len(paragraph) == 1 and len(paragraph[0].split()) <= 3
    prose = plain_spaces("\n".join(kept))
    if 2 * len(prose) < len(text) - text.count("  ") * 2 - text.count("\n"):
        summary.notes.append(
            f"Most of {file} was left out as boilerplate or headings. Check that it is a whole book."
        )
    summary.read["books"] += 1
    return Document(title or (named[1].strip() if named else file.partition(".txt")[0]), LinkedText(prose))


def _paragraphs(text: str) -> Iterator[list[str]]:
    """Each paragraph as its lines."""
    for block in _BLANK_LINES.split(text):
        lines = [line for written in block.split("\n") if (line := written.strip())]
        while len(lines) > 1 and len(lines[0]) < _LONGEST_HEADING and _CHAPTER.match(lines[0]):
            yield [lines.pop(0)]
        if lines and max(map(len, lines)) > WIDEST_WRAP:
            yield from ([line] for line in lines)
        elif lines:
            yield lines


def _joined(lines: list[str]) -> str:
    """A word or a dash that was broken at the end of a line is closed up."""
    return "\n".join(lines).replace(" -\n", " - ").replace("-\n", "-").replace("—\n", "—").replace("\n", " ")


def _is_chapter(lines: list[str]) -> bool:
    return len(lines[0]) < _LONGEST_HEADING and bool(_CHAPTER.match(lines[0]))


def _is_heading(lines: list[str], after_chapter: bool) -> bool:
    """A title, a table of contents, or a row of stars."""
    if len(lines) > 2:
        return sum(bool(_NUMBERED.match(line)) for line in lines) > 0.6 * len(lines) and _is_title(lines[-1])
    text = " ".join(lines)
    if len(text) > _LONGEST_HEADING or (text[0] in "\"“‘'" and text.endswith(_SENTENCE_ENDS)):
        return False
    if not text.endswith(_SENTENCE_ENDS):
        return after_chapter or _is_title(text)
    return _is_title(text) and (
        after_chapter or bool(_NUMBERED.match(text)) or (text.isupper() and text[-1] == ".")
    )


def _is_title(text: str) -> bool:
    return not any(word[0].islower() and word not in UNCAPITALISED_IN_TITLES for word in text.split())
