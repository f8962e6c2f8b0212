"""Which reader a file needs. Its content decides, since a name such as wiki_00 says little."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ned_builder.corpus.batch import Piece
from ned_builder.corpus.readers import books, epub, extracted, mediawiki, setexpan
from ned_builder.corpus.streams import Stream
from ned_builder.errors import NedError

WHAT_TO_GIVE = (
    "a MediaWiki XML dump, WikiExtractor's output, JSON Lines or Parquet with `title` and `text`, "
    "SetExpan's sentences.json, books as .txt or .epub files, or a folder of these"
)


@dataclass(frozen=True)
class Kind:
    name: str
    pieces: Callable[[Stream], Iterator[Piece]]


MEDIAWIKI = Kind("mediawiki", mediawiki.pieces)
TEXT = Kind("text", books.pieces)
_BY_START = [
    (rb"\s*+(?:<[?!][^<>]*+>\s*+)*+<mediawiki\b", MEDIAWIKI),
    (rb"\s*+<doc ", Kind("wikiextractor", extracted.doc_pieces)),
    (rb'\s*+\{[^\n]*?"tokens"\s*+:\s*+\[', Kind("setexpan", setexpan.pieces)),
    (rb'(?i)\s*+\{[^\n]*?"text"\s*+:', Kind("jsonl", extracted.json_pieces)),
    (rb"PAR1", Kind("parquet", extracted.parquet_pieces)),
    (rb"PK\x03\x04", Kind("epub", epub.pieces)),
]
_REFUSED_BY_START = [
    (rb"\s*+\Z", "it is empty"),
    (
        rb"\d++:\d++:[^\n]++(?:\n\d++:\d++:|\s*+\Z)",
        "it is the index of a multistream dump, which is not needed",
    ),
    (rb"7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd|(?s:.{257})ustar", "it is an archive that must be unpacked first"),
    (rb"%PDF|\{\\rtf|\xd0\xcf\x11\xe0", "it must be saved as plain text first"),
    (rb"(?i)\s*+<(?:[?!]|html)", "it is HTML or XML, but not a MediaWiki export"),
    (rb'\s*+(?:\[\s*+)?\{\s*+"', "it is JSON, but not an object with `text` or `tokens` on each line"),
    (rb"[^\x00]*+\x00", "it is not text"),
]
_RECORDS_WITH_CR_ALONE = re.compile(rb'\s*+(?:\{[^\r\n]*?\} *+\r++\{"|<doc [^\r\n]*+\r++[^\n])')
_JSON_RECORD = re.compile(rb'(?im)^[ \t\r]*+\{[^\n]*?"(?:text|tokens)"\s*+:')
_PACKED = (".bz2", ".gz", ".xz")
_BOOK_SUFFIXES = ("", ".txt", ".text", ".md", ".utf-8", ".utf8")
_NOT_A_BOOK = re.compile(
    r"(?:readme|licen[cs]e|copying|_success|.*(?:sha\d+|md5)sums?)(?:\.\w+)?", re.IGNORECASE
)
_UNFINISHED = (".part", ".crdownload", ".tmp")


def kind_of(path: Path, *, in_folder: bool) -> Kind | str:
    """A file's kind, or else why it is not a source. In a folder, a book must also be named like one."""
    name = Path(path.stem if path.suffix.lower() in _PACKED else path.name)
    if in_folder and name.suffix in _UNFINISHED:
        return "it is an unfinished download"
    head = Stream(path).head()
    is_json_lines = name.suffix.lower() == ".jsonl" and not head.lstrip().startswith(b"[")
    if is_json_lines and (record := _JSON_RECORD.search(head)):
        # A bad first line is skipped and named like any other.
        head = head[record.start() :]
    if _RECORDS_WITH_CR_ALONE.match(head):
        raise NedError(
            f"{path}: line 1 ends in a carriage return alone. Save the file with LF or CRLF line ends."
        )
    for start, kind in _BY_START:
        if re.match(start, head):
            is_other_zip = (
                kind.name == "epub" and name.suffix.lower() != ".epub" and b"epub+zip" not in head[:99]
            )
            return "it is a zip archive: unpack it, or save it as plain text" if is_other_zip else kind
    for start, reason in _REFUSED_BY_START:
        if re.match(start, head):
            return reason
    if name.suffix.lower() in (".csv", ".tsv", ".xml", ".json", ".jsonl", ".parquet", ".epub"):
        return f"its content is not that of a {name.suffix} source"
    if in_folder and (name.suffix.lower() not in _BOOK_SUFFIXES or _NOT_A_BOOK.fullmatch(name.name)):
        return "it is not named like a book"
    return TEXT
