"""`import-classes --preview`: what the sources hold, with nothing written."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ned_builder.classes.pages import OFFLINE, Network, Pages
from ned_builder.classes.preview import describe_page
from ned_builder.classes.wiki_sources import open_list
from ned_builder.project.folder import Dataset
from ned_builder.project.schema import MemberSource
from ned_builder.sheets.member_sources import Listing, chosen_classes, read_listings
from ned_builder.wiki.table_grid import UnreadableList

EXAMPLES = 8


def preview(
    dataset: Dataset, wanted: Iterable[str] | None = None, *, network: Network = OFFLINE
) -> list[str]:
    """Lines of text about the sources of classes. A name with a space in it is a list page's title."""
    pages, lines = network.pages(dataset), []
    for name in chosen_classes(dataset, wanted):
        sources = (
            [MemberSource.model_validate({"list": name})] if " " in name.strip() or "/wiki/" in name else None
        )
        for listing in read_listings(dataset, name, sources or dataset.project.schema(name).members, pages):
            lines.append(str(listing) if sources else f"{name}: {listing}")
            lines += [f"  {line}" for line in _details(listing, pages)]
    return lines


def _details(listing: Listing, pages: Pages) -> Iterator[str]:
    if listing.members:
        names = [member.name for member in listing.members[:EXAMPLES]]
        yield f"such as {'; '.join(names)}"
    if listing.source.kind == "list":
        with suppress(UnreadableList):
            title, page = open_list(pages, listing.source.name)
            yield from describe_page(page, title)
