"""The members that a schema's sources list, whatever their kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ned_builder.classes.listed import Listed
from ned_builder.classes.pages import Network, Pages
from ned_builder.classes.wiki_sources import Absent, wiki_members
from ned_builder.errors import NedError
from ned_builder.project.folder import Dataset
from ned_builder.project.schema import MemberSource
from ned_builder.sheets.member_files import file_members
from ned_builder.wiki.table_grid import UnreadableList
lazy from ned_builder.classes.setexpan import setexpan_members

FILE_KINDS = ("file", "setexpan")


@dataclass(frozen=True)
class Listing:
    source: MemberSource
    members: Sequence[Listed] = ()
    where: str = ""
    fault: NedError | None = None
    """Why a wiki's page gave nothing. The other sources are read all the same."""

    @property
    def is_absent(self) -> bool:
        return isinstance(self.fault, Absent)

    def __str__(self) -> str:
        if self.fault:
            return f"{self.source} was skipped: {self.fault}"
        return f"{len(self.members):,} from {self.source}" + (self.where and f", {self.where}")


def read_listings(
    dataset: Dataset, coarse_class: str, sources: Iterable[MemberSource], pages: Pages
) -> list[Listing]:
    return [_listing(dataset, coarse_class, source, pages) for source in sources]


def _listing(dataset: Dataset, coarse_class: str, source: MemberSource, pages: Pages) -> Listing:
    if source.kind not in FILE_KINDS:
        try:
            return Listing(source, *wiki_members(pages, source))
        except UnreadableList as fault:
            return Listing(source, fault=fault)
    path = dataset.project.root / Path(source.name).expanduser()
    if not path.is_file():
        raise NedError(
            f"{dataset.project.schema_path(coarse_class)} names {source}, but {path} is not a file. "
            "A path starts at the project folder."
        )
    if source.kind == "setexpan":
        return Listing(source, setexpan_members(path))
    members = file_members(path, source.column, coarse_class)
    redirects = pages.redirects({member.page for member in members} - {""})
    return Listing(
        source, [replace(member, page=redirects.get(member.page, member.page)) for member in members]
    )


def chosen_classes(dataset: Dataset, classes: Iterable[str] | None) -> list[str]:
    """The classes that were named, or else the dataset's."""
    chosen = list(dict.fromkeys([classes] if isinstance(classes, str) else classes or dataset.classes))
    if not chosen:
        raise NedError(
            f"The dataset {dataset.name} has no class. Start one with {dataset.command('sheets new CLASS')}."
        )
    return chosen


def a_few(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")


def absence_note(listings: Iterable[Listing], pages: Pages, network: Network) -> list[str]:
    """One line for all the sources that the wiki lacks."""
    absent = [str(listing.source) for listing in listings if listing.is_absent]
    remedy = (
        "Check the spelling." if network.api else "Check the spelling, or add --api to ask the wiki itself."
    )
    rest = " (`import-classes --preview` names them all)" if absent[3:] else ""
    return [f"Not found in {pages}: {a_few(absent)}{rest}. {remedy}"] if absent else []
