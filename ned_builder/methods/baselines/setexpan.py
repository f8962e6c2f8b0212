"""SetExpan (Shen et al., 2017): grow the set in rounds, by an ensemble over its strongest patterns."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from ned_builder.methods.baselines.corpus import Corpus
from ned_builder.methods.baselines.patterns import pattern_counts
from ned_builder.methods.baselines.ranking import by_score, chance_for, mean_reciprocal_ranks, rank_each
from ned_builder.methods.interface import Materials, Query

FEWEST_ENTITIES, MOST_ENTITIES = 3, 30
CORE_PATTERNS = 200
SAMPLES, SAMPLE_RATE = 30, 0.6
COUNTED_RANKS, LEAST_MEAN_RECIPROCAL_RANK = 30, 1 / 5
ROUNDS = 10
# A pattern can have more occurrences than a small corpus has entities, which would turn its weight negative.
LEAST_RARITY = 0.01


def rank(materials: Materials, queries: Sequence[Query], depth: int) -> list[np.ndarray]:
    corpus = Corpus.of(materials)
    by_entity = corpus.places(materials.names) @ pattern_weights(pattern_counts(corpus))
    by_pattern = by_entity.T.tocsr()
    return rank_each(
        lambda query: _expand(query.liked, by_entity, by_pattern), queries, by_entity.shape[0], depth
    )


def pattern_weights(counts: sparse.csc_array) -> sparse.csr_array:
    """TF-IDF, for the patterns that are neither too narrow nor too wide."""
    entities = np.diff(counts.indptr)
    counts = counts[:, np.flatnonzero((entities >= FEWEST_ENTITIES) & (entities <= MOST_ENTITIES))]
    rarity = np.maximum(np.log(counts.shape[0] / counts.sum(0)), LEAST_RARITY)
    return counts.log1p().multiply(rarity).astype(np.float32).tocsr()


def summed_jaccard(weights: sparse.csr_array, is_member: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """For each entity and sample of patterns, the sum of its weighted Jaccard similarities to the members.

    `weights` has a row for each entity, and `samples` a column of ones and zeros for each sample. Only the
    pairs of an entity and a member that share a pattern are looked at.
    """
    members, cells = np.flatnonzero(is_member), weights.tocoo()
    overlaps = np.minimum(weights[members].toarray()[:, cells.col], cells.data)
    member, cell = np.nonzero(overlaps)
    pairs, pair = np.unique(cells.row[cell] * len(members) + member, return_inverse=True)
    shape = (len(pairs), len(samples))
    shared = sparse.coo_array((overlaps[member, cell], (pair, cells.col[cell])), shape) @ samples
    entity, member = np.divmod(pairs, len(members))
    totals = weights @ samples
    similarity = shared / np.maximum(totals[entity] + totals[members[member]] - shared, 1e-9)
    starts = np.searchsorted(entity, np.arange(len(totals) + 1))
    return sparse.csr_array((np.ones(len(pairs), np.float32), np.arange(len(pairs)), starts)) @ similarity


def _expand(seeds: list[int], by_entity: sparse.csr_array, by_pattern: sparse.csr_array) -> np.ndarray:
    """The set in the order in which it grew, then the other entities of the last round."""
    chance, members = chance_for(seeds), np.array(sorted(seeds))
    strength, core, added, others = (
        np.zeros(by_entity.shape[1], np.float32),
        members[:0],
        members,
        members[:0],
    )
    for _ in range(ROUNDS):
        # Strengths only rise, so the core can change only by the newcomers' patterns.
        news = by_entity[added]
        np.add.at(strength, news.indices, news.data)
        contenders = pd.unique(np.concatenate([core, news.indices]))
        core = contenders[by_score(strength[contenders], CORE_PATTERNS)]
        if not len(core):
            break
        block = by_pattern[core]
        entities, columns = np.unique(block.indices, return_inverse=True)
        weights = sparse.csc_array((block.data, columns, block.indptr)).tocsr()
        is_member = np.isin(entities, members)
        samples = (chance.random((len(core), SAMPLES)) < SAMPLE_RATE).astype(np.float32)
        scores = summed_jaccard(weights, is_member, samples)
        scores[is_member] = 0
        votes = mean_reciprocal_ranks(np.ascontiguousarray(scores.T), COUNTED_RANKS)
        added = entities[by_score(votes * (votes >= LEAST_MEAN_RECIPROCAL_RANK), len(votes))]
        others = entities[by_score(scores.sum(1), len(scores))]
        if not len(added):
            break
        members = np.concatenate([members, added])
    return pd.unique(np.concatenate([members, others]))
