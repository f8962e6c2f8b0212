"""`sheets suggest`: candidates that resemble a sheet's members and are not in it."""

from dataclasses import dataclass

import pandas as pd

from ned_builder.errors import NedError
from ned_builder.methods.combinations import combined_rows
from ned_builder.methods.pool import describe_pool
from ned_builder.methods.stage import VECTORS
from ned_builder.methods.storage import NAMES_FILE, VECTORS_FILE, read_array
from ned_builder.project.folder import Dataset
from ned_builder.sheets.editing import SheetEditor
from ned_builder.sheets.history import History
from ned_builder.sheets.members import read_sheet


@dataclass(frozen=True)
class Suggestions:
    names: list[str]
    note: str


def suggest(dataset: Dataset, coarse_class: str, top: int = 20) -> Suggestions:
    """Rank as `expand --method sum` does, with every member as a liked seed.

    The last vectors serve even if sheets have changed since, so rows can be added and this run again at
    once. A row that was deleted or excluded is not offered.
    """
    sheet = SheetEditor(read_sheet(dataset, coarse_class), History.read(dataset.project, coarse_class))
    folder = dataset.build / VECTORS.outputs[0]
    if not (VECTORS.stamp(dataset) and (folder / NAMES_FILE).exists()):
        VECTORS.require(dataset)
    names, members = pd.read_parquet(folder / NAMES_FILE)["name"].tolist(), set(sheet.names)
    owners = [sheet.owner(name) for name in names]
    seeds = [row for row, owner in enumerate(owners) if owner in members]
    pool = describe_pool(VECTORS.parameters(dataset).pool)
    if not seeds:
        raise NedError(
            f"No member of {coarse_class} has a vector; the last `embed` covered {pool}. Add names that "
            f"the corpus mentions, then run {dataset.command('run')} and {dataset.command('embed')}."
        )
    listed = len(owners) - owners.count(None)
    (rows,) = combined_rows("sum", read_array(folder / VECTORS_FILE), [seeds], top + listed)
    return Suggestions(
        [names[row] for row in rows if owners[row] is None][:top],
        f"From {len(seeds):,} members, among {pool}. Add those that belong to "
        f"{dataset.project.sheet_path(coarse_class)}.",
    )
