"""Write the contexts, their sentences and their documents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ned_builder.files import files_under
from ned_builder.release import layout
from ned_builder.release.corpus_text import TextDigest, among, corpus_sentences, distinct
from ned_builder.release.manifest import SourceEntry
from ned_builder.runner.progress import progress_bar

ROWS_A_GROUP = 262_144


def write_table(folder: Path, name: str, parts: Iterable[pa.Table]) -> int:
    """Write a table from its parts and return its rows. With no rows there is no file."""
    rows, schema = 0, layout.SCHEMAS[name]
    repeated = [column for column in schema.names if column not in ("text", "sentence_id")]
    with ExitStack() as stack:
        for part in filter(len, parts):
            if not rows:
                writer = pq.ParquetWriter(folder / name, schema, compression="zstd", use_dictionary=repeated)
                stack.enter_context(writer)
            writer.write_table(part.select(schema.names).combine_chunks(), ROWS_A_GROUP)
            rows += len(part)
    return rows


def write_text_tables(
    folder: Path, corpus: Path, contexts: Iterable[pa.Table], sources: Sequence[SourceEntry]
) -> tuple[Counter[str], TextDigest]:
    """Return the rows written, and the digest of the sentences whose text had to stay out."""
    used = []

    def noted(part: pa.Table) -> pa.Table:
        used.append(distinct(part["sentence_id"].to_numpy()))
        return part

    wrote = Counter(contexts=write_table(folder, layout.CONTEXTS, map(noted, contexts)))
    ids = distinct(*used)
    documents = pa.concat_tables(map(pq.read_table, files_under(corpus / "documents")))
    closed = ~np.array([source.text_included for source in sources])[documents["source"].to_numpy()]
    closed_ids = np.sort(documents["doc_id"].to_numpy()[closed])
    cited, withheld = [], TextDigest()

    def sentences() -> Iterator[pa.Table]:
        with progress_bar("Writing sentences", len(ids), "sentence") as bar:
            for shard in corpus_sentences(corpus, ids):
                is_closed = among(shard["doc_id"], closed_ids)
                withheld.add(shard["text"].filter(is_closed))
                cited.append(distinct(shard["doc_id"].to_numpy()))
                yield _without(shard, "text", is_closed)
                bar.update(len(shard))

    wrote["sentences"] = write_table(folder, layout.SENTENCES, sentences())
    is_cited = among(documents["doc_id"], distinct(*cited))
    wrote["documents"] = write_table(
        folder, layout.DOCUMENTS, [_without(documents, "title", closed).filter(is_cited)]
    )
    return wrote, withheld


def _without(table: pa.Table, column: str, closed: np.ndarray) -> pa.Table:
    blanked = pc.if_else(closed, pa.scalar(None, pa.string()), table[column])
    return table.set_column(table.schema.get_field_index(column), column, blanked)
