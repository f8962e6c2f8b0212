"""MediaWiki's parser functions."""

from ned_builder.wiki.marks import HOLE_START
from ned_builder.wiki.templates.arithmetic import evaluate
from ned_builder.wiki.templates.call import Call, Rule
from ned_builder.wiki.templates.quantities import grouped


def _argument(call: Call, position: int) -> str:
    """A parser function has no named arguments: an equals sign is text."""
    return call.written[position].strip() if position < len(call.written) else ""


def _formatnum(call: Call) -> str:
    number = _argument(call, 0)
    return number.replace(",", "") if _argument(call, 1) == "R" else grouped(number)


def _if(call: Call) -> str | None:
    return None if HOLE_START in _argument(call, 0) else _argument(call, 1 if _argument(call, 0) else 2)


def _expression(call: Call) -> str | None:
    value = evaluate(_argument(call, 0))
    return None if value is None else f"{value:.14g}"


def _if_expression(call: Call) -> str | None:
    value = evaluate(_argument(call, 0))
    return None if value is None else _argument(call, 1 if value else 2)


def _same(one: str, other: str) -> bool:
    try:
        return one == other or float(one) == float(other)
    except ValueError:
        return False


def _if_equal(call: Call) -> str | None:
    one, other = _argument(call, 0), _argument(call, 1)
    return None if HOLE_START in one + other else _argument(call, 2 if _same(one, other) else 3)


def _switch(call: Call) -> str | None:
    wanted, found, default = _argument(call, 0), False, ""
    for position, case in enumerate(call.written[1:], 2):
        label, equals, result = (part.strip() for part in case.partition("="))
        found = found or _same(label, wanted)
        if equals and found:
            return result
        if label == "#default" or (not equals and position == len(call.written)):
            default = result if equals else label
    return None if HOLE_START in wanted else default


def _tag(call: Call) -> str | None:
    name = _argument(call, 0).lower()
    return "" if name in ("ref", "references", "gallery") else _argument(call, 1) if name == "poem" else None


RULES: dict[str, Rule] = {
    "formatnum:, formatnum, nts, ntsp, number table sorting, commas": _formatnum,
    "#if:": _if,
    "#expr:": _expression,
    "#ifexpr:": _if_expression,
    "#ifeq:": _if_equal,
    "#switch:": _switch,
    "#tag:": _tag,
    "lc:": lambda call: _argument(call, 0).lower(),
    "uc:": lambda call: _argument(call, 0).upper(),
    "lcfirst:": lambda call: _argument(call, 0)[:1].lower() + _argument(call, 0)[1:],
    "ucfirst:": lambda call: _argument(call, 0)[:1].upper() + _argument(call, 0)[1:],
    "plural:": lambda call: _argument(call, 1 if _argument(call, 0) == "1" else len(call.written) - 1),
}
