"""Templates that show something else in a table or an infobox than they would in a sentence."""

from ned_builder.wiki.templates.call import Call, Rule
from ned_builder.wiki.templates.table import find_rule


def _lines(call: Call) -> str:
    return "<br>".join(["", *call.positional, ""])


def _sorted_name(call: Call) -> str | None:
    linked = find_rule("sortname")
    return f"{call.get(1)} {call.get(2)}" if call.get("nolink") or not linked else linked(call)


def _releases(call: Call) -> str:
    """{{Video game release|JP|1998|NA|1999}}, or the same with the regions as names."""
    named = [value for key, value in call.arguments.items() if not key.isdecimal()]
    return "<br>".join(["", *call.positional[1::2], *named, ""])


_RULES: dict[str, Rule] = {
    "hlist, cslist, enum": _lines,
    "sortname, sort name": _sorted_name,
    "vgrelease, vgrelease new, video game release, video game release new": _releases,
    "yes, yes2": lambda call: call.get(1) or "yes",
    "no, no2": lambda call: call.get(1) or "no",
    "y, ya, aye, tick, check mark": lambda call: "yes",
    "n, na, nay, cross, x mark": lambda call: "no",
    "n/a, dunno, unknown, tba, tbd, sdash": lambda call: "",
    "noflag, no flag, marriage": lambda call: call.get(1),
    "flagg, flag+link": lambda call: f"[[{call.get(2)}]]" if call.get(2) else None,
    "aut": lambda call: call.get(1) or "[[Austria]]",
    "sort": lambda call: call.get(2) or f"[[{call.get(1)}]]",
}
CELL_RULES = {name: rule for names, rule in _RULES.items() for name in names.split(", ")}
