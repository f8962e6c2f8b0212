import numpy as np
import pytest
from scipy.spatial.distance import cdist

from ned_builder.methods import search
from ned_builder.methods.combinations import combined_rows
from ned_builder.methods.registry import MODES

DISTANCES = {
    "sum": lambda seeds, others: cdist(seeds, others, "cosine").sum(0),
    "minmax": lambda seeds, others: cdist(seeds, others, "cosine").max(0),
    "avg": lambda seeds, others: cdist([seeds.mean(0)], others, "cosine")[0],
    "cwmin": lambda seeds, others: cdist([seeds.min(0)], others, "cosine")[0],
    "cwmax": lambda seeds, others: cdist([seeds.max(0)], others, "cosine")[0],
    "cwmult": lambda seeds, others: cdist([seeds.prod(0)], others, "cosine")[0],
}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("depth", [5, 1000])
def test_each_mode_ranks_as_the_posters_formula_across_blocks(mode, depth, monkeypatch):
    monkeypatch.setattr(search, "BLOCK_ROWS", 16)
    chance = np.random.default_rng(0)
    vectors = chance.normal(size=(100, 8)) * chance.uniform(0.1, 5, (100, 1))
    seed_rows = [[3], [1, 50, 99], [7, 8, 9, 10, 50]]
    for rows, ranking in zip(seed_rows, combined_rows(mode, vectors, seed_rows, depth), strict=True):
        distances = DISTANCES[mode](vectors[rows], vectors)
        np.testing.assert_allclose(distances[ranking], np.sort(distances)[:depth], atol=1e-5)
        assert len(set(ranking)) == len(ranking)
