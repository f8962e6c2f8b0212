"""Find known names of several tokens in a column of text, by hashes of their beginnings."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pandas.util import hash_array

from ned_builder.candidates.spans import Spans
from ned_builder.candidates.tokens import Tokens, tokenize

LONGEST_NAME = 20
"""In tokens."""
MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Gazetteer:
    keys: np.ndarray
    """Sorted hashes of each name's first two tokens, first three and so on. Only a whole name's is odd."""

    @classmethod
    def of(cls, batches: Iterable[pa.Array]) -> Gazetteer:
        keys = [np.array([np.iinfo(np.uint64).max], np.uint64)]  # So that every search ends within the array.
        for names in batches:
            tokens = tokenize(names)
            hashes, last = _token_hashes(tokens), np.append(tokens.first[1:], True)
            at = np.flatnonzero(tokens.first)
            key = hashes[at]
            for _ in range(1, LONGEST_NAME):
                key, at = key[~last[at]], at[~last[at]] + 1
                key = _extended(key, hashes[at])
                keys.append(np.unique(key | last[at]))
        return cls(np.sort(np.concatenate(keys)))

    @classmethod
    def read(cls, path: Path) -> Gazetteer:
        return cls(np.asarray(np.load(path, mmap_mode="r")))

    def write(self, path: Path) -> None:
        with path.open("wb") as file:
            np.save(file, self.keys)

    def find(self, tokens: Tokens) -> Spans:
        """The longest known name at each capital."""
        hashes, last = _token_hashes(tokens), np.append(tokens.first[1:], True)
        starts = np.flatnonzero(tokens.capitalised)
        lengths = np.zeros(len(starts), int)
        alive, key = np.arange(len(starts)), hashes[starts]
        for length in range(2, LONGEST_NAME + 1):
            goes_on = ~last[starts[alive] + length - 2]
            alive = alive[goes_on]
            key = _extended(key[goes_on], hashes[starts[alive] + length - 1])
            begun = self._at_or_after(key) - key <= 1
            alive, key = alive[begun], key[begun]
            lengths[alive[self._at_or_after(key + 1) == key + 1]] = length
        return np.column_stack([starts, starts + lengths])[lengths > 0]

    def _at_or_after(self, keys: np.ndarray) -> np.ndarray:
        order, found = np.argsort(keys), np.empty_like(keys)  # Searching in order is three times as fast.
        found[order] = self.keys[np.searchsorted(self.keys, keys[order])]
        return found


def _token_hashes(tokens: Tokens) -> np.ndarray:
    words = pc.replace_substring(tokens.words, "’", "'").to_numpy(zero_copy_only=False)
    return hash_array(words, categorize=False).take(tokens.types)


def _extended(keys: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    return (keys * MIXER + hashes) & ~np.uint64(1)
