"""Vectors and checkpoints on disk, in formats that hold numbers and can run no code."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
lazy from safetensors import SafetensorError
lazy from safetensors.numpy import load_file, save

from ned_builder.errors import NedError
from ned_builder.files import write_bytes

VECTORS_FILE = "vectors.npy"
NAMES_FILE = "names.parquet"
WEIGHTS_FILE = "weights.safetensors"
STORED = np.dtype(np.float16)


def write_vectors(path: Path, shape: tuple[int, int], blocks: Iterable[np.ndarray]) -> None:
    """Plain writes, not a memory map: on a full disk these raise an error, where a map kills the process."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": STORED.str, "fortran_order": False, "shape": shape}
        )
        for block in blocks:
            file.write(block.astype(STORED).tobytes())


def read_array(path: Path) -> np.ndarray:
    try:
        return np.lib.format.open_memmap(path, mode="r")
    except ValueError:
        raise _damaged(path) from None


def write_weights(folder: Path, weights: Mapping[str, np.ndarray]) -> None:
    write_bytes(
        folder / WEIGHTS_FILE, save({name: np.array(array, order="C") for name, array in weights.items()})
    )


def read_weights(folder: Path) -> dict[str, np.ndarray]:
    try:
        return load_file(folder / WEIGHTS_FILE)
    except SafetensorError:
        raise _damaged(folder / WEIGHTS_FILE) from None


def _damaged(path: Path) -> NedError:
    return NedError(f"{path} is damaged, or holds more than numbers. Delete it and run the command again.")
