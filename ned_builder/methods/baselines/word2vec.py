"""Skip-gram and CBOW with negative sampling (Mikolov et al., 2013), as products of small matrices.

Pair by pair, a window of 21 costs some 130 vector updates a token. Here a run of tokens is scored against
itself and against shared negatives at once, and each token is updated once.
"""

import numpy as np
from scipy import sparse

from ned_builder.methods.baselines.adagrad import adagrad
from ned_builder.methods.baselines.stream import Stream
from ned_builder.project.parameters.methods import RankParameters
from ned_builder.runner.progress import progress_bar

NEGATIVES, NEGATIVE_POWER = 5, 0.75
SHARED_NEGATIVES = 16
MOST_TOKENS_A_BATCH, FEWEST_BATCHES = 8192, 50
LEARNING_RATE = 0.2
# Tokens are thinned above this share of the text, but in a small corpus only above this count.
SUBSAMPLED_SHARE, SUBSAMPLED_COUNT = 1e-5, 100


def train_word2vec(stream: Stream, parameters: RankParameters, *, skip_gram: bool) -> np.ndarray:
    chance, size = np.random.default_rng(parameters.seed), len(stream.counts)
    sides = (chance.random((2, size, parameters.dimensions), np.float32) - 0.5) / parameters.dimensions
    squares = np.zeros((2, size), np.float32)
    noise = np.cumsum(stream.counts**NEGATIVE_POWER)
    closeness = window_weights(parameters.window)
    step = min(MOST_TOKENS_A_BATCH, stream.counts.sum() // FEWEST_BATCHES) // len(closeness) or 1
    with progress_bar(
        "Training skip-gram" if skip_gram else "Training CBOW", parameters.epochs, "epoch"
    ) as bar:
        for _ in range(parameters.epochs):
            runs, documents = _runs(stream, len(closeness), chance)
            negatives = np.searchsorted(noise, noise[-1] * chance.random((len(runs), SHARED_NEGATIVES)))
            for start in range(0, len(runs), step):
                inputs, owners = runs[start : start + step], documents[start : start + step, None]
                targets = np.hstack([inputs, negatives[start : start + step]])
                pairs = closeness * (owners == owners.mT)
                both = gradients(
                    sides[0].take(inputs, 0), sides[1].take(targets, 0), pairs, skip_gram=skip_gram
                )
                for side, own_squares, tokens, gradient in zip(
                    sides, squares, (inputs, targets), both, strict=True
                ):
                    _update(side, own_squares, tokens.ravel(), gradient.reshape(tokens.size, -1))
                bar.update(len(inputs) / len(runs))
    return sides[0]


def window_weights(window: int) -> np.ndarray:
    """For two places of a run, the chance that a window of a random width up to `window` holds both."""
    places = np.arange(2 * window + 6, dtype=np.float32)
    distances = np.abs(places - places[:, None])
    return np.maximum(window + 1 - distances, 0) / window * (distances > 0)


def gradients(
    inputs: np.ndarray, targets: np.ndarray, pairs: np.ndarray, *, skip_gram: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The loss's gradients for a stack of runs. `targets` has a run's own tokens, then its negatives."""
    length, totals = pairs.shape[1], pairs.sum(2, keepdims=True)
    if not skip_gram:
        averaging = pairs / np.maximum(totals, 1e-9)
        totals = np.sign(totals)
        inputs, pairs = averaging @ inputs, totals * np.eye(length, dtype=np.float32)
    errors = (1 + np.tanh(inputs @ targets.mT / 2)) / 2
    errors[..., :length] = (errors[..., :length] - 1) * pairs
    errors[..., length:] *= totals * (NEGATIVES / (targets.shape[1] - length))
    of_inputs = errors @ targets
    return of_inputs if skip_gram else averaging.mT @ of_inputs, errors.mT @ inputs


def _runs(stream: Stream, length: int, chance: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The text with common tokens thinned, cut into shuffled runs; and each token's document."""
    common = max(SUBSAMPLED_SHARE * stream.counts.sum(), SUBSAMPLED_COUNT) / stream.counts
    text = np.concatenate(stream.documents)
    documents = np.repeat(np.arange(len(stream.documents), dtype=np.int32), [*map(len, stream.documents)])
    kept = chance.random(len(text), np.float32) < (np.sqrt(common) + common).astype(np.float32)[text]
    shape = (-(-np.count_nonzero(kept) // length), length)
    order = chance.permutation(shape[0])
    return np.resize(text[kept], shape)[order], np.resize(documents[kept], shape)[order]


def _update(vectors: np.ndarray, squares: np.ndarray, tokens: np.ndarray, gradient: np.ndarray) -> None:
    """One step for each token, by the sum of its rows of `gradient`."""
    rows, places = np.unique(tokens, return_inverse=True)
    gradient = (
        sparse.csc_array((np.ones(len(tokens), np.float32), places, np.arange(len(tokens) + 1))) @ gradient
    )
    step, squares[rows] = adagrad(gradient, squares[rows], LEARNING_RATE)
    vectors[rows] -= step
