"""Small sources of each kind, and what ingest made of them."""

import io
import json
import zipfile
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.parquet as pq

HEADER = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en"><siteinfo>'
    "<sitename>Wikipedia</sitename><base>https://en.wikipedia.org/wiki/Main_Page</base></siteinfo>\n"
)
FOOTER = "</mediawiki>\n"


def page(title, wikitext, namespace=0):
    revision = f"<timestamp>2024-03-01T00:00:00Z</timestamp><text>{escape(wikitext)}</text>"
    return f"<page><title>{title}</title><ns>{namespace}</ns><revision>{revision}</revision></page>\n"


def towns(count):
    return [page(f"Town {n}", f"Town {n} lies on the [[Lune]]. It has {n} cafés.") for n in range(count)]


def dump(*pages):
    return "".join([HEADER, *pages, FOOTER]).encode()


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def parquet(*records):
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(list(records)), content)
    return content.getvalue()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def epub_members(*chapters):
    """The chapters are stored against the order of the spine."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="part%20{n}.xhtml"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    return {
        "META-INF/container.xml": '<container><rootfile full-path="text/book.opf"/></container>',
        "text/book.opf": f"<package><title>The Weir</title>{items}{spine}</package>",
        **{f"text/part {n}.xhtml": f"<html><body>{chapters[n]}</body></html>" for n in reversed(numbers)},
    }


def table(project, name="sentences"):
    return pq.read_table(project.dataset("wiki").build / "corpus" / name).to_pylist()


def column(project, key="text", name="sentences"):
    return [row[key] for row in table(project, name)]
