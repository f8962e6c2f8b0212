"""The descriptions ("has these values, but not those") that a query's seeds could stand for."""

from itertools import combinations

import numpy as np

LEAST_SUPPORT = 3
MOST_SETS = 400
# The few sets that hold nearly all of the posterior.
LIKELIEST_SETS = 48
TINY = 1e-30


class Hypotheses:
    """For one coarse class. A hypothesis pairs a liked and a disliked set, each of up to two values."""

    def __init__(self, attributes: np.ndarray, has: np.ndarray, chances: np.ndarray) -> None:
        """`has` and `chances` have a row for each training entity, and a column for each value."""
        blank = len(attributes)
        together = has.T @ has
        pairs = [
            (first, second)
            for first, second in combinations(range(blank), 2)
            if attributes[first] != attributes[second] and together[first, second] >= LEAST_SUPPORT
        ]
        pairs = sorted(pairs, key=lambda pair: -together[pair])[:MOST_SETS]
        self._sets = np.array([(blank, blank), *((value, blank) for value in range(blank)), *pairs]).T

        # How many training entities each hypothesis takes in, in truth and as the probes see it.
        inside, expected = self._holds(has), self._holds(chances)
        removed = inside.T @ inside
        self._sizes = expected.sum(0) + TINY
        self._kept_sizes = np.maximum(expected.T @ (1 - expected), TINY)
        with_blank = np.pad(attributes, (0, 1), constant_values=-1)
        uses = np.equal.outer(with_blank, np.unique(attributes))[self._sets].any(0)
        possible = (inside.sum(0)[:, None] - removed >= LEAST_SUPPORT) & (removed > 0) & ~(uses @ uses.T)
        # Coarse descriptions are few and fine ones many, so each granularity gets an equal share.
        length = (self._sets < blank).sum(0)
        granularity = np.add.outer(3 * length, length)
        self._prior = possible / np.maximum(np.bincount(granularity[possible], minlength=9), 1)[granularity]
        self._liked_prior = 1 / np.bincount(length)[length]

    def judge(
        self, liked: np.ndarray, disliked: np.ndarray, candidates: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's chance of being in P and in N, if it is of this class. Rows are chances of values.

        Seeds are drawn evenly from their set, so of two sets that fit, the smaller is likelier.
        """
        fits, inside = self._holds(liked), self._holds(candidates)
        if not len(disliked) or not self._prior.any():
            return inside @ _posterior(self._liked_prior, _log(fits / self._sizes).sum(0)), np.zeros(
                len(inside)
            )
        evidence = np.add.outer(
            _log(fits).sum(0), _log(1 - fits).sum(0) + _log(self._holds(disliked) / self._sizes).sum(0)
        )
        posterior = _posterior(self._prior, evidence - len(liked) * np.log(self._kept_sizes))
        likes, dislikes = (np.argsort(-posterior.sum(axis))[:LIKELIEST_SETS] for axis in (1, 0))
        kept = (1 - inside[:, dislikes]) @ posterior[np.ix_(likes, dislikes)].T
        return (inside[:, likes] * kept).sum(1), inside @ posterior.sum(0)

    def _holds(self, chances: np.ndarray) -> np.ndarray:
        """For each row, the chance that it has every value of each set."""
        padded = np.c_[chances, np.ones(len(chances))]
        return padded[:, self._sets[0]] * padded[:, self._sets[1]]


def _log(values: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(values, TINY))


def _posterior(prior: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    evidence = np.where(prior > 0, evidence, -np.inf)
    weights = prior * np.exp(evidence - evidence.max())
    return weights / weights.sum()
