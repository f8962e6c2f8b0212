"""The lines of a page: tables and headings go, and paragraphs and list items become one line each."""

import re

from ned_builder.wiki.marks import GAP, HOLE, HOLE_START

_TABLE_EDGE = re.compile(rf"\n[ \t:{GAP}]*+(?:(\{{\|)|\|\}}|(?===))")
_HTML_TABLE_EDGE = re.compile(r"<(?:(table)(?=[\s>])[^<>]*+>|/table\s*+>)", re.IGNORECASE)
_SOURCES_HEADING = re.compile(
    r"(?:notes and )?references?(?: and \w+)?|external links?|further reading|sources|footnotes|citations|works cited",
    re.IGNORECASE,
)
_HATNOTE = re.compile(
    r":+ *''+(?:For |See |Main |This (?:article|page) |Further information|Not to be confused|.{0,80} redirects here)"
)
_QUOTES = re.compile(r"('{2,})")
_EDGES = f" \t{GAP}"
_SENTENCE_ENDS = (".", "!", "?", '."', ".”", ".)", ":")


def strip_tables(wikitext: str) -> str:
    return _outside(_HTML_TABLE_EDGE, _outside(_TABLE_EDGE, f"\n{wikitext}"))


def _outside(edges: re.Pattern[str], wikitext: str) -> str:
    """What lies outside nested tables. A table that is never closed ends at the next heading."""
    kept, depth, position = [], 0, 0
    for edge in edges.finditer(wikitext):
        is_heading = wikitext.startswith("==", edge.end()) and edge[0][-1] not in "|}>"
        if not depth and not is_heading:
            kept.append(wikitext[position : edge.start()])
        if depth or not is_heading:
            position = edge.end()
            depth = depth + 1 if edge[1] else 0 if is_heading else max(depth - 1, 0)
    return "\n\n".join(kept if depth else [*kept, wikitext[position:]])


def paragraphs(wikitext: str) -> str:
    """The prose of a page whose templates, tables and tags are gone."""
    parts: list[str] = []
    in_paragraph = in_sources = False
    for written in wikitext.split("\n"):
        line = written.strip(_EDGES)
        if not line:
            in_paragraph = in_paragraph and GAP in written
            continue
        first = line[0]
        stands_alone = first in "*#:;" or written[0] == " "
        if first in "=|!-" and (first == "=" == line[-1] or line.startswith(("==", "|", "!", "----"))):
            if first == "=":
                in_sources = bool(_SOURCES_HEADING.fullmatch(line.strip(f"={_EDGES}")))
            in_paragraph = False
            continue
        if stands_alone:
            in_paragraph = False
            # A line that starts with a space is set as code, unless that was a slip.
            is_code = first not in "*#:;" and not line.rstrip("']").endswith(_SENTENCE_ENDS)
            if in_sources or is_code or (first == ":" and _HATNOTE.match(line)):
                continue
            line = line.lstrip(f"*#:;{_EDGES}")
        if "''" in line:
            line = strip_emphasis(line)
        if HOLE_START in line and not HOLE.sub("", line).strip(f"{_EDGES}.,"):
            # Templates alone on a line are boxes and banners, unless a sentence is under way.
            if not in_paragraph or parts[-1].rstrip(f"{_EDGES}]").endswith(_SENTENCE_ENDS):
                continue
        parts += (" " if in_paragraph else "\n", line)
        in_paragraph = not stands_alone
    return "".join(parts)


def lines(wikitext: str) -> str:
    """Each line of a cell or an infobox value, without its bullet."""
    first, *rest = wikitext.split("\n")
    unbulleted = [first.lstrip(f"*{_EDGES}"), *(line.lstrip(f"*#:;{_EDGES}") for line in rest)]
    return "\n".join(map(strip_emphasis, unbulleted))


def strip_emphasis(line: str) -> str:
    """Drop the marks of bold and italics, and keep the apostrophes among them."""
    if "'''" not in line:
        return line.replace("''", "")
    parts = _QUOTES.split(line)
    runs = [len(run) for run in parts[1::2]]
    parts[1::2] = ["'" if run == 4 else "'" * (run - 5) for run in runs]
    italics, bolds = sum(run == 2 or run >= 5 for run in runs), sum(run >= 3 for run in runs)
    if italics % 2 and bolds % 2:
        # In ''Gazette'''s, one bold mark is an apostrophe and the end of italics.
        after_word = (2 * n + 1 for n, run in enumerate(runs) if run == 3 and parts[2 * n][-1:].strip())
        if position := next(after_word, None):
            parts[position] = "'"
    return "".join(parts)
