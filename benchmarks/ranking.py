"""Time `evaluate` at the paper's size: 164 queries against 1.57 million generated vectors of size 768.

    python -m benchmarks.ranking [--candidates N] [--size N]

It needs 5 GB in the temporary folder. Scores mean nothing here: NegESE is trained for one step.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.generated_sheets import write_class
from benchmarks.timing import NED_BUILD, machine, measure
from ned_builder.candidates.stage import CANDIDATES, MENTIONS
from ned_builder.methods.pool import pool_names
from ned_builder.methods.search import BLOCK_ROWS, unit
from ned_builder.methods.stage import VECTORS
from ned_builder.methods.storage import NAMES_FILE, VECTORS_FILE, write_vectors
from ned_builder.project import tables
from ned_builder.project.folder import Dataset
from ned_builder.project.starter import init_project
from ned_builder.release.loading import load
from ned_builder.runner.build import build_stage
from ned_builder.runner.summary import Summary

CLASSES, MEMBERS = ("birds", "boats", "books", "towns"), 400
SETTINGS = """
[datasets.wiki]
sources = [{ path = "book.txt", licence = "public domain" }]
samples = { test_classes = 41, eval_samples_per_class = 1 }
"""
METHODS = ("sum", "minmax", "negese", "veto")


def generated_dataset(folder: Path, candidates: int, size: int) -> Dataset:
    """Real samples and a real release, of generated sheets and of names that no sentence mentions."""
    dataset = init_project(folder, empty=True, settings=SETTINGS).dataset()
    (folder / "book.txt").write_text("This is the whole corpus.\n")
    measure(*NED_BUILD, "-C", folder, "ingest")
    for name in CLASSES:
        write_class(dataset.project, name, MEMBERS)
    names = [f"{name.title()} {number}" for name in CLASSES for number in range(MEMBERS)]
    names += [f"Candidate {number}" for number in range(candidates - len(names))]

    def write_mentions(work: Path) -> Summary:
        (work / "mentions").mkdir()
        for file in (dataset.build / "corpus" / "sentences").iterdir():
            pq.write_table(tables.MENTIONS.empty_table(), work / "mentions" / file.name)
        return Summary()

    def write_candidates(work: Path) -> Summary:
        pq.write_table(pa.table([names, [11] * len(names)], tables.CANDIDATES), work / "candidates.parquet")
        return Summary(wrote=Counter(candidates=len(names)))

    def write_random_vectors(work: Path) -> Summary:
        pool, chance = pool_names(load(dataset.build / "release"), "all"), np.random.default_rng(0)
        blocks = (
            unit(chance.random((min(BLOCK_ROWS, len(pool) - start), size), np.float32) - 0.5)
            for start in range(0, len(pool), BLOCK_ROWS)
        )
        write_vectors(work / "vectors" / VECTORS_FILE, (len(pool), size), blocks)
        pd.DataFrame({"name": pool}).to_parquet(work / "vectors" / NAMES_FILE, index=False)
        return Summary()

    for stage, work in ((MENTIONS, write_mentions), (CANDIDATES, write_candidates)):
        build_stage(stage, dataset, stage.configured(dataset), work)
    for command in ("generate-samples", "release"):
        measure(*NED_BUILD, "-C", folder, command)
    build_stage(VECTORS, dataset, VECTORS.configured(dataset), write_random_vectors)
    return dataset


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--candidates", type=int, default=1_570_000)
    parser.add_argument("--size", type=int, default=768)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        dataset = generated_dataset(Path(scratch), arguments.candidates, arguments.size)
        ned_build = (*NED_BUILD, "-C", scratch)
        training = measure(*ned_build, "train", "--method", "negese,veto", "--steps", 1)
        print("| Method | Ranking alone | The whole `evaluate` command |\n|---|---|---|")
        for method in METHODS:
            cost = measure(*ned_build, "evaluate", "--method", method)
            result = json.loads((dataset.build / "results" / "strict.json").read_bytes())[method]
            print(f"| `{method}` | {result['seconds']:.1f} s | {cost} |", flush=True)
    print(
        f"\n{result['samples']} queries against {result['candidates']:,} vectors of size {arguments.size}, "
        f"on {machine()}. Before that, `train` encodes every candidate once for NegESE: {training}."
    )


if __name__ == "__main__":
    main()
