"""Entity vectors by the content of their contexts, so that no edit to a sheet repeats the slow step."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ned_builder.files import atomic, files_under
from ned_builder.methods.search import BLOCK_ROWS
from ned_builder.methods.storage import STORED, read_array


def content_keys(contexts: pd.DataFrame, entities: int) -> np.ndarray:
    """For each entity, a hash of its contexts' text and offsets, whatever their order or sentence ids."""
    keys = np.zeros(entities, np.uint64)
    hashes = pd.util.hash_pandas_object(contexts[["text", "start", "end"]], index=False)
    np.add.at(keys, contexts["entity"].to_numpy(), hashes.to_numpy())
    return keys


class VectorCache:
    """A folder for one encoder and one way of running it. Each file in it holds keys with their vectors."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def keys(self) -> np.ndarray:
        return np.concatenate([np.empty(0, np.uint64), *(part["key"] for part in self._parts())])

    def add(self, name: str, keys: np.ndarray, vectors: np.ndarray) -> None:
        part = np.empty(len(keys), [("key", np.uint64), ("vector", STORED, vectors.shape[1:])])
        part["key"], part["vector"] = keys, vectors
        with atomic(self.folder / f"{name}.npy") as temporary, temporary.open("wb") as file:
            np.save(file, part)

    @property
    def size(self) -> int:
        return self._parts()[0]["vector"].shape[1]

    def vectors(self, keys: np.ndarray) -> Iterator[np.ndarray]:
        """The vectors of these keys, in blocks."""
        parts, size = self._parts(), self.size
        known, first = np.unique(self.keys(), return_index=True)
        bounds = np.cumsum([0, *map(len, parts)])
        for start in range(0, len(keys), BLOCK_ROWS):
            places = first[np.searchsorted(known, keys[start : start + BLOCK_ROWS])]
            block = np.empty((len(places), size), STORED)
            for part, low, high in zip(parts, bounds, bounds[1:], strict=False):
                inside = (low <= places) & (places < high)
                block[inside] = part["vector"][places[inside] - low]
            yield block

    def _parts(self) -> list[np.ndarray]:
        return [read_array(file) for file in files_under(self.folder)]
