"""Steps of ranking that several baselines have in common."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from ned_builder.runner.progress import progress_bar


def rank_each[Item](
    order: Callable[[Item], np.ndarray], queries: Sequence[Item], pool_size: int, depth: int
) -> list[np.ndarray]:
    """Names of which `order` says nothing follow in the pool's order, which favours no member."""
    rankings, rest = [], np.arange(min(pool_size, depth))
    with progress_bar("Ranking", len(queries), "query") as bar:
        for query in queries:
            rankings.append(pd.unique(np.concatenate([order(query)[:depth], rest]))[:depth])
            bar.update()
    return rankings


def by_score(scores: np.ndarray, depth: int) -> np.ndarray:
    """The `depth` best places among those that score above zero. Of equals, the earlier is better."""
    places = np.flatnonzero(scores > 0)
    if len(places) > depth:
        places = places[scores[places] >= np.partition(scores[places], -depth)[-depth]]
    return places[np.argsort(-scores[places], kind="stable")[:depth]]


def mean_reciprocal_ranks(scores: np.ndarray, counted: int) -> np.ndarray:
    """The rank ensemble. Each row of `scores` ranks the columns that score above zero, `counted` at most."""
    votes = np.zeros(scores.shape[1])
    for row in scores:
        best = by_score(row, counted)
        votes[best] += 1 / np.arange(1, len(best) + 1)
    return votes / len(scores)


def chance_for(seeds: Iterable[int]) -> np.random.Generator:
    """Random numbers that depend on the seeds alone, not on their order or on other queries."""
    return np.random.default_rng(sorted(seeds))
