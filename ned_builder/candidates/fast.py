"""The fast extractor: a small convolutional network that scores every token for each layer."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ned_builder.candidates.extractor import Layers
from ned_builder.candidates.features import blocks, embedding_rows, separated, windows
from ned_builder.candidates.tags import decode
from ned_builder.candidates.tokens import LONGEST_PIECE, Tokens
from ned_builder.candidates.weights import KERNEL, Weights

BLOCK = 2_000
"""Tokens that go through the network together: few enough to stay in the processor's cache."""


@dataclass(frozen=True)
class FastExtractor:
    weights: Weights

    def __call__(self, tokens: Tokens) -> Layers:
        return decode(self.scores(tokens), tokens)

    def scores(self, tokens: Tokens) -> np.ndarray:
        """The log odds of each tag for each token."""
        weights, separator = self.weights, len(tokens.words)
        width, outputs = weights.output.shape
        # The first layer's products are made once for each word, and then only added up for each token.
        vectors = _sum_rows(weights.embeddings, embedding_rows(tokens, weights.vocabularies).T)
        products = (np.pad(vectors, [(0, 1), (0, 0)]) @ weights.window).reshape(-1, width)
        types, places = separated(tokens)
        rows = windows(types, separator)
        scores = np.empty((outputs, len(types)), np.float32)
        # numpy compares with an array of zeros three times as fast as with the number.
        zeros = np.zeros((BLOCK + LONGEST_PIECE + 2, width), np.float32)
        for block in blocks(types, separator, BLOCK):
            hidden = _sum_rows(products, rows[:, block])
            np.maximum(hidden, zeros[: len(hidden)], out=hidden)
            neighbourhoods = as_strided(hidden, (len(hidden) - 2, KERNEL * width), hidden.strides)
            separators = np.flatnonzero(types[block] == separator)
            for convolution in weights.convolutions:
                change = np.ascontiguousarray(neighbourhoods) @ convolution
                hidden[1:-1] += np.maximum(change, zeros[: len(change)], out=change)
                hidden[separators] = 0
            np.matmul(weights.output.T, hidden.T, out=scores[:, block])
        return scores.take(places, axis=1)


def _sum_rows(table: np.ndarray, choices: np.ndarray) -> np.ndarray:
    total = table.take(choices[0], axis=0)
    for rows in choices[1:]:
        total += table.take(rows, axis=0)
    return total
