"""The scores of one ranking, as percentages."""

from collections.abc import Sequence, Set

import numpy as np

MAP_CUTOFFS = (10, 20, 50, 100)
MEANNEG_CUTOFFS = (20, 50, 100, 200)
DEPTH = max(*MAP_CUTOFFS, *MEANNEG_CUTOFFS)

PAPER_METRICS = (*(f"map@{k}" for k in MAP_CUTOFFS), *(f"meanneg@{k}" for k in MEANNEG_CUTOFFS))
ULTRAWIKI_METRICS = tuple(
    f"{side}{measure}@{k}" for measure in ("map", "p") for side in ("pos", "neg", "comb") for k in MAP_CUTOFFS
)
METRICS = (*PAPER_METRICS, *ULTRAWIKI_METRICS)

_RANKS = np.arange(1, DEPTH + 1)
_CUTOFFS = np.array(MAP_CUTOFFS)


def score_ranking(ranking: Sequence[str] | None, liked: Set[str], disliked: Set[str]) -> np.ndarray:
    """One value for each of METRICS. With no dislike, all but MAP are NaN, and so stay out of a mean.

    `ranking` holds no name twice, and neither it nor the two sets hold a seed. None is a missing ranking.
    """
    positive = _precisions(_hits(ranking or (), liked), len(liked))
    scores = np.full(len(METRICS), np.nan)
    scores[: len(MAP_CUTOFFS)] = positive[0]
    if disliked:
        intruders = _hits(ranking or (), disliked)
        negative = _precisions(intruders, len(disliked)) if ranking is not None else np.ones_like(positive)
        # Otherwise the way to avoid every intrusion would be to stop early.
        intrusions = [len(ranking or ()) < k or intruders[:k].any() for k in MEANNEG_CUTOFFS]
        ultrawiki = np.stack([positive, negative, (positive + 1 - negative) / 2], axis=1)
        scores[len(MAP_CUTOFFS) :] = [*intrusions, *ultrawiki.flat]
    return 100 * scores


def _hits(ranking: Sequence[str], gold: Set[str]) -> np.ndarray:
    hits = np.zeros(DEPTH, bool)
    hits[: len(ranking)] = [name in gold for name in ranking[:DEPTH]]
    return hits


def _precisions(hits: np.ndarray, gold_size: int) -> np.ndarray:
    """Average precision and UltraWiki's precision at each cutoff. Both divide by min(k, gold_size)."""
    found = np.cumsum(hits)
    sums = np.stack([np.cumsum(hits * found / _RANKS), found])
    return sums[:, _CUTOFFS - 1] / np.clip(gold_size, 1, _CUTOFFS)
