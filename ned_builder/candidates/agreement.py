"""How far two extractors agree, and the documents on which that is measured."""

from collections.abc import Set
from typing import Any
from zlib import crc32

import pyarrow as pa
import pyarrow.parquet as pq

from ned_builder.files import files_under
from ned_builder.project.folder import Dataset

LEFT_OUT_ONE_IN = 10


def is_left_out(title: str) -> bool:
    """No extractor is trained on this document, in whatever corpus it stands."""
    return crc32(title.encode()) % LEFT_OUT_ONE_IN == 0


def left_out_documents(dataset: Dataset) -> dict[int, str]:
    left_out: dict[int, str] = {}
    for file in files_under(dataset.build / "corpus" / "documents"):
        documents = pq.read_table(file, columns=["doc_id", "title"]).to_pydict().values()
        left_out |= {doc_id: title for doc_id, title in zip(*documents, strict=True) if is_left_out(title)}
    return left_out


def rows_of(table: pa.Table) -> set[tuple[Any, ...]]:
    return set(zip(*table.to_pydict().values(), strict=True))


def f1(found: Set[Any], wanted: Set[Any]) -> float:
    """Times 100."""
    return 200 * len(found & wanted) / (len(found) + len(wanted)) if found or wanted else 100.0
