"""CGExpan (Zhang et al., 2020): a language model names the class, and the name guides the expansion."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ned_builder.methods.baselines.class_names import ClassNames, class_vectors, generate_names
from ned_builder.methods.baselines.language_model import LanguageModel
from ned_builder.methods.baselines.ranking import by_score, chance_for, mean_reciprocal_ranks, rank_each
from ned_builder.methods.interface import Materials, Query
from ned_builder.methods.search import best_rows, blocks, unit
from ned_builder.methods.stage import encoder_folder

SHORTLIST = 500
SAMPLES, MEMBERS_A_SAMPLE = 18, 3
COUNTED_RANKS, LEAST_MEAN_RECIPROCAL_RANK = 20, 1 / 5
LEAST_GROWTH, SET_SIZE = 5, 50
# A negative name ranks more than this many places below the positive one, which spares its synonyms.
NEGATIVE_MARGIN = 2
MOST_PATTERNS_LOST = 2


def rank(materials: Materials, queries: Sequence[Query], depth: int) -> list[np.ndarray]:
    name, vectors = materials.parameters.language_model, materials.vectors
    model = LanguageModel(str(encoder_folder(materials.dataset, name) or name))
    # An encoder's vectors share a large mean, which would make every class name match every entity.
    centre = sum(block.sum(0) for block in blocks(vectors)) / len(vectors)

    def directions(rows: np.ndarray | list[int]) -> np.ndarray:
        return unit(vectors[rows].astype(np.float32) - centre)

    seed_sets = [sorted(query.liked) for query in queries]
    generated = generate_names(model, materials.names, seed_sets)
    kinds = sorted({kind for own in generated for kind in own.likely + own.nouns})
    pieces = model.piece_of(materials.names.tolist())
    classes = class_vectors(model, kinds, pieces[pieces >= 0], directions(np.flatnonzero(pieces >= 0)))
    means = np.array([directions(seeds).mean(0) for seeds in seed_sets])
    nearest = best_rows(vectors, lambda block: means @ unit(block - centre).T, max(SHORTLIST, depth))

    def order(number: int) -> np.ndarray:
        seeds = seed_sets[number]
        rows = pd.unique(np.concatenate([seeds, nearest[number, :SHORTLIST]]))
        places = expand(directions(rows), len(seeds), generated[number], classes, chance_for(seeds))
        return pd.unique(np.concatenate([rows[places], nearest[number]]))

    return rank_each(order, range(len(queries)), len(vectors), depth)


def expand(
    entities: np.ndarray,
    seed_count: int,
    names: ClassNames,
    classes: Mapping[str, np.ndarray],
    chance: np.random.Generator,
) -> np.ndarray:
    """Order the rows of `entities`, of which the first are the seeds.

    The set comes first, as it grew, then what the last round ranked, then what a negative name claims.
    """
    kinds = list(dict.fromkeys(names.likely + names.nouns))
    # Cosines moved to lie between 0 and 1, by class name, pattern and entity.
    fit = (1 + np.array([classes[kind] for kind in kinds]) @ entities.T) / 2
    best_fit, members = fit.max(1), np.arange(seed_count)
    likeness = (1 + entities[members] @ entities.T) / 2
    negatives: set[int] = set()
    while True:
        votes = mean_reciprocal_ranks(best_fit[: len(names.likely), members].T, len(names.likely))
        positive = int(votes.argmax())
        negatives = (negatives | _negative_names(kinds, positive, best_fit[:, :seed_count])) - {positive}
        lost = (fit[sorted(negatives)] > fit[positive]).any(0).sum(0)
        is_open = lost <= MOST_PATTERNS_LOST
        is_open[members] = False

        samples = chance.random((SAMPLES, len(members))).argsort(1)[:, :MEMBERS_A_SAMPLE]
        scores = np.sqrt(likeness[samples].mean(1) * np.resize(fit[positive], (SAMPLES, len(entities))))
        votes = mean_reciprocal_ranks(scores * is_open, COUNTED_RANKS)
        added = by_score(votes, max(LEAST_GROWTH, int((votes >= LEAST_MEAN_RECIPROCAL_RANK).sum())))
        members = np.concatenate([members, added])
        if not len(added) or len(members) >= seed_count + SET_SIZE:
            return pd.unique(np.concatenate([members, by_score(scores.mean(0) + is_open, len(entities))]))
        likeness = np.vstack([likeness, (1 + entities[added] @ entities.T) / 2])


def _negative_names(kinds: list[str], positive: int, seeds_fit: np.ndarray) -> set[int]:
    """The one-word names that fit every seed clearly worse than the positive name does."""
    head = kinds[positive].split()[-1]
    nouns = [number for number, kind in enumerate(kinds) if " " not in kind and kind != head]
    places = (-seeds_fit[[positive, *nouns]]).argsort(0).argsort(0)
    clearly_worse = (places[1:] > places[0] + NEGATIVE_MARGIN).all(1)
    return {noun for noun, worse in zip(nouns, clearly_worse, strict=True) if worse}
