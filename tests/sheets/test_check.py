import pytest

from ned_builder.sheets.check import Progress, check_sheets
from ned_builder.sheets.editing import remember_sheets
from tests.sheets.helpers import HEADER, SHEET, edit, write_class


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Oslo,,,costal", "location: 'costal' is not a value of this attribute. Did you mean 'coastal'?"),
        ("Oslo,,perhaps", "is_capital: 'perhaps' is not a value of this attribute. Write one of: yes, no"),
        ("Oslo,,,,c. 1040", "founded: 'c. 1040' is not a year. Did you mean '1040'?"),
        ("Oslo,,,,35858", "founded: '35858' is not a year"),
        ("Oslo,Norway | Sweden", "country: 'Norway | Sweden' holds several values"),
        ("Oslo,,,coastal | ?", "location: 'coastal | ?' mixes values"),
        ("Rome", "entity: 'Rome' is also in row 2"),
        (",Norway", "entity: this row has values but no name"),
        ("Washington, D.C.,US,yes,inland,1790,,me", "entity: this row has 8 cells, and the header 7"),
        ("Oslo,,,,,Genoa", "aliases: 'Genoa' is also the name 'Genoa' in cities.csv, row 3"),
        ("Total,,,,1137", "entity: this looks like a row of totals"),
        ("4-Mar", "entity: '4-Mar' looks like text that a spreadsheet turned into a date"),
        ("03/04/2024", "entity: '03/04/2024' looks like"),
        ("1.2E+018", "entity: '1.2E+018' looks like"),
        ("#NAME?", "entity: '#NAME?' is what a spreadsheet shows"),
        ("MalmÃ¶", "entity: 'MalmÃ¶' was garbled"),
    ],
)
def test_an_error_names_its_place_and_remedy(project, ned_build, row, expected):
    write_class(project, SHEET + row)
    assert f"cities.csv, row 6, column {expected}" in ned_build("sheets", "check", exit_code=1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SHEET.replace("country", "contry"), "column contry: no column is called 'country'"),
        (SHEET.replace("aliases", "alias"), "column alias: no column is called 'aliases'"),
        (SHEET.replace("country", "land"), "column country: the schema has this attribute"),
        (SHEET.replace("source", "Country"), "columns 2 and 7 are both called 'country'"),
        (SHEET.replace("entity", "name"), "no column is called 'entity'"),
        (SHEET.replace("Genoa", '"Genoa'), "row 3: a quotation mark is not closed"),
        ("\n\n", "is empty"),
    ],
)
def test_a_faulty_layout_is_named(project, ned_build, text, expected):
    write_class(project, text)
    assert expected in ned_build("sheets", "check", exit_code=1)


@pytest.mark.parametrize(
    ("name", "saved"), [("007", "7"), ("1.10", "1.1"), ("12E3", "12000"), ("Łódź", "?ód?")]
)
def test_a_name_that_a_spreadsheet_changed_is_caught(project, ned_build, name, saved):
    write_class(project, SHEET + name)
    remember_sheets(project)
    write_class(project, SHEET + saved)
    assert f"turned {name!r} into {saved!r}" in ned_build("sheets", "check", exit_code=1)


def test_names_are_compared_with_the_other_sheets(project, sheet):
    write_class(project, f"{HEADER},page\nRome,,,,,Rome (Georgia)\nGenoa\nwindhoek", "towns")
    report = check_sheets(project.dataset(), ["cities"])
    assert [(error.row, "'Rome (Georgia)'" in error.message) for error in report.errors] == [(2, True)]
    assert [warning.row for warning in report.warnings] == [3, 5]


def test_progress_counts_cells(project, sheet):
    edit(sheet, "Oslo", exclude="yes")
    assert Progress("cities", "founded", 4, 2, 1, 1, 2) in check_sheets(project.dataset()).progress


def test_near_duplicates_warn_unless_both_are_entities(project):
    countries = ["Italy", "Italy", "Itlay", "Perú", "Peru", "Peru", "Gambia", "Zambia", '"Italy, Peru"']
    write_class(project, "\n".join([HEADER, *(f"City {n},{name}" for n, name in enumerate(countries))]))
    write_class(project, "entity\nGambia\nZambia", "states", schema="")
    report = check_sheets(project.dataset())
    assert not report.errors
    assert [warning.message.split(". ")[0] for warning in report.warnings] == [
        "'Itlay' is nearly 'Italy'",
        "'Perú' is nearly 'Peru'",
        "'Italy, Peru' counts as one value",
    ]


def test_constant_and_dependent_attributes_are_noted(project):
    places = ("Chad,no,inland", "Cuba,no,coastal")
    rows = [f"City {n},{places[n % 2]},{900 if n % 3 else 1900}" for n in range(60)]
    write_class(project, "\n".join([HEADER, *rows]))
    constant, dependent = check_sheets(project.dataset()).notes
    assert (constant.column, constant.message[:25]) == ("is_capital", "nearly constant: 60 of 60")
    assert (dependent.column, dependent.message[:32]) == ("country", "it and location nearly determine")


def test_a_missing_sheet_names_the_command_that_writes_it(sheet, ned_build):
    sheet.unlink()
    assert "`ned-build import-classes cities`" in ned_build("sheets", "check", exit_code=1)
    assert "Did you mean 'cities'?" in ned_build("sheets", "check", "citeis", exit_code=1)


def test_a_workbook_beside_the_sheet_is_pointed_out(sheet, ned_build):
    sheet.with_suffix(".xlsx").touch()
    assert "cities.xlsx: only the CSV file is read" in ned_build("sheets", "check")
