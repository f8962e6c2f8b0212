import pytest
from openpyxl import load_workbook

from ned_builder.sheets.editing import editing
from ned_builder.sheets.exporting import page_link
from tests.sheets.helpers import HEADER, by_name, edit, members, write_class


def test_a_workbook_has_drop_downs_links_and_descriptions(project, sheet, ned_build):
    edit(sheet, "'=1+1", page="One (number)")
    ned_build("sheets", "export")
    book = load_workbook(project.root / "handouts" / "cities.xlsx")
    table = book.active
    assert table.freeze_panes == "B2"
    assert (table["A6"].value, table["A6"].data_type) == ("=1+1", "s")
    assert table["A6"].hyperlink.target == "https://en.wikipedia.org/wiki/One_(number)"
    lists = {rule.promptTitle: rule for rule in table.data_validations.dataValidation}
    tab, cells = lists["is_capital"].formula1.split("!")
    assert [cell.value for (cell,) in book[tab][cells]] == ["yes", "no", "?", "n/a"]
    assert [name for name, rule in lists.items() if rule.showErrorMessage] == ["is_capital"]
    assert "The country that it lies in." in lists["country"].prompt
    assert (None, "coastal", "On the open sea.") in book["Guide"].values


def test_links_follow_the_projects_wiki():
    assert (
        page_link("https://oz.fandom.com/de/api.php", "Tik Tok?")
        == "https://oz.fandom.com/de/wiki/Tik_Tok%3F"
    )


@pytest.mark.parametrize("file", ["copy.csv", "copy.xlsx"])
def test_an_untouched_copy_changes_nothing(project, sheet, ned_build, tmp_path, file):
    for name in ("'=1+1", "-ism", "'+44", "@home", "'007", "'11/22/63", "''=x", "1984", "TRUE", "a_x0041_"):
        edit(sheet, name, mine="=SUM(A1:A2)\n  two", aliases=f"{name} too")
    before = sheet.read_bytes()
    ned_build("sheets", "export", "--out", tmp_path / file)
    assert "0 changes" in ned_build("sheets", "import", tmp_path / file)
    assert sheet.read_bytes() == before


def test_no_cell_of_a_csv_copy_is_a_formula(project, sheet, ned_build, tmp_path):
    edit(sheet, "=cmd", country="@x", notes="-1+1", **{"+mine": "+1"})
    ned_build("sheets", "export", "--out", tmp_path / "copy.csv")
    row = by_name(tmp_path / "copy.csv")["'=cmd"]
    assert (row["country"], row["notes"], row["'+mine"]) == ("'@x", "'-1+1", "'+1")


@pytest.mark.parametrize("overlap", ["10%", "0.1", "10"])
def test_rows_are_shared_evenly_beside_the_overlap(project, ned_build, overlap):
    write_class(project, "\n".join([HEADER, *(f"City {number}" for number in range(100))]))
    ned_build("sheets", "export", "--format", "csv", "--annotators", "3", "--overlap", overlap)
    shares = [set(by_name(path)) for path in (project.root / "handouts").iterdir()]
    assert [len(share) for share in shares] == [40, 40, 40]
    assert (len(set.intersection(*shares)), len(set.union(*shares))) == (10, 100)


def test_evidence_is_shown_unless_the_copy_is_blind(project, sheet, ned_build, tmp_path):
    edit(sheet, "Zürich", notes="founded by Romans", mine="15 BC")
    with editing(project, "cities") as editor:
        editor.fill("Zürich", "founded", "-15", "infobox", "established = 15 BC")
    ned_build("sheets", "export", "--out", tmp_path / "open.csv")
    ned_build("sheets", "export", "--out", tmp_path / "blind.csv", "--blind")
    assert by_name(tmp_path / "open.csv")["Zürich"]["filled_from"] == "founded: infobox, established = 15 BC"
    assert {column for column, cell in by_name(tmp_path / "blind.csv")["Zürich"].items() if cell} == {
        "entity",
        "row_id",
    }
    before = members(project)
    ned_build("sheets", "merge", tmp_path / "open.csv", tmp_path / "blind.csv")
    assert members(project) == before


def test_an_export_never_writes_over_unmerged_edits(project, sheet, copies, ned_build):
    again = ("sheets", "export", "--format", "csv", "--annotators", "ann,ben")
    edit(copies[0], "Zürich", founded="-15")
    assert "not merged yet" in ned_build(*again, exit_code=1)
    assert "holds the sheets themselves" in ned_build("sheets", "export", "--out", sheet, exit_code=1)
    ned_build("sheets", "merge", copies[0])
    assert "2 copies" in ned_build(*again)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--annotators ../x", "cannot be a name"),
        ("--annotators ann,Ann", "twice"),
        ("--annotators 0", "from 1 to 100"),
        ("--overlap 10%", "at least two people"),
        ("--annotators 2 --overlap 150%", "between 0% and 100%"),
        ("--annotators 2 --overlap 1", "not clear"),
        ("--annotators 2 --out one.csv", "Give --out a folder"),
    ],
)
def test_bad_options_are_refused(sheet, ned_build, options, expected):
    assert expected in ned_build("sheets", "export", *options.split(), exit_code=1)
