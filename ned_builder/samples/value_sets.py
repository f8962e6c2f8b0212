"""A coarse class's sheet as bit sets: bit i of a set stands for member i."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ned_builder.errors import NedError
from ned_builder.project.tables import HELD_OUT_SIDE
from ned_builder.samples.entities import side_of
from ned_builder.sheets.members import CoarseClass

MAX_VALUES = 10_000


class Value(NamedTuple):
    attribute: str
    value: str


Values = tuple[Value, ...]


def positions(bits: int) -> NDArray[np.intp]:
    packed = np.frombuffer(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), np.uint8)
    return np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool))


def bit_set(members: Iterable[int], size: int) -> int:
    packed = bytearray(size // 8 + 1)
    for member in members:
        packed[member >> 3] |= 1 << (member & 7)
    return int.from_bytes(packed, "little")


class ValueSets:
    """Who has each value, and who is known to lack it. A member with a blank cell is in neither set."""

    def __init__(self, coarse: CoarseClass) -> None:
        self.coarse = coarse
        self.names = [member.name for member in coarse.members]
        size = len(self.names)
        self.everyone = (1 << size) - 1
        self.held_out = bit_set(
            (i for i, name in enumerate(self.names) if side_of(name) == HELD_OUT_SIDE), size
        )
        self.values_of = [
            [Value(attribute, value) for attribute, cell in member.values.items() for value in cell or ()]
            for member in coarse.members
        ]
        holders: dict[Value, list[int]] = {}
        for member, values in enumerate(self.values_of):
            for value in values:
                holders.setdefault(value, []).append(member)
        if len(holders) > MAX_VALUES:
            raise NedError(
                f"The sheet of {coarse.name} has {len(holders):,} different values, past the limit of "
                f"{MAX_VALUES:,}. Merge rare values, or take an attribute with very many out of the schema."
            )
        self.values = sorted(holders)
        self.attributes = sorted({value.attribute for value in holders})
        known = {
            attribute: bit_set(
                (i for i, m in enumerate(coarse.members) if m.values[attribute] is not None), size
            )
            for attribute in self.attributes
        }
        self.having = {value: bit_set(holders[value], size) for value in self.values}
        self.lacking = {value: known[value.attribute] & ~self.having[value] for value in self.values}

    def having_all(self, values: Values) -> int:
        bits = self.everyone
        for value in values:
            bits &= self.having[value]
        return bits

    def lacking_any(self, values: Values) -> int:
        bits = 0
        for value in values:
            bits |= self.lacking[value]
        return bits
