"""A semantic class, and the rules that it must meet."""

from dataclasses import dataclass
from functools import cached_property

from ned_builder.files import fingerprint
from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.samples.descriptions import describe
from ned_builder.samples.value_sets import Values, ValueSets

TOO_FEW_POSITIVES = "too few members in P (--min-positives)"
TOO_FEW_NEGATIVES = "too few members in N (--min-negatives)"
IDLE_DISLIKE = "a dislike that removes no liked member"


@dataclass(frozen=True)
class SemanticClass:
    """Liked and disliked values among the members of `scope`: all of a coarse class, or one side of it."""

    sets: ValueSets
    scope: int
    liked: Values
    disliked: Values

    @property
    def granularity(self) -> tuple[int, int]:
        return len(self.liked), len(self.disliked)

    @cached_property
    def id(self) -> str:
        return "c" + fingerprint(self.sets.coarse.name, self.liked, self.disliked)

    @property
    def description(self) -> str:
        return describe(self.sets.coarse, self.liked, self.disliked)

    def positives_among(self, scope: int) -> int:
        spared = self.sets.lacking_any(self.disliked) if self.disliked else scope
        return self.sets.having_all(self.liked) & spared & scope

    @cached_property
    def positives(self) -> int:
        return self.positives_among(self.scope)

    @cached_property
    def negatives(self) -> int:
        return self.sets.having_all(self.disliked) & self.scope if self.disliked else 0

    @property
    def unjudged(self) -> int:
        """The members whose blank cells leave it open whether they are in P, and those that training saw."""
        undecided = self.scope & ~(self.positives | self.negatives | self.sets.lacking_any(self.liked))
        return undecided | self.sets.everyone & ~self.scope if self.scope == self.sets.held_out else undecided

    def fault(self, parameters: SampleParameters) -> str | None:
        if self.positives.bit_count() < parameters.min_positives:
            return TOO_FEW_POSITIVES
        if self.disliked and self.negatives.bit_count() < parameters.min_negatives:
            return TOO_FEW_NEGATIVES
        if self.disliked and not self.negatives & self.sets.having_all(self.liked):
            return IDLE_DISLIKE
        return None
