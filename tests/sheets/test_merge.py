import shutil

import pytest

from ned_builder.sheets.agreement import kappa_of
from ned_builder.sheets.editing import editing
from ned_builder.sheets.merging import merge_files
from tests.sheets.helpers import HEADER, by_name, delete, edit, members, read_rows, write_class, write_rows


def test_edits_to_different_cells_all_arrive(project, sheet, copies, conflicts, ned_build):
    ann, ben = copies
    edit(ann, "Zürich", founded="15 BC", notes="Turicum", aliases="Zurich")
    edit(ben, "Zürich", location="inland", notes="on a lake", aliases="Zuerich", checked="today")
    edit(ben, "Oslo", country="Norway")
    edit(ben, "Genoa", is_capital="FALSE", location="")
    edit(sheet, "Rome", country="Lazio")
    ned_build("sheets", "merge", ann.parent)
    rows = by_name(sheet)
    changed = [rows["Zürich"][column] for column in ("founded", "location", "notes", "aliases", "checked")]
    assert changed == ["-15", "inland", "Turicum | on a lake", "Zurich | Zuerich", "today"]
    assert (rows["Rome"]["country"], rows["Oslo"]["country"], rows["Genoa"]["location"]) == (
        "Lazio",
        "Norway",
        "",
    )
    assert set(members(project)["Genoa"].provenance.values()) == {"model-labelled"}
    assert not conflicts.exists()


@pytest.mark.parametrize("together", [True, False])
def test_different_values_for_one_cell_conflict(sheet, copies, conflicts, ned_build, together):
    edit(copies[0], "Genoa", country="Liguria")
    edit(copies[1], "Genoa", country="Savoy")
    for files in [copies] if together else [copies[:1], copies[1:]]:
        ned_build("sheets", "merge", *files)
    (row,) = read_rows(conflicts)
    assert row["sheet"] == by_name(sheet)["Genoa"]["country"] == ("Italy" if together else "Liguria")
    assert (row["ben"], row.get("ann")) == ("Savoy", "Liguria" if together else None)
    assert "conflicts are open" in ned_build("sheets", "check")


def test_a_stale_copy_undoes_nothing(sheet, copies, conflicts, ned_build, tmp_path):
    ann, older = copies[0], tmp_path / "older.csv"
    edit(ann, "Genoa", founded="1100")
    ned_build("sheets", "merge", ann)
    shutil.copy(ann, older)
    edit(ann, "Genoa", founded="1200")
    ned_build("sheets", "merge", ann)
    assert by_name(sheet)["Genoa"]["founded"] == "1200"
    edit(sheet, "Genoa", founded="1300")
    ned_build("sheets", "merge", *copies)
    assert not conflicts.exists()
    edit(sheet, "Genoa", founded="1200")
    ned_build("sheets", "merge", older)
    assert by_name(sheet)["Genoa"]["founded"] == "1200"
    assert read_rows(conflicts)[0]["ann"] == "1100"


def test_two_people_may_be_sent_one_file(sheet, conflicts, ned_build, tmp_path):
    first, second = tmp_path / "a" / "cities.csv", tmp_path / "b" / "cities.csv"
    ned_build("sheets", "export", "--out", first)
    shutil.copytree(first.parent, second.parent)
    edit(first, "Genoa", founded="1100")
    edit(second, "Genoa", founded="1200")
    ned_build("sheets", "merge", first, second)
    assert {"1100", "1200"} <= set(read_rows(conflicts)[0].values())


def test_a_person_wins_over_a_later_prefill(project, sheet, copies, ned_build):
    with editing(project, "cities") as editor:
        editor.fill("Zürich", "founded", "1218", "infobox", "established = 1218")
    edit(copies[0], "Zürich", founded="-15")
    ned_build("sheets", "merge", *copies)
    assert (by_name(sheet)["Zürich"]["founded"], members(project)["Zürich"].provenance["founded"]) == (
        "-15",
        "edited",
    )


def test_a_deleted_row_is_excluded_unless_someone_worked_on_it(project, sheet, copies, conflicts, ned_build):
    delete(copies[0], "Rome", "Genoa", "Windhoek")
    edit(copies[1], "Genoa", founded="1100")
    edit(sheet, "Windhoek", location="inland")
    ned_build("sheets", "merge", *copies)
    assert list(members(project)) == ["Genoa", "Windhoek", "Zürich"]
    assert {name: row["ann"] for name, row in by_name(conflicts).items()} == {
        "Genoa": "yes",
        "Windhoek": "yes",
    }


