"""The six ways to combine the liked seeds' vectors (Feher, Spitz and Gertz, 2019). None reads a dislike."""

from collections.abc import Callable, Sequence

import numpy as np

from ned_builder.methods.interface import Materials, Query
from ned_builder.methods.search import best_rows, lengths, nearest_rows, unit

# The least sum of cosine distances to the seeds is the highest cosine to the sum of their unit vectors.
_COMBINE: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "sum": lambda seeds: unit(seeds).sum(0),
    "avg": lambda seeds: seeds.mean(0),
    "cwmin": lambda seeds: seeds.min(0),
    "cwmax": lambda seeds: seeds.max(0),
    "cwmult": lambda seeds: seeds.prod(0),
}


def rank(materials: Materials, queries: Sequence[Query], depth: int, *, mode: str) -> np.ndarray:
    return combined_rows(mode, materials.vectors, [query.liked for query in queries], depth)


def combined_rows(
    mode: str, vectors: np.ndarray, seed_rows: Sequence[Sequence[int]], depth: int
) -> np.ndarray:
    """The `depth` best rows for each set of seeds. The seeds themselves are ranked too."""
    if mode == "minmax":
        return _nearest_to_farthest_seed(vectors, seed_rows, depth)
    # Double precision, since a product of many small components would vanish.
    combined = [_COMBINE[mode](vectors[list(rows)].astype(np.float64)) for rows in seed_rows]
    return nearest_rows(vectors, unit(np.array(combined)).astype(np.float32), depth)


def _nearest_to_farthest_seed(
    vectors: np.ndarray, seed_rows: Sequence[Sequence[int]], depth: int
) -> np.ndarray:
    distinct = np.unique(np.concatenate(seed_rows))
    seeds = unit(vectors[distinct].astype(np.float32))
    positions = [np.searchsorted(distinct, rows) for rows in seed_rows]

    def score(block: np.ndarray) -> np.ndarray:
        products = seeds @ block.T
        return np.array([products[own].min(0) for own in positions]) / lengths(block)

    return best_rows(vectors, score, depth)
