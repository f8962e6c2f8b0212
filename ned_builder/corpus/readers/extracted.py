"""Articles that another tool has turned into text: WikiExtractor's output, JSON Lines and Parquet."""

import html
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic_core import from_json

from ned_builder.corpus.article_prose import article
from ned_builder.corpus.batch import Batch, Piece
from ned_builder.corpus.streams import MAX_RECORD_BYTES, Stream, Truncated, after_last
from ned_builder.errors import NedError
from ned_builder.text_files import decode

SHARD_BYTES = 2_500_000
_PARQUET_ROWS = 64

_DOC_START = re.compile(r'<doc (?:\w++="[^"\n]*+" )*?title="([^\n]{0,999})">[ \t\r]*+\n')


def doc_pieces(stream: Stream) -> Iterator[Piece]:
    for docs in stream.stretches(SHARD_BYTES, after_last(b"</doc>")):
        yield Piece(partial(_read_docs, stream.path.name, docs), len(docs) / SHARD_BYTES)
    if stream.rest.strip():
        opening = decode(stream.rest.strip()[:200]).partition("\n")[0]
        raise Truncated(f"{stream.path} is cut short: {opening!r} has no </doc>")


def _read_docs(file: str, docs: bytes, batch: Batch) -> None:
    for doc in docs.split(b"</doc>")[:-1]:
        before, *parts = _DOC_START.split(decode(doc))
        if before.strip():
            batch.skip(f"{before.strip()[:60]!r} in {file}", 'it does not start with <doc ... title="...">')
        for title, text in zip(parts[::2], parts[1::2], strict=True):
            batch.summary.read["articles"] += 1
            batch.add(article(html.unescape(title), text, from_wikiextractor=True))


def json_pieces(stream: Stream) -> Iterator[Piece]:
    for first_line, lines in stream.lines(SHARD_BYTES):
        yield Piece(partial(_read_json, stream.path.name, first_line, lines), len(lines) / SHARD_BYTES)


def json_records(file: str, first_line: int, lines: bytes, batch: Batch) -> Iterator[tuple[str, Any]]:
    """Each line that is JSON, with its place for a message."""
    for number, line in enumerate(lines.split(b"\n"), first_line):
        if line.strip():
            try:
                yield f"line {number} of {file}", from_json(line)
            except ValueError as fault:
                batch.skip(f"line {number} of {file}", f"it is not JSON in UTF-8 ({fault})")


def _read_json(file: str, first_line: int, lines: bytes, batch: Batch) -> None:
    for place, record in json_records(file, first_line, lines, batch):
        _add_record(place, record, batch)


def parquet_pieces(stream: Stream) -> Iterator[Piece]:
    row, size = 0, stream.path.stat().st_size
    try:
        with pq.ParquetFile(stream.path, buffer_size=1 << 20, pre_buffer=False) as file:
            names = file.schema_arrow.names
            columns = [name for name in names if name.lower() in ("title", "text")]
            if "text" not in map(str.lower, columns):
                raise NedError(
                    f"{stream.path} has no column `text`, only {', '.join(names)}. Rename the one to read."
                )
            for rows in file.iter_batches(_PARQUET_ROWS, columns=columns, use_threads=False):
                if rows.nbytes > MAX_RECORD_BYTES:
                    raise NedError(
                        f"{stream.path}: the {rows.num_rows} rows from row {row + 1:,} are over the limit of "
                        f"{MAX_RECORD_BYTES:,} bytes. Split their text."
                    )
                stream.position = size * (row + rows.num_rows) // file.metadata.num_rows
                yield Piece(partial(_read_rows, stream.path.name, row + 1, rows), rows.nbytes / SHARD_BYTES)
                row += rows.num_rows
    except (pa.ArrowException, OSError, UnicodeDecodeError) as fault:
        raise Truncated(
            f"{stream.path} is cut short or corrupt after row {row:,} ({str(fault).strip()})"
        ) from None


def _read_rows(file: str, first_row: int, rows: pa.RecordBatch, batch: Batch) -> None:
    for position in range(rows.num_rows):
        place = f"row {first_row + position} of {file}"
        try:
            _add_record(place, rows.slice(position, 1).to_pylist()[0], batch)
        except UnicodeDecodeError as fault:
            batch.skip(place, fault)


def _add_record(place: str, record: Any, batch: Batch) -> None:
    batch.summary.read["articles"] += 1
    fields = {key.strip().lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    if not isinstance(fields.get("text"), str):
        batch.skip(place, "it has no `text`")
    else:
        title = " ".join(str(fields.get("title") or "").split()) or place
        batch.add(article(title, fields["text"], from_wikiextractor="revid" in fields))
