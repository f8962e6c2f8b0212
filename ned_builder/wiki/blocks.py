"""The lines of a page: tables and headings go, and paragraphs and list items become one line each."""

import re

from ned_builder.wiki.marks import GAP, HOLE, HOLE_START
from ned_builder.wiki.rare_pattern import RarePattern

_TABLE_EDGE = re.compile(rf"\n[ \t:{GAP}]*+(?:(\{{\|)|\|\}}|(?===))")
_HTML_TABLE_EDGE = RarePattern("<", r"(table)(?=[\s>])[^<>]*+>|/table\s*+>", re.IGNORECASE)
SOURCES_HEADING = re.compile(
    r"(?i)(?:notes and )?references?(?: and \w+)?|external links?|further reading|sources|footnotes|"
    "citations|works cited"
)
_HATNOTE = re.compile(
    r":+ *''+(?:For |See |Main |This (?:article|page) |Further info|Not to be confused|.{0,80} redirects)"
)
_NOT_PROSE = re.compile(r"==|=.*=$|[|!]")
_RULE_OR_BOLD_HEADING = re.compile(r"\n(?:-{4,}+|'''[^'\n.!?]{1,80}+'''[ :]*+(?=\n[\n*#]))")
_TERM = re.compile(r"(;(?:[^:\[]++|\[\[[^\[\]]*+\]\])*+):(?!//) *+")
_QUOTES = re.compile(r"('''*+)")
_BULLETS = "*#:;"
_EDGES = f" \t{GAP}"
_SENTENCE_ENDS = (".", "!", "?", '."', ".”", ".)", ":")


def strip_tables(wikitext: str) -> str:
    if "{" in wikitext:
        wikitext = _outside(_TABLE_EDGE, f"\n{wikitext}")
    return _outside(_HTML_TABLE_EDGE, wikitext) if "<" in wikitext else wikitext


def _outside(edges: re.Pattern[str] | RarePattern, wikitext: str) -> str:
    """What lies outside nested tables. A table that is never closed ends at the next heading."""
    kept, depth, position = [], 0, 0
    for edge in edges.finditer(wikitext):
        is_heading = wikitext.startswith("==", edge.end()) and edge[0][-1] not in "|}>"
        if not depth and not is_heading:
            kept.append(wikitext[position : edge.start()])
        if depth or not is_heading:
            position = edge.end()
            depth = depth + 1 if edge[1] else 0 if is_heading else max(depth - 1, 0)
    return f"\n\n{GAP}".join(kept if depth else [*kept, wikitext[position:]])


def paragraphs(wikitext: str) -> str:
    """The prose of a page whose templates, tables and tags are gone."""
    parts: list[str] = []
    in_paragraph = in_sources = False
    for written in _RULE_OR_BOLD_HEADING.sub(f"\n\n\n{GAP}", wikitext).split("\n"):
        if not written:
            in_paragraph = False
            continue
        if not (line := written.strip(_EDGES)):
            in_paragraph = in_paragraph and GAP in written
            continue
        first = line[0]
        stands_alone = first in _BULLETS or written[0] == " "
        if first in "=|!" and _NOT_PROSE.match(line):
            if first == "=":
                in_sources = bool(SOURCES_HEADING.fullmatch(line.strip(f"={_EDGES}")))
            in_paragraph = False
            continue
        if stands_alone:
            in_paragraph = False
            if in_sources or (first != "*" and _is_code_or_hatnote(line)):
                continue
            if first == ";" and (term := _TERM.match(line)):
                line = f"{term[1]}\n{line[term.end() :]}"
            line = line.lstrip(_BULLETS + _EDGES)
        if "'" in line:
            line = strip_emphasis(line)
        if HOLE_START in line and _is_box(line, parts[-1] if in_paragraph else ""):
            continue
        parts += (" " if in_paragraph else "\n", line)
        in_paragraph = not stands_alone
    return "".join(parts).replace(GAP, "")


def _is_code_or_hatnote(indented: str) -> bool:
    """A line that starts with a space is set as code, unless it ends like a sentence and so was a slip."""
    if indented[0] in _BULLETS:
        return bool(_HATNOTE.match(indented))
    return not indented.rstrip("']").endswith(_SENTENCE_ENDS)


def _is_box(line: str, line_before: str) -> bool:
    """Templates alone on a line are boxes and banners, unless a sentence is under way."""
    is_alone = not HOLE.sub("", line).strip(f"{_EDGES}.,")
    return is_alone and (not line_before or line_before.rstrip(f" ]{GAP}").endswith(_SENTENCE_ENDS))


def lines(wikitext: str) -> str:
    """Each line of a cell or an infobox value, without its bullet."""
    first, *rest = wikitext.split("\n")
    unbulleted = [first.lstrip(f"*{_EDGES}"), *(line.lstrip(_BULLETS + _EDGES) for line in rest)]
    return "\n".join(map(strip_emphasis, unbulleted)).replace(GAP, "")


def strip_emphasis(line: str) -> str:
    """Drop the marks of bold and italics, and keep the apostrophes among them."""
    if "'''" not in line:
        return line.replace("''", "")
    parts = _QUOTES.split(line)
    runs = list(map(len, parts[1::2]))
    if max(runs) == 3 and runs.count(3) % 2 == 0:
        return "".join(parts[::2])
    parts[1::2] = ["'" if run == 4 else "'" * (run - 5) for run in runs]
    italics, bolds = sum(run == 2 or run >= 5 for run in runs), sum(run >= 3 for run in runs)
    if italics % 2 and bolds % 2:
        # In ''Gazette'''s, one bold mark is an apostrophe and the end of italics.
        after_word = (2 * n + 1 for n, run in enumerate(runs) if run == 3 and parts[2 * n][-1:].strip())
        if position := next(after_word, None):
            parts[position] = "'"
    return "".join(parts)
