"""What the fast extractor sees of a token: its word, endings and shape, and its neighbours."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_builder.candidates.tokens import Tokens

REACH = 2
"""How many neighbours on each side the first layer reads."""
WINDOW = 2 * REACH + 1
SHAPE_TESTS = (pc.utf8_is_upper, pc.utf8_is_lower, pc.utf8_is_title, pc.utf8_is_alpha, pc.utf8_is_digit)
LENGTHS = 5
SHAPES = LENGTHS << len(SHAPE_TESTS) + 1
UNKNOWN = -1


def spellings(tokens: Tokens) -> list[pa.Array]:
    """Each word in lower case, its last three letters and its last two."""
    lower = pc.utf8_lower(tokens.words)
    return [lower, pc.utf8_slice_codeunits(lower, -3), pc.utf8_slice_codeunits(lower, -2)]


def embedding_rows(tokens: Tokens, vocabularies: Sequence[pa.Array]) -> np.ndarray:
    """For each word, the rows of the embedding table that add up to its vector.

    The table holds the shapes, and then for each vocabulary one row for the unknown and one for each entry.
    """
    rows, offset = [_shapes(tokens)], SHAPES
    for spelling, vocabulary in zip(spellings(tokens), vocabularies, strict=True):
        rows.append(offset + 1 + pc.index_in(spelling, vocabulary).fill_null(UNKNOWN).to_numpy())
        offset += 1 + len(vocabulary)
    return np.column_stack(rows)


def _shapes(tokens: Tokens) -> np.ndarray:
    def test(function: pc.Function) -> np.ndarray:
        return function(tokens.words).to_numpy(zero_copy_only=False)

    shapes = np.minimum(test(pc.utf8_length), LENGTHS) - 1
    # The space after a mark tells a hyphen from a dash, and an opening quote from a closing one.
    for flag in (*map(test, SHAPE_TESTS), tokens.spaced & ~test(pc.utf8_is_alnum)):
        shapes = 2 * shapes + flag
    return shapes


def separated(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """The tokens' types with a separator around each sentence, and each token's place among them.

    The separator is the type after the last word. No layer sees past it, so a sentence is read by itself.
    """
    places = np.arange(len(tokens)) + np.cumsum(tokens.first)
    types = np.full(len(tokens) + tokens.first.sum() + 1, len(tokens.words), np.int32)
    types[places] = tokens.types
    return types, places


def blocks(types: np.ndarray, separator: int, size: int) -> list[slice]:
    """Stretches of whole sentences, of about `size` types, each with a separator at both ends."""
    separators = np.flatnonzero(types == separator)
    edges = np.union1d(
        separators[np.searchsorted(separators, np.arange(0, len(types), size))], separators[-1:]
    )
    return [slice(start, end + 1) for start, end in pairwise(edges)]


def windows(types: np.ndarray, separator: int) -> np.ndarray:
    """For each position in the window, every token's row in a table that has WINDOW rows for each type."""
    padded = np.pad(types, REACH, constant_values=separator)
    columns = [types]
    for step in range(1, REACH + 1):
        left, right = padded[REACH - step :][: len(types)], padded[REACH + step :][: len(types)]
        columns = [
            np.where(columns[0] == separator, separator, left),
            *columns,
            np.where(columns[-1] == separator, separator, right),
        ]
    return np.stack([column * WINDOW + position for position, column in enumerate(columns)])
