import io
import random
import zipfile
from contextlib import suppress
from datetime import datetime

import pytest
from openpyxl import Workbook

from ned_builder import text_tables, workbooks
from ned_builder.errors import NedError
from ned_builder.sheets.check import check_sheets
from ned_builder.sheets.merging import merge_files
from ned_builder.sheets.resolving import resolve_conflicts
from ned_builder.text_tables import read_table
from tests.sheets.helpers import SHEET, edit

SCRAPS = [
    b'"',
    b",",
    b";",
    b"\t",
    b"\n",
    b"\r",
    b"\0",
    b"\xff\xfe",
    b"\x81",
    b"|",
    b"'",
    b"entity",
    b"{",
    b"]",
]
SCRAPS += [b"null", b"9" * 5000, b"1e999", b"<", b"\\ud800", b"?"]


def damaged(content, rng):
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(content) + 1)
        content = content[:at] + rng.choice([*SCRAPS, b""]) + content[at + rng.choice([0, 0, 1, 9]) :]
    return content


def repacked(workbook, change):
    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook)) as old,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return result.getvalue()


def write_workbook(path, **tabs):
    book = Workbook()
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1,2 | 3\n",
        "```csv\na,b\n1,2 | 3\n```\n",
        "Title\n\na;b\n1;2 | 3\n",
        "Title\t\na\tb\n\t\n1\t2 | 3",
    ],
)
def test_a_header_is_found_without_known_headings(tmp_path, text):
    (path := tmp_path / "table.csv").write_text(text)
    table = read_table(path)
    assert (table.header, [row for _, row in table.rows()]) == (["a", "b"], [["1", "2 | 3"]])


def test_a_workbook_is_read_from_the_tab_that_has_the_headings(tmp_path):
    rows = [["Title"], [], ["Name", "Value"], [1984, True], [datetime(2024, 3, 4), 1.5], ["007"]]
    table = read_table(write_workbook(tmp_path / "t.xlsx", Cover=[["Hello"]], Data=rows), ["name", "value"])
    assert list(table.rows()) == [(4, ["1984", "TRUE"]), (5, ["2024-03-04", "1.5"]), (6, ["007", ""])]


def test_two_tabs_that_could_be_the_table_are_refused(tmp_path):
    path = write_workbook(tmp_path / "t.xlsx", Old=[["a", "b"], [1, 2]], New=[["a", "b"], [1, 3]])
    with pytest.raises(NedError, match="two worksheets"):
        read_table(path, ["a", "b"])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"entity" + b"," * 2000, "1,000 columns"),
        (b"entity\n" + b"x" * 200_000, "131,072 characters"),
        (b"\xd0\xcf\x11\xe0\0\0", "neither text nor an XLSX workbook"),
        (b"PK\x03\x04 cut short", "cannot be read as an XLSX workbook"),
    ],
    ids=["columns", "cell", "xls", "zip"],
)
def test_what_is_no_table_is_refused(tmp_path, content, expected):
    (path := tmp_path / "table.csv").write_bytes(content)
    with pytest.raises(NedError, match=expected):
        read_table(path)


@pytest.mark.parametrize(
    ("module", "limit", "expected"),
    [
        (text_tables, "MAX_TABLE_BYTES", "bytes for a table"),
        (text_tables, "MAX_ROWS", "row 4: a table may have"),
        (text_tables, "MAX_CELLS", "row 4: a table may have"),
        (workbooks, "MAX_UNPACKED_BYTES", "unpacks to over the limit"),
        (workbooks, "MAX_FORMATTED_CELLS", "empty or not"),
        (workbooks, "MAX_WORKSHEETS", "worksheets"),
    ],
)
def test_each_limit_is_enforced(tmp_path, monkeypatch, module, limit, expected):
    path = write_workbook(tmp_path / "t.xlsx", A=[[1]] * 9, B=[], C=[])
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(NedError, match=expected):
        read_table(path)


def test_a_workbook_that_expands_a_thousandfold_is_refused_unread(tmp_path):
    path = write_workbook(tmp_path / "t.xlsx", A=[[1]])
    path.write_bytes(
        repacked(path.read_bytes(), lambda name, part: part + b" " * 20_000_000 * ("sheet2" in name))
    )
    with pytest.raises(NedError, match="times its size"):
        read_table(path)


def test_damaged_sheets_give_a_report_and_no_traceback(project, sheet):
    rng, outcomes = random.Random(0), set()
    for _ in range(300):
        sheet.write_bytes(damaged(SHEET.encode(), rng))
        outcomes.add(bool(check_sheets(project.dataset()).errors))
    assert outcomes == {True, False}


def test_damaged_workbooks_are_read_or_refused(sheet, ned_build, tmp_path):
    ned_build("sheets", "export", "--out", path := tmp_path / "copy.xlsx")
    whole, rng, read = path.read_bytes(), random.Random(0), 0
    for _ in range(60):
        part_damaged = repacked(whole, lambda _, part: damaged(part, rng) if rng.random() < 0.15 else part)
        path.write_bytes(rng.choice([part_damaged, part_damaged, damaged(whole, rng)]))
        with suppress(NedError):
            read += "entity" in read_table(path, ["entity"]).header
    assert 0 < read < 60


def test_damaged_copies_conflicts_and_histories_are_read_or_refused(project, copies):
    edit(copies[0], "Genoa", founded="1100")
    edit(copies[1], "Genoa", founded="1200")
    merge_files(project.dataset(), copies)
    files = {
        path: path.read_bytes()
        for path in sorted(project.root.rglob("*.*"))
        if path.suffix in (".csv", ".jsonl")
    }
    rng, finished = random.Random(0), 0
    for _ in range(80):
        victim = rng.choice(list(files))
        for path, content in files.items():
            path.write_bytes(damaged(content, rng) if path == victim else content)
        with suppress(NedError):
            merge_files(project.dataset(), copies)
            resolve_conflicts(project.dataset(), prefer="ann")
            finished += 1
    assert 0 < finished < 80
