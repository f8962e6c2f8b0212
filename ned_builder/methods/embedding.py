"""`embed`: a vector for each name of the pool, from the contexts in the release."""

import hashlib
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from ned_builder import files
from ned_builder.errors import require_extra
from ned_builder.methods.embedding_time import long_run_notice
from ned_builder.methods.hub import find_config, read_config
from ned_builder.methods.pool import describe_pool, pool_names
from ned_builder.methods.stage import VECTORS, encoder_checksums, encoder_folder
from ned_builder.methods.storage import NAMES_FILE, VECTORS_FILE, write_vectors
from ned_builder.methods.vector_cache import VectorCache, content_keys
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.methods import EmbedParameters
from ned_builder.release.loading import load
from ned_builder.runner.build import build_stage
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers
lazy from ned_builder.methods.embedding_shards import Encoding, mean_vectors
lazy from ned_builder.methods.encoder import has_gpu, resolve_precision

# Bounds the memory and the temporary files. Sentences are shared within a round only.
ROUND_ENTITIES = 200_000


def embed(dataset: Dataset, parameters: EmbedParameters, workers: Workers) -> Summary:
    return build_stage(
        VECTORS, dataset, parameters, lambda folder: _embed(dataset, parameters, workers, folder / "vectors")
    )


def vectors_of(
    dataset: Dataset, parameters: EmbedParameters, contexts: pd.DataFrame, names: pd.Index, workers: Workers
) -> np.ndarray:
    """A vector for each name, from these contexts (name, text, start, end) instead of the release's."""
    embedder = _Embedder(dataset, parameters, workers)
    return np.vstack(list(embedder.cache.vectors(embedder.cached(contexts, names))))


def _embed(dataset: Dataset, parameters: EmbedParameters, workers: Workers, output: Path) -> Summary:
    embedder, ned = _Embedder(dataset, parameters, workers), load(dataset.build / "release")
    names, summary, keys = pool_names(ned, parameters.pool), embedder.summary, []
    for start in range(0, len(names), ROUND_ENTITIES):
        own = names[start : start + ROUND_ENTITIES]
        contexts = ned.read_contexts(own, parameters.contexts)
        keys.append(embedder.cached(contexts, own, rounds_left=(len(names) - start) / len(own)))
    cache = embedder.cache
    write_vectors(output / VECTORS_FILE, (len(names), cache.size), cache.vectors(np.concatenate(keys)))
    pd.DataFrame({"name": names}).to_parquet(output / NAMES_FILE, index=False)
    summary.read = +summary.read
    summary.wrote["vectors"] = len(names)
    summary.dropped["candidates outside the pool"] = len(ned.candidates) - len(names)
    summary.notes.append(
        f"{parameters.encoder} in {embedder.encoding.precision}, on {describe_pool(parameters.pool)}"
    )
    return summary


class _Embedder:
    def __init__(self, dataset: Dataset, parameters: EmbedParameters, workers: Workers) -> None:
        require_extra("model", "torch", "transformers")
        encoder = str(encoder_folder(dataset, parameters.encoder) or parameters.encoder)
        self.config = find_config(encoder)
        revision = "".join(encoder_checksums(dataset, parameters).values()) or self.config.parent.name
        self.encoding = Encoding(
            encoder, revision, resolve_precision(parameters.precision), parameters.margin
        )
        identity = files.fingerprint(VECTORS.version, revision, self.encoding.precision, parameters.margin)
        self.cache = VectorCache(dataset.build / "cache" / "vectors" / identity)
        self.workers, self.summary = workers, Summary()

    def cached(self, contexts: pd.DataFrame, names: pd.Index, rounds_left: float = 1) -> np.ndarray:
        """Encode the names that the cache lacks, and return every name's key."""
        contexts = self._one_for_each(contexts, names)
        keys = content_keys(contexts, len(names))
        is_new = ~np.isin(keys, self.cache.keys())
        self.summary.read["cached vectors"] += int((~is_new).sum())
        if not is_new.any():
            return keys
        contexts = contexts[is_new[contexts["entity"]]]
        notice = long_run_notice(round(len(contexts) * rounds_left), read_config(self.config), self.workers)
        if notice and not has_gpu():
            print(notice, file=sys.stderr)
        self.summary.read.update(contexts=len(contexts), sentences=contexts["text"].nunique())
        # Named by what is left to do, so a rerun finds the finished shards of this very work.
        part = hashlib.sha256(keys[is_new].tobytes()).hexdigest()[:16]
        scratch = self.cache.folder / ".unfinished" / part
        self.cache.add(part, keys[is_new], mean_vectors(contexts, self.encoding, scratch, self.workers))
        files.remove(scratch.parent)
        return keys

    def _one_for_each(self, contexts: pd.DataFrame, names: pd.Index) -> pd.DataFrame:
        """Number the entities, and make a name that has no context its own context."""
        bare = names.difference(contexts["name"].unique(), sort=False)
        self.summary.read["names with no context, encoded alone"] += len(bare)
        alone = pd.DataFrame({"name": bare, "text": bare, "start": 0, "end": bare.str.len()})
        contexts = pd.concat([contexts[alone.columns], alone], ignore_index=True)
        entity = names.get_indexer(pd.Index(contexts["name"]))
        return contexts.astype({"start": int, "end": int}).assign(entity=entity)
