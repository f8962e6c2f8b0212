"""Choose a coarse class's semantic classes, and give each a split."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from math import ceil

from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.samples.class_search import ClassSearch, in_turns
from ned_builder.samples.seeds import SeedPool, Traits
from ned_builder.samples.semantic_classes import SemanticClass
from ned_builder.samples.value_sets import ValueSets

LARGEST_SHARES = {"test": 1 / 4, "validation": 1 / 8}
ALWAYS_AMBIGUOUS = "no unambiguous seeds (--positive-seeds, --negative-seeds)"
SPLIT_TWIN = "the same P as a class of another split"


@dataclass(frozen=True)
class Choice:
    """A semantic class, and how many samples it is to give."""

    semantic_class: SemanticClass
    traits: Traits
    samples: int

    def pools(self, parameters: SampleParameters) -> tuple[SeedPool, SeedPool]:
        found = self.semantic_class
        return (
            SeedPool(self.traits, found.positives, parameters.positive_seeds, found.disliked),
            SeedPool(self.traits, found.negatives, parameters.negative_seeds if found.disliked else 0),
        )


Splits = dict[str, list[Choice]]


def choose_splits(
    sets: ValueSets, protocol: str, parameters: SampleParameters, dropped: Counter[str]
) -> Splits:
    traits, strict = Traits(sets), protocol == "strict"

    def seedable(classes: Iterator[SemanticClass]) -> Iterator[SemanticClass]:
        for found in classes:
            if all(pool.witnesses is not None for pool in Choice(found, traits, 0).pools(parameters)):
                yield found
            else:
                dropped[ALWAYS_AMBIGUOUS] += 1

    def classes_among(scope: int) -> Iterator[SemanticClass]:
        groups = ClassSearch(sets, scope, parameters, dropped).by_granularity()
        return in_turns(map(seedable, groups) if strict else groups)

    evaluated = sets.held_out if strict else sets.everyone
    trainable = classes_among(sets.everyone & ~sets.held_out if strict else sets.everyone)
    first = list(islice(trainable, parameters.max_classes))
    testable = list(islice(classes_among(evaluated), parameters.max_classes)) if strict else first
    chosen = _evaluation_splits(testable, max(len(first), len(testable)), parameters)

    taken = {found.id for classes in chosen.values() for found in classes}
    answers = {found.positives for classes in chosen.values() for found in classes}
    train: list[SemanticClass] = []
    for found in chain(first, trainable):
        if len(train) + len(taken) >= parameters.max_classes:
            break
        if found.positives_among(evaluated) not in answers:
            train.append(found)
        elif found.id not in taken:
            dropped[SPLIT_TWIN] += 1
    return {
        "train": [Choice(found, traits, parameters.samples_per_class) for found in train],
        **{
            split: [Choice(found, traits, parameters.eval_samples_per_class) for found in classes]
            for split, classes in chosen.items()
        },
    }


def _evaluation_splits(
    classes: Sequence[SemanticClass], total: int, parameters: SampleParameters
) -> dict[str, list[SemanticClass]]:
    """`total` is how many classes the coarse class gives in all, most of which are left for training."""
    test = min(parameters.test_classes, ceil(total * LARGEST_SHARES["test"]))
    validation = min(parameters.validation_classes, round(total * LARGEST_SHARES["validation"]))
    if test + validation > len(classes):
        test = ceil(len(classes) * test / (test + validation))
    room = {"test": test, "validation": validation}
    chosen: dict[str, list[SemanticClass]] = {"validation": [], "test": []}
    split_of: dict[int, str] = {}
    for found in _spread(classes):
        split = split_of.get(found.positives) or ("test" if len(chosen["test"]) < test else "validation")
        if len(chosen[split]) < room[split]:
            chosen[split].append(found)
            split_of[found.positives] = split
    return chosen


def _spread(classes: Sequence[SemanticClass]) -> list[SemanticClass]:
    """An order of which every stretch holds the granularities in proportion."""
    groups = defaultdict(list)
    for found in classes:
        groups[found.granularity].append(found)
    placed = [
        ((rank + 0.5) / len(group), found) for group in groups.values() for rank, found in enumerate(group)
    ]
    return [found for _, found in sorted(placed, key=lambda pair: pair[0])]
