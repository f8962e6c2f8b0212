"""The split sizes of the paper's two datasets, which are totals over the coarse classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.samples.class_search import in_turns
from ned_builder.samples.splits import Splits, choose_splits
from ned_builder.samples.value_sets import ValueSets


class Size(NamedTuple):
    classes: int
    samples: int


NED_WIKI = {"train": Size(1_294, 34_429), "validation": Size(101, 128), "test": Size(78, 164)}
NED_HP = {"train": Size(20, 726), "validation": Size(5, 80), "test": Size(10, 84)}


def choose_paper_splits(
    coarse_classes: Sequence[ValueSets], protocol: str, parameters: SampleParameters, dropped: Counter[str]
) -> list[Splits]:
    """A dataset of one coarse class is sized like NED-hp, and any other like NED-wiki."""
    sizes = NED_HP if len(coarse_classes) == 1 else NED_WIKI
    generous = parameters.changed(
        max_classes=2 * sum(size.classes for size in sizes.values()),
        validation_classes=sizes["validation"].classes,
        test_classes=sizes["test"].classes,
    )
    offered = [choose_splits(sets, protocol, generous, dropped) for sets in coarse_classes]
    kept: list[Splits] = [{split: [] for split in sizes} for _ in offered]
    for split, size in sizes.items():
        numbered = ([(coarse, choice) for choice in splits[split]] for coarse, splits in enumerate(offered))
        picks = list(islice(in_turns(numbered), size.classes))
        for rank, (coarse, choice) in enumerate(picks):
            each, spare = divmod(size.samples, len(picks))
            kept[coarse][split].append(replace(choice, samples=each + (rank < spare)))
    return kept
