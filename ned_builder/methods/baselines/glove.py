"""GloVe (Pennington, Socher and Manning, 2014): AdaGrad on large batches of the co-occurrence matrix."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ned_builder.methods.baselines.adagrad import adagrad
from ned_builder.methods.baselines.stream import Stream
from ned_builder.project.parameters.methods import RankParameters
from ned_builder.runner.progress import progress_bar

FULL_WEIGHT_COUNT, WEIGHT_POWER = 100, 0.75
# Most cells are far below this count and weigh next to nothing, so a sample of those stands for them all.
SAMPLED_BELOW = 2
LEARNING_RATE = 0.1
BATCHES = 50
PAIRS_A_BLOCK = 4_000_000
CELLS_A_GATHER = 1024


def train_glove(stream: Stream, parameters: RankParameters) -> np.ndarray:
    """The sum of each token's two vectors."""
    chance, size = np.random.default_rng(parameters.seed), len(stream.counts)
    counts = sparse.vstack([_thinned(block, chance) for block in cooccurrences(stream, parameters.window)])
    batches = [_every_nth(counts, first) for first in range(BATCHES)]
    del counts
    # Each side has two more columns: its bias, and ones that meet the other side's bias.
    sides = (chance.random((2, size, parameters.dimensions + 2), np.float32) - 0.5) / parameters.dimensions
    squares = np.zeros((2, size), np.float32)
    with progress_bar("Training GloVe", parameters.epochs * BATCHES, "batch") as bar:
        for _ in range(parameters.epochs):
            for number in chance.permutation(BATCHES):
                sides[0, :, -1] = sides[1, :, -2] = 1
                errors = _weighted_errors(batches[number], sides)
                gradients = (errors @ sides[1], errors.T @ sides[0])
                for side, gradient, own_squares in zip(sides, gradients, squares, strict=True):
                    step, own_squares[:] = adagrad(gradient, own_squares, LEARNING_RATE)
                    side -= step
                bar.update()
    return sides.sum(0)[:, :-2]


def cooccurrences(stream: Stream, window: int) -> Iterator[sparse.csr_array]:
    """The matrix, in blocks of rows. Two tokens of a document that stand d apart add 1/d."""
    size = len(stream.counts)
    gap = np.full(window, size, np.int32)
    text = np.concatenate([gap, *(part for tokens in stream.documents for part in (tokens, gap))])
    around = np.lib.stride_tricks.sliding_window_view(text, 2 * window + 1)
    places = np.argsort(text, kind="stable")[: stream.counts.sum()] - window
    closeness = 1 / np.arange(1, window + 1, dtype=np.float32)
    closeness = np.concatenate([closeness[::-1], np.zeros(1, np.float32), closeness])
    starts = np.append(0, np.cumsum(stream.counts))
    firsts = np.unique(starts[:-1] * len(closeness) // PAIRS_A_BLOCK, return_index=True)[1]
    with progress_bar("Counting pairs", len(places), "word") as bar:
        for first, after in zip(firsts, [*firsts[1:], size], strict=True):
            own = places[starts[first] : starts[after]]
            row_starts = (starts[first : after + 1] - starts[first]) * len(closeness)
            pairs = sparse.csr_array(
                (np.tile(closeness, len(own)), around[own].ravel(), row_starts), (after - first, size + 1)
            )
            # A product adds up repeated cells without the sort that sum_duplicates would make.
            yield (sparse.eye_array(after - first, dtype=np.float32, format="csr") @ pairs)[:, :size]
            bar.update(len(own))


def _weights(counts: np.ndarray) -> np.ndarray:
    return np.minimum(counts / FULL_WEIGHT_COUNT, 1) ** WEIGHT_POWER


def _thinned(counts: sparse.csr_array, chance: np.random.Generator) -> sparse.csr_array:
    """Keep a light cell in proportion to its weight, which leaves the expected loss as it is."""
    counts.data *= chance.random(counts.nnz, np.float32) < (counts.data / SAMPLED_BELOW) ** WEIGHT_POWER
    counts.eliminate_zeros()
    return counts.copy()


def _every_nth(counts: sparse.csr_array, first: int) -> sparse.csr_array:
    cells = slice(first, None, BATCHES)
    row_starts = (counts.indptr - first + BATCHES - 1) // BATCHES
    return sparse.csr_array(
        (counts.data[cells].copy(), counts.indices[cells].copy(), row_starts), counts.shape
    )


def _weighted_errors(counts: sparse.csr_array, sides: np.ndarray) -> sparse.csr_array:
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    errors = -np.log(counts.data)
    for start in range(0, counts.nnz, CELLS_A_GATHER):
        cells = slice(start, start + CELLS_A_GATHER)
        errors[cells] += np.vecdot(sides[0].take(rows[cells], 0), sides[1].take(counts.indices[cells], 0))
    errors *= _weights(np.maximum(counts.data, SAMPLED_BELOW))
    return sparse.csr_array((errors, counts.indices, counts.indptr), counts.shape)
