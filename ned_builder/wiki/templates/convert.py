"""{{convert}}: a measurement, and the same in other units, rounded as Wikipedia rounds it."""

import math
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from ned_builder.wiki.templates.call import Call, Rule
from ned_builder.wiki.templates.logic import grouped
from ned_builder.wiki.templates.units import Unit, find_unit

_NUMBER = re.compile(r"(-?)(\d{1,18}(?:\.\d{0,12})?|\.\d{1,12})?(?:[+-]?(?<![\d.])(\d{1,4})/([1-9]\d{0,3}))?")
_WRITTEN_RANGE = re.compile(r"(?<=\d) ?(-|–|to) ?(?=[\d.]+$)")
_PRECISION = re.compile(r"-?\d")
# Between two values: before a unit's name, and before a symbol.
_RANGES = {
    "-": ("–", "–"),
    "–": ("–", "–"),
    "to(-)": (" to ", "–"),
    "and(-)": (" and ", "–"),
    "x": (" by ", " × "),
    "×": (" by ", " × "),
    "+/-": (" ± ", " ± "),
    "±": (" ± ", " ± "),
    ",": (", ", ", "),
} | {word: (f" {word} ", f" {word} ") for word in ("to", "and", "or", "by")}
_SUBUNITS = {"ftin": ("ft", "in"), "stlb": ("st", "lb"), "lboz": ("lb", "oz")}
_SYMBOL_KINDS = ("temperature", "temperature_change")


@dataclass(frozen=True)
class _Number:
    shown: str
    value: float
    decimals: int
    """Negative for a whole number that ends in zeros."""


def _number(written: str) -> _Number | None:
    written = written.replace(",", "").replace("−", "-").replace("&minus;", "-").removeprefix("+")
    match = _NUMBER.fullmatch(written)
    if not match or not (match[2] or match[3]):
        return None
    sign, digits, above, below = match.groups("")
    whole, point, fraction = digits.partition(".")
    value, decimals = (
        float(digits or 0),
        len(fraction) if point else len(whole.rstrip("0") or whole) - len(whole),
    )
    shown = grouped(digits)
    if above:
        value, decimals, shown = value + int(above) / int(below), 1, f"{shown} {above}⁄{below}".strip()
    return _Number(f"−{shown}" if sign else shown, -value if sign else value, decimals)


def _decimals(number: _Number, source: Unit, target: Unit, call: Call) -> int:
    """As precise as the input, and to two significant figures at least (three in kelvins)."""
    base = source.to_base(number.value)
    result = abs(target.from_base(base))
    magnitude = math.floor(math.log10(result) + 1e-14) if result else 0
    if _PRECISION.fullmatch(call.get("sigfig")):
        return int(call.get("sigfig")) - 1 - magnitude
    if source.kind == "temperature":
        return max(number.decimals, 2 - math.floor(math.log10(max(abs(base), 1e-8))))
    as_precise = math.floor(number.decimals + math.log10(2 * target.size / source.size))
    return max(as_precise, 1 - magnitude) if result else 0


def _rounded(value: float, decimals: int) -> str:
    steps = Decimal(f"{abs(value):.14g}").scaleb(decimals).to_integral_value(ROUND_HALF_UP)
    return f"{'−' if value < 0 and steps else ''}{steps.scaleb(-decimals):,f}"


def _measure(values: list[str], joins: list[str], unit: Unit, call: Call, *, symbol: bool) -> str:
    between = ["", *(_RANGES[join][symbol] for join in joins)]
    numbers = "".join(map(str.__add__, between, values)) + unit.multiple
    if symbol and unit.symbol:
        return f"{numbers}{'' if unit.symbol[0] == '/' else ' '}{unit.symbol}"
    adjective = call.get("adj", "sing") in ("on", "mid")
    name = unit.singular if adjective or numbers == "1" else unit.plural
    if call.get("sp") == "us":
        name = name.replace("metre", "meter").replace("litre", "liter")
    return f"{numbers} {name}".replace(" ", "-") if adjective else f"{numbers} {name}"


