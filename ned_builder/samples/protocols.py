"""One protocol's samples, from coarse classes to rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.project.tables import SPLITS
from ned_builder.samples.paper_preset import choose_paper_splits
from ned_builder.samples.queries import QueryDrawer
from ned_builder.samples.rows import sample_batches
from ned_builder.samples.splits import choose_splits
from ned_builder.samples.value_sets import ValueSets
from ned_builder.sheets.members import CoarseClass


@dataclass
class Tally:
    """Classes and samples by split, the classes that were tried and dropped by reason, and idle sheets."""

    classes: Counter[str] = field(default_factory=Counter)
    samples: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    without_samples: list[str] = field(default_factory=list)


def protocol_batches(
    classes: Sequence[CoarseClass], protocol: str, parameters: SampleParameters, tally: Tally
) -> Iterator[tuple[str, pa.Table]]:
    """Yield (split, rows), one coarse class after another. `classes` hold only members in the dataset."""
    if parameters.preset == "paper":
        chosen = iter(choose_paper_splits(list(map(ValueSets, classes)), protocol, parameters, tally.dropped))
    else:
        chosen = (choose_splits(ValueSets(coarse), protocol, parameters, tally.dropped) for coarse in classes)
    drawer = QueryDrawer(classes, protocol, parameters, tally.dropped)
    for coarse, splits in zip(classes, chosen, strict=True):
        drawn = drawer.draw(splits)
        if not any(drawn.values()):
            tally.without_samples.append(coarse.name)
        for split in SPLITS:
            tally.classes[split] += len(drawn[split])
            for batch in sample_batches(drawn[split]):
                tally.samples[split] += len(batch)
                yield split, batch
