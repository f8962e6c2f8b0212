from pathlib import Path

import pytest

from ned_builder.errors import NedError
from ned_builder.sheets.editing import Outcome, editing, remember_sheets
from tests.sheets.helpers import by_name, delete, edit, members, write_class


def add_oslo(project):
    with editing(project, "cities") as editor:
        return editor.add_row("Oslo", "list"), editor.fill("Oslo", "country", "Norway", "infobox", "country")


def test_a_tool_fills_only_cells_that_never_held_anything(project, sheet):
    with editing(project, "cities") as editor:
        assert editor.fill("Zürich", "founded", "15 BC", "infobox", "founded = 15 BC") is Outcome.FILLED
        assert editor.fill("Genoa", "founded", "1100", "infobox", "") is Outcome.TAKEN
        assert editor.fill("Windhoek", "location", "high up", "infobox", "") is Outcome.INVALID
    assert by_name(sheet)["Zürich"]["founded"] == "-15"
    assert members(project)["Zürich"].provenance["founded"] == "infobox"
    edit(sheet, "Zürich", founded="")
    with editing(project, "cities") as editor:
        assert editor.fill("Zürich", "founded", "-15", "wikidata", "P571") is Outcome.TAKEN


def test_deleted_renamed_and_excluded_rows_do_not_come_back(project, sheet):
    add_oslo(project)
    delete(sheet, "Oslo")
    edit(sheet, "Genoa", entity="Genova")
    edit(sheet, "Windhoek", exclude="yes")
    before = sheet.read_bytes()
    with editing(project, "cities") as editor:
        outcomes = [editor.add_row(name, "list") for name in ("Oslo", "Genoa", "Windhoek", "Roma")]
        assert editor.fill("Windhoek", "location", "inland", "infobox", "") is Outcome.TAKEN
    assert outcomes == [Outcome.DELETED, Outcome.DELETED, Outcome.PRESENT, Outcome.PRESENT]
    assert sheet.read_bytes() == before


def test_two_pages_cannot_share_a_name(project, sheet):
    with editing(project, "cities") as editor:
        assert editor.add_row("Perth", "list", "Perth, Scotland") is Outcome.ADDED
        assert editor.add_row("Perth", "list", "Perth, Ontario") is Outcome.NAME_TAKEN


def test_a_write_keeps_a_persons_layout(project):
    lines = [
        "My cities",
        "",
        "Mine;Founded;ENTITY;Location;Is capital;Country",
        '"a;b";1998.0;Zoë;;Y;',
        ";;;;;",
    ]
    sheet = write_class(project, "\r\n".join(lines).encode("cp1252"))
    add_oslo(project)
    assert sheet.read_bytes() == "\r\n".join([*lines, ";;Oslo;;;Norway", ""]).encode("utf-8-sig")


def test_a_write_stops_if_the_sheet_changed_meanwhile(project, sheet):
    with (
        pytest.raises(NedError, match="changed while this command ran"),
        editing(project, "cities") as editor,
    ):
        editor.add_row("Oslo", "list")
        edit(sheet, "Zürich", founded="-15")
    assert by_name(sheet)["Zürich"]["founded"] == "-15"
    assert add_oslo(project) == (Outcome.ADDED, Outcome.FILLED)


@pytest.mark.parametrize("marker", [".~lock.cities.csv#", "~$cities.csv"])
def test_a_write_stops_while_a_spreadsheet_has_the_sheet_open(project, sheet, marker):
    sheet.with_name(marker).touch()
    with pytest.raises(NedError, match="is open in a spreadsheet"):
        add_oslo(project)
    assert "Oslo" not in by_name(sheet)


class Killed(BaseException):
    pass


@pytest.mark.parametrize("renames_done", range(4))
def test_a_kill_between_two_writes_loses_nothing(project, sheet, monkeypatch, renames_done):
    remember_sheets(project)
    rename, done = Path.replace, []

    def rename_until_killed(path, target):
        if len(done) == renames_done:
            patch.setattr(Path, "unlink", lambda *_, **__: None)  # A killed process cleans nothing up.
            raise Killed
        done.append(target)
        return rename(path, target)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, "replace", rename_until_killed)
        add_oslo(project)
    edit(sheet, "Zürich", founded="-15")
    if "Oslo" in by_name(sheet):
        assert members(project)["Oslo"].provenance == {"country": "infobox"}
    add_oslo(project)
    assert members(project)["Oslo"].provenance == {"country": "infobox"}
    assert by_name(sheet)["Zürich"]["founded"] == "-15"


@pytest.mark.parametrize(
    ("text", "expected"), [('{"format": 2}', "has format 2"), ('{"format": 1}\n<<<<<<< HEAD', "line 2")]
)
def test_a_history_that_cannot_be_read_is_not_written_over(project, sheet, text, expected):
    remember_sheets(project)
    history = project.history / "cities" / "rows.jsonl"
    history.write_text(text)
    with pytest.raises(NedError, match=expected):
        add_oslo(project)
    assert history.read_text() == text


def test_a_deleted_sheet_starts_afresh_and_its_history_is_kept(project, sheet):
    add_oslo(project)
    sheet.unlink()
    assert add_oslo(project) == (Outcome.ADDED, Outcome.FILLED)
    (kept,) = (project.history / "cities.deleted").iterdir()
    assert "Windhoek" in kept.read_text(encoding="utf-8")
