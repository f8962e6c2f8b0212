"""The units of {{convert}}, read from units.toml."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files

_MULTIPLES = {"e3": "thousand", "e6": "million", "e9": "billion", "e12": "trillion"}


@dataclass(frozen=True)
class Unit:
    kind: str
    size: float
    symbol: str
    singular: str
    plural: str
    default: str
    zero: float = 0
    """What a temperature scale reads at absolute zero."""
    multiple: str = ""

    def to_base(self, value: float) -> float:
        return (value - self.zero) * self.size

    def from_base(self, value: float) -> float:
        return value / self.size + self.zero


@cache
def _units() -> dict[str, Unit]:
    table = tomllib.loads(files(__package__).joinpath("units.toml").read_text(encoding="utf-8"))
    units: dict[str, Unit] = {}
    for kind, rows in table.items():
        for codes, (size, symbol, names, default, *zero) in rows.items():
            singular, _, plural = names.partition("/")
            unit = Unit(kind, size, symbol, singular, plural or f"{singular}s", default, *zero)
            units |= dict.fromkeys(codes.split(", "), unit)
    return units


@lru_cache(maxsize=1024)
def find_unit(code: str) -> Unit | None:
    """A unit by its code, which may start with a power of ten: e6acre is a million acres."""
    for prefix, word in _MULTIPLES.items():
        if code.startswith(prefix) and (unit := _units().get(code.removeprefix(prefix))):
            return replace(
                unit, size=unit.size * float(f"1{prefix}"), multiple=f" {word}", default=prefix + unit.default
            )
    return _units().get(code)
