"""Books as text files. A book is one document."""

from collections.abc import Iterator
from functools import partial

from ned_builder.corpus.batch import Batch, Piece
from ned_builder.corpus.book_prose import book_prose
from ned_builder.corpus.streams import MAX_RECORD_BYTES, Stream
from ned_builder.errors import NedError
from ned_builder.text_files import decode

SHARD_BYTES = 1_000_000


def pieces(stream: Stream) -> Iterator[Piece]:
    content = bytearray()
    for block in stream.blocks():
        content += block
        if len(content) > MAX_RECORD_BYTES:
            raise NedError(
                f"{stream.path} is over the limit of {MAX_RECORD_BYTES:,} bytes for a book. "
                "Split it into smaller files, or write it as JSON Lines with `title` and `text`."
            )
    yield Piece(partial(_read, stream.path.name, bytes(content)), len(content) / SHARD_BYTES)


def _read(file: str, content: bytes, batch: Batch) -> None:
    batch.add(book_prose(file, decode(content), batch.summary))
