"""Time the baselines and the participation task, and the mode `sum` beside gensim's own search."""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.timing import NED_BUILD, machine, measure
from ned_builder.methods.combinations import combined_rows
from ned_builder.methods.registry import CORPUS_VECTORS
from ned_builder.project.tables import PROTOCOLS

BASELINES = ("setexpan", "case", "cgexpan", "implicit-network", *(f"sum-{kind}" for kind in CORPUS_VECTORS))
ENTITIES, DIMENSIONS, QUERIES, SEEDS = 50_000, 100, 5_000, 3
GENSIM_SEARCH = """
import json, sys, time, numpy
from gensim.models import KeyedVectors
vectors, seed_sets = numpy.load(sys.argv[1]), json.load(sys.stdin)
peer = KeyedVectors(vectors.shape[1])
peer.add_vectors(list(range(len(vectors))), vectors)
start = time.perf_counter()
answers = [peer.most_similar(seeds, topn=1)[0][0] for seeds in seed_sets]
print(json.dumps([time.perf_counter() - start, answers]))
"""


def time_commands(project: Path, dataset: str) -> None:
    """Work on a copy with no cache. A command's second run finds the features that the first one made."""
    print("| `evaluate` | First run | With cached features |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        made = shutil.ignore_patterns("cache", "ranking-*", "participation.json")
        copy = shutil.copytree(project, Path(scratch, "project"), ignore=made)
        evaluate = (*NED_BUILD, "-C", copy, "-d", dataset, "evaluate")
        for name in BASELINES:
            costs = [measure(*evaluate, "--method", name, "--protocol", protocol) for protocol in PROTOCOLS]
            print(f"| `--method {name}` | {costs[0]} | {costs[1]} |", flush=True)
        print(f"| `--task participation` | {measure(*evaluate, '--task', 'participation')} | |")


def time_search(gensim_python: Path) -> None:
    chance = np.random.default_rng(0)
    vectors = chance.standard_normal((ENTITIES, DIMENSIONS), np.float32)
    seed_sets = [chance.choice(ENTITIES, SEEDS, replace=False).tolist() for _ in range(QUERIES)]
    with tempfile.TemporaryDirectory() as scratch:
        np.save(file := Path(scratch, "vectors.npy"), vectors)
        search = (gensim_python, "-c", GENSIM_SEARCH, file)
        theirs, answers = json.loads(subprocess.check_output(search, input=json.dumps(seed_sets).encode()))

    start = time.perf_counter()
    rankings = combined_rows("sum", vectors, seed_sets, SEEDS + 1)
    ours = time.perf_counter() - start
    same = sum(
        next(row for row in ranking if row not in seeds) == answer
        for seeds, ranking, answer in zip(seed_sets, rankings, answers, strict=True)
    )
    print(
        f"\n{QUERIES:,} queries on {ENTITIES:,} generated vectors: `sum` {ours:.2f} s, "
        f"gensim's `most_similar` {theirs:.2f} s ({theirs / ours:.1f}x), with {same:,} equal answers."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, nargs="?", help="a project folder in which `embed` has run")
    parser.add_argument("--dataset", default="wiki")
    parser.add_argument("--gensim-python", type=Path, help="a Python with gensim, which needs 3.13 or older")
    arguments = parser.parse_args()
    print(f"{machine()}.\n")
    if arguments.project:
        time_commands(arguments.project, arguments.dataset)
    if arguments.gensim_python:
        time_search(arguments.gensim_python)


if __name__ == "__main__":
    main()
