"""A coarse class's samples: seeds for each chosen semantic class."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b
from random import Random

from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.samples.seeds import Seeds
from ned_builder.samples.semantic_classes import SemanticClass
from ned_builder.samples.splits import Choice, Splits

MAX_REPEATS_IN_A_ROW = 100
NO_NEW_SEEDS = "no seeds that another class has not used"

Query = tuple[str, Seeds, Seeds, bool]
"""A sample's id, its positive and negative seeds, and whether they are ambiguous."""


@dataclass(frozen=True)
class Drawn:
    semantic_class: SemanticClass
    queries: list[Query]


def draw_queries(
    splits: Splits, protocol: str, parameters: SampleParameters, dropped: Counter[str]
) -> dict[str, list[Drawn]]:
    used: set[tuple[Seeds, Seeds]] = set()
    drawn: dict[str, list[Drawn]] = {}
    # Test goes first, so that asking for more training samples leaves it as it is.
    for split in ("test", "validation", "train"):
        drawn[split] = []
        for choice in splits[split]:
            if queries := list(_queries(choice, protocol, parameters, used)):
                drawn[split].append(Drawn(choice.semantic_class, queries))
            else:
                dropped[NO_NEW_SEEDS] += 1
    return drawn


def _queries(
    choice: Choice, protocol: str, parameters: SampleParameters, used: set[tuple[Seeds, Seeds]]
) -> Iterator[Query]:
    origin = f"{protocol} {choice.semantic_class.id}"
    names, random = choice.semantic_class.sets.names, Random(f"{parameters.seed} {origin}").random
    likes, dislikes = choice.pools(parameters)
    strict = protocol == "strict"
    draw_liked, draw_disliked = (pool.unambiguous if strict else pool.uniform for pool in (likes, dislikes))
    for _ in range(choice.samples):
        for _ in range(MAX_REPEATS_IN_A_ROW):
            if (seeds := (draw_liked(random), draw_disliked(random))) not in used:
                break
        else:
            return
        used.add(seeds)
        liked, disliked = seeds
        content = "\0".join([origin, *[names[seed] for seed in liked + disliked]])
        # The id says nothing of the class, since methods see it; its letter keeps it text in a spreadsheet.
        sample_id = "s" + blake2b(content.encode(), digest_size=8).hexdigest()
        yield sample_id, liked, disliked, likes.is_ambiguous(liked) or dislikes.is_ambiguous(disliked)
