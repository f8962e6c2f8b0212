"""The semantic classes of a coarse class, in a seeded order that is balanced by granularity.

Pairs of liked and disliked values are put in order all at once, and then tried one by one, so the work
grows with the classes that are wanted and not with all that there are.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, product, zip_longest

import numpy as np
from numpy.typing import NDArray

from ned_builder.errors import NedError
from ned_builder.files import fingerprint
from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.samples.semantic_classes import TOO_FEW_NEGATIVES, TOO_FEW_POSITIVES, SemanticClass
from ned_builder.samples.value_sets import Values, ValueSets

MAX_COMBINATIONS = 50_000
MAX_PAIRS = 25_000_000
REPEATED = "the same P and N as a shorter class"


def in_turns[T](groups: Iterable[Iterable[T]]) -> Iterator[T]:
    """One item of each group, then a second of each, until all have run out."""
    return (item for turn in zip_longest(*groups) for item in turn if item is not None)


class ClassSearch:
    def __init__(
        self, sets: ValueSets, scope: int, parameters: SampleParameters, dropped: Counter[str]
    ) -> None:
        self.sets, self.scope, self.parameters, self.dropped = sets, scope, parameters, dropped
        self.liked = self._combinations(parameters.liked, parameters.min_positives, TOO_FEW_POSITIVES)
        self.disliked = self._combinations(parameters.disliked, parameters.min_negatives, TOO_FEW_NEGATIVES)
        if sum(map(len, self.liked.values())) * sum(map(len, self.disliked.values())) > MAX_PAIRS:
            raise self._past_limit(f"{MAX_PAIRS:,} pairs of liked and disliked value combinations")
        self.dislikes_by_negatives: dict[int, list[Values]] = {0: [()]}
        for size, dislikes in self.disliked.items():
            for values in dislikes if size else ():
                self.dislikes_by_negatives.setdefault(sets.having_all(values) & scope, []).append(values)

    def by_granularity(self) -> list[Iterator[SemanticClass]]:
        return [self._classes(*pair) for pair in product(self.liked.values(), self.disliked.values())]

    def _classes(self, likes: list[Values], dislikes: list[Values]) -> Iterator[SemanticClass]:
        for pair in self._shuffled_pairs(likes, dislikes):
            like, dislike = divmod(int(pair), len(dislikes))
            found = SemanticClass(self.sets, self.scope, likes[like], dislikes[dislike])
            if fault := found.fault(self.parameters) or (self._has_shorter_twin(found) and REPEATED):
                self.dropped[fault] += 1
            else:
                yield found

    def _combinations(self, sizes: tuple[int, ...], least: int, too_few: str) -> dict[int, list[Values]]:
        """The combinations of values of different attributes that `least` members have, by size."""
        common = [value for value, holders in self.sets.having.items() if holders.bit_count() >= least]
        later = {name: [value for value in common if value.attribute > name] for name in self.sets.attributes}
        levels: list[list[Values]] = [[()]]
        while levels[-1] and len(levels) <= max(sizes):
            level: list[Values] = []
            for values in levels[-1]:
                holders = self.sets.having_all(values) & self.scope
                for value in later[values[-1].attribute] if values else self.sets.values:
                    if (count := (holders & self.sets.having[value]).bit_count()) >= least:
                        level.append((*values, value))
                    elif count:
                        self.dropped[too_few] += 1
                if len(level) > MAX_COMBINATIONS:
                    raise self._past_limit(f"{MAX_COMBINATIONS:,} combinations of {len(levels)} values")
            levels.append(level)
        return {size: levels[size] for size in sizes if size < len(levels) and levels[size]}

    def _shuffled_pairs(self, likes: list[Values], dislikes: list[Values]) -> NDArray[np.intp]:
        """Pairs on different attributes. Their content orders them, so a small edit moves few."""
        clashes = self._attributes_used(likes) @ self._attributes_used(dislikes).T
        pairs = np.flatnonzero(~clashes)
        keys = np.multiply.outer(self._hashes("liked", likes), self._hashes("disliked", dislikes))
        return pairs[np.argsort(keys.ravel()[pairs])]

    def _attributes_used(self, combinations: list[Values]) -> NDArray[np.bool_]:
        used = [{value.attribute for value in values} for values in combinations]
        return np.array([[attribute in names for attribute in self.sets.attributes] for names in used], bool)

    def _hashes(self, role: str, combinations: list[Values]) -> NDArray[np.uint64]:
        salt = self.parameters.seed, self.sets.coarse.name, role
        # Odd, so that the products of two hashes stay evenly spread.
        return np.array([int(fingerprint(salt, values), 16) | 1 for values in combinations], np.uint64)

    def _has_shorter_twin(self, found: SemanticClass) -> bool:
        """Whether a valid class with the same P and N comes first. It can like only what all of P have."""
        one_member = found.positives.bit_length() - 1
        shared = sorted(
            v for v in self.sets.values_of[one_member] if not found.positives & ~self.sets.having[v]
        )
        for disliked, size in product(self.dislikes_by_negatives[found.negatives], self.liked):
            for liked in combinations(shared, size):
                twin = SemanticClass(self.sets, self.scope, liked, disliked)
                if (
                    twin != found
                    and twin.positives == found.positives
                    and len({value.attribute for value in liked + disliked}) == size + len(disliked)
                    and not twin.fault(self.parameters)
                    and _precedence(twin) < _precedence(found)
                ):
                    return True
        return False

    def _past_limit(self, limit: str) -> NedError:
        return NedError(
            f"The class {self.sets.coarse.name} is past the limit of {limit}. Allow fewer values at once "
            "(--liked 0,1 --disliked 0,1), raise --min-positives and --min-negatives, or merge rare values."
        )


def _precedence(found: SemanticClass) -> tuple[int, int, str, str]:
    description = found.description
    return sum(found.granularity), len(description), description, found.id
