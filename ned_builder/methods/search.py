"""The best rows for many queries, in one pass over the vectors and a block at a time."""

from collections.abc import Callable, Iterator

import numpy as np

BLOCK_ROWS = 8192


def blocks(vectors: np.ndarray) -> Iterator[np.ndarray]:
    for start in range(0, len(vectors), BLOCK_ROWS):
        yield np.asarray(vectors[start : start + BLOCK_ROWS], np.float32)


def lengths(vectors: np.ndarray) -> np.ndarray:
    """Never zero, so a name with no vector has cosine 0 with everything."""
    return np.maximum(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)), np.finfo(vectors.dtype).tiny)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / lengths(vectors)[..., None]


def best_rows(vectors: np.ndarray, score: Callable[[np.ndarray], np.ndarray], depth: int) -> np.ndarray:
    """`score` maps a block of vectors to a matrix with a row for each query. Higher is better."""
    for number, block in enumerate(blocks(vectors)):
        scores = score(block)
        rows = _top(scores, depth)
        scores, rows = np.take_along_axis(scores, rows, 1), rows + number * BLOCK_ROWS
        if number == 0:
            best_scores, best = scores, rows
            continue
        scores, rows = np.hstack([best_scores, scores]), np.hstack([best, rows])
        kept = _top(scores, depth)
        best_scores, best = np.take_along_axis(scores, kept, 1), np.take_along_axis(rows, kept, 1)
    return np.take_along_axis(best, np.lexsort((best, -best_scores)), 1)


def nearest_rows(vectors: np.ndarray, queries: np.ndarray, depth: int) -> np.ndarray:
    """The rows with the highest cosine to each query vector."""
    return best_rows(vectors, lambda block: queries @ block.T / lengths(block), depth)


def _top(scores: np.ndarray, depth: int) -> np.ndarray:
    depth = min(depth, scores.shape[1])
    return np.argpartition(scores, -depth, axis=1)[:, -depth:]
