"""Write the same documents as each kind of source, so that the kinds can be timed on equal words."""

import html
import json
import textwrap
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

Documents = list[tuple[str, list[str]]]
"""Each title with its sentences."""

SENTENCES_A_PARAGRAPH = 4
DOCUMENTS_A_BOOK = 50


def _paragraphs(sentences: list[str]) -> Iterator[str]:
    for start in range(0, len(sentences), SENTENCES_A_PARAGRAPH):
        yield " ".join(sentences[start : start + SENTENCES_A_PARAGRAPH])


def _records(documents: Documents) -> list[dict[str, str]]:
    return [{"title": title, "text": "\n".join(_paragraphs(sentences))} for title, sentences in documents]


def _books(documents: Documents) -> Iterator[tuple[int, Documents]]:
    for start in range(0, len(documents), DOCUMENTS_A_BOOK):
        yield start, documents[start : start + DOCUMENTS_A_BOOK]


def _wikiextractor(documents: Documents, folder: Path) -> None:
    with (folder / "wiki_00").open("w", encoding="utf-8") as file:
        for record in _records(documents):
            file.write('<doc id="1" url="?" title="{title}">\n{title}\n\n{text}\n</doc>\n'.format(**record))


def _json_lines(documents: Documents, folder: Path) -> None:
    with (folder / "articles.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in _records(documents))


def _parquet(documents: Documents, folder: Path) -> None:
    pq.write_table(pa.Table.from_pylist(_records(documents)), folder / "articles.parquet", 1000)


def _setexpan(documents: Documents, folder: Path) -> None:
    """Each sentence's first capitalised word after its start is a mention."""
    with (folder / "sentences.json").open("w", encoding="utf-8") as file:
        for article, (_, sentences) in enumerate(documents):
            for number, tokens in enumerate(map(str.split, sentences)):
                names = [place for place in range(1, len(tokens)) if tokens[place].istitle()][:1]
                mentions = [{"start": at, "end": at, "text": tokens[at], "entityId": 0} for at in names]
                record = {"articleId": article, "sentId": number, "tokens": tokens}
                file.write(json.dumps(record | {"entityMentions": mentions}) + "\n")


def _text_books(documents: Documents, folder: Path) -> None:
    for number, book in _books(documents):
        wrapped = (textwrap.fill(text, 72) for _, sentences in book for text in _paragraphs(sentences))
        (folder / f"{number}.txt").write_text("\n\n".join(wrapped), encoding="utf-8")


def _epub_books(documents: Documents, folder: Path) -> None:
    for number, book in _books(documents):
        with zipfile.ZipFile(folder / f"{number}.epub", "w", zipfile.ZIP_DEFLATED) as epub:
            epub.writestr("META-INF/container.xml", '<container><rootfile full-path="book.opf"/></container>')
            items = (f'<item id="c{n}" href="{n}.html"/><itemref idref="c{n}"/>' for n in range(len(book)))
            epub.writestr("book.opf", f"<package>{''.join(items)}</package>")
            for chapter, (_, sentences) in enumerate(book):
                body = "".join(
                    f"<p>{html.escape(text, quote=False)}</p>\n" for text in _paragraphs(sentences)
                )
                epub.writestr(f"{chapter}.html", f"<html><body>{body}</body></html>")


WRITERS: dict[str, Callable[[Documents, Path], None]] = {
    "WikiExtractor's output": _wikiextractor,
    "JSON Lines": _json_lines,
    "Parquet": _parquet,
    "SetExpan": _setexpan,
    "text books": _text_books,
    "EPUB books": _epub_books,
}
