"""P, N, unjudged and ambiguity, from the entities' values alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ned_builder.project.schema import NOT_APPLICABLE
from ned_builder.release.catalogue import CoarseEntry
from ned_builder.release.checks.entities import Row, cells_of, is_held_out

Value = tuple[str, str]


@dataclass(frozen=True)
class Answer:
    positives: set[str]
    negatives: set[str]
    unjudged: set[str]
    removed: set[str]
    """The liked members that the dislike removes."""


class Members:
    """A coarse class's members, by the values that they have and the attributes that are known of them."""

    def __init__(self, entry: CoarseEntry, entities: Iterable[Row]) -> None:
        self.entry = entry
        self.cells = {entity["name"]: cells_of(entity) for entity in entities}
        self.everyone = set(self.cells)
        self.held_out = set(filter(is_held_out, self.cells))
        self.known: dict[str, set[str]] = {}
        self.having: dict[Value, set[str]] = {}
        for name, cells in self.cells.items():
            for attribute, values in cells.items():
                self.known.setdefault(attribute, set()).add(name)
                for value in set(values) - {NOT_APPLICABLE}:
                    self.having.setdefault((attribute, value), set()).add(name)

    def lacking(self, value: Value) -> set[str]:
        return self.known[value[0]] - self.having[value]

    def answer(self, liked: Sequence[Value], disliked: Sequence[Value], protocol: str, split: str) -> Answer:
        scope, seen_in_training = self.everyone, set[str]()
        if protocol == "strict":
            training = self.everyone - self.held_out
            scope, seen_in_training = (training, set()) if split == "train" else (self.held_out, training)
        with_likes = scope.intersection(*(self.having[value] for value in liked))
        negatives = scope.intersection(*(self.having[value] for value in disliked)) if disliked else set()
        positives = with_likes & set().union(*map(self.lacking, disliked)) if disliked else with_likes
        undecided = scope.difference(positives, negatives, *map(self.lacking, liked))
        return Answer(positives, negatives, undecided | seen_in_training, with_likes & negatives)

    @cached_property
    def bits(self) -> dict[Value, int]:
        return {value: 1 << position for position, value in enumerate(self.having)}

    @cached_property
    def lacked_by(self) -> dict[str, int]:
        """The values that each member is known to lack, as `bits`."""
        of_attribute = dict.fromkeys(self.known, 0)
        for (attribute, _), bit in self.bits.items():
            of_attribute[attribute] |= bit
        return {
            name: sum(
                of_attribute[attribute] - sum(self.bits.get((attribute, value), 0) for value in set(values))
                for attribute, values in cells.items()
            )
            for name, cells in self.cells.items()
        }

    def lacked_by_any(self, names: Iterable[str]) -> int:
        lacked, lacked_by = 0, self.lacked_by
        for name in names:
            lacked |= lacked_by[name]
        return lacked


class Ambiguity:
    """Seeds are ambiguous when they fail to show a difference that P or N shows. A blank cell shows none."""

    def __init__(self, members: Members, answer: Answer, disliked: Sequence[Value]) -> None:
        self.members = members
        self.lacked_in_p = members.lacked_by_any(answer.positives)
        self.lacked_in_n = members.lacked_by_any(answer.negatives)
        self.holders_in_p = [
            found for value in disliked if (found := members.having[value] & answer.positives)
        ]

    def of(self, positive_seeds: Sequence[str], negative_seeds: Sequence[str]) -> bool:
        return (
            self.members.lacked_by_any(positive_seeds) != self.lacked_in_p
            or self.members.lacked_by_any(negative_seeds) != self.lacked_in_n
            or any(holders.isdisjoint(positive_seeds) for holders in self.holders_in_p)
        )


def coarse_classes(catalogue: dict[str, CoarseEntry], entities: Iterable[Row]) -> dict[str, Members]:
    grouped: dict[str, list[Row]] = {}
    for entity in entities:
        grouped.setdefault(entity["coarse_class"], []).append(entity)
    return {name: Members(entry, grouped.get(name, ())) for name, entry in catalogue.items()}
