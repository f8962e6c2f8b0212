"""A protocol's samples, gathered by semantic class."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from ned_builder.project.tables import SPLITS
from ned_builder.release import layout
from ned_builder.release.folder import ReleaseFolder

QUERIES_KEPT = 30


@dataclass
class ClassSamples:
    id: str
    split: str
    coarse_class: str
    description: str
    granularity: tuple[int, int]
    positives: list[str]
    negatives: list[str]
    unjudged: int
    samples: int = 0
    ambiguous: int = 0
    queries: list[tuple[str, list[str], list[str], bool]] = field(default_factory=list)
    """The first few samples: id, liked seeds, disliked seeds, and whether they are ambiguous."""


def read_classes(folder: ReleaseFolder, protocol: str) -> list[ClassSamples]:
    """Test first, as the browser lists them."""
    classes: dict[tuple[str, str], ClassSamples] = {}
    for split in reversed(SPLITS):
        for batch in folder.batches(layout.split_file(protocol, split)):
            ids = pc.dictionary_encode(batch["class_id"])
            firsts = batch.take(np.unique(ids.indices, return_index=True)[1])
            counted = pc.list_value_length(firsts["unjudged"]).to_pylist()
            for row, unjudged in zip(firsts.drop_columns("unjudged").to_pylist(), counted, strict=True):
                granularity = len(row["positive_attributes"]), len(row["negative_attributes"])
                shown = (
                    row["coarse_class"],
                    row["description"],
                    granularity,
                    row["positives"],
                    row["negatives"],
                )
                classes.setdefault(
                    (split, row["class_id"]), ClassSamples(row["class_id"], split, *shown, unjudged)
                )
            columns = ("class_id", "sample_id", "positive_seeds", "negative_seeds", "ambiguous")
            for class_id, *query in zip(*(batch[name].to_pylist() for name in columns), strict=True):
                found = classes[split, class_id]
                found.samples += 1
                found.ambiguous += query[-1]
                if len(found.queries) < QUERIES_KEPT:
                    found.queries.append(tuple(query))
    return list(classes.values())