def test_a_copy_saved_in_part_excludes_nothing(project, ned_build, tmp_path):
    write_class(project, "\n".join([HEADER, *(f"City {number}" for number in range(30))]))
    ned_build("sheets", "export", "--out", copy := tmp_path / "copy.csv")
    write_rows(copy, read_rows(copy)[:5])
    assert "lacks 25 of its 30 rows" in ned_build("sheets", "import", copy)
    assert len(members(project)) == 30


def test_edits_follow_a_renamed_row(project, sheet, copies, ned_build):
    edit(copies[0], "Genoa", entity="Genova")
    edit(copies[1], "Genoa", founded="1100")
    for copy in (*copies, *copies):
        ned_build("sheets", "merge", copy)
    assert list(by_name(sheet)) == ["Rome", "Genova", "Zürich", "Windhoek"]
    assert by_name(sheet)["Genova"]["founded"] == "1100"
    assert members(project)["Genova"].provenance["country"] == "model-labelled"


@pytest.mark.parametrize(
    ("name", "saved"),
    [("'007", "7"), ("'3-4", "04-Mar"), ("'=1+1", "2"), ("Łódź", "?ód?"), ("L'Aquila", "L’Aquila")],
)
def test_a_converted_name_is_named_and_kept(sheet, ned_build, tmp_path, name, saved):
    edit(sheet, name)
    ned_build("sheets", "export", "--out", copy := tmp_path / "copy.csv")
    edit(copy, name, entity=saved, country="Poland")
    assert f"row 6, column entity: a spreadsheet turned {name.lstrip(chr(39))!r}" in ned_build(
        "sheets", "import", copy
    )
    assert by_name(sheet)[name]["country"] == "Poland"


def test_an_invalid_value_stops_the_whole_merge(sheet, copies, ned_build):
    before = sheet.read_bytes()
    edit(copies[0], "Genoa", founded="1100")
    edit(copies[1], "Genoa", location="costal")
    assert "cities.ben.csv, row 3, column location" in ned_build("sheets", "merge", *copies, exit_code=1)
    assert sheet.read_bytes() == before
    edit(copies[1], "Genoa", location="coastal")
    ned_build("sheets", "merge", *copies)
    assert by_name(sheet)["Genoa"]["founded"] == "1100"


def test_a_copy_without_row_ids_is_known_by_its_name(sheet, copies, ned_build):
    write_rows(copies[0], [{"entity": name, "country": "Peru"} for name in by_name(sheet)])
    ned_build("sheets", "merge", copies[0])
    assert {row["country"] for row in read_rows(sheet)} == {"Peru"}


def test_any_other_table_fills_blanks_and_writes_over_nobody(project, sheet, conflicts, ned_build, tmp_path):
    (table := tmp_path / "found.csv").write_text(
        "Entity;Founded\nZürich;-15\nWindhoek;1840\nRoma;\nOslo;1040", "utf-8"
    )
    ned_build("sheets", "import", table)
    founded = {name: row["founded"] for name, row in by_name(sheet).items()}
    assert founded == {"Rome": "-753", "Genoa": "?", "Zürich": "-15", "Windhoek": "1890", "Oslo": "1040"}
    assert read_rows(conflicts)[0]["found"] == "1840"


def test_agreement_covers_copies_that_came_back_earlier(project, copies):
    edit(copies[0], "Genoa", is_capital="TRUE")
    merge_files(project.dataset(), copies[:1])
    found = {row.attribute: row for row in merge_files(project.dataset(), copies[1:]).agreements}
    capital = found["is_capital"]
    assert (capital.measure, capital.cells, capital.observed, capital.kappa) == ("Cohen", 4, 0.75, 0.5)
    assert found["founded"].cells == 2


def test_a_blind_copy_is_compared_with_the_sheet(sheet, conflicts, ned_build, tmp_path):
    ned_build("sheets", "export", "--blind", "--out", copy := tmp_path / "copy.csv")
    edit(copy, "Rome", is_capital="y")
    edit(copy, "Genoa", is_capital="y")
    assert ned_build("sheets", "merge", copy).split()[-5:] == ["Cohen", "2", "0", "50.0%", "0.000"]
    assert list(by_name(conflicts)) == ["Genoa"]


def test_kappa_matches_worked_examples():
    pairs = ["yy"] * 20 + ["yn"] * 5 + ["ny"] * 10 + ["nn"] * 15
    assert kappa_of([dict(zip("ab", pair, strict=True)) for pair in pairs]) == pytest.approx(
        ("Cohen", 0.7, 0.4)
    )
    # 2/3 of the pairs agree, and chance gives 1/2.
    triples = ["yyy", "nnn", "yyn", "nny"]
    ratings = [dict(zip("abc", triple, strict=True)) for triple in triples]
    assert kappa_of(ratings) == pytest.approx(("Fleiss", 2 / 3, 1 / 3))
    assert kappa_of([{"a": "y", "b": "y"}]) == ("Cohen", 1, None)
