"""Our method: infer what is liked and what is disliked, and rank a doubtful name below an irrelevant one."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.special import expit, log_softmax

from ned_builder.methods.hypotheses import Hypotheses
from ned_builder.methods.interface import Materials, Query
from ned_builder.methods.search import best_rows, lengths, unit
from ned_builder.methods.storage import read_weights

SHORTLIST = 600


def rank(materials: Materials, queries: Sequence[Query], depth: int) -> list[np.ndarray]:
    weights, vectors = read_weights(materials.model), materials.vectors
    unlisted = weights["classes"].shape[1] - 1

    def standardised(raw: np.ndarray) -> np.ndarray:
        return (raw - weights["centre"]) / weights["spread"]

    @cache
    def hypotheses(number: int) -> Hypotheses:
        return Hypotheses(*(weights[f"{number}.{name}"] for name in ("attributes", "has", "chances")))

    def score(block: np.ndarray) -> np.ndarray:
        block = standardised(block)
        return directions @ block.T / lengths(block)

    directions = np.array([unit(unit(standardised(vectors[query.liked])).sum(0)) for query in queries])
    rankings = []
    for query, rows in zip(queries, best_rows(vectors, score, depth + SHORTLIST), strict=True):
        own = standardised(vectors[np.r_[query.liked, query.disliked, rows].astype(int)])
        cuts = np.cumsum([len(query.liked), len(query.disliked)])
        in_class = log_softmax(own @ weights["classes"][:-1] + weights["classes"][-1], 1)
        number = in_class[: cuts[1], :unlisted].sum(0).argmax()
        probes = weights[f"{number}.probes"]
        liked, disliked = hypotheses(number).judge(*np.split(expit(own @ probes[:-1] + probes[-1]), cuts))
        gate = np.exp(in_class[cuts[1] :, number])
        worth = gate * (liked - materials.parameters.intrusion_cost * disliked)
        rankings.append(rows[np.argsort(-worth, kind="stable")[:depth]])
    return rankings
