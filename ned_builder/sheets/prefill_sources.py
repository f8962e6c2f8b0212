"""What lists, infoboxes and Wikidata say about the blank cells of a sheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ned_builder.classes.listed import Listed
from ned_builder.classes.pages import Pages
from ned_builder.classes.value_parts import Part
from ned_builder.classes.values import Reading, ValueReader
from ned_builder.errors import did_you_mean
from ned_builder.project.schema import NO, NOT_APPLICABLE, Schema
from ned_builder.sheets.member_sources import Listing
from ned_builder.text_tables import header_key
from ned_builder.wiki.cells import read_items
from ned_builder.wiki.infobox_fields import infobox_fields
from ned_builder.wiki.table_columns import heading_keys
lazy from ned_builder.wiki.wikidata import Entities, read_facts

LONGEST_EVIDENCE = 200

Blanks = Mapping[str, Mapping[str, ValueReader]]
"""For each row, the reader of each attribute that it may get."""


class Claim(NamedTuple):
    row: str
    attribute: str
    reading: Reading
    origin: str
    evidence: str


def _evidence(place: str, field: str, texts: Sequence[str]) -> str:
    return f"{place}: {field} = {'; '.join(texts):.{LONGEST_EVIDENCE}}"


def list_claims(blanks: Blanks, listing: Listing, members: Mapping[str, list[Listed]]) -> Iterator[Claim]:
    """`members` are the listing's entries for each row. All that they say of it is taken together."""
    for row, entries in members.items():
        cells: dict[str, list[str]] = defaultdict(list)
        for entry in entries:
            for headings, wikitext in entry.values():
                for key in heading_keys(headings):
                    cells[key].append(wikitext)
        for attribute, reader in blanks[row].items():
            for column in reader.attribute.columns:
                texts = dict.fromkeys(cells.get(header_key(column), ()))
                items = [item for wikitext in texts for item in read_items(wikitext)]
                evidence = _evidence(listing.source.name, column, [item.text for item in items])
                yield Claim(row, attribute, reader.read_items(items), listing.source.kind, evidence)


def unmatched_columns(schema: Schema, listings: Sequence[Listing]) -> Iterator[str]:
    """A line for each attribute none of whose `columns` is in the sources that were read."""
    stacks = {
        headings for listing in listings for member in listing.members for headings, _ in member.values()
    }
    keys = {key for headings in stacks for key in heading_keys(headings)}
    for name, attribute in schema.attributes.items():
        if keys and attribute.columns and keys.isdisjoint(map(header_key, attribute.columns)):
            nearest = did_you_mean(attribute.columns[0], sorted({text for stack in stacks for text in stack}))
            yield f"{name}: no list or file has a column {attribute.columns[0]!r}.{nearest}"


def infobox_claims(blanks: Blanks, titles: Mapping[str, str], pages: Pages) -> Iterator[Claim]:
    """Of an attribute's fields, the first that says anything speaks for the infobox."""
    wanted = {
        row: title for row, title in titles.items() if any(r.attribute.infobox for r in blanks[row].values())
    }
    infoboxes = pages.infoboxes(set(wanted.values()))
    for row, title in wanted.items():
        fields = {header_key(name): text for name, text in infobox_fields(infoboxes.get(title, [])).items()}
        for attribute, reader in blanks[row].items():
            for field in reader.attribute.infobox:
                items = read_items(fields.get(header_key(field), ""))
                reading = reader.read_items(items)
                if reading.values or reading.doubt:
                    yield Claim(
                        row, attribute, reading, "infobox", _evidence(title, field, [i.text for i in items])
                    )
                if reading.values:
                    break


def wikidata_claims(blanks: Blanks, titles: Mapping[str, str], entities: Entities) -> Iterator[Claim]:
    cells = [
        (row, attribute, reader, reader.attribute.wikidata)
        for row in titles
        for attribute, reader in blanks[row].items()
        if reader.attribute.wikidata
    ]
    facts = read_facts(entities, {titles[cell[0]] for cell in cells}, {cell[3] for cell in cells})
    for row, attribute, reader, prop in cells:
        if found := facts.get((titles[row], prop)):
            parts = [Part(fact.value, (fact.value_id,)) for fact in found if fact.value is not None]
            none = NO if reader.attribute.type == "boolean" else NOT_APPLICABLE
            reading = reader.read_parts(parts) if parts else Reading((none,))
            texts = [f"{part.text} {part.other_names[0]}".strip() for part in parts] or ["no value"]
            yield Claim(row, attribute, reading, "wikidata", _evidence(found[0].item, prop, texts))
