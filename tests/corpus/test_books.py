import sys

import pytest

from tests.corpus.samples import column, epub_members, zipped

BOOK = """The Project Gutenberg eBook of The Weir, with its legal notice.

Title: The Weir

*** START OF THIS PROJECT GUTENBERG EBOOK THE WEIR ***

Produced by volunteers.

Contents

  1. The Flood
  2. The Mill
  3. Home Again

CHAPTER I

How the rain came

Rain fell on the café of the _Tin
Miller_, who was well-
known.[A] [Illustration: The mill] "_R_un!" he sa_id_.

* * * * *

Chapter Eighteen
The mill stood.

*** END OF THE PROJECT GUTENBERG EBOOK THE WEIR ***

Donations are welcome.
"""
SENTENCES = [
    "Rain fell on the café of the Tin Miller, who was well-known.",
    '"Run!" he said.',
    "The mill stood.",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_book_is_its_prose_alone(project, ingest, encoding, line_end):
    ingest("weir.txt", BOOK.replace("\n", line_end).encode(encoding))
    assert column(project) == SENTENCES
    assert column(project, "title", "documents") == ["The Weir"]


def test_a_missing_marker_and_a_book_that_is_mostly_boilerplate_are_noted(ingest):
    assert "no END marker" in ingest("weir.txt", BOOK.partition("*** END")[0].encode())
    assert "Most of weir.txt was left out" in ingest("weir.txt", BOOK.encode() + b"Legal words. " * 99)


def test_a_folder_is_read_in_order_without_its_other_files(project, ned_build, tmp_path):
    (folder := tmp_path / "books").mkdir()
    for name in ("book 10.txt", "book 9.txt", "README.md", "cover.css"):
        (folder / name).write_text("Rain fell.")
    assert "Skipped README.md" in ned_build("ingest", folder, "--workers", 1)
    assert column(project, "title", "documents") == ["book 9", "book 10"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8(ned_build, tmp_path):
    (folder := tmp_path / "books").mkdir()
    (folder / "caf\udce9.txt").write_text("Rain fell.")
    assert "Rename it" in ned_build("ingest", folder, exit_code=1)


def test_an_epub_is_read_in_the_order_of_its_spine(project, ingest):
    first = (
        "<h1>How the rain came.</h1><p>Rain fell on the café of the <i>Tin\nMiller</i>,<br/>who was "
        'well-known.<a epub:type="noteref">1</a></p><aside epub:type="footnote">A note.</aside>'
    )
    ingest("weir.epub", zipped(epub_members(first, "<p>&quot;Run!&quot; he said.</p><p>The mill stood.</p>")))
    assert column(project) == SENTENCES
    assert column(project, "title", "documents") == ["The Weir"]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"META-INF/encryption.xml": '<e><CipherReference URI="text/part%200.xhtml"/></e>'}, "DRM"),
        (
            {"text/book.opf": '<p><item id="a" href="../../a.txt"/><itemref idref="a"/></p>'},
            "lacks '../a.txt'",
        ),
    ],
)
def test_an_epub_that_cannot_be_read_says_why(ingest, change, fault):
    assert fault in ingest("weir.epub", zipped(epub_members("<p>Rain.</p>") | change), exit_code=1)


@pytest.mark.parametrize("name", ["gutenberg/55.txt", "gutenberg/1661-8.txt", "epub/pg1661.epub"])
def test_real_books_keep_no_boilerplate(project, ned_build, shared_data, name):
    ned_build("ingest", shared_data / "books" / name, "--workers", 1)
    assert len(column(project)) > 2000
    assert not [text for text in column(project) if "Gutenberg" in text or "\ufffd" in text]
