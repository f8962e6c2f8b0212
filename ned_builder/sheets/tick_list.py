"""A corpus's frequent names as a list to tick, for a class that no page lists."""

from collections import Counter
from heapq import nlargest

from ned_builder.candidates.matching import CandidateIndex
from ned_builder.classes.schema_text import add_source
from ned_builder.files import write_bytes
from ned_builder.project.folder import Dataset, file_name
from ned_builder.project.schema import ENTITY_COLUMN, MemberSource
from ned_builder.runner.summary import Summary
from ned_builder.sheets.member_files import TICK_COLUMN
from ned_builder.sheets.roster import Roster, class_rows
from ned_builder.sheets.spreadsheet_text import guard, tidy
from ned_builder.text_tables import TextTable, header_key, read_table

HEADER = (TICK_COLUMN, ENTITY_COLUMN, "frequency", "aliases")


def offer_names(dataset: Dataset, coarse_class: str, count: int) -> Summary:
    """Add the most frequent names that neither the list nor a sheet has yet. Ticks that are there stay."""
    project, source = dataset.project, f"lists/{file_name(coarse_class)}.csv"
    schema, path = project.schema(coarse_class), project.root / source
    frequencies = CandidateIndex.read(dataset).frequencies
    table = read_table(path, HEADER) if path.exists() else TextTable(path, [list(HEADER)], 0)
    offered = {tidy(cell) for record in table.records for cell in record}
    members = Roster(
        [row for name in {*dataset.classes, coarse_class} for row in class_rows(dataset, name)], None
    )
    names = (name for name in sorted(frequencies) if name[:1].isupper() and name not in offered)
    chosen = nlargest(
        count, (name for name in names if not members.has_name(name)), key=frequencies.__getitem__
    )
    for name in chosen:
        cells = {ENTITY_COLUMN: guard(name), "frequency": str(frequencies[name])}
        table.records.append([cells.get(header_key(heading), "") for heading in table.header])
    write_bytes(path, table.to_csv())
    if not any(listed.file == source for listed in schema.members):
        add_source(project.schema_path(coarse_class), MemberSource(file=source))
    note = (
        f"Open {source}, put an x in the column {TICK_COLUMN} beside each member, and run "
        f"{dataset.command(f'import-classes {coarse_class}')}."
    )
    return Summary(
        Counter(candidates=len(frequencies)), Counter({"names to tick": len(chosen)}), notes=[note]
    )
