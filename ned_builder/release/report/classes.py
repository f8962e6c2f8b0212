"""A protocol's samples, gathered by semantic class."""

from dataclasses import dataclass, field

from ned_builder.project.tables import SPLITS
from ned_builder.release import layout
from ned_builder.release.folder import ReleaseFolder
from ned_builder.release.sample_runs import Query, sample_runs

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
    queries: list[Query] = field(default_factory=list)
    """The first few samples."""


def read_classes(folder: ReleaseFolder, protocol: str) -> list[ClassSamples]:
    """Test first, as the browser lists them."""
    classes: dict[tuple[str, str], ClassSamples] = {}
    for split in reversed(SPLITS):
        for row, queries in sample_runs(folder, layout.split_file(protocol, split)):
            if (found := classes.get((split, row["class_id"]))) is None:
                found = classes[split, row["class_id"]] = ClassSamples(
                    id=row["class_id"],
                    split=split,
                    coarse_class=row["coarse_class"],
                    description=row["description"],
                    granularity=(len(row["positive_attributes"]), len(row["negative_attributes"])),
                    positives=row["positives"],
                    negatives=row["negatives"],
                    unjudged=len(row["unjudged"]),
                )
            found.samples += len(queries)
            found.ambiguous += sum(ambiguous for *_, ambiguous in queries)
            found.queries += queries[: QUERIES_KEPT - len(found.queries)]
    return list(classes.values())
