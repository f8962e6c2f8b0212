"""Spans of tokens: an array with a row (first token, token after the last) for each.

The same numbers name the gaps between tokens: gap 0 lies before the first token.
"""

import numpy as np

Spans = np.ndarray


def lengths(spans: Spans) -> np.ndarray:
    return spans[:, 1] - spans[:, 0]


def covered_gaps(spans: Spans, token_count: int) -> np.ndarray:
    """For each gap, whether it lies within a span."""
    covered = np.zeros(token_count + 1, bool)
    covered[ranges(spans[:, 0] + 1, lengths(spans) - 1)] = True
    return covered


def cuts(spans: Spans, covered: np.ndarray) -> np.ndarray:
    """For each span, whether it starts or ends in a covered gap."""
    return covered[spans[:, 0]] | covered[spans[:, 1]]


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """So many numbers from each start, end to end."""
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
