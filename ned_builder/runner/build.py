"""Build a stage out of sight, and put its output in place only when it is whole."""

import shutil
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

from ned_builder import files
from ned_builder.project.folder import Dataset
from ned_builder.project.toml_files import Table
from ned_builder.runner.lock import locked
from ned_builder.runner.shards import RESULTS_FOLDER
from ned_builder.runner.stage import Stage, Stamp
from ned_builder.runner.summary import Summary

FINISHED_STAMP = ".stamp.json"


def build_stage[P: Table](
    stage: Stage[P], dataset: Dataset, parameters: P, work: Callable[[Path], Summary]
) -> Summary:
    """Call `work` unless the output is up to date.

    `work` writes the stage's outputs into the folder that it is given. That folder belongs to one
    fingerprint and outlives a failure, so a rerun finds its finished shards there.
    """
    with locked(dataset.build):
        for earlier in stage.needs(parameters):
            earlier.require(dataset)
        chosen = parameters.model_dump(mode="json")
        configured = stage.configured(dataset).model_dump(mode="json")
        stamp = stage.stamp(dataset)
        if stamp and stage.why_stale(dataset, parameters) is None:
            if (stamp.parameters, stamp.configured) != (chosen, configured):
                renewed = replace(stamp, parameters=chosen, configured=configured)
                files.write_json(stage.stamp_path(dataset), asdict(renewed))
            return replace(Summary.from_json(stamp.summary), up_to_date=True)

        inputs = stage.inputs(dataset, parameters)
        fingerprint = stage.fingerprint(inputs, parameters)
        folder = dataset.build / "unfinished" / stage.name / fingerprint
        if not (folder / FINISHED_STAMP).exists():
            folder.mkdir(parents=True, exist_ok=True)
            summary = work(folder).to_json()
            stamp = Stamp(
                fingerprint, stage.version, chosen, configured, inputs, stage.sizes(folder), summary
            )
            files.write_json(folder / FINISHED_STAMP, asdict(stamp))
        _publish(stage, dataset, folder)
        published = stage.stamp(dataset)
        assert published
        return Summary.from_json(published.summary)


def _publish[P: Table](stage: Stage[P], dataset: Dataset, folder: Path) -> None:
    """Every step can be repeated, so a rerun completes what a kill cut short."""
    for given_up in set(folder.parent.iterdir()) - {folder}:
        files.remove(given_up)
    files.remove(folder / RESULTS_FOLDER)
    for leftover in list(folder.rglob(files.TEMPORARY_FILES)):
        files.remove(leftover)
    stamp_path = stage.stamp_path(dataset)
    stamp_path.parent.mkdir(exist_ok=True)
    stamp_path.unlink(missing_ok=True)
    for output in stage.outputs:
        target = dataset.build / output
        target.parent.mkdir(parents=True, exist_ok=True)
        for leftover in list(target.parent.glob(f".{target.name}{files.TEMPORARY_FILES}")):
            shutil.rmtree(leftover)
        if (folder / output).exists():
            files.replace(folder / output, target)
    (folder / FINISHED_STAMP).replace(stamp_path)
    shutil.rmtree(folder.parent)
