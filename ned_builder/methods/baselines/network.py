"""The implicit network (Spitz and Gertz, 2016): entities are tied by mentions in nearby sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from ned_builder.methods.baselines.corpus import Arrays, Corpus
from ned_builder.methods.baselines.ranking import by_score, rank_each
from ned_builder.methods.interface import Materials, Query

# Mentions this many sentences apart, at most, are tied.
REACH = 5
REMEMBERED_SEEDS = 4096


@dataclass(frozen=True)
class Sentences:
    """Each sentence, in reading order: its mentions of each name, its document and its text's hash."""

    mentions: sparse.csr_array
    documents: np.ndarray
    hashes: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, names: pd.Index) -> Self:
        stored = corpus.cached("sentences", lambda: _read(corpus))
        starts = np.append(0, np.cumsum(stored["sizes"]))
        mentions = sparse.csr_array(
            (np.ones(starts[-1], np.float32), stored["entities"], starts),
            (len(starts) - 1, len(corpus.entities)),
        )
        return cls(mentions @ corpus.places(names).T, stored["documents"], stored["hashes"])

    @property
    def frequencies(self) -> np.ndarray:
        return self.mentions.sum(0, np.float64)

    def about(self, columns: np.ndarray) -> Self:
        return replace(self, mentions=self.mentions[:, columns])

    def where(self, chosen: np.ndarray) -> Self:
        return type(self)(self.mentions[chosen], self.documents[chosen], self.hashes[chosen])


class Network:
    """A seed's edges are summed when it is first asked for, so the whole graph is never held."""

    def __init__(self, sentences: Sentences) -> None:
        self._sentences, self._by_name = sentences, sentences.mentions.tocsc()
        self.size: int = sentences.mentions.shape[1]
        self._edges = lru_cache(REMEMBERED_SEEDS)(self.edges)

    def edges(self, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """The seed's neighbours, and for each the sum of exp(-distance) over pairs of their mentions."""
        own = slice(*self._by_name.indptr[seed : seed + 2])
        places, documents = self._by_name.indices[own, None], self._sentences.documents
        steps = np.arange(-REACH, REACH + 1)
        near = places + steps
        tied = (
            (near >= 0) & (near < len(documents)) & (documents.take(near, mode="clip") == documents[places])
        )
        strengths = self._by_name.data[own, None] * np.exp(-np.abs(steps))
        weights = strengths[tied] @ self._sentences.mentions[near[tied]]
        weights[seed] = 0
        neighbours = np.flatnonzero(weights)
        return neighbours, weights[neighbours]

    def rankings(self, seed_sets: Sequence[Sequence[int]], depth: int) -> list[np.ndarray]:
        return rank_each(lambda seeds: self._order(seeds, depth), seed_sets, self.size, depth)

    def _order(self, seeds: Sequence[int], depth: int) -> np.ndarray:
        """First by the number of seeds that a name is tied to. A seed with fewer neighbours weighs more."""
        cohesion, importance = np.zeros((2, self.size))
        for neighbours, weights in map(self._edges, sorted(seeds)):
            cohesion[neighbours] += 1
            importance[neighbours] += weights * np.log(self.size / max(len(neighbours), 1))
        return by_score(cohesion + importance / (importance.max() or 1), depth)


def rank(materials: Materials, queries: Sequence[Query], depth: int) -> list[np.ndarray]:
    network = Network(Sentences.of(Corpus.of(materials), materials.names))
    return network.rankings([query.liked for query in queries], depth)


def _read(corpus: Corpus) -> Arrays:
    parts = []
    for passage in corpus.passages("Reading mentions"):
        rows = passage.tokens.sentences[passage.spans[passage.outermost, 0]]
        texts = passage.sentences["text"].to_numpy()
        parts.append(
            {
                "entities": passage.entities[passage.outermost],
                "sizes": np.bincount(rows, minlength=len(texts)).astype(np.int32),
                "documents": passage.sentences["doc_id"].to_numpy(),
                "hashes": pd.util.hash_array(texts, categorize=False),
            }
        )
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
