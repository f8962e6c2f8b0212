"""Each baseline through `evaluate`, in a world where wording gives the coarse class away."""

import json
from dataclasses import replace

import numpy as np
import pytest

from ned_builder.methods.testing import materials_for, ranking_folder
from ned_builder.project.parameters.methods import RankParameters
from ned_builder.release.loading import load
from tests.methods.world import run_in

BASELINES = ("setexpan", "case", "cgexpan", "implicit-network", "sum-skipgram", "sum-cbow", "sum-glove")


# GloVe fits only the pairs that occur, so nothing drives apart two classes that share no word.
@pytest.mark.parametrize("name", [name for name in BASELINES if name != "sum-glove"])
def test_the_first_names_are_mostly_of_the_seeds_class(world, language_model, name):
    run_in(world, "evaluate", "--method", name, "--dimensions", 8, "--language-model", language_model)
    lines = (ranking_folder(world, name, "strict") / "predictions.jsonl").read_text().splitlines()
    samples = load(world.build / "release").test
    rankings = [json.loads(line)["ranking"] for line in lines]
    assert {len(set(ranking)) for ranking in rankings} == {140}
    of_class = [
        name[:5] == seeds[0][:5]
        for ranking, seeds in zip(rankings, samples["positive_seeds"], strict=True)
        for name in [name for name in ranking if name not in seeds][:10]
    ]
    assert np.mean(of_class) > 0.7


@pytest.mark.parametrize("name", BASELINES)
def test_a_ranking_depends_on_the_liked_seeds_alone(built_world, language_model, name, monkeypatch):
    ned = load(built_world.build / "release")
    parameters = RankParameters(dimensions=8, language_model=str(language_model))
    materials = materials_for(built_world, ned, name, parameters)
    rank, queries = materials.method.function(materials.method.rank), materials.queries(ned.validation)
    among_others = rank(materials, queries, 20)[-1]

    for answers in ("train", "validation", "test"):
        monkeypatch.setattr(type(ned), answers, property())
    monkeypatch.setitem(vars(ned), "entities", ned.entities[["name", "candidate_names"]])
    alone = replace(queries[-1], id="other", liked=queries[-1].liked[::-1], disliked=[])
    assert np.array_equal(rank(replace(materials), [alone], 20)[0], among_others)
