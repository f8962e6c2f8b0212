"""`sheets prefill`: fill blank cells from list columns, infoboxes and Wikidata."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ned_builder.classes.listed import Listed
from ned_builder.classes.pages import OFFLINE, Network, Pages
from ned_builder.classes.values import ValueReader
from ned_builder.classes.wiki_sources import page_title
from ned_builder.project.folder import Dataset
from ned_builder.project.schema import NOT_APPLICABLE, UNSURE
from ned_builder.runner.progress import progress_bar
from ned_builder.runner.summary import Summary
from ned_builder.sheets.cells import join_cell, split_cell
from ned_builder.sheets.editing import Outcome, SheetEditor, editing
from ned_builder.sheets.member_sources import Listing, a_few, absence_note, chosen_classes, read_listings
from ned_builder.sheets.members import read_sheet
from ned_builder.sheets.prefill_sources import (
    Blanks,
    Claim,
    infobox_claims,
    list_claims,
    unmatched_columns,
    wikidata_claims,
)
from ned_builder.sheets.roster import Likeness, Roster, own_rows
lazy from ned_builder.wiki.wikidata import Entities

DISAGREEMENT = "cells whose sources disagree"
NOTHING = "cells that no source has a value for"
EXAMPLES = 5


def prefill(
    dataset: Dataset,
    classes: Iterable[str] | None = None,
    *,
    network: Network = OFFLINE,
    wikidata_dump: Path | None = None,
) -> Summary:
    """Only cells that never held anything are filled, and history/ keeps the evidence for each."""
    run = _Prefill(
        dataset, network, network.pages(dataset), network.wikidata_entities(dataset, wikidata_dump)
    )
    chosen = chosen_classes(dataset, classes)
    for name in chosen:
        read_sheet(dataset, name)
    with progress_bar("Prefilling", len(chosen), " classes") as bar:
        for name in chosen:
            with editing(dataset.project, name) as editor:
                run.fill(name, editor)
            bar.update()
    run.summary.wrote[Outcome.FILLED] += 0
    run.summary.notes += absence_note(run.absent, run.pages, network)
    if run.unsourced:
        run.summary.notes.append(f"No `columns`, `infobox` or `wikidata` is set for {a_few(run.unsourced)}.")
    return run.summary


@dataclass
class _Prefill:
    dataset: Dataset
    network: Network
    pages: Pages
    entities: Entities | None
    summary: Summary = field(default_factory=Summary)
    absent: list[Listing] = field(default_factory=list)
    unsourced: list[str] = field(default_factory=list)

    def fill(self, coarse_class: str, editor: SheetEditor) -> None:
        names = editor.names
        readers = {
            attribute: ValueReader(definition, _spellings(editor, attribute))
            for attribute, definition in editor.schema.attributes.items()
        }
        blanks = {
            name: open_cells
            for name in names
            if (open_cells := {key: reader for key, reader in readers.items() if editor.can_fill(name, key)})
        }
        claims: dict[tuple[str, str], list[Claim]] = defaultdict(list)
        for claim in self._claims(coarse_class, editor, blanks) if blanks else ():
            claims[claim.row, claim.attribute].append(claim)
        self.summary.read["members"] += len(names)
        for attribute in readers:
            cells = {name: claims[name, attribute] for name in blanks if attribute in blanks[name]}
            if not editor.schema.attributes[attribute].has_sources:
                self.unsourced += [f"{coarse_class}.{attribute}"] if cells else []
            elif cells:
                self.summary.notes.append(
                    f"{coarse_class}.{attribute}: {self._fill(editor, attribute, cells)}"
                )

    def _claims(self, coarse_class: str, editor: SheetEditor, blanks: Blanks) -> Iterator[Claim]:
        schema = editor.schema
        sources = [source for source in schema.members if source.kind in ("list", "file")]
        uses_columns = any(attribute.columns for attribute in schema.attributes.values())
        listings = read_listings(self.dataset, coarse_class, sources if uses_columns else (), self.pages)
        self.summary.notes += [
            f"{coarse_class}: {one}" for one in listings if one.fault and not one.is_absent
        ]
        self.absent += [listing for listing in listings if listing.is_absent]
        self.summary.notes += [f"{coarse_class}.{line}" for line in unmatched_columns(schema, listings)]
        roster = Roster(own_rows(coarse_class, editor) if listings else [], self.pages)
        listed_pages = {member.page for listing in listings for member in listing.members}
        for listing in listings:
            members: dict[str, list[Listed]] = defaultdict(list)
            for member in listing.members:
                found = roster.find(member, listed_pages)
                if found and found[1] is Likeness.SAME and found[0].name in blanks:
                    members[found[0].name].append(member)
            yield from list_claims(blanks, listing, members)
        if any(attribute.infobox or attribute.wikidata for attribute in schema.attributes.values()):
            titles = self._titles(editor, blanks)
            yield from infobox_claims(blanks, titles, self.pages)
            if self.entities:
                yield from wikidata_claims(blanks, titles, self.entities)

    def _titles(self, editor: SheetEditor, rows: Iterable[str]) -> dict[str, str]:
        """A name that a list did not link has no page: one with that title is about someone else."""
        written = {
            name: page_title(editor.page(name))
            for name in rows
            if editor.sheet.cell(name, "page") or not editor.history.rows[name].added_by.startswith("list ")
        }
        redirects = self.pages.redirects(set(written.values()))
        return {name: end for name, title in written.items() if (end := redirects.get(title, title))}

    def _fill(self, editor: SheetEditor, attribute: str, cells: dict[str, list[Claim]]) -> str:
        """Returns a line on the attribute's coverage."""
        definition = editor.schema.attributes[attribute]
        # Open vocabularies and lists of values differ between sources by wording alone.
        must_agree = (definition.vocabulary or definition.type == "year") and not definition.multiple
        origins: Counter[str] = Counter()
        unknown: Counter[str] = Counter()
        for name, claims in cells.items():
            sure = [claim for claim in claims if claim.reading.values]
            if not sure:
                doubts = [claim.reading for claim in claims if claim.reading.doubt]
                self.summary.dropped[doubts[0].doubt if doubts else NOTHING] += 1
                unknown.update({text[:60] for reading in doubts for text in reading.unknown})
            elif must_agree and len({claim.reading.values for claim in sure}) > 1:
                self.summary.dropped[DISAGREEMENT] += 1
            else:
                first = sure[0]
                outcome = editor.fill(
                    name, attribute, join_cell(first.reading.values), first.origin, first.evidence
                )
                (self.summary.wrote if outcome is Outcome.FILLED else self.summary.dropped)[outcome] += 1
                origins[first.origin] += outcome is Outcome.FILLED
        line = (
            f"filled {origins.total():,} of {len(cells):,} blank cells ({origins.total() / len(cells):.0%})"
        )
        line += "".join(f", {count:,} from {origin}" for origin, count in origins.items() if count)
        if unknown:
            commonest = sorted(unknown, key=lambda text: (-unknown[text], text))[:EXAMPLES]
            line += f"; not understood: {', '.join(f'{text!r} ({unknown[text]})' for text in commonest)}"
        return f"{line}; --wikidata may fill more" if definition.wikidata and not self.entities else line


def _spellings(editor: SheetEditor, attribute: str) -> list[str]:
    if editor.schema.attributes[attribute].vocabulary:
        return []
    cells = set(editor.sheet.raw_column(attribute))
    return sorted({value for cell in cells for value in split_cell(cell)} - {UNSURE, NOT_APPLICABLE})
