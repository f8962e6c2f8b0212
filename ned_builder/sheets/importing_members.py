"""`import-classes`: add the members that a schema's sources list to its sheet."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ned_builder.candidates.matching import CandidateIndex
from ned_builder.classes.pages import OFFLINE, Network, Pages
from ned_builder.errors import NedError
from ned_builder.project.folder import Dataset
from ned_builder.runner.progress import progress_bar
from ned_builder.runner.summary import Summary
from ned_builder.sheets.adding_members import Adding
from ned_builder.sheets.editing import Outcome, editing
from ned_builder.sheets.import_report import ImportReport
from ned_builder.sheets.member_sources import Listing, absence_note, chosen_classes, read_listings
from ned_builder.sheets.roster import KnownRow, Roster, class_rows, own_rows


def import_classes(
    dataset: Dataset,
    classes: Iterable[str] | None = None,
    *,
    network: Network = OFFLINE,
    shared: bool = False,
) -> Summary:
    """Import every class of the dataset, or those named. `shared` lets an entity be in two classes."""
    chosen, listings = chosen_classes(dataset, classes), {}
    run = _Import(dataset, network.pages(dataset), network, shared, len(chosen))
    # Every source is read before any sheet is changed, so a faulty file leaves all as it was.
    with progress_bar("Reading lists", len(chosen), " classes") as bar:
        for name in chosen:
            listings[name] = read_listings(dataset, name, dataset.project.schema(name).members, run.pages)
            bar.update()
    every = [listing for found in listings.values() for listing in found]
    faults = [
        f"{name}: {one}" for name in chosen for one in listings[name] if one.fault and not one.is_absent
    ]
    if (classes or faults) and every and all(listing.fault for listing in every):
        raise NedError("\n".join([*faults, *absence_note(every, run.pages, network)]))
    for name, found in listings.items():
        run.summary.notes += [f"{name}: {listing}" for listing in found if not listing.is_absent]
        run.add_members(name, found)
    run.summary.notes += absence_note(every, run.pages, network)
    if not every:
        run.summary.notes.append(
            "No [[members]] are given: add a source to the schema, or names to the sheet."
        )
    run.summary.wrote[Outcome.ADDED] += 0
    return run.summary


@dataclass
class _Import:
    dataset: Dataset
    pages: Pages
    network: Network
    shared: bool
    classes: int
    summary: Summary = field(default_factory=Summary)
    _rows: dict[str, list[KnownRow]] = field(default_factory=dict)

    def add_members(self, coarse_class: str, listings: list[Listing]) -> None:
        listed = [
            replace(member, origin=origin)
            for listing in listings
            for origin in [str(listing.source)]
            for member in listing.members
        ]
        if not listed and self.dataset.project.sheet_path(coarse_class).exists():
            return
        report = ImportReport()
        # Asking a server about every row of every other sheet would take hundreds of requests.
        others = Roster(self._other_rows(coarse_class), None if self.network.api else self.pages)
        with editing(self.dataset.project, coarse_class) as editor:
            own = Roster(own_rows(coarse_class, editor), self.pages)
            names = Adding(editor, own, others, self.summary, report, self.shared).add(listed)
            aliases = {name: editor.aliases(name) for name in names}
        self._rows.pop(coarse_class, None)
        if aliases and self._candidates:
            report.check_candidates(self._candidates, aliases, self.classes)
        self.summary.notes += report.save(self.dataset, coarse_class)

    def _other_rows(self, coarse_class: str) -> list[KnownRow]:
        others = [name for name in self.dataset.classes if name != coarse_class]
        for name in others:
            if name not in self._rows:
                self._rows[name] = class_rows(self.dataset, name)
        return [row for name in others for row in self._rows[name]]

    @cached_property
    def _candidates(self) -> CandidateIndex | None:
        try:
            return CandidateIndex.read(self.dataset)
        except NedError:
            command = self.dataset.command("extract-candidates")
            self.summary.notes.append(
                f"After {command}, this command also names the members that the corpus lacks."
            )
            return None
