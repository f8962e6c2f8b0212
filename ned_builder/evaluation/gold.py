"""What a sample's ranking is held against."""

from dataclasses import dataclass

import pandas as pd

from ned_builder.evaluation.metrics import DEPTH


@dataclass(frozen=True)
class Gold:
    """Seeds and unjudged entities are `ignored`: they leave both the ranking and the two sets."""

    sample_id: str
    liked: set[str]
    disliked: set[str]
    ignored: set[str]


def gold_of(samples: pd.DataFrame) -> list[Gold]:
    columns = ("sample_id", "positives", "negatives", "positive_seeds", "negative_seeds", "unjudged")
    golds = []
    for sample_id, liked, disliked, *left_out in zip(
        *(samples[name].tolist() for name in columns), strict=True
    ):
        ignored = set().union(*left_out)
        golds.append(Gold(sample_id, set(liked) - ignored, set(disliked) - ignored, ignored))
    return golds


def depth_needed(golds: list[Gold]) -> int:
    """How many names a method must rank for every cutoff to be reached once the ignored ones have left."""
    return DEPTH + max(len(gold.ignored) for gold in golds)
