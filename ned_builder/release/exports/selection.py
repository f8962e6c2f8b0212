"""What an export is made of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ned_builder.errors import NedError
from ned_builder.release import layout
from ned_builder.release.corpus_text import among
from ned_builder.release.loading import Release
from ned_builder.release.sample_runs import QUERY_COLUMNS, sample_runs


@dataclass(frozen=True)
class Selection:
    release: Release
    splits: tuple[str, ...]
    positive_seeds: int | None = None
    """Keep only so many of each query's liked seeds."""

    @cached_property
    def names(self) -> list[str]:
        return self.release.table("candidates", ["name"])["name"].to_pylist()

    def samples(self, *splits: str) -> Iterator[dict[str, Any]]:
        for split in splits or self.splits:
            for shared, queries in sample_runs(
                self.release.files, layout.split_file(self.release.protocol, split)
            ):
                yield from (shared | dict(zip(QUERY_COLUMNS, query, strict=True)) for query in queries)

    @cached_property
    def sentences(self) -> pa.Table:
        return self.release.sentence_table()

    def contexts(self) -> Iterator[tuple[pa.RecordBatch, np.ndarray]]:
        """Yield contexts in name order, with each one's position in `sentences`."""
        ids = self.sentences["sentence_id"].to_numpy()
        for batch in self.release.files.batches(layout.CONTEXTS):
            if not among(batch["sentence_id"], ids).all():
                raise self.unsound(f"{layout.SENTENCES} lacks a context's sentence")
            yield batch, np.searchsorted(ids, batch["sentence_id"].to_numpy())

    def unsound(self, fault: str) -> NedError:
        return NedError(f"{self.release.path}: {fault}. `ned-build verify` lists this release's faults.")


def without(names: list[str], seeds: list[str]) -> list[str]:
    return [name for name in names if name not in seeds]


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
