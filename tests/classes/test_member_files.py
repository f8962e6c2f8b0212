import random
from contextlib import suppress

import pytest

from ned_builder.classes.setexpan import setexpan_members
from ned_builder.errors import NedError
from ned_builder.sheets.member_files import file_members
from tests.classes.lakeland import column, write_schema

NAMES = ["Zürich", "NA", "1984", "Oak, Inc."]


def members(tmp_path, file, content, *columns):
    (tmp_path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
    return file_members(tmp_path / file, columns, "cities")


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.txt", "Zürich\n\nNA\n 1984 \nOak, Inc.\n"),
        ("a.txt", "Name\r\nZürich\r\nNA\r\n1984\r\nOak, Inc.".encode("utf-16")),
        ("a.txt", "City\nZürich\nNA\n1984\nOak, Inc."),
        ("a.csv", 'Zürich\nNA\n1984\n"Oak, Inc."\n'),
        ("a.csv", "My list\n\nSize;City\n1;Zürich\n;\n2;NA\n3;1984\n4;Oak, Inc.\n".encode("cp1252")),
        ("a.csv", 'Place,,Figures\nname,land,size\nZürich,b,1\nNA,b,2\n1984,b,3\n"Oak, Inc.",b,4\n'),
        ("a.tsv", "entity\texclude\nZürich\t\nNA\tno\nBern\tyes\n1984\t\nOak, Inc.\t"),
        ("a.csv", 'tick,entity\nx,Zürich\nTRUE,NA\n,Bern\nFALSE,Basel\n1,1984\nyes,"Oak, Inc."'),
    ],
)
def test_a_file_gives_the_same_names_however_it_was_saved(tmp_path, file, content):
    assert [member.name for member in members(tmp_path, file, content)] == NAMES


@pytest.mark.parametrize(
    ("file", "content", "columns", "message"),
    [
        ("a.csv", "Town,Size\nBern,1\n", (), "several columns"),
        ("a.csv", "Town,Size\nBern,1\n", ("Twon",), "no column 'Twon'.*Town"),
        ("a.txt", "Bern\nBasel\t2\n", (), "line 2"),
        ("a.csv", "name,size\nBern,1\nTotal,1\n", (), "row 3: .* row of totals"),
        ("a.txt", "```\nBern\n```\n", (), "row 1: .* Markdown fence"),
        ("a.txt", b"\x89PNG\0\0\1", (), "not text"),
        ("a.csv", "entity\nBern\n4-Mar\n", (), "row 3"),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(tmp_path, file, content, columns, message):
    with pytest.raises(NedError, match=message):
        members(tmp_path, file, content, *columns)


def test_a_file_gives_pages_aliases_and_cells_and_its_text_stays_text(project, ned_build):
    (project.root / "mine.csv").write_text("Name,Country,Aliases\nTarn (north),[[x]],A | B\n=1+1,Peru,\n")
    write_schema(project, 'file = "mine.csv"')
    ned_build("import-classes")
    ned_build("sheets", "prefill")
    assert column(project, "page") == {"Tarn": "Tarn (north)", "'=1+1": ""}
    assert column(project, "aliases")["Tarn"] == "A | B"
    assert column(project, "country")["'=1+1"] == "Peru"


@pytest.mark.parametrize("content", ["1 3\n3\nEXIT\n", "1\titaly\t1\n2\tBern\t0\n3\tPeru\t1\n"])
def test_setexpan_queries_and_gold_files(tmp_path, content):
    (tmp_path / "entity2id.txt").write_text("ITALY\t1\nItaly\t1\nBern\t2\nPeru\t3\n")
    (tmp_path / "class.txt").write_text(content)
    assert [member.name for member in setexpan_members(tmp_path / "class.txt")] == ["Italy", "Peru"]


def test_setexpan_ids_need_their_names(tmp_path):
    (tmp_path / "class.txt").write_text("1 3\n")
    with pytest.raises(NedError, match="holds ids and no names"):
        setexpan_members(tmp_path / "class.txt")


def test_a_real_setexpan_class(shared_data):
    names = [member.name for member in setexpan_members(shared_data / "setexpan" / "apr-query-laws.txt")]
    assert any(name.endswith(" Act") for name in names)


def test_random_bytes_give_names_or_a_clear_refusal(tmp_path):
    rng = random.Random(0)
    pieces = [
        b"entity",
        b"tick",
        b"page",
        b"Bern",
        b"1",
        b"\xff\xfe",
        b"\xe9",
        *(bytes([c]) for c in b',;\t\n\n"()|\0'),
    ]
    for _ in range(400):
        file = rng.choice(["a.txt", "a.csv"])
        with suppress(NedError):
            assert all(m.name for m in members(tmp_path, file, b"".join(rng.choices(pieces, k=12))))
        with suppress(NedError):
            assert all(member.name for member in setexpan_members(tmp_path / file))
