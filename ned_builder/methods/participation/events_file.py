"""Read a file of events: JSON, JSON Lines or a table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from unicodedata import normalize

from ned_builder.errors import NedError
from ned_builder.evaluation.predictions import JSON_START, json_values
from ned_builder.sheets.cells import SEPARATOR, split_cell
from ned_builder.text_files import decode
from ned_builder.text_tables import TextTable, header_key, parse_table, table_bytes

LIST_HEADINGS = ("entities", "participants")
NAME_HEADINGS = ("entity", "participant")
ID_HEADINGS = ("event_id", "event", "id")
MOST_NAMES = 100
REMEDY = f"Give it a column `entities`, with cells such as `Dorothy {SEPARATOR} Toto`."

Placed = Iterator[tuple[str, list[str]]]


def read_events(path: Path) -> list[list[str]]:
    """Each event's names, each of them once."""
    content = table_bytes(path)
    text = "" if content.startswith(b"PK\x03\x04") else decode(content)
    if JSON_START.match(text) or path.suffix.lower() in (".json", ".jsonl"):
        found = _from_json(path, text)
    else:
        found = _from_table(parse_table(path, content, (*LIST_HEADINGS, *NAME_HEADINGS)))
    events = []
    for place, cells in found:
        names = list(dict.fromkeys(name for cell in cells for name in split_cell(cell)))
        if len(names) > MOST_NAMES:
            raise NedError(f"{place}: an event may have {MOST_NAMES} entities, not {len(names):,}. Split it.")
        if names:
            events.append(names)
    if not any(len(names) > 1 for names in events):
        raise NedError(f"{path} holds no event of two or more entities. {REMEDY}")
    return events


def _from_json(path: Path, text: str) -> Placed:
    for place, value in json_values(path, text):
        if isinstance(value, dict) and "events" in value:
            value = value["events"]
        if isinstance(value, list) and not any(isinstance(item, str) for item in value):
            for number, item in enumerate(value, 1):
                yield _json_event(f"{place}, item {number}", item)
        else:
            yield _json_event(place, value)


def _json_event(place: str, event: object) -> tuple[str, list[str]]:
    if isinstance(event, dict):
        event = next((names for key, names in event.items() if header_key(key) in LIST_HEADINGS), None)
    if not isinstance(event, list) or not all(isinstance(name, str) for name in event):
        raise NedError(f'{place}: expected an event, as in {{"entities": ["Oz", "Toto"]}}. Mend it.')
    return place, event


def _from_table(table: TextTable) -> Placed:
    if (column := _column(table, LIST_HEADINGS)) is not None:
        for place, row in _rows(table):
            yield place, [row[column]]
    elif (column := _column(table, NAME_HEADINGS)) is not None:
        yield from _grouped(table, column)
    else:
        raise NedError(f"{table.path} has no header row with a column `entities`. {REMEDY}")


def _grouped(table: TextTable, column: int) -> Placed:
    """A row for each participant, with the event's id beside it."""
    id_column = _column(table, ID_HEADINGS)
    if id_column is None:
        raise NedError(
            f"{table.path} has a row for each entity, but no column `event` to group them. Add it."
        )
    events = defaultdict(list)
    for place, row in _rows(table):
        event = normalize("NFKC", row[id_column]).casefold().strip().rstrip(".")
        if not event:
            raise NedError(f"{place} names no event. Fill in its `{table.header[id_column]}` cell.")
        events[event].append(row[column])
    for event, cells in events.items():
        yield f"{table.path}, event {event!r:.60}", cells


def _rows(table: TextTable) -> Placed:
    for number, row in table.rows():
        place = f"{table.path}, row {number}"
        if "".join(row[len(table.header) :]).strip():
            raise NedError(
                f"{place} has more cells than the header. Join an event's names with {SEPARATOR}, and quote "
                "a cell that holds a comma."
            )
        yield place, row


def _column(table: TextTable, headings: Iterable[str]) -> int | None:
    return next((column for column in map(table.column, headings) if column is not None), None)
