"""Numbers as templates are given them, and as Wikipedia rounds and prints them."""

import math
import re
from typing import NamedTuple

from ned_builder.wiki.templates.units import Unit

_LONG_NUMBER = re.compile(r"(?<![\d.,])\d{4,30}(?![\d,])")
_NUMBER = re.compile(
    r"(-?)(\d{1,18}(?:\.\d{0,12})?|\.\d{1,12})?(?:(?:[+-]|(?<![\d.]))(\d{1,4})/([1-9]\d{0,3}))?"
)

_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


class Number(NamedTuple):
    shown: str
    value: float
    decimals: int
    """Negative for a whole number that ends in zeros."""


def grouped(number: str) -> str:
    """48210.5 as 48,210.5."""
    return _LONG_NUMBER.sub(lambda digits: f"{int(digits[0]):,}", number) if len(number) > 3 else number


def spelt(number: str) -> str:
    """A whole number below a thousand in words. Any other stays in figures."""
    if not number.isdecimal() or (value := int(number)) >= 1000:
        return number
    if value < 20:
        return _BELOW_TWENTY.split()[value]
    if value < 100:
        return _TENS.split()[value // 10 - 2] + (f"-{spelt(number[-1])}" if value % 10 else "")
    return f"{spelt(str(value // 100))} hundred" + (f" and {spelt(number[-2:])}" if value % 100 else "")


def read_number(written: str) -> Number | None:
    """1,500 or -2.5 or 2+1/2."""
    plain = written.replace(",", "").replace("−", "-").replace("&minus;", "-").removeprefix("+")
    match = _NUMBER.fullmatch(plain)
    sign, digits, above, below = match.groups("") if match else ("", "", "", "")
    if not (digits or above):
        return None
    whole, point, fraction = digits.partition(".")
    shown, value = grouped(digits), float(digits or 0)
    decimals = len(fraction) if point else len(whole.rstrip("0") or whole) - len(whole)
    if above:
        shown, value, decimals = f"{shown} {above}⁄{below}".strip(), value + int(above) / int(below), 1
    return Number(f"−{shown}", -value, decimals) if sign else Number(shown, value, decimals)


def fitting_decimals(number: Number, source: Unit, target: Unit, figures: int | None) -> int:
    """As precise as the input, and to two significant figures at least (three in kelvins)."""
    base = source.to_base(number.value)
    result = abs(target.from_base(base))
    magnitude = math.floor(math.log10(result) + 1e-14) if result else 0
    if figures:
        return figures - 1 - magnitude
    if source.kind == "temperature":
        return max(number.decimals, 2 - math.floor(math.log10(max(abs(base), 1e-8))))
    as_precise = math.floor(number.decimals + math.log10(2 * target.size / source.size))
    return max(as_precise, 1 - magnitude) if result else 0


def rounded(value: float, decimals: int) -> str:
    """Halves round away from zero."""
    steps = math.floor(abs(value) * 10**decimals + 0.5 + 1e-9)
    digits = f"{steps / 10**decimals:,.{decimals}f}" if decimals > 0 else f"{steps * 10**-decimals:,}"
    return f"−{digits}" if value < 0 and steps else digits
