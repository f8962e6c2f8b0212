import json
import random

import openpyxl
import pytest

from ned_builder.errors import NedError
from ned_builder.methods.participation.events_file import read_events

EVENTS = [["Zoë", "Washington, D.C."], ["Ann", "Bob", "Cy"]]
FORMS = {
    "a column": 'id,entities\n1,"Zoë | Washington, D.C."\n2,Ann | Bob | Cy | Ann\n',
    "a title": "Events of May;\n;\nDate;Participants\nMay 1;Zoë|Washington, D.C.\n;\nMay 2; Ann | Bob | Cy\n",
    "a row a name": "event\tentity\na\tZoë\nb\tAnn\nB \tBob\na.\tWashington, D.C.\nb\tCy\n",
    "lists": json.dumps(EVENTS),
    "an object": json.dumps({"events": [{"Entities": names} for names in EVENTS]}, indent=1),
    "lines": "\n".join(json.dumps({"id": 1, "participants": names}, ensure_ascii=False) for names in EVENTS),
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(content):
        (tmp_path / "events").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_events(tmp_path / "events")

    return write_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_events(read, form, encoding):
    assert read(FORMS[form].replace("\n", "\r\n").encode(encoding)) == EVENTS


def test_a_workbook_gives_the_same_events(tmp_path):
    book = openpyxl.Workbook()
    for cell in ("Entities", *map(" | ".join, EVENTS)):
        book.active.append([cell])
    book.save(tmp_path / "events.xlsx")
    assert read_events(tmp_path / "events.xlsx") == EVENTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("entities\nAnn\nBob\n", "no event of two or more"),
        ("city,country,actors\nRome,Italy,Ann\n", "no header row with a column `entities`"),
        ("id,entities\n1,Ann,Bob\n", "row 2 has more cells than the header"),
        ("entity,note\nAnn,x\n", "no column `event`"),
        ("event,entity\n1,Ann\n,Bob\n", "row 3 names no event"),
        ('[["Ann", "Bob"], ["Ann", 3]]', "item 2: expected an event"),
        ('{"entities": ["Ann", "Bob"]}\n{"entities": ["Ann"', "line 2, column 20 is not valid JSON"),
        ("entities\n" + " | ".join(map(str, range(101))), "row 2: an event may have 100 entities, not 101"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(read, content, message):
    with pytest.raises(NedError, match=message):
        read(content)


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_file_is_read_or_refused(read, form):
    chance = random.Random(form)
    for _ in range(60):
        content = bytearray(FORMS[form].encode())
        for _ in range(3):
            at = chance.randrange(len(content))
            content[at : at + chance.randrange(4)] = chance.choices(
                b'",;|\t\n[]{}:\0\xff1', k=chance.randrange(3)
            )
        try:
            assert all(name for event in read(bytes(content)) for name in event)
        except NedError as error:
            assert "events" in str(error)
