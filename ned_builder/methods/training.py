"""`train`: one checkpoint for each method, trained side by side on one thread each."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ned_builder import files
from ned_builder.errors import NedError, require_extra
from ned_builder.methods.interface import Materials
from ned_builder.methods.registry import QUICK, TRAINED, method_named
from ned_builder.methods.stage import DEFAULT_PROTOCOL, default_ranking, model_stage
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.methods import TrainParameters
from ned_builder.release.loading import load
from ned_builder.runner.build import build_stage
from ned_builder.runner.lock import locked
from ned_builder.runner.shards import Shard, run_shards
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers


@dataclass(frozen=True)
class _Task:
    dataset: Dataset
    name: str
    protocol: str
    parameters: TrainParameters
    model: Path


def train(
    dataset: Dataset,
    methods: Iterable[str] | None = None,
    protocol: str = DEFAULT_PROTOCOL,
    parameters: TrainParameters | None = None,
    *,
    workers: Workers,
) -> dict[str, Summary]:
    """Train the methods that are not up to date. With no `parameters`, each keeps its last ones."""
    names = list(dict.fromkeys(methods or (name for name in QUICK if name in TRAINED)))
    for name in names:
        require_extra("model", *method_named(name).modules)
        if name not in TRAINED:
            raise NedError(f"{name} needs no training. Run {dataset.command(f'evaluate --method {name}')}.")
    stages = {name: model_stage(name, protocol) for name in names}
    scratch = dataset.build / "unfinished" / "models"
    with locked(dataset.build):
        tasks = {}
        for name, stage in stages.items():
            chosen = parameters or stage.parameters(dataset)
            for earlier in stage.needs(chosen):
                earlier.require(dataset)
            folder = scratch / stage.fingerprint(stage.inputs(dataset, chosen), chosen)
            tasks[name] = _Task(dataset, name, protocol, chosen, folder)
        stale = [task for name, task in tasks.items() if stages[name].why_stale(dataset, task.parameters)]
        shards = [Shard(task.model.name, task) for task in stale]
        results = run_shards(
            _train, shards, scratch, workers, description="Training", total=len(stale), unit="model"
        )
        trained = {task.name: Summary.from_json(result) for task, result in zip(stale, results, strict=True)}

        def copy_in(name: str, folder: Path) -> Summary:
            shutil.copytree(tasks[name].model, folder / stages[name].outputs[0], dirs_exist_ok=True)
            return trained[name]

        summaries = {
            name: build_stage(stage, dataset, tasks[name].parameters, partial(copy_in, name))
            for name, stage in stages.items()
        }
        files.remove(scratch)
    return summaries


def _train(task: _Task) -> dict[str, object]:
    method, ned = method_named(task.name), load(task.dataset.build / "release", task.protocol)
    assert method.train
    materials = Materials(task.dataset, ned, method, default_ranking(task.dataset), task.model)
    return method.function(method.train)(materials, task.parameters).to_json()
