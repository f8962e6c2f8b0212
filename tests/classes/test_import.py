import pytest

from ned_builder.candidates.matching import CandidateIndex
from tests.classes.lakeland import LIST, column, write_schema
from tests.sheets.helpers import by_name, delete, edit, read_rows, write_rows


@pytest.fixture
def candidates(monkeypatch):
    index = CandidateIndex({"Alder": 40, "Mercury": 30, "Cedars": 20, "Umby": 15, "water": 90})
    monkeypatch.setattr(CandidateIndex, "read", lambda dataset: index)


def test_a_list_gives_names_pages_and_aliases(project, ned_build, either_wiki):
    write_schema(project)
    assert "4 from list 'List of lakes', column 'Lake'" in ned_build("import-classes", *either_wiki)
    pages = {"Alder": "Alder", "Mercury": "Mercury (lake)", "Birch": "Birch", "Cedar": ""}
    assert column(project, "page") == pages
    assert column(project, "aliases")["Birch"] == "Old Birch"


def test_categories_and_infoboxes_give_their_pages(project, ned_build, either_wiki):
    for source, expected in [
        ('category = "Category:lakes"', ["Alder", "Birch", "Mercury"]),
        ('category = "Lakes"\ndepth = 1', ["Alder", "Birch", "Damson", "Mercury"]),
        ('infobox = "lake"', ["Alder", "Birch", "Damson", "Mercury"]),
    ]:
        write_schema(project, source)
        ned_build("import-classes", *either_wiki)
        assert sorted(column(project, "page")) == expected
        project.sheet_path("lakes").unlink()


def test_namesakes_stay_apart_and_are_reported(project, ned_build, corpus):
    write_schema(project, 'list = "List of tarns"')
    output = ned_build("import-classes")
    assert column(project, "aliases") == {"Tarn (north)": "", "Tarn (south)": "", "Alder": "Alsjön"}
    assert "2 named by their page titles" in output
    assert "Alder [also Alsjön]" in output


def test_a_row_with_another_page_is_not_taken_for_the_member(project, ned_build, corpus):
    write_schema(project)
    write_rows(project.sheet_path("lakes"), [{"entity": "Mercury", "page": "Mercury (planet)"}])
    assert "Mercury (lake) [Mercury in lakes is the page Mercury (planet)]" in ned_build("import-classes")
    assert column(project, "page")["Mercury"] == "Mercury (planet)"


def test_what_a_person_decided_outlives_another_import(project, ned_build, corpus):
    write_schema(project)
    sheet = project.sheet_path("lakes")
    ned_build("import-classes")
    delete(sheet, "Cedar")
    edit(sheet, "Alder", exclude="a pond", mine="kept")
    edit(sheet, "Mercury", entity="Lake Mercury")
    before = sheet.read_bytes()
    assert "0 new rows" in ned_build("import-classes")
    assert sheet.read_bytes() == before


def test_another_class_keeps_its_members_unless_they_are_shared(project, ned_build, corpus):
    write_schema(project)
    write_schema(project, 'infobox = "lake"', "waters")
    assert "Alder [Alder in lakes]" in ned_build("import-classes")
    assert list(column(project, "page", "waters")) == ["Damson"]
    ned_build("import-classes", "waters", "--shared")
    assert len(column(project, "page", "waters")) == 4


def test_members_that_are_not_candidates_stay_and_are_reported(project, ned_build, corpus, candidates):
    write_schema(project)
    assert "Cedar [nearest: Cedars]" in ned_build("import-classes")
    assert "Cedar" in column(project, "page")
    report = read_rows(project.dataset().build / "imports" / "lakes.csv")
    assert [row["member"] for row in report] == ["Birch", "Cedar"]


def test_absent_sources_are_one_note_unless_nothing_asked_for_is_there(project, ned_build, corpus):
    write_schema(project, f'list = "List of seas"\n[[members]]\n{LIST}')
    write_schema(project, 'category = "Rivers"', "rivers")
    for command in (["import-classes"], ["sheets", "prefill"]):
        assert ned_build(*command).count("Not found in the corpus: list 'List of seas'") == 1
    assert "category 'Rivers'" in ned_build("import-classes", "rivers", exit_code=1)


def test_a_faulty_source_changes_no_sheet(project, ned_build, corpus):
    write_schema(project, f'{LIST}\ncolumn = "Lkae"')
    assert "no column 'Lkae'" in ned_build("import-classes", exit_code=1)
    write_schema(project)
    write_schema(project, 'file = "gone.txt"', "waters")
    assert "gone.txt is not a file" in ned_build("import-classes", exit_code=1)
    assert not project.sheet_path("lakes").exists()


def test_preview_shows_columns_and_writes_nothing(project, ned_build, corpus):
    write_schema(project)
    for wanted in ("lakes", "List of lakes", "https://example.org/wiki/List_of_lakes"):
        output = ned_build("import-classes", "--preview", wanted)
        assert "table in section 'North', 4 rows" in output
        assert "column 'Country': Norway; Norway; Peru" in output
    assert not project.sheet_path("lakes").exists()


def test_frequent_names_are_offered_and_the_ticked_ones_imported(project, ned_build, candidates):
    ned_build("sheets", "new", "lakes")
    ned_build("import-classes", "lakes", "--offer", 2)
    offered = project.root / "lists" / "lakes.csv"
    edit(offered, "Mercury", tick="x")
    ned_build("import-classes", "lakes", "--offer", 1)
    ticks = {name: row["tick"] for name, row in by_name(offered).items()}
    assert ticks == {"Alder": "", "Mercury": "x", "Cedars": ""}
    ned_build("import-classes")
    assert list(column(project, "page")) == ["Mercury"]
