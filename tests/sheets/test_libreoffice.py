"""Copies that a real spreadsheet has opened, edited and saved."""

import shutil
import subprocess
from xml.sax.saxutils import escape

import pytest

from ned_builder.sheets.editing import editing
from tests.sheets.helpers import by_name, edit, members

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")

NAMES = ["007", "12E3", "1.10", "+44", "1234567890123456789", "3-4", "=1+1", "-ism", "@home", "NA", "None"]
NAMES += ["1984", "True", "50%", "May 1968", "11/22/63", "'s-Hertogenbosch", 'Łódź; "the boat", 青山']
# The file, LibreOffice's options for opening it, the name it is saved under, the filter and its options.
TRIPS = [
    ("ann.xlsx", "", "ann.xlsx", "Calc MS Excel 2007 XML", ""),
    ("ben.xlsx", "", "ben.csv", "Text - txt - csv (StarCalc)", "59,34,76"),
    ("cy.csv", "44,34,76,1,,0,false,true", "cy.csv", "Text - txt - csv (StarCalc)", "9,34,65535"),
    ("di.csv", "44,34,76,1,,0,false,true", "di.xlsx", "Calc MS Excel 2007 XML", ""),
    ("sheet.csv", "44,34,76,1,,0,false,true", "sheet.csv", "Text - txt - csv (StarCalc)", "44,34,76"),
]
MACRO = """
Function Setting(name, value)
    Dim result As New com.sun.star.beans.PropertyValue
    result.Name = name
    result.Value = value
    Setting = result
End Function

Sub Trip(source, opening, target, filter, saving, row)
    book = StarDesktop.loadComponentFromURL(source, "_blank", 0, _
        Array(Setting("Hidden", True), Setting("FilterOptions", opening)))
    table = book.Sheets(0)
    table.getCellByPosition(1, row).String = "C" & Chr(244) & "te " & row
    table.getCellByPosition(2, row).FormulaLocal = "TRUE"
    table.getCellByPosition(4, row).Value = 1998
    book.storeToURL(target, Array(Setting("FilterName", filter), Setting("FilterOptions", saving)))
    book.close(True)
End Sub
"""


def edit_in_libreoffice(folder, saved):
    """Make each of TRIPS, typing into a different row each time."""
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    subprocess.run([*office, "--terminate_after_init"], check=True, capture_output=True, timeout=120)
    calls = [
        f'Trip("{(folder / source).as_uri()}", "{opening}", "{(saved / target).as_uri()}", '
        f'"{kind}", "{saving}", {row})'
        for row, (source, opening, target, kind, saving) in enumerate(TRIPS, 5)
    ]
    code = escape("\n".join([MACRO, "Sub Main", *calls, "End Sub"]))
    (folder / "profile/user/basic/Standard/Module1.xba").write_text(
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" '
        f'script:language="StarBasic">{code}</script:module>'
    )
    subprocess.run([*office, "macro:///Standard.Module1.Main"], check=True, capture_output=True, timeout=120)


def test_sheets_come_back_whole(project, sheet, conflicts, ned_build, tmp_path):
    edit(sheet, "Rome", notes="two\nlines")
    with editing(project, "cities") as editor:
        for name in NAMES:
            editor.add_row(name, "list")
    before = members(project)
    shutil.copy(sheet, tmp_path / "sheet.csv")
    for source, *_ in TRIPS[:-1]:
        ned_build("sheets", "export", "--out", tmp_path / source)
    (saved := tmp_path / "saved").mkdir()
    edit_in_libreoffice(tmp_path, saved)
    shutil.move(saved / "sheet.csv", sheet)

    output = ned_build("sheets", "merge", saved)

    assert "4 files, 88 rows, 12 changes" in output
    assert "a spreadsheet turned" not in output
    assert not conflicts.exists()
    after = members(project)
    for row, name in enumerate(NAMES[: len(TRIPS)], 5):
        typed = {"country": (f"Côte {row}",), "is_capital": ("yes",), "founded": ("1800 or later",)}
        assert after.pop(name).values == before.pop(name).values | typed
    assert after == before
    assert by_name(sheet)["Rome"]["notes"] == "two\nlines"
