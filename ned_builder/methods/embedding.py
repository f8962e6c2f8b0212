"""`embed`: a vector for each name of the pool, from the contexts in the release."""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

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
from ned_builder.release.loading import Release, load
from ned_builder.runner.build import build_stage
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers

if TYPE_CHECKING:
    from ned_builder.methods.embedding_shards import Encoding

# Bounds the memory and the temporary files. Sentences are shared within a round only.
ROUND_ENTITIES = 200_000


def embed(
    dataset: Dataset,
    parameters: EmbedParameters,
    workers: Workers,
    notify: Callable[[str], object] = lambda notice: print(notice, file=sys.stderr),
) -> Summary:
    def work(folder: Path) -> Summary:
        require_extra("model", "torch", "transformers")
        encoder = str(encoder_folder(dataset, parameters.encoder) or parameters.encoder)
        config = find_config(encoder)
        # PyTorch takes seconds to load, so it waits until the encoder is known to be there.
        from ned_builder.methods.embedding_shards import Encoding
        from ned_builder.methods.encoder import has_gpu, resolve_precision

        revision = "".join(encoder_checksums(dataset, parameters).values()) or config.parent.name
        encoding = Encoding(encoder, revision, resolve_precision(parameters.precision), parameters.margin)
        identity = files.fingerprint(VECTORS.version, revision, encoding.precision, encoding.margin)
        cache = VectorCache(dataset.build / "cache" / "vectors" / identity)
        ned = load(dataset.build / "release")
        names = pool_names(ned, parameters.pool)

        def announce(contexts: int) -> None:
            if not has_gpu() and (notice := long_run_notice(contexts, read_config(config), workers)):
                notify(notice)

        summary = _fill(
            folder / "vectors", ned, names, parameters.contexts, cache, encoding, workers, announce
        )
        summary.dropped["candidates outside the pool"] = len(ned.candidates) - len(names)
        summary.notes.append(
            f"{parameters.encoder} in {encoding.precision}, on {describe_pool(parameters.pool)}"
        )
        return summary

    return build_stage(VECTORS, dataset, parameters, work)


def _fill(
    output: Path,
    ned: Release,
    names: pd.Index,
    limit: int,
    cache: VectorCache,
    encoding: "Encoding",
    workers: Workers,
    announce: Callable[[int], None],
) -> Summary:
    from ned_builder.methods.embedding_shards import mean_vectors

    summary, all_keys = Summary(), []
    for start in range(0, len(names), ROUND_ENTITIES):
        own = names[start : start + ROUND_ENTITIES]
        contexts = _contexts(ned, own, limit, summary)
        keys = content_keys(contexts, len(own))
        all_keys.append(keys)
        is_new = ~np.isin(keys, cache.keys())
        summary.read["cached vectors"] += int((~is_new).sum())
        if not is_new.any():
            continue
        contexts = contexts[is_new[contexts["entity"]]]
        if not summary.read["contexts"]:
            announce(len(contexts) * (len(names) - start) // len(own))
        summary.read.update(contexts=len(contexts), sentences=contexts["text"].nunique())
        # Named by what is left to do, so a rerun finds the finished shards of this very work.
        part = hashlib.sha256(keys[is_new].tobytes()).hexdigest()[:16]
        scratch = output.parent / ".rounds" / part
        cache.add(part, keys[is_new], mean_vectors(contexts, encoding, scratch, workers))
        files.remove(scratch.parent)

    write_vectors(output / VECTORS_FILE, (len(names), cache.size), cache.vectors(np.concatenate(all_keys)))
    pd.DataFrame({"name": names}).to_parquet(output / NAMES_FILE, index=False)
    summary.read = +summary.read
    summary.wrote["vectors"] = len(names)
    return summary


def _contexts(ned: Release, names: pd.Index, limit: int, summary: Summary) -> pd.DataFrame:
    """entity (a position in `names`), text, start and end. A name with no context is its own context."""
    found = ned.read_contexts(names, limit)
    bare = names.difference(found["name"].unique(), sort=False)
    summary.read["names with no context, encoded alone"] += len(bare)
    alone = pd.DataFrame({"name": bare, "text": bare, "start": 0, "end": bare.str.len()})
    contexts = pd.concat([found[alone.columns], alone], ignore_index=True)
    return contexts.astype({"start": int, "end": int}).assign(entity=names.get_indexer(contexts["name"]))
