"""Seeds for each chosen semantic class."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from random import Random

from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.samples.seeds import Seeds
from ned_builder.samples.semantic_classes import SemanticClass
from ned_builder.samples.splits import Choice, Splits
from ned_builder.samples.value_sets import positions
from ned_builder.sheets.members import CoarseClass

MAX_REPEATS_IN_A_ROW = 100
NO_NEW_SEEDS = "no seeds that another class has not used"
OTHER_SHEET = "the same P as a class of another sheet"

Query = tuple[str, Seeds, Seeds, bool]
"""A sample's id, its positive and negative seeds, and whether they are ambiguous."""


@dataclass(frozen=True)
class Drawn:
    semantic_class: SemanticClass
    queries: list[Query]


class QueryDrawer:
    """It remembers by name what a protocol has used, since two sheets may list the same entities."""

    def __init__(
        self,
        classes: Sequence[CoarseClass],
        protocol: str,
        parameters: SampleParameters,
        dropped: Counter[str],
    ) -> None:
        listings = Counter(member.name for coarse in classes for member in coarse.members)
        self.listed_twice = {name for name, count in listings.items() if count > 1}
        self.protocol, self.parameters, self.dropped = protocol, parameters, dropped
        self._used_seeds: set[str] = set()
        self._sheet_of_answer: dict[tuple[str, ...], str] = {}

    def draw(self, splits: Splits) -> dict[str, list[Drawn]]:
        drawn: dict[str, list[Drawn]] = {}
        # Test goes first, so that asking for more training samples leaves it as it is.
        for split in ("test", "validation", "train"):
            drawn[split] = []
            for choice in splits[split]:
                if not self._claim_answer(choice.semantic_class):
                    self.dropped[OTHER_SHEET] += 1
                elif queries := list(self._queries(choice)):
                    drawn[split].append(Drawn(choice.semantic_class, queries))
                else:
                    self.dropped[NO_NEW_SEEDS] += 1
        return drawn

    def _claim_answer(self, found: SemanticClass) -> bool:
        names, sheet = found.sets.names, found.sets.coarse.name
        if names[found.positives.bit_length() - 1] not in self.listed_twice:
            return True
        answer = tuple(names[member] for member in positions(found.positives))
        return self._sheet_of_answer.setdefault(answer, sheet) == sheet

    def _queries(self, choice: Choice) -> Iterator[Query]:
        origin = f"{self.protocol} {choice.semantic_class.id} "
        names, random = choice.semantic_class.sets.names, Random(f"{origin}{self.parameters.seed}").random
        likes, dislikes = choice.pools(self.parameters)
        strict = self.protocol == "strict"
        draw_liked, draw_disliked = (
            pool.unambiguous if strict else pool.uniform for pool in (likes, dislikes)
        )
        for _ in range(choice.samples):
            for _ in range(MAX_REPEATS_IN_A_ROW):
                liked, disliked = draw_liked(random), draw_disliked(random)
                if (seeds := "\0".join([names[seed] for seed in liked + disliked])) not in self._used_seeds:
                    break
            else:
                return
            self._used_seeds.add(seeds)
            # Methods see the id, so it says nothing of the class. Its letter keeps it text in a spreadsheet.
            sample_id = "s" + blake2b((origin + seeds).encode(), digest_size=8).hexdigest()
            yield sample_id, liked, disliked, likes.is_ambiguous(liked) or dislikes.is_ambiguous(disliked)
