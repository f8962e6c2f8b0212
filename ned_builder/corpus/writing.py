"""One shard, from pieces of input to Parquet. This is the function that workers run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from ned_builder.corpus import columns
from ned_builder.corpus.batch import Batch, Piece
from ned_builder.corpus.sentence_table import sentence_table
from ned_builder.files import atomic
from ned_builder.project.tables import DOCUMENTS, PAGES, REDIRECTS
from ned_builder.runner.collector import paused_collector

ROW_GROUP = 20_000
IDS_A_SHARD = 100_000_000
"""A shard's ids start at a multiple of this, so that no shard waits to learn how many came before."""


@dataclass(frozen=True)
class ShardTask:
    folder: Path
    number: int
    source: int
    pieces: Sequence[Piece]

    @property
    def name(self) -> str:
        return f"{self.number:06d}"


@paused_collector()
def write_shard(task: ShardTask) -> dict[str, Any]:
    batch = Batch()
    for piece in task.pieces:
        piece.read(batch)
    first_id = task.number * IDS_A_SHARD
    sentences, causes = sentence_table(batch.documents, first_id)
    documents = [
        {"doc_id": doc_id, "title": document.title, "source": task.source}
        for doc_id, document in enumerate(batch.documents, first_id)
    ]
    tables = {
        "documents": columns.table(DOCUMENTS, documents),
        "sentences": sentences,
        "redirects": columns.table(REDIRECTS, batch.redirects),
        "pages": columns.table(PAGES, batch.pages),
    }
    for name, table in tables.items():
        # The first shard writes even empty tables, so that every folder can be read.
        if table.num_rows or not task.number:
            with atomic(task.folder / name / f"{task.name}.parquet") as temporary:
                ids = [column for column in table.column_names if column.endswith("_id")]
                pq.write_table(table, temporary, ROW_GROUP, use_dictionary=False, write_statistics=ids)
    batch.summary.wrote.update(
        documents=len(batch.documents),
        sentences=sentences.num_rows,
        redirects=len(batch.redirects),
        infoboxes=sum(len(page["infoboxes"]) for page in batch.pages),
    )
    return {
        "summary": batch.summary.to_json(),
        "source": task.source,
        "damaged": sentences["damaged"].combine_chunks().true_count,
        "causes": dict(causes.most_common(100)),
        "newest_revision": batch.newest_revision,
    }
