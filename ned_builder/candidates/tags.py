"""Layers of spans as tags on tokens, which is what the network learns, and back."""

from itertools import product

import numpy as np

from ned_builder.candidates.extractor import Layers
from ned_builder.candidates.spans import Spans
from ned_builder.candidates.tokens import Tokens, previous

TAGS = tuple(product(Layers._fields, ("starts", "inside", "ends")))


def encode(layers: Layers, tokens: Tokens) -> np.ndarray:
    """A row of flags for each of TAGS."""
    rows = []
    for spans in layers:
        starts, ends = np.zeros((2, len(tokens)), bool)
        starts[spans[:, 0]] = ends[spans[:, 1] - 1] = True
        rows += [starts, (np.cumsum(starts) > np.cumsum(ends)) | ends, ends]
    return np.stack(rows)


def decode(scores: np.ndarray, tokens: Tokens) -> Layers:
    """From a row for each of TAGS, which is positive where the tag holds."""
    by_layer = np.split(scores, len(Layers._fields))
    return Layers(*(_spans(starts, inside, ends, tokens.first) for starts, inside, ends in by_layer))


def _spans(starts: np.ndarray, inside: np.ndarray, ends: np.ndarray, first: np.ndarray) -> Spans:
    """Runs of tokens that are inside, cut where one span ends and the next starts."""
    within = inside > 0
    cut = first | ~previous(within) | ~within
    cut[1:] |= ends[:-1] + starts[1:] > 0
    last = np.append(cut, True)[1:]
    return np.column_stack([np.flatnonzero(within & cut), np.flatnonzero(within & last) + 1])
