"""`evaluate`: rank a split with each method, score the rankings, and keep results/<protocol>.json."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from ned_builder import files
from ned_builder.errors import NedError, require_extra
from ned_builder.evaluation.gold import depth_needed, gold_of
from ned_builder.evaluation.scoring import evaluate, samples_to_score
from ned_builder.methods.cost import measured
from ned_builder.methods.interface import Materials
from ned_builder.methods.registry import ENCODER, METHODS, QUICK, method_named
from ned_builder.methods.stage import (
    DEFAULT_PROTOCOL,
    VECTORS,
    default_ranking,
    heeded_parameters,
    model_stage,
    ranking_stage,
)
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.methods import RankParameters
from ned_builder.release.loading import Release, load
from ned_builder.release.stage import RELEASE
from ned_builder.runner.build import build_stage
from ned_builder.runner.lock import locked
from ned_builder.runner.summary import Summary
from ned_builder.samples.stage import SAMPLES

PREDICTIONS_FILE = "predictions.jsonl"
SCORES_FILE = "scores.json"


@dataclass
class Evaluation:
    results: dict[str, dict[str, Any]] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    """Why a method was not scored, with the remedy."""
    file: Path | None = None


def evaluate_methods(
    dataset: Dataset,
    methods: Iterable[str] | None = None,
    protocol: str = DEFAULT_PROTOCOL,
    split: str = "test",
    parameters: RankParameters | None = None,
) -> Evaluation:
    """Score the methods that are not up to date. With none named, the quick ones that can run are scored."""
    evaluation, ready = Evaluation(), []
    with locked(dataset.build):
        RELEASE.require(dataset)
        ned = load(dataset.build / "release", protocol)
        samples_to_score(ned, split)
        parameters = parameters or default_ranking(dataset)
        for name in dict.fromkeys(methods or QUICK):
            try:
                require_inputs(dataset, name, protocol)
                ready.append(name)
            except NedError as error:
                if methods:
                    raise
                evaluation.skipped[name] = str(error)
        for name in ready:
            work = partial(_rank_and_score, dataset, ned, name, split, parameters)
            build_stage(ranking_stage(name, protocol, split), dataset, parameters, work)
            evaluation.results[name] = _scores(dataset, name, protocol, split)
            if split == "test":
                evaluation.file = _write_results(dataset, protocol)
    return evaluation


def require_inputs(dataset: Dataset, name: str, protocol: str) -> None:
    method = method_named(name)
    require_extra("model", *method.modules)
    if method.needs_corpus and SAMPLES.parameters(dataset).no_corpus:
        raise NedError(
            f"{name} reads the corpus, and this release was built with --no-corpus. "
            f"Run {dataset.command('generate-samples')} and {dataset.command('release')} without it."
        )
    for stage in ranking_stage(name, protocol).needs(default_ranking(dataset)):
        stage.require(dataset)


def materials_for(dataset: Dataset, ned: Release, name: str, parameters: RankParameters) -> Materials:
    model = dataset.build / model_stage(name, ned.protocol).outputs[0]
    return Materials(dataset, ned, method_named(name), parameters, model)


def ranking_folder(dataset: Dataset, name: str, protocol: str, split: str = "test") -> Path:
    return dataset.build / ranking_stage(name, protocol, split).outputs[0]


def _rank_and_score(
    dataset: Dataset, ned: Release, name: str, split: str, parameters: RankParameters, folder: Path
) -> Summary:
    samples, materials = ned.split(split), materials_for(dataset, ned, name, parameters)
    rank = materials.method.function(materials.method.rank)
    queries, depth = materials.queries(samples), depth_needed(gold_of(samples))
    with measured() as cost:
        rankings = rank(materials, queries, depth)
    predictions = {
        query.id: materials.names.take(rows).tolist() for query, rows in zip(queries, rankings, strict=True)
    }
    setting = parameters.model_dump(include=heeded_parameters(name)) | {"candidates": len(materials.names)}
    if materials.method.vectors == ENCODER:
        embedded = VECTORS.parameters(dataset)
        setting |= {"encoder": embedded.encoder, "contexts": embedded.contexts}
    if materials.method.train:
        setting["seed"] = model_stage(name, ned.protocol).parameters(dataset).seed

    output = folder / ranking_stage(name, ned.protocol, split).outputs[0]
    lines = (json.dumps({"sample_id": key, "ranking": names}) + "\n" for key, names in predictions.items())
    files.write_text(output / PREDICTIONS_FILE, "".join(lines))
    files.write_json(output / SCORES_FILE, evaluate(ned, predictions, split) | setting | cost)
    return Summary()


def _scores(dataset: Dataset, name: str, protocol: str, split: str) -> dict[str, Any]:
    return json.loads((ranking_folder(dataset, name, protocol, split) / SCORES_FILE).read_bytes())


def _write_results(dataset: Dataset, protocol: str) -> Path:
    """Rows from earlier calls stay as long as their release, vectors and model do."""
    results = {}
    for name in METHODS:
        stage = ranking_stage(name, protocol)
        if stage.stamp(dataset):
            try:
                stage.require(dataset)
            except NedError:
                continue
            results[name] = _scores(dataset, name, protocol, "test")
    path = dataset.build / "results" / f"{protocol}.json"
    files.write_json(path, results)
    return path
