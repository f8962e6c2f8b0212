import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ned_builder.errors import NedError
from ned_builder.sheets.editing import remember_sheets
from ned_builder.sheets.members import load_classes
from ned_builder.sheets.spreadsheet_text import guard, unguard
from tests.sheets.helpers import HEADER, SHEET, edit, members, write_class

RECORDS = list(csv.reader(io.StringIO(SHEET)))


def as_csv(records=RECORDS, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(records)
    return text.getvalue()


def test_cells_have_their_documented_meanings(project, sheet):
    found = members(project)
    assert list(found) == ["Genoa", "Rome", "Windhoek", "Zürich"]
    assert found["Rome"].aliases == ("Roma",)
    assert found["Rome"].values == {
        "country": ("Italy",),
        "is_capital": ("yes",),
        "location": ("inland", "on a river"),
        "founded": ("before 1000",),
    }
    assert found["Genoa"].values["founded"] is found["Zürich"].values["founded"] is None
    assert found["Zürich"].values["location"] == ()
    assert found["Windhoek"].values["country"] == ("NA",)
    assert found["Genoa"].provenance == dict.fromkeys(("country", "is_capital", "location"), "model-labelled")
    assert not project.history.exists()


SAVED_AS = {
    "semicolons": as_csv(delimiter=";").encode("cp1252"),
    "unicode text": as_csv(delimiter="\t").encode("utf-16"),
    "bom": SHEET.encode("utf-8-sig"),
    "quoted": as_csv(quoting=csv.QUOTE_ALL),
    "old mac": SHEET.replace("\n", "\r"),
    "separator line": "sep=;\n" + as_csv(delimiter=";"),
    "title": '"Cities" of the world, 2024\nEntity\n\n' + SHEET,
    "padded title": "Cities;;;;;;\n;;;;;;\n" + as_csv(delimiter=";"),
    "empty rows": SHEET.replace("\n", "\n,,,,,,\n\n"),
    "typed header": SHEET.replace(HEADER, " Entity ,COUNTRY,Is Capital?,Location,founded:"),
    "booleans": SHEET.replace(",yes,", ",TRUE,").replace(",no,", ",N,"),
    "years": SHEET.replace("1890", "1890.0").replace("-753", "753 BC"),
    "values": SHEET.replace("inland | on a river", "On a  River|INLAND").replace("n/a", "N/A"),
    "invisible": SHEET.replace("Rome,", "\u00a0Rome\u200b ,").replace("ü", "u\u0308"),
    "spaces": SHEET.replace(",", ", "),
    "orders": as_csv([record[::-1] for record in (RECORDS[0], *RECORDS[:0:-1])]),
    "own columns": as_csv([["", *record, "age", "Note", ""] for record in RECORDS]),
    "short rows": SHEET.replace(",,,\n", "\n"),
    "header twice": SHEET + SHEET.splitlines()[0],
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_sheet_as_people_save_it_reads_like_the_clean_one(project, sheet, way):
    clean = members(project)
    write_class(project, SAVED_AS[way])
    assert members(project) == clean


def test_words_and_numbers_are_names(project):
    names = ["NA", "None", "1984", "null", "'s-Hertogenbosch", "=1+1", "9/11", "007", "11/22/63"]
    write_class(project, "\n".join([HEADER, *map(guard, names)]))
    assert set(members(project)) == set(names)


@given(st.text("'=+-@0123456789./ Mar", max_size=8))
def test_a_guard_comes_off_exactly(text):
    assert unguard(guard(text)) == text
    assert not guard(text).startswith(("=", "+", "@"))


@pytest.mark.parametrize("order", [1, -1])
def test_open_values_get_one_spelling_in_any_row_order(project, order):
    rows = ["A,new zealand", "B,New Zealand", "C,New  Zealand", "D,PERU", "E,Peru", "F,Peru.", "G,Ｐｅｒｕ"][
        ::order
    ]
    write_class(project, "\n".join([HEADER, *rows]))
    assert {member.values["country"] for member in members(project).values()} == {("New Zealand",), ("Peru",)}


def test_excluded_rows_are_left_out_whatever_they_hold(project, sheet):
    edit(sheet, "Rome", exclude="not a city", is_capital="perhaps")
    edit(sheet, "Genoa", exclude="FALSE")
    assert list(members(project)) == ["Genoa", "Windhoek", "Zürich"]


def test_a_changed_cell_is_no_longer_model_labelled(project, sheet):
    remember_sheets(project)
    edit(
        sheet,
        "Genoa",
        country="Liguria",
        is_capital="FALSE",
        founded="1100",
        entity="Genova",
        aliases="Genoa",
    )
    assert members(project)["Genova"].provenance == {
        "country": "edited",
        "is_capital": "model-labelled",
        "location": "model-labelled",
        "founded": "edited",
    }


def test_one_error_lists_the_faults_of_every_sheet(project, sheet):
    edit(sheet, "Rome", location="costal")
    write_class(project, f"{HEADER}\nRoma,,maybe", "towns")
    with pytest.raises(NedError, match="3 errors") as raised:
        load_classes(project.dataset())
    assert "cities.csv, row 2, column location: 'costal'" in str(raised.value)
    assert "towns.csv, row 2, column is_capital: 'maybe'" in str(raised.value)
    assert "cities.csv, row 2, column aliases: 'Roma' is also the name" in str(raised.value)


def test_an_entity_in_two_sheets_has_the_aliases_of_both(project, sheet):
    write_class(project, f"{HEADER},aliases\nRome,,,,,Eternal City", "towns")
    classes = load_classes(project.dataset())
    romes = [member for each in classes for member in each.members if member.name == "Rome"]
    assert [rome.aliases for rome in romes] == [("Eternal City", "Roma")] * 2