def _converted(
    numbers: list[_Number],
    joins: list[str],
    source: Unit,
    code: str,
    decimals: int | None,
    call: Call,
    *,
    symbol: bool,
) -> str | None:
    large, small = map(find_unit, _SUBUNITS.get(code, (code, "")))
    if large is None or large.kind != source.kind:
        return None
    bases = [source.to_base(number.value) for number in numbers]
    if small and len(numbers) == 1:
        whole, rest = divmod(round(small.from_base(bases[0]), decimals or 0), round(large.size / small.size))
        return f"{whole:,.0f} {large.symbol} {_rounded(rest, max(decimals or 0, 0))} {small.symbol}"
    if decimals is None:
        decimals = max(_decimals(number, source, large, call) for number in numbers)
    return _measure(
        [_rounded(large.from_base(base), decimals) for base in bases], joins, large, call, symbol=symbol
    )


def _convert(call: Call, words: list[str]) -> str | None:
    words = [*_WRITTEN_RANGE.split(words[0][:60]), *words[1:]] if words else []
    count = 1
    while count < min(len(words), 9) and words[count] in _RANGES:
        count += 2
    numbers = [number for word in words[:count:2] if (number := _number(word))]
    joins, rest = words[1:count:2], words[count:]
    if len(numbers) != len(joins) + 1 or not rest:
        return None
    code, *rest = rest
    values, source = [number.shown for number in numbers], find_unit(code)
    if source is None:
        # The measurement as written is still true; only its conversion is lost.
        return _measure(values, joins, Unit("", 1, code, code, code, ""), call, symbol=True)

    abbreviated = call.get("abbr") or ("on" if call.name == "cvt" or source.kind in _SYMBOL_KINDS else "out")
    flipped = "flip" in (call.get("order"), call.get("disp"))
    symbols = [abbreviated in ("on", "in"), abbreviated not in ("off", "in")][:: -1 if flipped else 1]
    given, default = _measure(values, joins, source, call, symbol=symbols[0]), source.default
    if len(rest) > 1 and (part := _number(rest[0])) and (subunit := find_unit(rest[1])):
        # 6|ft|2|in
        given += " " + _measure([part.shown], [], subunit, call, symbol=symbols[0])
        total = subunit.from_base(source.to_base(numbers[0].value)) + part.value
        numbers, joins, source, rest = [_Number("", total, max(part.decimals, 0))], [], subunit, rest[2:]
    codes = (
        rest[0] if rest and find_unit(rest[0].split()[0]) or rest[:1] and rest[0] in _SUBUNITS else default
    )
    if codes == "ft" != "".join(rest[:1]) and source.size == 1 and 0 < numbers[0].value < 3:
        codes = "ftin"
    decimals = next((int(word) for word in rest[:2] if _PRECISION.fullmatch(word)), None)
    results = (
        _converted(numbers, joins, source, code, decimals, call, symbol=symbols[1])
        for code in ([codes] if find_unit(codes) else codes.split()[:4])
    )
    return _displayed(
        given, "; ".join(filter(None, results)), rest[-1] if rest else "", call, flipped=flipped
    )


def _displayed(given: str, result: str, last_word: str, call: Call, *, flipped: bool) -> str:
    if not result:
        return given
    first, second = (result, given) if flipped else (given, result)
    if call.get("adj") == "mid" and not (find_unit(last_word) or _PRECISION.fullmatch(last_word)):
        first += last_word if last_word.startswith("-") else f" {last_word}"
    return {
        "or": f"{first} or {second}",
        "s": f"{first} or {second}",
        "slash": f"{first} or {second}",
        "comma": f"{first}, {second}",
        "sqbr": f"{first} &#91;{second}&#93;",
        "out": second,
        "output only": second,
        "number": second.split()[0],
        "output number only": second.split()[0],
    }.get(call.get("disp"), f"{first} ({second})")


def _older_template(call: Call) -> str | None:
    """{{mi to km|12}}, {{C to F|30}} and the like."""
    units = [code.upper() if code in ("c", "f") else code for code in call.name.split(" to ")]
    return _convert(call, [*call.positional[:1], *units])


def _height(call: Call) -> str | None:
    given = [word for unit in ("m", "cm", "ft", "in") if call.get(unit) for word in (call.get(unit), unit)]
    return _convert(Call("cvt", [], {}), [*given, "m" if call.get("ft") else "ftin"])


RULES: dict[str, Rule] = {
    "convert, cvt": lambda call: _convert(call, call.positional),
    "mi to km, km to mi, ft to m, m to ft, c to f, f to c, km2 to mi2, mi2 to km2, in to cm, lb to kg": _older_template,
    "height": _height,
}
