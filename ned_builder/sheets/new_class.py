"""`sheets new`: a schema for a new class, with attributes proposed from its members' infoboxes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ned_builder.classes.pages import OFFLINE, Network
from ned_builder.classes.proposals import propose_attributes
from ned_builder.classes.schema_text import attributes_text, schema_text
from ned_builder.classes.wiki_sources import page_title
from ned_builder.errors import NedError
from ned_builder.files import write_text
from ned_builder.project.editing import add_class
from ned_builder.project.folder import Dataset
from ned_builder.project.schema import SOURCE_KEYS, MemberSource
from ned_builder.project.toml_files import checked
from ned_builder.runner.summary import Summary
from ned_builder.sheets.member_sources import FILE_KINDS, absence_note, read_listings
from ned_builder.text_files import read_text
from ned_builder.wiki.infobox_fields import infobox_fields

MOST_PAGES_READ = 300
MOST_ATTRIBUTES = 5


def new_class(
    dataset: Dataset, coarse_class: str, sources: Sequence[MemberSource] = (), *, network: Network = OFFLINE
) -> Summary:
    """A schema that exists is never replaced. One with no attributes yet has the proposals added."""
    path, pages, summary = dataset.project.schema_path(coarse_class), network.pages(dataset), Summary()
    if path.exists():
        schema = dataset.project.schema(coarse_class)
        if sources or schema.attributes:
            raise NedError(f"{path} exists already. Edit it, or choose another name.")
        sources, text = schema.members, read_text(path)
    else:
        text = schema_text(coarse_class, sources)
    listings = read_listings(dataset, coarse_class, sources, pages)
    if faults := [str(listing) for listing in listings if listing.fault and not listing.is_absent]:
        raise NedError("\n".join(faults))
    summary.notes += [str(listing) for listing in listings if not listing.fault]
    summary.notes += absence_note(listings, pages, network)
    titles = {member.page or page_title(member.name) for listing in listings for member in listing.members}
    # An API is asked about a spread of the members; a corpus may hold only a few of them.
    step = len(titles) // MOST_PAGES_READ + 1 if network.api else 1
    infoboxes = [boxes for _, boxes in sorted(pages.infoboxes(sorted(titles)[::step]).items()) if boxes]
    fields = [infobox_fields(boxes) for boxes in infoboxes[:: len(infoboxes) // MOST_PAGES_READ + 1]]
    proposals = propose_attributes(fields)
    write_text(path, text + attributes_text(proposals[:MOST_ATTRIBUTES], proposals[MOST_ATTRIBUTES:]))
    add_class(dataset, coarse_class)
    summary.read.update(members=len(titles), infoboxes=len(fields))
    summary.wrote.update(attributes=len(proposals[:MOST_ATTRIBUTES]))
    summary.notes += [f"{proposal.name}: {proposal.evidence}" for proposal in proposals[:MOST_ATTRIBUTES]]
    steps = (dataset.command(f"{command} {coarse_class}") for command in ("import-classes", "sheets prefill"))
    summary.notes.append(f"Edit {path.relative_to(dataset.project.root)}, then run {' and '.join(steps)}.")
    return summary


def sources_from_options(dataset: Dataset, given: Mapping[str, Sequence[str]]) -> list[MemberSource]:
    """A source for each value of the options that are named after a kind of source."""
    sources = [
        checked(
            MemberSource,
            {kind: _from_project(dataset, name) if kind in FILE_KINDS else name}
            | {key: given[key] for key in keys if given.get(key)},
            f"--{kind}",
        )
        for kind, keys in SOURCE_KEYS.items()
        for name in given.get(kind, ())
    ]
    for key in ("column", "section"):
        if given.get(key) and not any(getattr(source, key) for source in sources):
            raise NedError(f"--{key} picks a part of a list. Give the list with --list.")
    return sources


def _from_project(dataset: Dataset, name: str) -> str:
    """On the command line a path starts at the current folder; in a schema, at the project's."""
    path, root = Path(name).expanduser().resolve(), dataset.project.root
    if not path.exists():
        return name
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
