"""MediaWiki XML dumps."""

from collections.abc import Iterator
from functools import partial

from ned_builder.corpus.batch import Batch, Document, Piece
from ned_builder.corpus.streams import Stream, Truncated, after_last
from ned_builder.errors import NedError
from ned_builder.wiki import dumps
from ned_builder.wiki.prose import read_article
from ned_builder.wiki.site import ARTICLE, CATEGORY, Site

SHARD_BYTES = 6_000_000


def read_site(stream: Stream) -> Site:
    try:
        return dumps.read_site(stream.head())
    except ValueError as fault:
        raise NedError(
            f"{stream.path}: the dump's header is cut short or corrupt, as {fault}. Fetch it again."
        ) from None


def pieces(stream: Stream) -> Iterator[Piece]:
    site, last = read_site(stream), b""
    for xml in stream.stretches(SHARD_BYTES, after_last(dumps.PAGE_END)):
        yield Piece(partial(_read, stream.path.name, site, xml), len(xml) / SHARD_BYTES)
        last = xml
    if not stream.rest.rstrip().endswith(dumps.DUMP_END):
        place = (
            f"after the page {dumps.page_title(dumps.split_pages(last)[-1])!r}"
            if dumps.PAGE_START.search(last)
            else "before any whole page"
        )
        raise Truncated(f"{stream.path} is cut short: it ends {place}, with no </mediawiki>")


def _read(file: str, site: Site, xml: bytes, batch: Batch) -> None:
    for page in dumps.split_pages(xml):
        batch.summary.read["pages"] += 1
        try:
            _add(dumps.read_page(page, site), site, batch)
        except (ValueError, ArithmeticError, LookupError, RecursionError) as fault:
            batch.skip(f"{dumps.page_title(page)!r} in {file}", fault)


def _add(page: dumps.Page, site: Site, batch: Batch) -> None:
    batch.newest_revision = max(batch.newest_revision, page.date)
    if page.namespace != ARTICLE:
        batch.summary.dropped["pages that are not articles"] += 1
        if page.namespace == CATEGORY:
            # Kept under the English prefix on every wiki, so that subcategories can be followed.
            parents = read_article(page.title, page.wikitext, site).categories
            title = f"Category:{page.title.partition(':')[2]}"
            batch.pages.append({"title": title, "categories": parents, "infoboxes": []})
    elif page.redirect:
        to_section = "#" in page.wikitext.partition("[[")[2].partition("]]")[0]
        batch.redirects.append({"title": page.title, "target": page.redirect, "to_section": to_section})
    elif not page.wikitext or page.wikitext.isspace():
        batch.summary.dropped["empty pages"] += 1
    else:
        article = read_article(page.title, page.wikitext, site)
        batch.pages.append(article.row())
        batch.add(Document(page.title, article.prose))
