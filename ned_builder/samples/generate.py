"""The `generate-samples` stage."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from ned_builder.candidates.matching import CandidateIndex
from ned_builder.errors import NedError
from ned_builder.files import atomic, write_json
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.project.tables import PROTOCOLS, SPLITS
from ned_builder.runner.build import build_stage
from ned_builder.runner.shards import Shard, run_shards
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers
from ned_builder.samples.catalogue import catalogue
from ned_builder.samples.entities import match_entities
from ned_builder.samples.protocols import Tally, protocol_batches
from ned_builder.samples.rows import ENCODED_SAMPLES
from ned_builder.samples.stage import SAMPLES
from ned_builder.sheets.members import CoarseClass, load_classes


@dataclass(frozen=True)
class ProtocolTask:
    classes: Sequence[CoarseClass]
    protocol: str
    parameters: SampleParameters
    folder: Path


def generate_samples(dataset: Dataset, parameters: SampleParameters, workers: Workers) -> Summary:
    return build_stage(
        SAMPLES, dataset, parameters, lambda folder: _write(dataset, parameters, workers, folder)
    )


def _write(dataset: Dataset, parameters: SampleParameters, workers: Workers, staging: Path) -> Summary:
    folder, listed = staging / "samples", load_classes(dataset)
    if not listed:
        raise NedError(
            f"The dataset {dataset.name} has no class. Add one with {dataset.command('sheets new NAME')}."
        )
    entities = match_entities(listed, None if parameters.no_corpus else CandidateIndex.read(dataset))
    members = sum(len(coarse.members) for coarse in listed)
    summary = Summary(
        read=Counter({"sheets": len(listed), "members": members}),
        wrote=Counter({"entities": len(entities.table)}),
        dropped=Counter({"members that are not candidates": members - len(entities.table)}),
    )
    shards = [
        Shard(name, ProtocolTask(entities.classes, name, parameters, folder / name)) for name in PROTOCOLS
    ]
    results = run_shards(
        write_protocol, shards, staging, workers, description="samples", total=len(shards), unit="protocol"
    )
    tallies = {protocol: Tally(**result) for protocol, result in zip(PROTOCOLS, results, strict=True)}
    for protocol, tally in tallies.items():
        _add_tally(summary, protocol, tally, parameters)
    if not any(tally.samples for tally in tallies.values()):
        raise NedError(_nothing_left(dataset, summary, parameters))
    with atomic(folder / "entities.parquet") as temporary:
        pq.write_table(entities.table, temporary, compression="zstd")
    write_json(folder / "classes.json", catalogue(listed))
    return summary


def write_protocol(task: ProtocolTask) -> dict[str, Any]:
    tally = Tally()
    with ExitStack() as stack:
        writers = {}
        for split in SPLITS:
            path = stack.enter_context(atomic(task.folder / f"{split}.parquet"))
            # Without the Arrow schema in the file, readers see the encoded names as plain strings.
            writer = pq.ParquetWriter(
                path, ENCODED_SAMPLES, compression="zstd", store_schema=False, write_statistics=False
            )
            writers[split] = stack.enter_context(writer)
        for split, batch in protocol_batches(task.classes, task.protocol, task.parameters, tally):
            writers[split].write_table(batch)
    return vars(tally)


def _add_tally(summary: Summary, protocol: str, tally: Tally, parameters: SampleParameters) -> None:
    summary.wrote[f"{protocol} classes"] = sum(tally.classes.values())
    summary.wrote[f"{protocol} samples"] = sum(tally.samples.values())
    summary.dropped.update({f"classes with {why}": count for why, count in tally.dropped.items()})
    sizes = (
        f"{s} {tally.samples.get(s, 0):,} samples of {tally.classes.get(s, 0):,} classes" for s in SPLITS
    )
    summary.notes.append(f"{protocol}: {'; '.join(sizes)}")
    if tally.samples and tally.without_samples:
        summary.notes.append(f"{protocol}: no samples from {', '.join(tally.without_samples)}")
    if protocol == "strict" and not tally.samples.get("test") and parameters.test_classes:
        summary.notes.append(
            f"strict has no test split: a class needs {parameters.min_positives} positives among the "
            "held-out 40% of a sheet. Add members, or lower --min-positives."
        )


def _nothing_left(dataset: Dataset, summary: Summary, parameters: SampleParameters) -> str:
    kept, listed = summary.wrote["entities"], summary.read["members"]
    lines = [
        f"No semantic class is left: {kept:,} of {listed:,} members are in the dataset, "
        f"and a class needs {parameters.min_positives} in P.",
        *(f"  dropped {count:,} {why}" for why, count in summary.dropped.most_common() if count),
        "Add members and fill more cells, or lower --min-positives and --positive-seeds.",
    ]
    if kept < listed:
        recount = dataset.command("extract-candidates --min-frequency N")
        lines.append(f"To keep more members, run {recount} with a lower N, or pass --no-corpus.")
    return "\n".join(lines)
