"""A file as a stream of bytes, unpacked, and cut into stretches of whole records."""

import codecs
import gzip
import lzma
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from io import BufferedIOBase
from itertools import chain
from pathlib import Path

import indexed_bzip2
from pydantic_core import from_json

from ned_builder.errors import NedError

BLOCK_BYTES = 1 << 18
MAX_RECORD_BYTES = 32_000_000
MAX_EXPANSION = 200
_GZIP, _BZIP2, _XZ = b"\x1f\x8b", b"BZh", b"\xfd7zXZ"
_UNPACKING_FAULTS = (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, RuntimeError, ValueError)


class Truncated(NedError):
    """A file stops, or stops making sense, before its end. What came before is whole."""


def after_last(mark: bytes) -> Callable[[bytearray], int]:
    return lambda held: position + len(mark) if (position := held.rfind(mark)) >= 0 else 0


after_last_line = after_last(b"\n")


@dataclass
class Stream:
    path: Path
    threads: int = 2
    position: int = 0
    """How much of the file, as it lies on disk, has been read."""
    rest: bytes = b""
    """What followed the last whole record."""

    def blocks(self) -> Generator[bytes]:
        """The unpacked content. UTF-16 comes out as UTF-8, so that records can be found in the bytes."""
        limit, size = MAX_RECORD_BYTES + MAX_EXPANSION * self.path.stat().st_size, 0
        with closing(self._unpacked()) as unpacked:
            try:
                for block in _as_utf8(unpacked):
                    if (size := size + len(block)) > limit:
                        raise NedError(
                            f"{self.path} unpacks to over {MAX_EXPANSION} times its size, which is the "
                            "limit. If that is right, unpack it first."
                        )
                    yield block
            except _UNPACKING_FAULTS as fault:
                raise Truncated(
                    f"{self.path} is cut short or corrupt after {size:,} bytes of content "
                    f"({str(fault).strip()})"
                ) from None

    def _unpacked(self) -> Generator[bytes]:
        with self.path.open("rb") as file:
            magic = file.peek(len(_XZ))
            if magic.startswith(_BZIP2) and magic[3:4].isdigit():
                yield from self._bzip2()
                return
            content: BufferedIOBase = file
            if magic.startswith(_GZIP):
                content = gzip.GzipFile(fileobj=file)
            elif magic.startswith(_XZ):
                content = lzma.LZMAFile(file)  # noqa: SIM115
            while block := content.read1(BLOCK_BYTES):
                self.position = file.tell()
                yield block

    def _bzip2(self) -> Iterator[bytes]:
        # With one thread, the decoder would hand out a corrupt block before it checks it.
        with indexed_bzip2.IndexedBzip2FileRaw(str(self.path), max(self.threads, 2)) as file:
            while True:
                start = file.tell()
                try:
                    block = file.read(BLOCK_BYTES)
                except RuntimeError, ValueError:
                    sound = file.tell() - start
                    if sound:
                        file.seek(start)
                        yield file.read(sound)
                    raise
                self.position = file.bz2reader.tell_compressed() // 8
                if not block:
                    break
                yield block
        # After a corrupt stream header, the decoder stops as if the file had ended.
        if self.position < self.path.stat().st_size:
            raise ValueError(f"no bzip2 stream starts at byte {self.position:,}")

    def head(self) -> bytes:
        """The first block, which tells what kind of file this is."""
        head = b""
        with closing(self.blocks()) as blocks:
            try:
                while len(head) < BLOCK_BYTES and (block := next(blocks, None)) is not None:
                    head += block
            except Truncated:
                if not head:
                    raise
        return head

    def stretches(self, size: int, last_end: Callable[[bytearray], int]) -> Iterator[bytes]:
        """Whole records, about `size` bytes at a time. `last_end` gives the end of the last one, or 0."""
        held, wanted, passed, fault = bytearray(), size, 0, None
        try:
            for block in self.blocks():
                held += block
                if len(held) < wanted:
                    continue
                if end := last_end(held):
                    yield held.take_bytes(end)
                    passed += end
                if len(held) > MAX_RECORD_BYTES:
                    raise NedError(
                        f"{self.path}: the page or line at byte {passed:,} of its content is over the "
                        f"limit of {MAX_RECORD_BYTES:,} bytes. Remove it, or export pages without history."
                    )
                wanted = len(held) + size
        except Truncated as truncated:
            fault = truncated
        if end := last_end(held):
            yield held.take_bytes(end)
        if fault:
            raise fault
        self.rest = held.take_bytes()

    def lines(
        self, size: int, last_end: Callable[[bytearray], int] = after_last_line
    ) -> Iterator[tuple[int, bytes]]:
        """Stretches of JSON Lines, each with the number of its first line."""
        number = 1
        for lines in self.stretches(size, last_end):
            yield number, lines
            number += lines.count(b"\n")
        whole, _, last = self.rest.rpartition(b"\n")
        is_whole = not last.strip() or _is_json(last)
        yield number, self.rest if is_whole else whole
        if not is_whole:
            number += self.rest.count(b"\n")
            raise Truncated(f"{self.path} is cut short: its last line, line {number:,}, is not whole")


def _is_json(line: bytes) -> bool:
    try:
        from_json(line)
    except ValueError:
        return False
    return True


def _as_utf8(blocks: Iterator[bytes]) -> Iterable[bytes]:
    first = next(blocks, b"")
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return map(str.encode, codecs.iterdecode(chain([first], blocks), "utf-16"))
    return chain([first.removeprefix(codecs.BOM_UTF8)], blocks)
