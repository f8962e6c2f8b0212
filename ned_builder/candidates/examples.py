"""Sentences drawn from a corpus and tagged by the reference, for the fast extractor to learn from."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ned_builder.candidates.agreement import left_out_documents
from ned_builder.candidates.extractor import Extractor
from ned_builder.candidates.reference import load_reference
from ned_builder.candidates.stage import MENTIONS
from ned_builder.candidates.tags import TAGS, encode
from ned_builder.candidates.tokens import Tokens, tokenize
from ned_builder.corpus.stage import CORPUS
from ned_builder.errors import NedError
from ned_builder.files import atomic, files_under, fingerprint
from ned_builder.project.folder import Dataset
from ned_builder.runner.lock import locked
from ned_builder.runner.shards import Shard, run_shards
from ned_builder.runner.workers import Workers

MOST_TEST_SENTENCES = 5_000
TAG_BITS = (1 << np.arange(len(TAGS), dtype=np.uint16))[:, None]


@dataclass(frozen=True)
class Draw:
    """The sentences to tag in one file."""

    sentences: Path
    rows: np.ndarray
    left_out: np.ndarray
    pipeline: str
    target: Path

    def tag(self) -> None:
        texts = pq.read_table(self.sentences, columns=["text"])["text"].take(self.rows).combine_chunks()
        examples = as_examples(texts, load_reference(self.pipeline))
        with atomic(self.target) as temporary:
            pq.write_table(examples.append_column("left_out", pa.array(self.left_out)), temporary)


def as_examples(texts: pa.Array, extractor: Extractor) -> pa.Table:
    tokens = tokenize(texts)
    tags = (encode(extractor(tokens), tokens) * TAG_BITS).sum(axis=0, dtype=np.uint16)
    return pa.table({"text": texts, "tags": pa.ListArray.from_arrays(tokens.sentence_edges, tags)})


def tokens_and_tags(examples: pa.Table) -> tuple[Tokens, np.ndarray]:
    tags = pc.list_flatten(examples["tags"]).to_numpy()
    return tokenize(examples["text"].combine_chunks()), (tags & TAG_BITS) > 0


def tagged_examples(dataset: Dataset, pipeline: str, sentences: int, workers: Workers) -> pa.Table:
    """About so many sentences, and a few more that are `left_out`. They are kept, since spaCy is slow."""
    with locked(dataset.build):
        corpus = CORPUS.require(dataset).fingerprint
        folder = dataset.build / "examples" / fingerprint(corpus, MENTIONS.version, pipeline, sentences)
        draws = [draw for draw in _draws(dataset, pipeline, sentences, folder) if len(draw.rows)]
        shards = [Shard(draw.target.stem, draw, len(draw.rows)) for draw in draws]
        total = sum(shard.size for shard in shards)
        run_shards(Draw.tag, shards, folder, workers, description="Parsing", total=total, unit=" sentences")
        if all(draw.left_out.all() for draw in draws):
            raise NedError(
                f"The corpus of {dataset.name!r} has no sentence to train on. Ingest more documents."
            )
        return pa.concat_tables(pq.read_table(draw.target) for draw in draws)


def _draws(dataset: Dataset, pipeline: str, sentences: int, folder: Path) -> Iterator[Draw]:
    files, test_documents = (
        files_under(dataset.build / "corpus" / "sentences"),
        list(left_out_documents(dataset)),
    )
    left_out = [np.isin(pq.read_table(file, columns=["doc_id"])["doc_id"], test_documents) for file in files]
    tests, total = sum(map(np.count_nonzero, left_out)), sum(map(len, left_out))
    shares = min(sentences, MOST_TEST_SENTENCES) / max(tests, 1), sentences / max(total - tests, 1)
    random = np.random.default_rng(0)
    for file, is_test in zip(files, left_out, strict=True):
        rows = np.flatnonzero(random.random(len(is_test)) < np.where(is_test, *shares))
        yield Draw(file, rows, is_test[rows], pipeline, folder / file.name)
