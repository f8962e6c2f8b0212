"""Drawn samples as Arrow tables, with each name stored once however many lists hold it."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ned_builder.project.tables import SAMPLES
from ned_builder.samples.queries import Drawn
from ned_builder.samples.semantic_classes import SemanticClass
from ned_builder.samples.value_sets import positions

NAMES_A_BATCH = 4_000_000
ROWS_A_BATCH = 50_000
ENCODED_NAMES = pa.list_(pa.dictionary(pa.int32(), pa.string()))
ENCODED_SAMPLES = pa.schema(
    field.with_type(ENCODED_NAMES) if field.name in ("positives", "negatives", "unjudged") else field
    for field in SAMPLES
)


def sample_batches(drawn: Sequence[Drawn]) -> Iterator[pa.Table]:
    """The rows of one coarse class in one split, as ENCODED_SAMPLES."""
    if not drawn:
        return
    names = pa.array(drawn[0].semantic_class.sets.names, pa.string())
    queries = [query for each in drawn for query in each.queries]
    owners = np.repeat(np.arange(len(drawn)), [len(each.queries) for each in drawn])
    step = min(ROWS_A_BATCH, NAMES_A_BATCH // len(names) + 1)
    for start in range(0, len(queries), step):
        ids, liked, disliked, ambiguous = zip(*queries[start : start + step], strict=True)
        rows = owners[start : start + step]
        classes = [each.semantic_class for each in drawn[int(rows[0]) : int(rows[-1]) + 1]]
        columns = {
            name: column.take(rows - rows[0]) for name, column in _class_columns(classes, names).items()
        }
        own = {
            "sample_id": pa.array(ids, pa.string()),
            "positive_seeds": _seed_lists(liked, names),
            "negative_seeds": _seed_lists(disliked, names),
            "ambiguous": pa.array(ambiguous, pa.bool_()),
        }
        yield pa.table(columns | own, schema=ENCODED_SAMPLES)


def _class_columns(classes: Sequence[SemanticClass], names: pa.Array) -> dict[str, pa.Array]:
    plain = {
        "class_id": [found.id for found in classes],
        "coarse_class": [found.sets.coarse.name for found in classes],
        "description": [found.description for found in classes],
        "positive_attributes": [found.liked for found in classes],
        "negative_attributes": [found.disliked for found in classes],
    }
    return {name: pa.array(cells, SAMPLES.field(name).type) for name, cells in plain.items()} | {
        "positives": _member_lists([positions(found.positives) for found in classes], names),
        "negatives": _member_lists([positions(found.negatives) for found in classes], names),
        "unjudged": _member_lists([positions(found.unjudged) for found in classes], names),
    }


def _member_lists(lists: Sequence[NDArray[np.intp]], names: pa.Array) -> pa.Array:
    # The dictionary holds only names in use: a training file must not carry held-out ones.
    return pa.ListArray.from_arrays(_offsets(lists), names.take(np.concatenate(lists)).dictionary_encode())


def _seed_lists(lists: Sequence[Sequence[int]], names: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(_offsets(lists), names.take(np.fromiter(chain(*lists), np.int32)))


def _offsets(lists: Sequence[Sequence[int]] | Sequence[NDArray[np.intp]]) -> NDArray[np.int32]:
    return np.cumsum([0, *map(len, lists)], dtype=np.int32)
