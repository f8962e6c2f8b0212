"""Arrow columns built from buffers. `pyarrow.array` would make each worker import pandas, which is slow."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa


def table(schema: pa.Schema, rows: Sequence[dict[str, Any]]) -> pa.Table:
    return pa.Table.from_batches([pa.RecordBatch.from_struct_array(column(rows, pa.struct(schema)))]).cast(
        schema
    )


def column(values: Any, kind: pa.DataType) -> pa.Array:
    """Strings, numbers, booleans, lists or structs. Only strings may be None."""
    if pa.types.is_struct(kind):
        fields = [column([row.get(field.name) for row in values], field.type) for field in kind]
        return pa.StructArray.from_arrays(fields, fields=list(kind))
    if pa.types.is_list(kind):
        items = column(list(chain.from_iterable(values)), kind.value_type)
        return pa.ListArray.from_arrays(column(_offsets(values), pa.int32()), items, kind)
    if pa.types.is_string(kind):
        encoded = [value.encode() if value else b"" for value in values]
        buffers = [_bits([value is not None for value in values]), _offsets(encoded), b"".join(encoded)]
        return pa.Array.from_buffers(kind, len(values), list(map(pa.py_buffer, buffers)))
    data = _bits(values) if pa.types.is_boolean(kind) else np.ascontiguousarray(values, str(kind))
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(data)])


class Lines:
    """Texts as the lines of one, held in UTF-8 and addressed by character."""

    def __init__(self, texts: Iterable[str]) -> None:
        # The last line break lets the end of the text be read like any other place.
        self._bytes = np.frombuffer(b"\n".join([*map(str.encode, texts), b""]) or b"\n", np.uint8)
        self._continuations = np.flatnonzero(self._bytes.view(np.int8) < -64)
        self._characters_before = self._continuations - np.arange(len(self._continuations))

    def __len__(self) -> int:
        return len(self._bytes) - len(self._continuations) - 1

    def starts(self) -> np.ndarray:
        breaks = np.flatnonzero(self._bytes[:-1] == ord("\n"))
        return np.append(0, breaks - np.searchsorted(self._continuations, breaks) + 1)

    def bytes_at(self, places: np.ndarray) -> np.ndarray:
        return self._bytes[self._in_bytes(places)]

    def slices(self, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
        """The text of spans that ascend and do not overlap, without making a Python string of each."""
        edges = self._in_bytes(np.append(np.column_stack([starts, ends]), len(self)))
        buffers = [None, pa.py_buffer(edges.astype(np.int32)), pa.py_buffer(self._bytes)]
        with_gaps = pa.Array.from_buffers(pa.string(), 2 * len(starts), buffers)
        return with_gaps.take(column(2 * np.arange(len(starts)), pa.int32()))

    def _in_bytes(self, places: np.ndarray) -> np.ndarray:
        """Each byte that continues a character moves the characters after it along by one."""
        return places + np.searchsorted(self._characters_before, places, side="right")


def flags(booleans: pa.Array) -> np.ndarray:
    bits = np.frombuffer(booleans.buffers()[1] or b"", np.uint8)
    return np.unpackbits(bits, count=len(booleans), bitorder="little").astype(bool)


def _bits(values: Any) -> np.ndarray:
    return np.packbits(np.asarray(values, bool), bitorder="little")


def _offsets(groups: Sequence[Any]) -> np.ndarray:
    return np.cumsum([0, *map(len, groups)], dtype=np.int32)
