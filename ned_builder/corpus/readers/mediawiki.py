"""MediaWiki XML dumps."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import batched

from ned_builder.corpus.batch import Batch, Document, Piece
from ned_builder.corpus.streams import Stream, Truncated, after_last
from ned_builder.errors import NedError
from ned_builder.wiki import dumps
from ned_builder.wiki.prose import Article, read_articles
from ned_builder.wiki.site import ARTICLE, CATEGORY, Site

SHARD_BYTES = 6_000_000
PAGES_AT_ONCE = 128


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
    for group in batched(dumps.split_pages(xml), PAGES_AT_ONCE, strict=False):
        batch.summary.read["pages"] += len(group)
        _read_group(file, site, group, batch)


def _read_group(file: str, site: Site, group: Sequence[bytes], batch: Batch) -> None:
    """After a fault each page is read alone, so that only the bad one is skipped."""
    try:
        pages = [dumps.read_page(xml, site) for xml in group]
        wanted = [page for page in pages if _has_content(page)]
        articles = read_articles([page.title for page in wanted], [page.wikitext for page in wanted], site)
    except (ValueError, ArithmeticError, LookupError, RecursionError) as fault:
        if len(group) == 1:
            batch.skip(f"{dumps.page_title(group[0])!r} in {file}", fault)
        else:
            for xml in group:
                _read_group(file, site, [xml], batch)
        return
    in_order = iter(articles)
    for page in pages:
        _add(page, next(in_order) if _has_content(page) else None, batch)


def _has_content(page: dumps.Page) -> bool:
    is_empty = not page.wikitext or page.wikitext.isspace()
    return page.namespace == CATEGORY or (page.namespace == ARTICLE and not page.redirect and not is_empty)


def _add(page: dumps.Page, article: Article | None, batch: Batch) -> None:
    batch.newest_revision = max(batch.newest_revision, page.date)
    if page.namespace != ARTICLE:
        batch.summary.dropped["pages that are not articles"] += 1
        if article:
            # Kept under the English prefix on every wiki, so that subcategories can be followed.
            title = f"Category:{page.title.partition(':')[2]}"
            batch.pages.append({"title": title, "categories": article.categories, "infoboxes": []})
    elif page.redirect:
        to_section = "#" in page.wikitext.partition("[[")[2].partition("]]")[0]
        batch.redirects.append({"title": page.title, "target": page.redirect, "to_section": to_section})
    elif article:
        batch.pages.append(article.row())
        batch.add(Document(page.title, article.prose))
    else:
        batch.summary.dropped["empty pages"] += 1
