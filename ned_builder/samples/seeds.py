"""Draw seeds from P or N, and tell whether they describe a narrower class just as well.

A trait is having a value, or lacking one. Seeds are ambiguous when they could all have a trait that some
member of their pool is known not to have. Such a member is a witness against that trait.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain

from ned_builder.samples.value_sets import Values, ValueSets, positions

Seeds = tuple[int, ...]
Random = Callable[[], float]
"""Of the standard library's draws, only `random()` is promised to stay the same in every version."""

UNIFORM_TRIES = 4
MAX_DEAD_ENDS = 20_000


class Traits:
    """Bit i of a set of traits is having value i; the bits above the values stand for lacking them."""

    def __init__(self, sets: ValueSets) -> None:
        self.witnesses = [*sets.lacking.values(), *sets.having.values()]
        self._count = len(sets.values)
        self._bit = {value: 1 << position for position, value in enumerate(sets.values)}
        having_any = (1 << self._count) - 1
        blank = {
            name: sum(bit for v, bit in self._bit.items() if v.attribute == name) for name in sets.attributes
        }
        self.possible = []
        for member, values in zip(sets.coarse.members, sets.values_of, strict=True):
            has = sum(self._bit[value] for value in values)
            may_have = has + sum(bits for name, bits in blank.items() if member.values[name] is None)
            self.possible.append(may_have | (having_any & ~has) << self._count)

    def hints(self, pool: int, disliked: Values) -> int:
        """The traits that would narrow a pool: one more like, or the lack of one of its dislikes."""
        traits = [*self._bit.values(), *(self._bit[value] << self._count for value in disliked)]
        return sum(trait for trait in traits if self.witnesses[trait.bit_length() - 1] & pool)


class SeedPool:
    def __init__(self, traits: Traits, pool: int, size: int, disliked: Values = ()) -> None:
        self.traits, self.pool, self.size = traits, pool, size
        self.hints = traits.hints(pool, disliked)
        self._dead_ends: set[tuple[int, int]] = set()
        self._listed_witnesses: dict[int, list[int]] = {}

    @cached_property
    def members(self) -> list[int]:
        return positions(self.pool).tolist()

    def is_ambiguous(self, seeds: Seeds) -> bool:
        hints, possible = self.hints, self.traits.possible
        for seed in seeds:
            hints &= possible[seed]
        return hints != 0

    def uniform(self, random: Random, given: Iterable[int] = ()) -> Seeds:
        chosen, members, count = set(given), self.members, len(self.members)
        while len(chosen) < self.size:
            chosen.add(members[int(random() * count)])
        return tuple(sorted(chosen))

    def unambiguous(self, random: Random) -> Seeds:
        """Uniform where unambiguous seeds are common, and built around the rare witnesses where not."""
        for _ in range(UNIFORM_TRIES):
            if not self.is_ambiguous(seeds := self.uniform(random)):
                return seeds
        return self.uniform(random, self._refute(self.hints, self.size, random) or self.witnesses or ())

    @cached_property
    def witnesses(self) -> list[int] | None:
        """Members that leave no hint open; None when that takes more members than there are seeds."""
        return self._refute(self.hints, self.size, lambda: 0.0)

    def _refute(self, hints: int, room: int, random: Random) -> list[int] | None:
        if not hints:
            return []
        if not room or (hints, room) in self._dead_ends or len(self._dead_ends) > MAX_DEAD_ENDS:
            return None
        witnesses = self._rarest_witnesses(hints)
        start = int(random() * len(witnesses))
        for index in chain(range(start, len(witnesses)), range(start)):
            member = witnesses[index]
            if (rest := self._refute(hints & self.traits.possible[member], room - 1, random)) is not None:
                return [member, *rest]
        self._dead_ends.add((hints, room))
        return None

    def _rarest_witnesses(self, hints: int) -> list[int]:
        for trait, witnesses in self._rarest_first:
            if hints & trait:
                if trait not in self._listed_witnesses:
                    self._listed_witnesses[trait] = positions(witnesses).tolist()
                return self._listed_witnesses[trait]
        return []

    @cached_property
    def _rarest_first(self) -> list[tuple[int, int]]:
        pairs = [(1 << i, self.traits.witnesses[i] & self.pool) for i in positions(self.hints).tolist()]
        return sorted(pairs, key=lambda pair: pair[1].bit_count())
