"""Books as EPUB files, read in the order of their spine."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from lxml import etree

from ned_builder.corpus.batch import Batch, Piece
from ned_builder.corpus.book_prose import book_prose
from ned_builder.corpus.readers.books import SHARD_BYTES
from ned_builder.corpus.streams import MAX_RECORD_BYTES, Stream, Truncated
from ned_builder.errors import NedError
from ned_builder.text_files import decode

_XML = etree.XMLParser(resolve_entities=False, recover=True)
_HTML = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
_BLOCKS = ("p", "div", "li", "dt", "dd", "blockquote", "section", "pre", "hr", "tr")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NOT_PROSE = ("head", "script", "style", "nav", "table", "figure", "svg", "rt", *_HEADINGS)
_NOT_PROSE_ROLE = re.compile(
    r"(?<!\S)(?:toc|(?:foot|end)notes?|noteref|pagebreak|pagenum|caption|copyright-page|titlepage)(?!\S)"
)
_PARAGRAPH_BREAK = "\u2029"
_ARCHIVE_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
    etree.LxmlError,
)


def pieces(stream: Stream) -> Iterator[Piece]:
    try:
        with zipfile.ZipFile(stream.path) as archive:
            title, chapters = _Epub(archive).read()
    except _ARCHIVE_FAULTS as fault:
        raise Truncated(f"{stream.path} is cut short or corrupt ({fault})") from None
    yield Piece(
        partial(_read, stream.path.name, title or stream.path.stem, chapters),
        sum(map(len, chapters)) / SHARD_BYTES,
    )


class _Epub:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.names = set(archive.namelist())
        self.room = MAX_RECORD_BYTES

    def read(self) -> tuple[str, list[bytes]]:
        """The title, and the HTML of each chapter."""
        if "META-INF/container.xml" not in self.names:
            raise NedError(
                f"{self.archive.filename} is a zip archive but not an EPUB. Unpack it, and give the folder."
            )
        package_name = next(iter(self._attributes("META-INF/container.xml", "rootfile", "full-path")), "")
        package = self._xml(package_name)
        chapters = {
            item.get("id"): posixpath.normpath(
                posixpath.join(posixpath.dirname(package_name), unquote(item.get("href", "")))
            )
            for item in package.iterfind(".//{*}item")
            if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
        }
        spine = [
            chapters[key]
            for item in package.iterfind(".//{*}itemref")
            if (key := item.get("idref")) in chapters
        ]
        if "META-INF/encryption.xml" in self.names:
            locked = map(unquote, self._attributes("META-INF/encryption.xml", "CipherReference", "URI"))
            if set(locked) & set(spine):
                raise NedError(f"{self.archive.filename} is locked by DRM. Give a copy that has none.")
        return " ".join((package.findtext(".//{*}title") or "").split()), [
            self._member(name) for name in spine
        ]

    def _member(self, name: str) -> bytes:
        if name not in self.names:
            raise ValueError(f"it lacks {name!r}")
        if self.archive.getinfo(name).flag_bits & 1:
            raise NedError(f"{self.archive.filename} needs a password. Give a copy that has none.")
        with self.archive.open(name) as member:
            content = member.read(self.room + 1)
        self.room -= len(content)
        if self.room < 0:
            raise NedError(
                f"{self.archive.filename} unpacks to over the limit of {MAX_RECORD_BYTES:,} bytes "
                "for a book. Split it."
            )
        return content

    def _xml(self, name: str) -> etree._Element:
        root = etree.fromstring(self._member(name), _XML)
        if root is None:
            raise ValueError(f"{name!r} is not XML")
        return root

    def _attributes(self, name: str, tag: str, attribute: str) -> list[str]:
        return [element.get(attribute, "") for element in self._xml(name).iterfind(f".//{{*}}{tag}")]


def _read(file: str, title: str, chapters: list[bytes], batch: Batch) -> None:
    batch.add(book_prose(file, "\n\n".join(map(_chapter_text, chapters)), batch.summary, title))


def _chapter_text(chapter: bytes) -> str:
    """Paragraphs with blank lines between them."""
    root = etree.fromstring(decode(chapter).encode(), _HTML) if chapter.strip() else None
    if root is None:
        return ""
    for element in list(root.iter()):
        roles = f"{element.get('epub:type', '')} {element.get('class', '')}"
        if element.tag in _NOT_PROSE or _NOT_PROSE_ROLE.search(roles):
            element.clear(keep_tail=True)  # type: ignore[call-arg]
        if element.tag in _BLOCKS or element.tag in _HEADINGS:
            element.text = _PARAGRAPH_BREAK + (element.text or "")
            element.tail = _PARAGRAPH_BREAK + (element.tail or "")
        elif element.tag == "br":
            element.text = " "
    paragraphs = etree.tostring(root, method="text", encoding="unicode").split(_PARAGRAPH_BREAK)
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
