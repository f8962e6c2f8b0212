"""Encode contexts in shards of sentences. A sentence is encoded once, for every entity that it serves."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from ned_builder.files import atomic
from ned_builder.methods.encoder import Encoder, has_gpu
from ned_builder.methods.hub import is_on_this_machine
from ned_builder.methods.search import unit
from ned_builder.runner.shards import Shard, run_shards
from ned_builder.runner.workers import Workers

SHARD_SENTENCES = 1000


@dataclass(frozen=True)
class Encoding:
    """All that decides a context's vector. `revision` is the hub's commit, or a folder's checksum."""

    encoder: str
    revision: str
    precision: str
    margin: int


@dataclass(frozen=True)
class _Task:
    encoding: Encoding
    texts: list[str]
    mentions: np.ndarray
    entities: np.ndarray
    shares: np.ndarray
    output: Path


def mean_vectors(contexts: pd.DataFrame, encoding: Encoding, scratch: Path, workers: Workers) -> np.ndarray:
    """The normalised mean of each entity's contexts, in the order of the `entity` column's values."""
    if not is_on_this_machine(encoding.encoder):
        _encoder(encoding)  # One download, not one in each worker.
    if has_gpu() and not workers.scheduler:
        workers = Workers(1)
    entity = np.unique(contexts["entity"], return_inverse=True)[1]
    shards = _shards(contexts, entity, encoding, scratch)
    try:
        outputs = run_shards(
            _encode, shards, scratch, workers, description="Embedding", total=len(contexts), unit="context"
        )
    finally:
        _encoder.cache_clear()
    means = None
    for output in outputs:
        with np.load(scratch / output) as part:
            sums = part["sums"]
            means = np.zeros((entity.max() + 1, sums.shape[1]), np.float32) if means is None else means
            means[part["entities"]] += sums
    assert means is not None
    return unit(means)


def _shards(
    contexts: pd.DataFrame, entity: np.ndarray, encoding: Encoding, scratch: Path
) -> Iterator[Shard[_Task]]:
    sentence, texts = pd.factorize(contexts["text"])
    mentions = np.column_stack([sentence % SHARD_SENTENCES, contexts["start"], contexts["end"]])
    shares = (1 / np.bincount(entity))[entity].astype(np.float32)
    order = np.argsort(sentence, kind="stable")
    starts = range(0, len(texts), SHARD_SENTENCES)
    for start, rows in zip(
        starts, np.split(order, np.searchsorted(sentence[order], starts[1:])), strict=True
    ):
        own = texts[start : start + SHARD_SENTENCES].tolist()
        task = _Task(encoding, own, mentions[rows], entity[rows], shares[rows], scratch / f"{start}.npz")
        yield Shard(str(start), task, len(rows))


def _encode(task: _Task) -> str:
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    torch.set_num_threads(1)
    vectors = _encoder(task.encoding).encode(task.texts, task.mentions, task.encoding.margin)
    entities, places = np.unique(task.entities, return_inverse=True)
    sums = torch.zeros(len(entities), vectors.shape[1])
    sums.index_add_(0, torch.from_numpy(places), torch.from_numpy(vectors * task.shares[:, None]))
    with atomic(task.output) as temporary, temporary.open("wb") as file:
        np.savez(file, entities=entities, sums=sums.half().numpy())
    return task.output.name


@lru_cache(maxsize=1)
def _encoder(encoding: Encoding) -> Encoder:
    return Encoder(encoding.encoder, encoding.precision)
