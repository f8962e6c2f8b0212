"""Put in each template's place the words that it shows, nothing, or a hole."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ned_builder.wiki.languages import country_name
from ned_builder.wiki.marks import GAP, hole
from ned_builder.wiki.rare_pattern import RarePattern
from ned_builder.wiki.templates.call import Call, Rule
from ned_builder.wiki.templates.table import find_rule, silent

MAX_NESTING = 20
LONGEST_REMEMBERED = 40


def _nested(depth: int) -> str:
    """What follows a template's "{{". A brace that is never closed costs at most `depth` scans."""
    inner = rf"|\{{\{{{_nested(depth - 1)}" if depth > 1 else ""
    return rf"[^{{}}]*+(?:(?:\{{(?!\{{)|\}}(?!\}}){inner})[^{{}}]*+)*+\}}\}}"


_PREFIX = re.compile(r"(?i:\s*+(?:template|subst|safesubst|msg) *+: *+)")
_TEMPLATE = RarePattern("{", rf"\{{(?=({_PREFIX.pattern}?+[^|{{}}:]{{0,200}}+:?)){_nested(MAX_NESTING)}")
_PARAMETER = re.compile(r"\{\{\{[^{}|]*+(?:\|([^{}]*+))?\}\}\}")
_OWN_TITLE = ("pagename", "basepagename", "fullpagename", "subpagename")
_INFOBOX = re.compile(r"infobox|(?:taxo|species|chem|drug|geo|element|battle|war)box")
_NOT_INFOBOX = re.compile(r"cit[ae]|nav|succession|s-|persondata|reflist|multiple |quote|track ?list|weather")
_FIELD = re.compile(r"\|(?:(?<=\n.)|(?<=\n .)|(?<=\n  .)|[ \t]*+\n)[^=|\n]{1,60}+=")
LEAST_INFOBOX_FIELDS = 3


class Expansion:
    """The templates of one page. Those inside another are read only if that one shows words."""

    def __init__(self, title: str, rules: Mapping[str, Rule] | None = None) -> None:
        self.title = title
        self.rules = rules or {}
        self.infoboxes: list[dict[str, str]] = []

    def expand(self, wikitext: str) -> str:
        if "{" not in wikitext:
            return wikitext
        if "{{{" in wikitext:
            wikitext = _PARAMETER.sub(lambda match: match[1] or hole("parameter"), wikitext)
        return _TEMPLATE.sub(self._shown, wikitext)

    def _shown(self, match: re.Match[str]) -> str:
        written, name, is_function, rule = _looked_up(match[1])
        if self.rules:
            rule = self.rules.get(name, rule)
        if rule is silent:
            return GAP
        if rule is None:
            return self._unknown(written, name, match[0])
        arguments = match[0][2 + len(match[1]) : -2].replace(GAP, "")
        if "{{" in arguments:
            arguments = _TEMPLATE.sub(self._as_argument, arguments)
        # A parser function's first argument follows its colon.
        apply = _remembered if len(arguments) < LONGEST_REMEMBERED else _applied
        return apply(rule, name, f"|{arguments}" if is_function else arguments)

    def _as_argument(self, match: re.Match[str]) -> str:
        return self._shown(match).replace(GAP, "").replace("=", "&#61;")

    def _unknown(self, written: str, name: str, wikitext: str) -> str:
        if name in _OWN_TITLE and self.title:
            return self.title
        if "box" in name or "\n" in wikitext:
            has_fields = len(_FIELD.findall(wikitext, 0, 1000)) >= LEAST_INFOBOX_FIELDS
            if _INFOBOX.search(name) or (has_fields and not _NOT_INFOBOX.match(name)):
                self.infoboxes.append({"type": written, "wikitext": wikitext.replace(GAP, "")})
                return GAP
        return _country_or_hole(written)


@lru_cache(maxsize=20_000)
def _looked_up(start: str) -> tuple[str, str, bool, Rule | None]:
    """A template's name as written and in lower case, whether it is a parser function, and its rule."""
    written = _PREFIX.sub("", " ".join(start.replace(GAP, "").replace("_", " ").split()))
    return written, written.lower(), written.endswith(":"), find_rule(written.lower())


def _applied(rule: Rule, name: str, arguments: str) -> str:
    shown = rule(Call.parse(name, arguments))
    return hole(name) if shown is None else shown or GAP


_remembered = lru_cache(maxsize=20_000)(_applied)


@lru_cache(maxsize=20_000)
def _country_or_hole(written: str) -> str:
    country = country_name(written)
    return f"[[{country}]]" if country else hole(written.lower())
