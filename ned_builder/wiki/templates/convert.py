"""{{convert}}: a measurement, and the same in other units."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ned_builder.wiki.templates.call import Call, Rule
from ned_builder.wiki.templates.quantities import Number, fitting_decimals, read_number, rounded, spelt
from ned_builder.wiki.templates.units import Unit, find_unit

Options = Mapping[str, str]

MOST_VALUES = 4
_WRITTEN_RANGE = re.compile(r"([\d.,]{1,20}) ?(-|–|to) ?([\d.,]{1,20})")
_DIGIT = {str(digit): digit for digit in range(-9, 10)}
_STEPS = {str(step): step for step in (5, 10, 25, 50)}
# What stands between two values: before a unit's name, and before a symbol.
_RANGES = {
    "-": ("–", "–"),
    "–": ("–", "–"),
    "to(-)": (" to ", "–"),
    "and(-)": (" and ", "–"),
    "x": (" by ", " × "),
    "×": (" by ", " × "),
    "+/-": (" ± ", " ± "),
    ",": (", ", ", "),
} | {word: (f" {word} ", f" {word} ") for word in ("to", "and", "or", "by", "±")}
_IN_TWO_UNITS = {"ftin": ("ft", "in"), "stlb": ("st", "lb"), "lboz": ("lb", "oz")}
_DISPLAYS = {
    "or": "{0} or {1}",
    "s": "{0} or {1}",
    "slash": "{0} or {1}",
    "comma": "{0}, {1}",
    "sqbr": "{0} &#91;{1}&#93;",
    "out": "{1}",
    "output only": "{1}",
    "number": "{2}",
    "output number only": "{2}",
}


class _Measurement(NamedTuple):
    numbers: list[Number]
    joins: list[str]
    unit: Unit


def _convert(words: list[str], options: Options) -> str | None:
    """`words` are the values and what joins them, their unit, and then perhaps output units and decimals."""
    if words and (written_range := _WRITTEN_RANGE.fullmatch(words[0])):
        words = [*written_range.groups(), *words[1:]]
    count = 1
    while count < min(len(words), 2 * MOST_VALUES - 1) and words[count] in _RANGES:
        count += 2
    numbers, joins = [*filter(None, map(read_number, words[:count:2]))], words[1:count:2]
    if len(numbers) != len(joins) + 1 or len(words) <= count:
        return None
    code, rest = words[count], words[count + 1 :]
    # In an unknown unit the measurement is still true as written; only its conversion is lost.
    unit = find_unit(code) or Unit("", 1, code, code, code, "")
    measurement = _Measurement(numbers, joins, unit)

    abbreviated = options.get("abbr") or ("on" if unit.kind.startswith("temperature") else "out")
    flipped = "flip" in (options.get("order"), options.get("disp"))
    symbols = (abbreviated in ("on", "in"), abbreviated not in ("off", "in"))[:: -1 if flipped else 1]
    values, spelling = [number.shown for number in numbers], options.get("spell", "")
    if spelling.lower() in ("in", "on"):
        values = list(map(spelt, values))
        values[0] = values[0].capitalize() if spelling.istitle() else values[0]
    given = _printed(values, joins, unit, options, symbols[0])
    if len(rest) > 1 and (subunit := find_unit(rest[1])) and (part := read_number(rest[0])):
        # 6|ft|2|in
        given += " " + _printed([part.shown], [], subunit, options, symbols[0])
        total = subunit.from_base(unit.to_base(numbers[0].value)) + part.value
        precision = max(part.decimals, 0) + (subunit.singular == "inch")
        measurement, rest = _Measurement([Number("", total, precision)], [], subunit), rest[2:]

    decimals = next((_DIGIT[word] for word in rest[:2] if word in _DIGIT), None)
    outputs = _output_codes(rest[0] if rest else "", unit, numbers[0].value)
    results = [_converted(measurement, output, decimals, options, symbols[1]) for output in outputs]
    if not (result := "; ".join(filter(None, results))):
        return given
    first, second = (result, given) if flipped else (given, result)
    if options.get("adj") == "mid" and rest and not (find_unit(rest[-1]) or rest[-1] in _DIGIT):
        first += rest[-1] if rest[-1].startswith("-") else f" {rest[-1]}"
    return _DISPLAYS.get(options.get("disp", ""), "{0} ({1})").format(first, second, second.partition(" ")[0])


def _output_codes(asked: str, unit: Unit, value: float) -> list[str]:
    if asked in _IN_TWO_UNITS or find_unit(asked):
        return [asked]
    if known := [code for code in asked.split()[:MOST_VALUES] if find_unit(code)]:
        return known
    return ["ftin"] if unit.singular == "metre" and 0 < value < 3 else unit.default.split()


def _converted(
    measurement: _Measurement, code: str, decimals: int | None, options: Options, as_symbol: bool
) -> str | None:
    numbers, joins, source = measurement
    target, subunit = map(find_unit, _IN_TWO_UNITS.get(code, (code, "")))
    if target is None or target.kind != source.kind:
        return None
    bases = [source.to_base(number.value) for number in numbers]
    if subunit and not joins:
        decimals = max(decimals or 0, 0)
        whole, rest = divmod(round(subunit.from_base(bases[0]), decimals), round(target.size / subunit.size))
        return f"{whole:,.0f} {target.symbol} {rounded(rest, decimals)} {subunit.symbol}"
    if decimals is None:
        figures = _DIGIT.get(options.get("sigfig", ""))
        decimals = max([fitting_decimals(number, source, target, figures) for number in numbers])
    results = [target.from_base(base) for base in bases]
    if step := _STEPS.get(options.get("round") or options.get("disp", "")):
        results, decimals = [step * round(result / step) for result in results], 0
    return _printed([rounded(result, decimals) for result in results], joins, target, options, as_symbol)


def _printed(values: list[str], joins: list[str], unit: Unit, options: Options, as_symbol: bool) -> str:
    numbers = values[0]
    for join, value in zip(joins, values[1:], strict=True):
        if as_symbol and join in ("x", "×"):
            numbers += f" {unit.symbol}"
        numbers += _RANGES[join][as_symbol] + value
    numbers += unit.multiple
    if options.get("abbr") == "values":
        return numbers
    if as_symbol and unit.symbol:
        return f"{numbers}{'' if unit.symbol[0] == '/' else ' '}{unit.symbol}"
    is_adjective = options.get("adj", options.get("sing")) in ("on", "mid")
    name = unit.singular if is_adjective or numbers.lower() in ("1", "one") else unit.plural
    if options.get("sp") == "us":
        name = name.replace("metre", "meter").replace("litre", "liter")
    return f"{numbers} {name}".replace(" ", "-") if is_adjective else f"{numbers} {name}"


def _named_conversion(call: Call) -> str | None:
    """{{mi to km|12}}, {{C to F|30}} and the like."""
    units = [code.upper() if code in ("c", "f") else code for code in call.name.split(" to ")]
    return _convert([*call.positional[:1], *units], call.arguments)


def _height(call: Call) -> str | None:
    given = [word for unit in ("m", "cm", "ft", "in") if call.get(unit) for word in (call.get(unit), unit)]
    return _convert([*given, "m" if call.get("ft") else "ftin"], {"abbr": "on"})


RULES: dict[str, Rule] = {
    "convert": lambda call: _convert(call.positional, call.arguments),
    "cvt": lambda call: _convert(call.positional, {"abbr": "on"} | call.arguments),
    "mi to km, km to mi, ft to m, m to ft, c to f, f to c, km2 to mi2, mi2 to km2": _named_conversion,
    "height": _height,
}
