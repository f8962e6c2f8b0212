"""Run the methods on a dataset, NegESE with each seed, and read their rankings back."""

import json
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ned_builder import files
from ned_builder.evaluation.gold import gold_of
from ned_builder.evaluation.predictions import read_predictions
from ned_builder.evaluation.scoring import score_samples
from ned_builder.methods.registry import TRAINED
from ned_builder.methods.stage import default_ranking, model_stage
from ned_builder.methods.testing import PREDICTIONS_FILE, SCORES_FILE, evaluate_methods, ranking_folder
from ned_builder.methods.training import train
from ned_builder.project.folder import Dataset
from ned_builder.release.loading import Release
from ned_builder.runner.workers import Workers

SEEDS = (0, 1, 2)
# Of the other trained methods, every seed gives the same model.
SEEDED = ("negese", "negese-no-neg")
INTRUSION_COSTS = (0, 1, 2, 3, 4)
TOP = 20
KINDS = ("in P", "in N", "rest of the class", "other classes", "in no sheet")


@dataclass(frozen=True)
class Runs:
    """A method's rankings of one test split, in a folder for each seed."""

    ned: Release
    folders: list[Path]

    @cached_property
    def summaries(self) -> list[dict[str, Any]]:
        return [json.loads((folder / SCORES_FILE).read_bytes()) for folder in self.folders]

    @cached_property
    def rankings(self) -> list[dict[str, list[str]]]:
        return [read_predictions(folder / PREDICTIONS_FILE) for folder in self.folders]

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each sample's scores, averaged over the seeds."""
        return sum(score_samples(self.ned, rankings)[0] for rankings in self.rankings) / len(self.folders)

    def top_names(self) -> list[float]:
        """How many of the top judged names are of each of KINDS, for the mean sample with a dislike."""
        classes = self.ned.entities.groupby("name")["coarse_class"].agg(set).to_dict()
        counts, lists = Counter[str](), 0
        for gold, coarse_class in zip(gold_of(self.ned.test), self.ned.test["coarse_class"], strict=True):
            for rankings in self.rankings if gold.disliked else ():
                lists += 1
                for name in [name for name in rankings[gold.sample_id] if name not in gold.ignored][:TOP]:
                    own = classes.get(name, ())
                    fits = (name in gold.liked, name in gold.disliked, coarse_class in own, bool(own), True)
                    counts[KINDS[fits.index(True)]] += 1
        return [counts[kind] / lists for kind in KINDS]


def run_methods(dataset: Dataset, ned: Release, names: Sequence[str], workers: Workers) -> dict[str, Runs]:
    once = [name for name in names if name not in SEEDED]
    trained = [name for name in once if name in TRAINED]
    train(dataset, trained, ned.protocol, dataset.settings.train, workers=workers)
    evaluate_methods(dataset, once, ned.protocol)
    folders = {name: [ranking_folder(dataset, name, ned.protocol)] for name in once}
    by_seed = [_run_seed(dataset, ned.protocol, seed, workers) for seed in SEEDS]
    folders |= {name: [folder / name for folder in by_seed] for name in SEEDED}
    return {name: Runs(ned, folders[name]) for name in names}


def veto_on_validation(dataset: Dataset) -> dict[int, dict[str, Any]]:
    """The scores under `strict` for each of INTRUSION_COSTS."""
    found = {}
    for cost in INTRUSION_COSTS:
        parameters = default_ranking(dataset).changed(intrusion_cost=cost)
        found[cost] = evaluate_methods(dataset, ["veto"], "strict", "validation", parameters).results["veto"]
    return found


def _run_seed(dataset: Dataset, protocol: str, seed: int, workers: Workers) -> Path:
    """A seed's checkpoints replace the last one's, so its rankings are copied aside for a rerun to find."""
    parameters, stages = dataset.settings.train.changed(seed=seed), [model_stage(n, protocol) for n in SEEDED]
    made_from = [stage.fingerprint(stage.inputs(dataset, parameters), parameters) for stage in stages]
    kept = dataset.build / "cache" / "seeds" / files.fingerprint(*made_from)
    if not kept.exists():
        train(dataset, SEEDED, protocol, parameters, workers=workers)
        evaluate_methods(dataset, SEEDED, protocol)
        with files.atomic(kept) as temporary:
            for name in SEEDED:
                shutil.copytree(ranking_folder(dataset, name, protocol), temporary / name)
    return kept
