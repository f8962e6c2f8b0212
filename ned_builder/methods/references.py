"""Two rows that read no text. A method has shown something only when it beats them."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from ned_builder.methods.interface import Materials, Query


def lookup(materials: Materials, queries: Sequence[Query], depth: int) -> list[list[int]]:
    """The members of the training sets that hold every liked seed.

    A set's vote is the chance of drawing those seeds from it, so the tightest set leads. A set that also
    holds a disliked seed is heard only when there is no other.
    """
    classes = materials.train.drop_duplicates("class_id")
    sets = [set(materials.rows(names).tolist()) for names in classes["positives"].tolist()]
    holding = defaultdict(set)
    for number, members in enumerate(sets):
        for row in members:
            holding[row].add(number)

    rankings = []
    for query in queries:
        found = [sets[number] for number in sorted(set.intersection(*(holding[row] for row in query.liked)))]
        votes: dict[int, float] = defaultdict(float)
        for members in [members for members in found if members.isdisjoint(query.disliked)] or found:
            vote = len(members) ** -len(query.liked)
            for row in members:
                votes[row] += vote
        rankings.append(sorted(votes, key=lambda row: (-votes[row], row))[:depth])
    return rankings


def class_prior(materials: Materials, queries: Sequence[Query], depth: int) -> list[np.ndarray]:
    """The members of the query's coarse class, in random order."""
    members = cache(materials.members)
    return [
        np.random.default_rng(zlib.crc32(query.id.encode())).permutation(members(query.coarse_class))[:depth]
        for query in queries
    ]
