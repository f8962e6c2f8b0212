"""One shard, from pieces of input to Parquet. This is the function that workers run."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ned_builder.corpus.batch import Batch, Document, Piece
from ned_builder.corpus.sentences import line_spans, sentence_spans
from ned_builder.files import atomic
from ned_builder.project.tables import DOCUMENTS, LINK, PAGES, REDIRECTS, SENTENCES

IDS_A_SHARD = 100_000_000
"""A shard's ids start at a multiple of this, so that no shard waits to learn how many came before."""
_WORD = re.compile(r"[^\W_]")


@dataclass(frozen=True)
class ShardTask:
    folder: Path
    number: int
    source: int
    pieces: Sequence[Piece]

    @property
    def name(self) -> str:
        return f"{self.number:06d}"


def write_shard(task: ShardTask) -> dict[str, Any]:
    batch = Batch()
    for piece in task.pieces:
        piece.read(batch)
    first_id = task.number * IDS_A_SHARD
    sentences, causes = _sentence_table(batch.documents, first_id)
    documents = {
        "doc_id": first_id + np.arange(len(batch.documents)),
        "title": [document.title for document in batch.documents],
        "source": np.full(len(batch.documents), task.source),
    }
    tables = {
        "documents": pa.table(documents, DOCUMENTS),
        "sentences": sentences,
        "redirects": pa.Table.from_pylist(batch.redirects, REDIRECTS),
        "pages": pa.Table.from_pylist(batch.pages, PAGES),
    }
    for name, table in tables.items():
        # The first shard writes even empty tables, so that every folder can be read.
        if table.num_rows or not task.number:
            with atomic(task.folder / name / f"{task.name}.parquet") as temporary:
                pq.write_table(table, temporary, use_dictionary=False, row_group_size=20_000)
    batch.summary.wrote.update(
        documents=len(batch.documents),
        sentences=sentences.num_rows,
        redirects=len(batch.redirects),
        infoboxes=sum(len(page["infoboxes"]) for page in batch.pages),
    )
    return {
        "summary": batch.summary.to_json(),
        "source": task.source,
        "damaged": sum(sentences["damaged"].to_numpy().tolist()),
        "causes": dict(causes.most_common(100)),
        "newest_revision": batch.newest_revision,
    }


def _sentence_table(documents: Sequence[Document], first_id: int) -> tuple[pa.Table, Counter[str]]:
    """Also returns how many sentences each cause damaged."""
    texts: list[str] = []
    spans: list[tuple[int, int]] = []
    counts = []
    for document in documents:
        text = document.prose.text
        found = (line_spans if document.is_split else sentence_spans)(document.prose)
        found = [span for span in found if _WORD.search(text, *span)]
        texts += [text[start:end] for start, end in found]
        spans += found
        counts.append(len(found))

    # Offsets count from the start of the shard, as if its documents were one text.
    proses = [document.prose for document in documents]
    bases = np.cumsum([0, *(len(prose.text) + 1 for prose in proses)])[:-1]
    offsets = _numbers(spans).reshape(-1, 2) + np.repeat(bases, counts)[:, None]
    starts, ends = offsets[:, 0], offsets[:, 1]

    link_bases = np.repeat(bases, [len(prose.starts) for prose in proses])
    link_starts = _numbers([prose.starts for prose in proses]) + link_bases
    link_ends = _numbers([prose.ends for prose in proses]) + link_bases
    targets = pa.array(list(chain.from_iterable(prose.targets for prose in proses)), pa.string())
    owners, inside = _owners(starts, ends, link_starts, link_ends)
    has_target = np.diff(np.frombuffer(targets.buffers()[1], np.int32)[: len(targets) + 1]) > 0
    kept = inside & (link_starts < link_ends) & has_target
    owners = owners[kept]
    within = [(edges[kept] - starts[owners]).astype(np.int32) for edges in (link_starts, link_ends)]
    links = pa.StructArray.from_arrays([*within, targets.filter(kept)], fields=list(LINK))

    holes = [
        (base + place, cause)
        for base, prose in zip(bases, proses, strict=True)
        for place, cause in prose.holes
    ]
    places = np.array([place for place, _ in holes], np.int64)
    holed, inside = _owners(starts, ends, places, places)
    damaged = np.zeros(len(texts), bool)
    damaged[holed[inside]] = True
    lost = {
        (owner, cause) for owner, (_, cause), real in zip(holed.tolist(), holes, inside, strict=True) if real
    }

    columns = {
        "sentence_id": first_id + np.arange(len(texts)),
        "doc_id": first_id + np.repeat(np.arange(len(counts)), counts),
        "text": texts,
        "links": pa.ListArray.from_arrays(np.searchsorted(owners, np.arange(len(texts) + 1)), links),
        "damaged": damaged,
    }
    return pa.table(columns, SENTENCES), Counter(sorted(cause for _, cause in lost))


def _numbers(groups: Sequence[Sequence[int]]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(groups), np.int64)


def _owners(
    starts: np.ndarray, ends: np.ndarray, firsts: np.ndarray, lasts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each span, the sentence that it starts in or after, and whether it lies inside that sentence."""
    owners = np.searchsorted(starts, firsts, side="right") - 1
    return owners, lasts <= np.append(ends, -1)[owners]
