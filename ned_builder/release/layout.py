"""The files of a release, and the columns of its tables."""

from collections.abc import Sequence

import pyarrow as pa

from ned_builder.project import tables

FORMAT_VERSION = 1

MANIFEST = "manifest.json"
CARD = "README.md"
CROISSANT = "croissant.json"
CLASSES = "classes.json"
ENTITIES = "entities.parquet"
CANDIDATES = "candidates.parquet"
CONTEXTS = "contexts.parquet"
SENTENCES = "sentences.parquet"
DOCUMENTS = "documents.parquet"


def split_file(protocol: str, split: str) -> str:
    return f"samples/{protocol}/{split}.parquet"


SPLIT_FILES = [split_file(protocol, split) for protocol in tables.PROTOCOLS for split in tables.SPLITS]
SCHEMAS: dict[str, pa.Schema] = dict.fromkeys(SPLIT_FILES, tables.SAMPLES) | {
    ENTITIES: tables.ENTITIES,
    CANDIDATES: tables.CANDIDATES,
    CONTEXTS: pa.schema(
        [
            ("name", pa.string()),
            ("rank", pa.int32()),
            ("sentence_id", pa.int64()),
            ("start", pa.int32()),
            ("end", pa.int32()),
        ]
    ),
    SENTENCES: pa.schema([("sentence_id", pa.int64()), ("doc_id", pa.int64()), ("text", pa.string())]),
    DOCUMENTS: tables.DOCUMENTS,
}
# Null where the source's licence keeps its text out. No other column holds a null.
WITHHELD_COLUMNS = ("text", "title")

DATA_FILES = (*SCHEMAS, CLASSES)
# A table with no rows has no file, since the datasets library cannot load one.
REQUIRED_FILES = (CARD, CROISSANT, CLASSES, ENTITIES, CANDIDATES)
ALL_FILES = (*DATA_FILES, CARD, CROISSANT)

# What `datasets.load_dataset` and Croissant offer: each config's files, by split.
CONFIGS = {
    protocol: {split: split_file(protocol, split) for split in tables.SPLITS} for protocol in tables.PROTOCOLS
} | {name.removesuffix(".parquet"): {"train": name} for name in SCHEMAS if name not in SPLIT_FILES}


def schema_of(name: str, columns: Sequence[str] | None = None) -> pa.Schema:
    schema = SCHEMAS[name]
    return schema if columns is None else pa.schema([schema.field(column) for column in columns])
