"""What a worker does with one file of sentences, in each of the two passes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import feather

from ned_builder.candidates.extractor import Extractor
from ned_builder.candidates.fast import FastExtractor
from ned_builder.candidates.gazetteer import Gazetteer
from ned_builder.candidates.mentions import TOO_LONG, written_mentions
from ned_builder.candidates.spelling import respell, usage_of
from ned_builder.candidates.tokens import tokenize
from ned_builder.candidates.weights import Weights
from ned_builder.files import atomic
from ned_builder.runner.summary import Summary
lazy from ned_builder.candidates.reference import load_reference

SENTENCES_A_BATCH = 40_000
"""Most shards are one batch, so that the work on each distinct word is done once."""
FRAGMENTS = "fragments of longer names"


@dataclass(frozen=True)
class Job:
    """What all shards share. `pipeline` is None for the fast extractor."""

    corpus: Path
    folder: Path
    weights: Path
    pipeline: str | None
    plain_chunks: bool

    @property
    def scratch(self) -> Path:
        """What the passes hand to each other. It goes when the stage is published."""
        return self.folder / "scratch"

    @property
    def gazetteer(self) -> Path:
        return self.scratch / "gazetteer.npy"

    @property
    def verdicts(self) -> Path:
        return self.scratch / "verdicts.arrow"

    def written(self, shard: str) -> Path:
        return self.scratch / "written" / f"{shard}.arrow"

    def usage(self, shard: str) -> Path:
        return self.scratch / "usage" / shard

    def extractor(self) -> Extractor:
        if self.pipeline is None:
            return FastExtractor(Weights.read(self.weights))
        return load_reference(self.pipeline)

    def find_mentions(self, shard: str) -> dict[str, Any]:
        extractor, summary = self.extractor(), Summary()
        gazetteer = None if self.plain_chunks else Gazetteer.read(self.gazetteer)
        with pq.ParquetFile(self.corpus / "sentences" / shard) as file:
            sentences = file.read(["sentence_id", "text"], use_threads=False)
        tables = []
        for start in range(0, max(len(sentences), 1), SENTENCES_A_BATCH):
            batch = sentences.slice(start, SENTENCES_A_BATCH)
            tokens = tokenize(batch["text"].combine_chunks())
            written = written_mentions(tokens, extractor(tokens), gazetteer)
            ids = pc.take(batch["sentence_id"], written.table["sentence"])
            tables.append(written.table.set_column(0, "sentence_id", ids))
            summary.read.update(sentences=len(batch), tokens=len(tokens))
            summary.dropped[TOO_LONG] += written.too_long
        mentions, usage = usage_of(pa.concat_tables(tables))
        with atomic(self.written(shard)) as temporary:
            feather.write_feather(mentions, temporary)
        with atomic(self.usage(shard)) as temporary:
            pq.write_table(usage, temporary, use_dictionary=False, write_statistics=False)
        return summary.to_json()

    def name_mentions(self, shard: str) -> dict[str, Any]:
        written = feather.read_table(self.written(shard), use_threads=False)
        with pq.ParquetFile(self.usage(shard)) as file:
            names = file.read(["name"], use_threads=False)["name"].combine_chunks()
        mentions = respell(written, names, feather.read_table(self.verdicts, memory_map=True))
        with atomic(self.folder / "mentions" / shard) as temporary:
            pq.write_table(
                mentions,
                temporary,
                use_dictionary=False,
                column_encoding={"sentence_id": "DELTA_BINARY_PACKED"},
                write_statistics=["sentence_id"],
            )
        summary = Summary()
        summary.wrote["mentions"] = len(mentions)
        summary.dropped[FRAGMENTS] = len(written) - len(mentions)
        return summary.to_json()
