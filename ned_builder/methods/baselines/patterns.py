"""Skip patterns, such as "born in __ ,": how often each entity fills each one."""

import numpy as np
import pandas as pd
from scipy import sparse

from ned_builder.methods.baselines.corpus import Arrays, Corpus, Passage

# Words to the left and to the right of the slot.
SHAPES = ((1, 1), (2, 1), (3, 1), (1, 3), (2, 2), (1, 2))
REACH = 3
OUTSIDE_SENTENCE = -1
ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def pattern_counts(corpus: Corpus) -> sparse.csc_array:
    """A row for each entity and a column for each pattern that at least two entities share."""
    stored = corpus.cached("patterns", lambda: _count(corpus))
    shape = (len(corpus.entities), len(stored["indptr"]) - 1)
    return sparse.csc_array((stored["data"], stored["indices"], stored["indptr"]), shape)


def _count(corpus: Corpus) -> Arrays:
    found = [(passage.entities, _surroundings(passage)) for passage in corpus.passages("Counting patterns")]
    entities, surroundings = (np.concatenate(part, axis=-1) for part in zip(*found, strict=True))
    del found
    blocks = []
    for left, right in SHAPES:
        keys = np.zeros(len(entities), np.uint64)
        for words in surroundings[REACH - left : REACH + right]:
            keys = (keys + words.astype(np.uint64)) * ODD_MULTIPLIER
            keys ^= keys >> np.uint64(32)
        patterns, distinct = pd.factorize(keys)
        counts = sparse.csc_array(
            (np.ones(len(entities), np.float32), (entities, patterns.astype(np.int32))),
            (len(corpus.entities), len(distinct)),
        )
        blocks.append(counts[:, np.flatnonzero(np.diff(counts.indptr) > 1)])
    counts = sparse.hstack(blocks, format="csc")
    return {"data": counts.data, "indices": counts.indices, "indptr": counts.indptr}


def _surroundings(passage: Passage) -> np.ndarray:
    """A column for each mention: the REACH words before it, then the REACH words after it."""
    first, after = passage.spans.T
    steps = np.arange(REACH)[:, None]
    places = np.vstack([first - REACH + steps, after + steps])
    sentences = np.pad(passage.tokens.sentences, (0, REACH), constant_values=-1)
    same_sentence = sentences[places] == sentences[first]
    return np.where(same_sentence, passage.words.take(places, mode="clip"), OUTSIDE_SENTENCE)
