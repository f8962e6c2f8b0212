"""The fast extractor's weights: plain arrays in one .npz file, so that loading runs no code."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile, ZipFile
from zlib import error as InflateError

import numpy as np
import pyarrow as pa

from ned_builder.candidates.features import SHAPES, WINDOW
from ned_builder.candidates.tags import TAGS
from ned_builder.errors import NedError
from ned_builder.files import atomic

VOCABULARIES = ("words", "long_endings", "short_endings")
MATRICES = ("embeddings", "window", "convolutions", "output")
KERNEL = 3
MAX_UNPACKED_BYTES = 500_000_000


@dataclass(frozen=True)
class Weights:
    vocabularies: list[pa.Array]
    known_names: pa.Array
    """Names that only knowledge can tell from ordinary words: The Hague, Bosnia and Herzegovina, Turkey."""
    embeddings: np.ndarray
    window: np.ndarray
    convolutions: np.ndarray
    output: np.ndarray

    def __post_init__(self) -> None:
        (rows, size), (width, scores) = self.embeddings.shape, self.output.shape
        if not (
            rows == SHAPES + sum(1 + len(vocabulary) for vocabulary in self.vocabularies)
            and self.window.shape == (size, WINDOW * width)
            and self.convolutions.shape[1:] == (KERNEL * width, width)
            and scores == len(TAGS)
        ):
            raise ValueError("its arrays do not fit together")

    def write(self, path: Path) -> None:
        lists = dict(zip(VOCABULARIES, self.vocabularies, strict=True), known_names=self.known_names)
        arrays = {name: _packed(strings) for name, strings in lists.items()}
        arrays |= {name: getattr(self, name).astype(np.float16) for name in MATRICES}
        with atomic(path) as temporary, temporary.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)

    @classmethod
    def read(cls, path: Path) -> Weights:
        remedy = "Name a file that `ned-build train-extractor` wrote, or leave out --weights."
        if not path.is_file():
            raise NedError(f"{path} does not exist. {remedy}")
        try:
            return _read(path, path.stat().st_mtime_ns)
        except (BadZipFile, InflateError, KeyError, ValueError, EOFError, RuntimeError, OSError) as error:
            raise NedError(f"{path} does not hold an extractor's weights ({error}). {remedy}") from None


@lru_cache(maxsize=1)
def _read(path: Path, modified: int) -> Weights:
    with ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES:,} bytes")
    with np.load(path, allow_pickle=False) as arrays:
        return Weights(
            [_unpacked(arrays[name]) for name in VOCABULARIES],
            _unpacked(arrays["known_names"]),
            *(arrays[name].astype(np.float32) for name in MATRICES),
        )


def _packed(strings: pa.Array) -> np.ndarray:
    return np.frombuffer("".join(f"{string}\n" for string in strings.to_pylist()).encode(), np.uint8)


def _unpacked(packed: np.ndarray) -> pa.Array:
    return pa.array(packed.tobytes().decode().split("\n")[:-1], pa.string())
