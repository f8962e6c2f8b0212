import pytest

DUMP = """<mediawiki>
<page><title>Travel</title><ns>0</ns><id>1</id><revision><text>{text}</text></revision></page>
<page><title>Anatolian republic</title><ns>0</ns><id>2</id><redirect title="Turkey"/>
<revision><text>#REDIRECT [[Turkey]]</text></revision></page>
</mediawiki>"""


@pytest.fixture(autouse=True)
def built(project, ned_build, tmp_path):
    dump = tmp_path / "dump.xml"
    dump.write_text(DUMP.format(text="We ate a turkey in Turkey. " * 11 + "She lives in Oakby."))
    ned_build("ingest", dump, "--workers", 1)
    ned_build("extract-candidates", "--workers", 1)
    for path, text in (
        (project.schema_path("countries"), 'title = "Countries"\n[attributes.is_island]\ntype = "boolean"\n'),
        (project.sheet_path("countries"), "entity,aliases,is_island\nTurkey,Turkiye,no\n"),
    ):
        path.write_text(text)


def test_a_candidate_is_shown_with_all_that_is_known(ned_build):
    assert ned_build("show", "Turkey", "--sentences", 1).splitlines() == [
        "Turkey",
        "  frequency  11",
        "  aliases    Turkiye",
        "  redirects  Anatolian republic",
        "  classes    countries",
        "",
        "  We ate a turkey in Turkey.  [Travel]",
    ]
    assert "countries" not in ned_build("show", "turkey")


def test_other_names_get_their_count_and_the_nearest_candidates(ned_build):
    assert "frequency  1 (a candidate needs 11)" in ned_build("show", "Oakby")
    assert "nearest    Turkey (11), turkey (11)" in ned_build("show", "Turky")
    assert "frequency  0" in ned_build("show", "'; DROP TABLE x; --")


def test_a_faulty_sheet_does_not_hide_the_rest(project, ned_build):
    project.sheet_path("countries").write_text("entity,is_island\nTurkey,perhaps\n")
    printed = ned_build("show", "Turkey")
    assert "sheets check" in printed
    assert "frequency  11" in printed
