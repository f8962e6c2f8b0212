"""The files of a release, and the columns of its tables."""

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
# A list of names as Parquet stores it, which is the quickest way to read it.
ENCODED_NAMES = pa.list_(pa.dictionary(pa.int32(), pa.string()))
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
