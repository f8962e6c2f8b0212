"""Time `embed` beside a plain fp32 loop over the same contexts, and score the vectors of each.

    python -m benchmarks.embed PROJECT [-d DATASET] [--encoder NAME] [--pool N] [--contexts N]

The dataset must be built up to its release, and is left as it is. Each side has one thread.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_limits

from benchmarks.timing import machine
from ned_builder.evaluation.gold import depth_needed, gold_of
from ned_builder.evaluation.scoring import evaluate
from ned_builder.methods.embedding import vectors_of
from ned_builder.methods.encoder import load_pretrained, resolve_precision
from ned_builder.methods.interface import Materials
from ned_builder.methods.pool import describe_pool, pool_names
from ned_builder.methods.registry import METHODS
from ned_builder.methods.search import unit
from ned_builder.project.folder import DEFAULT_DATASET, Dataset, Project
from ned_builder.project.parameters.methods import RankParameters, TrainParameters
from ned_builder.release.loading import Release, load
from ned_builder.runner.workers import Workers

BATCH = 32
SEEDS_BY_METHOD = {"sum": 1, "negese": 3, "veto": 1}


def plain_vectors(encoder: str, contexts: pd.DataFrame, names: pd.Index) -> np.ndarray:
    """The paper's recipe: each context's whole sentence in fp32, in batches of like length."""
    tokenizer, model = load_pretrained(encoder, "AutoTokenizer"), load_pretrained(encoder, "AutoModel")
    model = model.float().eval()
    pieces = tokenizer(contexts["text"].tolist(), truncation=True, return_length=True)["length"]
    contexts = contexts.iloc[np.argsort(pieces)]
    sums = np.zeros((len(names), model.config.hidden_size), np.float32)
    for first in range(0, len(contexts), BATCH):
        batch = contexts[first : first + BATCH]
        inputs = tokenizer(
            batch["text"].tolist(),
            padding=True,
            truncation=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        starts, ends = inputs.pop("offset_mapping").numpy().transpose(2, 0, 1)
        own = (starts < batch[["end"]].to_numpy()) & (ends > batch[["start"]].to_numpy())
        with torch.inference_mode():
            states = model(**inputs).last_hidden_state.numpy()
        means = (states * own[..., None]).sum(1) / np.maximum(own.sum(1, keepdims=True), 1)
        np.add.at(sums, names.get_indexer(batch["name"]), means)
    return unit(sums)


@dataclass(frozen=True)
class _WithVectors(Materials):
    given: np.ndarray

    @property
    def vectors(self) -> np.ndarray:
        return self.given


def map_at_10(dataset: Dataset, ned: Release, pool: RankParameters, vectors: np.ndarray, name: str) -> float:
    method, scores = METHODS[name], []
    for seed in range(SEEDS_BY_METHOD[name]):
        materials = _WithVectors(dataset, ned, method, pool, dataset.build / name, vectors)
        if method.train:
            method.function(method.train)(materials, TrainParameters(seed=seed))
        queries = materials.queries(ned.test)
        rankings = method.function(method.rank)(materials, queries, depth_needed(gold_of(ned.test)))
        named = [materials.names.take(rows).tolist() for rows in rankings]
        scores.append(evaluate(ned, dict(zip(ned.test.sample_id, named, strict=True)))["map@10"])
    return float(np.mean(scores))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("-d", "--dataset", default=DEFAULT_DATASET)
    for option in ("--encoder", "--pool", "--contexts", "--margin", "--precision"):
        parser.add_argument(option)
    parser.add_argument("--no-scores", action="store_true", help="only time the two sides")
    options = vars(parser.parse_args())
    methods = [] if options.pop("no_scores") else list(SEEDS_BY_METHOD)
    dataset = Project.open(options.pop("project")).dataset(options.pop("dataset"))
    chosen, ned = dataset.settings.embed.changed(**options), load(dataset.build / "release")
    names = pool_names(ned, chosen.pool)
    contexts = ned.read_contexts(names, chosen.contexts)
    threadpool_limits(1)
    torch.set_num_threads(1)
    load_pretrained(chosen.encoder, "AutoModel")  # Neither side pays for imports or a download.

    print("| Vectors | Time | Contexts a second |" + "".join(f" `{name}` |" for name in methods))
    print("|---" * (3 + len(methods)) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        uncached = replace(dataset, project=replace(dataset.project, root=Path(scratch)))
        sides: dict[str, Callable[[], np.ndarray]] = {
            "`embed`": lambda: vectors_of(uncached, chosen, contexts, names, Workers(1)),
            "Plain loop": lambda: plain_vectors(chosen.encoder, contexts, names),
        }
        for label, make in sides.items():
            start, cpu_start = time.perf_counter(), _cpu_seconds()
            vectors = make().astype(np.float16)
            seconds, cpu = time.perf_counter() - start, _cpu_seconds() - cpu_start
            pool = RankParameters(pool=chosen.pool)
            scores = [f"{map_at_10(uncached, ned, pool, vectors, name):.1f}" for name in methods]
            cells = [label, f"{seconds:.1f} s ({cpu:.1f} CPU s)", f"{len(contexts) / seconds:,.0f}", *scores]
            print(f"| {' | '.join(cells)} |", flush=True)
    print(
        f"\n{len(contexts):,} contexts of {len(names):,} names ({describe_pool(chosen.pool)}), at most "
        f"{chosen.contexts} each; {chosen.encoder}, with `embed` in {resolve_precision(chosen.precision)}; "
        f"{machine()}. Scores are MAP@10 on the `strict` test split, NegESE's over three seeds."
    )


def _cpu_seconds() -> float:
    """Of this process, and of its workers once they have ended."""
    return sum(os.times()[:4])


if __name__ == "__main__":
    main()
