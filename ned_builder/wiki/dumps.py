"""The header and the pages of a MediaWiki XML export, of any schema version."""

import html
import re
from dataclasses import dataclass
from itertools import pairwise
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ned_builder.wiki.site import ARTICLE, Site

PAGE_END, DUMP_END = b"</page>", b"</mediawiki>"
PAGE_START = re.compile(rb"<page[\s>]")
MAX_PAGE_CHARACTERS = 8_000_000

_TEXT_BUFFER = 1 << 18
_ROOT = re.compile(rb"<mediawiki\b[^<>]*+>")
_TITLE = re.compile(rb"<title>([^<]{0,300})")
_REDIRECT = re.compile(r"\s*+#REDIRECT[\s:]*+\[\[([^\[\]|]*+)", re.IGNORECASE)


class BadPage(ValueError):
    """One page cannot be read. The rest of the dump can."""


@dataclass(frozen=True)
class Page:
    title: str
    namespace: int
    wikitext: str
    redirect: str | None
    date: str


def read_site(head: bytes) -> Site:
    """Read the header at the start of a dump. Raises ValueError when it is not XML."""
    root = _ROOT.search(head)
    if root is None:
        raise ValueError("it has no <mediawiki> element")
    before_pages = PAGE_START.split(head[root.start() :], maxsplit=1)[0].partition(DUMP_END)[0]
    header = _parsed(before_pages + DUMP_END)
    namespaces = header.iterfind("siteinfo/namespaces/namespace")
    return Site(
        name=header.findtext("siteinfo/sitename") or "",
        database=header.findtext("siteinfo/dbname") or "",
        base_url=header.findtext("siteinfo/base") or "",
        language=header.get("xml:lang") or "",
        namespaces={int(namespace.get("key") or ARTICLE): namespace.text or "" for namespace in namespaces},
        capital_titles=header.findtext("siteinfo/case") != "case-sensitive",
    )


def split_pages(xml: bytes) -> list[bytes]:
    """Each page of a stretch of a dump, apart, so that a broken one spoils no other."""
    edges = [*(start.start() for start in PAGE_START.finditer(xml)), len(xml)]
    return [
        xml[start : closed + len(PAGE_END) if (closed := xml.rfind(PAGE_END, start, end)) >= 0 else end]
        for start, end in pairwise(edges)
    ]


def page_title(xml: bytes) -> str:
    """The title of a page that may not be well formed."""
    title = _TITLE.search(xml)
    return html.unescape(title[1].decode(errors="replace")) if title else "a page with no title"


def read_page(xml: bytes, site: Site) -> Page:
    """A page with its newest revision."""
    page = _parsed(xml)
    title = page.findtext("title")
    if not title:
        raise BadPage("it has no <title>")
    revision = max(reversed(page.findall("revision")), key=_timestamp, default=page)
    wikitext = revision.findtext("text") or ""
    if len(wikitext) > MAX_PAGE_CHARACTERS:
        raise BadPage(f"it is over the limit of {MAX_PAGE_CHARACTERS:,} characters")
    return Page(
        title,
        _namespace(page, title, site),
        wikitext,
        _redirect(page, wikitext, site),
        _timestamp(revision)[:10],
    )


def _parsed(xml: bytes) -> Element:
    parser, tree = expat.ParserCreate(), TreeBuilder()
    # Wikitext is dense with entities, and without a buffer each of them would part the text.
    parser.buffer_text, parser.buffer_size = True, _TEXT_BUFFER
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    try:
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        raise BadPage(f"it is not valid XML: {error}") from None
    return tree.close()


def _timestamp(revision: Element) -> str:
    return revision.findtext("timestamp") or ""


def _namespace(page: Element, title: str, site: Site) -> int:
    if number := page.findtext("ns"):
        return int(number)
    # Exports older than schema 0.6 have no <ns>.
    prefix, colon, _ = title.partition(":")
    return site.namespace(prefix) if colon else ARTICLE


def _redirect(page: Element, wikitext: str, site: Site) -> str | None:
    element = page.find("redirect")
    if element is not None and (target := element.get("title")):
        return target
    if written := _REDIRECT.match(wikitext):
        return site.title(written[1])
    # An old export in another language marks the page, and names the target only in its text.
    return None if element is None else site.title(wikitext.partition("[[")[2].partition("]]")[0])
