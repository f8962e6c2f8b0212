"""CaSE (Yu et al., 2019): one pass, in which shared patterns propose entities and vectors weigh them."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ned_builder.methods.baselines.corpus import Corpus
from ned_builder.methods.baselines.patterns import pattern_counts
from ned_builder.methods.baselines.ranking import by_score, rank_each
from ned_builder.methods.interface import Materials, Query
from ned_builder.methods.search import blocks, lengths, unit

ENTITIES_A_PATTERN = 100
COSINE_POWER = 7
# Seeds whose scores are worked out in one pass over the vectors.
SEEDS_A_PASS = 256


def rank(materials: Materials, queries: Sequence[Query], depth: int) -> list[np.ndarray]:
    corpus = Corpus.of(materials)
    counts, places = pattern_counts(corpus), corpus.places(materials.names)
    shares = (places @ counts).multiply(1 / counts.sum(0)).tocsr()
    proposals = (places @ commonest_fillers(counts).sqrt()).T.tocsr()
    seeds = np.unique(np.concatenate([query.liked for query in queries]))
    passes = np.split(seeds, range(SEEDS_A_PASS, len(seeds), SEEDS_A_PASS))
    scores = sparse.vstack(
        [_weighed(shares[own] @ proposals, materials.vectors, own) for own in passes], format="csr"
    )

    def order(query: Query) -> np.ndarray:
        return by_score(scores[np.searchsorted(seeds, sorted(query.liked))].sum(0), depth)

    return rank_each(order, queries, len(materials.names), depth)


def commonest_fillers(counts: sparse.csc_array) -> sparse.csc_array:
    """The counts, with each pattern cut to the entities that fill it most often."""
    kept = counts.copy()
    for pattern in np.flatnonzero(np.diff(kept.indptr) > ENTITIES_A_PATTERN):
        column = kept.data[kept.indptr[pattern] : kept.indptr[pattern + 1]]
        column[np.argsort(-column, kind="stable")[ENTITIES_A_PATTERN:]] = 0
    kept.eliminate_zeros()
    return kept


def _weighed(lexical: sparse.csr_array, vectors: np.ndarray, seeds: np.ndarray) -> sparse.csr_array:
    """Each seed's row of lexical scores, times a power of the cosine between the seed and each entity."""
    directions, by_entity, parts, start = unit(vectors[seeds].astype(np.float32)), lexical.tocsc(), [], 0
    for block in blocks(vectors):
        part = by_entity[:, start : start + len(block)].tocoo()
        cosines = (directions @ block.T / lengths(block))[part.row, part.col]
        part.data *= np.maximum(cosines, 0) ** COSINE_POWER
        parts.append(part)
        start += len(block)
    return sparse.hstack(parts, format="csr")
