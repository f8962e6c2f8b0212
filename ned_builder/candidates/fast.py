"""The fast extractor: a small convolutional network that scores every token for each layer."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided
from scipy.sparse import csr_array

from ned_builder.candidates.extractor import Layers
from ned_builder.candidates.features import blocks, embedding_rows, separated, windows
from ned_builder.candidates.tags import decode
from ned_builder.candidates.tokens import Tokens
from ned_builder.candidates.weights import KERNEL, Weights

BLOCK = 1_000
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
        vectors = _sum_rows(weights.embeddings, embedding_rows(tokens, weights.vocabularies))
        products = (np.pad(vectors, [(0, 1), (0, 0)]) @ weights.window).reshape(-1, width)
        types, places = separated(tokens)
        rows = windows(types, separator)
        scores = np.empty((outputs, len(types)), np.float32)
        for block in blocks(types, separator, BLOCK):
            hidden = _sum_rows(products, rows[block])
            np.maximum(hidden, 0, out=hidden)
            separators = np.flatnonzero(types[block] == separator)
            for convolution in weights.convolutions:
                neighbourhoods = as_strided(hidden, (len(hidden) - 2, KERNEL * width), hidden.strides)
                change = np.ascontiguousarray(neighbourhoods) @ convolution
                hidden[1:-1] += np.maximum(change, 0, out=change)
                hidden[separators] = 0
            scores[:, block] = (hidden @ weights.output).T
        return scores.take(places, axis=1)


def _sum_rows(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    starts = np.arange(0, rows.size + 1, rows.shape[1], dtype=rows.dtype)
    return csr_array((np.ones(rows.size, np.float32), rows.ravel(), starts), (len(rows), len(table))) @ table
