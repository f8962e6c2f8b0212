"""JSON Lines: whole samples, or queries with no answers."""

from pathlib import Path

import pyarrow as pa

from ned_builder.candidates.database import database
from ned_builder.release.exports.selection import Selection, write_lines
from ned_builder.runner.workers import every_core

WITHOUT_ANSWERS = ("sample_id", "positive_seeds", "negative_seeds")


def write_samples(selection: Selection, folder: Path) -> None:
    for name in (*selection.splits, "entities", "candidates"):
        _write(selection.release.table(name), folder / f"{name}.jsonl")


def write_queries(selection: Selection, folder: Path) -> None:
    for split in selection.splits:
        # In id order, so that neighbours do not give away that they share a class.
        queries = selection.release.table(split, WITHOUT_ANSWERS).sort_by("sample_id")
        _write(queries, folder / f"{split}.jsonl")
    write_lines(folder / "candidates.txt", selection.names)


def _write(table: pa.Table, path: Path) -> None:
    with database(path.parent, every_core()) as connection:
        connection.register("rows", table)
        connection.execute("COPY rows TO ? (FORMAT json)", [str(path.absolute())])
