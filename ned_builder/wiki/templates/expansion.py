"""Put in each template's place the words that it shows, nothing, or a hole."""

import re
from collections.abc import Mapping

from ned_builder.wiki.languages import country_name
from ned_builder.wiki.marks import GAP, hole
from ned_builder.wiki.templates.call import Call, Rule
from ned_builder.wiki.templates.table import find_rule, silent

MAX_NESTING = 20


def _nested(depth: int) -> str:
    """What follows a template's "{{". A brace that is never closed costs at most `depth` scans."""
    inner = rf"|\{{\{{{_nested(depth - 1)}" if depth > 1 else ""
    return rf"[^{{}}]*+(?:(?:\{{(?!\{{)|\}}(?!\}}){inner})[^{{}}]*+)*+\}}\}}"


_TEMPLATE = re.compile(rf"\{{\{{(?=([^|{{}}:]{{0,200}}+)){_nested(MAX_NESTING)}")
_PARAMETER = re.compile(r"\{\{\{[^{}|]*+(?:\|([^{}]*+))?\}\}\}")
_PREFIX = re.compile(r"\{\{(?i:\s*+(?:template|subst|safesubst|msg) *+:)")
_INFOBOX = re.compile(r"infobox|(?:taxo|species|chem|drug|geo|element|battle|war)box")
_NOT_INFOBOX = re.compile(r"cit[ae]|nav|succession|s-|persondata|reflist|multiple |quote|track ?list|weather")
_FIELD = re.compile(r"(?:\n\s*+\||\|[ \t]*+\n)[^=|\n]{1,60}+=")
LEAST_INFOBOX_FIELDS = 3


class Expansion:
    """The templates of one page. Those inside another are read only if that one shows words."""

    def __init__(self, title: str, rules: Mapping[str, Rule] | None = None) -> None:
        self.title = title
        self.rules = rules or {}
        self.infoboxes: list[dict[str, str]] = []

    def expand(self, wikitext: str) -> str:
        if "{{{" in wikitext:
            wikitext = _PARAMETER.sub(lambda match: match[1] or hole("parameter"), wikitext)
        return _TEMPLATE.sub(self._shown, _PREFIX.sub("{{", wikitext))

    def _shown(self, match: re.Match[str]) -> str:
        written = match[1].replace(GAP, "").replace("_", " ").strip()
        name, rest = written.lower(), match[0][2 + len(match[1]) : -2]
        if rest[:1] == ":":
            # A parser function's first argument follows its colon.
            name, rest = f"{name}:", f"|{rest[1:]}"
        rule = self.rules.get(name) or find_rule(name)
        if rule is silent:
            return GAP
        if rule is None:
            return self._unknown(written, name, match[0])
        rest = rest.replace(GAP, "")
        if "{{" in rest:
            rest = _TEMPLATE.sub(self._as_argument, rest)
        shown = rule(Call.parse(name, rest))
        return hole(name) if shown is None else shown or GAP

    def _as_argument(self, match: re.Match[str]) -> str:
        return self._shown(match).replace(GAP, "").replace("=", "&#61;")

    def _unknown(self, written: str, name: str, wikitext: str) -> str:
        if name in ("pagename", "basepagename", "fullpagename", "subpagename") and self.title:
            return self.title
        if country := country_name(written):
            return f"[[{country}]]"
        is_box = len(_FIELD.findall(wikitext, 0, 2000)) >= LEAST_INFOBOX_FIELDS and not _NOT_INFOBOX.match(
            name
        )
        if is_box or _INFOBOX.search(name):
            self.infoboxes.append({"type": written, "wikitext": wikitext.replace(GAP, "")})
            return GAP
        return hole(name)
