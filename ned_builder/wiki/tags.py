"""Comments, footnotes and other tags, of MediaWiki's extensions and of HTML."""

import re

from ned_builder.wiki.marks import GAP, hole, literal
from ned_builder.wiki.rare_pattern import RarePattern

_INVISIBLE = (
    "ref|references|gallery|timeline|imagemap|includeonly|inputbox|categorytree|graph|mapframe|maplink|"
    "templatedata|templatestyles|indicator|section|score|pre|infobox|dpl|dynamicpagelist|poll|rss|youtube|"
    "choose|forum|createbox|verbatim|tabview|style|script"
)
_FORMULAS = ("math", "chem", "ce", "hiero")
_CODE = ("source", "syntaxhighlight")
_INLINE = (
    "b|i|u|s|em|strong|small|big|span|font|code|tt|kbd|samp|var|cite|abbr|dfn|q|sub|sup|del|ins|strike|mark|"
    "bdi|bdo|time|data|ruby|rb|rt|rp|wbr|a|img|noinclude|onlyinclude|nowiki|nobr|section|references|translate"
)
_BLOCK = "p|div|center|blockquote|poem|ul|ol|li|dl|dt|dd|hr|tabber|table|tbody|thead|caption|tr|td|th"


def _element(names: str) -> str:
    """After "<": a whole element. Its content stops at the next tag of its name, so none is scanned twice."""
    return rf"({names})(?=[\s/>])([^<>]*+)(?:(?<=/)>|>((?:[^<]++|<(?!/?\1[\s/>]))*+)</\1\s*+>)"


_HIDDEN = re.compile(
    rf"<(?:!--(?:[^-]++|-(?!->))*+(?:-->)?|{_element('|'.join([_INVISIBLE, 'nowiki', *_FORMULAS, *_CODE]))})",
    re.IGNORECASE,
)
_RAISED_OR_UNSEEN = RarePattern(
    "<", _element(r"sup|(?<=\d<)sub|h[1-6]|(?:span|div)(?=[^<>]{0,99}display: ?none)"), re.IGNORECASE
)
_TAG = RarePattern("<", rf"/?(?:(br)|({_BLOCK})|{_INLINE})(?=[\s/>])[^<>]*+>", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"\[(?!\[)|\[\[#|&#91;")
_RAISED_DIGITS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_PLAIN_FORMULA = re.compile(r"[^\\{}^_]{1,80}")


def strip_hidden(wikitext: str) -> str:
    """Wikitext without comments, footnotes and galleries, and with the content of <nowiki> escaped."""
    return mark_hidden(wikitext).replace(GAP, "")


def mark_hidden(wikitext: str) -> str:
    """As `strip_hidden`, with a GAP where something was."""
    return _HIDDEN.sub(_in_place_of_hidden, wikitext)


def _in_place_of_hidden(match: re.Match[str]) -> str:
    if match[1] is None or match[1] == "ref":
        return GAP
    name, content = match[1].lower(), match[3] or ""
    if name == "nowiki" or (name in _CODE and "inline" in match[2]):
        return literal(content) or GAP
    if name in _FORMULAS:
        return literal(content.strip()) if _PLAIN_FORMULA.fullmatch(content) else hole("formula")
    return hole("code") if name in _CODE else GAP


def strip_html(wikitext: str, line_break: str) -> str:
    """Drop the tags that MediaWiki allows. Any other text in angle brackets is shown, and so stays."""
    wikitext = _RAISED_OR_UNSEEN.sub(_in_place_of_raised, wikitext)
    return _TAG.sub(lambda tag: line_break if tag[1] else f"\n\n{GAP}" if tag[2] else GAP, wikitext)


def _in_place_of_raised(match: re.Match[str]) -> str:
    content = (match[3] or "").strip()
    if match[1].lower() == "sub":
        return f"_{content}" if content[:1].isdigit() else content
    if match[1].lower() != "sup" or not content or _FOOTNOTE_MARK.match(content):
        return GAP
    if content in ("st", "nd", "rd", "th", "e", "er", "o", "a") or not content.strip("®™*†‡"):
        return content
    before = match.string[match.start() - 1 : match.start()]
    if not before.isdigit() and not content.strip("0123456789+-−"):
        return content.translate(_RAISED_DIGITS)
    # 10⁶ would turn into 106 in any tool that normalises Unicode.
    return f"^{content}" if before.isalnum() or before in ("'", ")") else content
