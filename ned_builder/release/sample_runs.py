"""Samples as Python objects. Those of a class repeat its long lists of names, which are converted once."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_builder.project.tables import NAMES, SAMPLES
from ned_builder.release.folder import ReleaseFiles
from ned_builder.release.layout import ENCODED_NAMES

QUERY_COLUMNS = ("sample_id", "positive_seeds", "negative_seeds", "ambiguous")
CLASS_COLUMNS = [name for name in SAMPLES.names if name not in QUERY_COLUMNS]
_ENCODED = pa.schema(field.with_type(ENCODED_NAMES) if field.type == NAMES else field for field in SAMPLES)

Query = tuple[str, list[str], list[str], bool]


class Run(NamedTuple):
    """Neighbouring samples that agree in all of CLASS_COLUMNS. A class may be cut into several runs."""

    shared: dict[str, Any]
    queries: list[Query]


class SharedList(list[Any]):
    """One list for all the samples of a class. A copy for each would double the time and memory to load."""

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("All the samples of a class share this list. Change a copy of it: list(...).")

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return SharedList, (list(self),)


def sample_runs(files: ReleaseFiles, name: str) -> Iterator[Run]:
    for batch in files.batches(name, _ENCODED):
        queries = list(zip(*(_cells(batch[column]) for column in QUERY_COLUMNS), strict=True))
        shared = batch.select(CLASS_COLUMNS)
        starts = list(_run_starts(shared))
        rows = zip(*map(_cells, shared.take(starts).columns), strict=True)
        for row, (start, end) in zip(rows, pairwise([*starts, len(batch)]), strict=True):
            yield Run(dict(zip(CLASS_COLUMNS, row, strict=True)), queries[start:end])


def sample_columns(files: ReleaseFiles, name: str) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {column: [] for column in SAMPLES.names}
    for shared, queries in sample_runs(files, name):
        for column, cell in shared.items():
            columns[column] += [SharedList(cell) if isinstance(cell, list) else cell] * len(queries)
        for column, cells in zip(QUERY_COLUMNS, zip(*queries, strict=True), strict=True):
            columns[column] += cells
    return columns


def _run_starts(shared: pa.RecordBatch) -> Iterator[int]:
    ids = shared["class_id"]
    changes = np.flatnonzero(pc.not_equal(ids[1:], ids[:-1])) + 1
    for start, end in pairwise([0, *changes.tolist(), len(ids)]):
        yield start
        if not shared[start : end - 1].equals(shared[start + 1 : end]):
            yield from (
                row
                for row in range(start + 1, end)
                if not shared[row - 1 : row].equals(shared[row : row + 1])
            )


def _cells(column: pa.Array) -> list[Any]:
    if column.type != ENCODED_NAMES:
        return column.to_pylist()
    names = column.values
    flat = names.dictionary.to_numpy(zero_copy_only=False)[names.indices.to_numpy()].tolist()
    return [flat[start:end] for start, end in pairwise(column.offsets.to_numpy().tolist())]
