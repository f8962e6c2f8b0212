import random

import pytest

from ned_builder.classes.listed import from_list
from ned_builder.classes.preview import describe_page
from ned_builder.project.schema import MemberSource
from ned_builder.wiki.cells import plain_text
from ned_builder.wiki.list_page import parse_list_page
from ned_builder.wiki.lists import list_entries
from ned_builder.wiki.table_grid import UnreadableList

TITLE = "List of lakes of Norrland"
SECTIONS = """
* '''†''' – drained
== North ==
* [[Alder]]
** [[Little Alder]]
* Birch
=== Islands ===
* [[Cedar]]
== South ==
{{columns-list|colwidth=20em|
* [[Damson]]
}}
<!-- * [[Hidden]] -->
== See also ==
* [[Geography of Norrland]]
"""


def table(*rows, start='{| class="wikitable"'):
    return "\n|-\n".join([start, *rows]) + "\n|}\n"


def entries(wikitext, title=TITLE, **keys):
    return list_entries(parse_list_page(wikitext), title, MemberSource(list=title, **keys))


def names(wikitext, title=TITLE, **keys):
    found = [(entry.name, entry.values) for entry in entries(wikitext, title, **keys)[0]]
    return [member.name for member in from_list(found, {})]


@pytest.mark.parametrize(
    ("bullet", "expected"),
    [
        ("[[Alder (lake)|Alder]] – near [[Umby]]", ["Alder"]),
        ("[[Alder (lake)]]", ["Alder"]),
        ("Alder Water, the deepest<ref>[[Survey]]</ref>", ["Alder Water"]),
        ("'''Alder''' lies near [[Umby]]", ["Alder"]),
        ("[[File:Star.png]] {{flagicon|Peru}} [[Alder]] (1900)", ["Alder"]),
        ("1900–1910: [[Alder]]", ["Alder"]),
        ("[[Alder]] and [[Birch]], twins", ["Alder", "Birch"]),
        ("[[Elm]] Valley Water", ["Elm Valley Water"]),
        ("[[Bo Sample Jr.|Robert Sample, Jr.]]", ["Robert Sample, Jr."]),
        ("Sir [[Bo Sample]]", ["Bo Sample"]),
        ("[[Bo Sample|Sample, Bo]], surveyor", ["Bo Sample"]),
        ('"On the depth of lakes." 1790', ["On the depth of lakes"]),
        ("{{BOT}} (1966)", ["Botswana"]),
        ("{{PERU}}", ["Peru"]),
        ("[[1903–04 in sailing|1903–04]]", ["1903–04"]),
        ("[[List of small lakes#Alder|Alder]]", ["Alder"]),
        ("[[List of lakes by area|by area]]", []),
        ("[[List of rivers]]", []),
        ("See [[Alder]]", []),
    ],
)
def test_the_name_in_a_bullet(bullet, expected):
    assert names(f"* {bullet}") == expected


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("{{sortname|Bo|Sample}}", ["Bo Sample"]),
        ("{{sort|Alder|[[The Alder]]}}", ["The Alder"]),
        ("{{flag|Peru}}", ["Peru"]),
        ('<span style="display:none">Alder, The</span>[[The Alder]]', ["The Alder"]),
        ('style="color:red" data-sort-value="A" | [[Alder|Alder Water]] †', ["Alder Water"]),
        ("[[Alder]]<br />Alsjön", ["Alder"]),
        ("[[Alder]]<br>[[Birch]]", ["Alder", "Birch"]),
        ("{{Lakelink|Alder}}", ["Alder"]),
        ("[[Alder]] NW Basin", ["Alder NW Basin"]),
        ("[[Bo Sample]], [[Fellow|FBA]]", ["Bo Sample"]),
        ("Total", []),
        ("—", []),
    ],
)
def test_the_name_in_a_cell(cell, expected):
    assert names(table("! No. !! Lake", f"| 1 || {cell}"), column="Lake") == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, ["Alder", "Little Alder", "Birch", "Cedar", "Damson"]),
        ({"section": "north", "skip_section": "Islands"}, ["Alder", "Little Alder", "Birch"]),
        ({"level": 2}, ["Little Alder"]),
    ],
)
def test_sections_and_levels_choose_bullets(keys, expected):
    assert names(SECTIONS, **keys) == expected


def test_spans_keep_cells_under_their_headings():
    wikitext = table(
        "! rowspan=2 | County !! rowspan=2 | Lake !! colspan=2 | Size",
        "! Area<sup>[[#Notes|[1]]]</sup> !! Depth",
        '| rowspan="2" | [[Umby]] || [[Alder]] || 1 || rowspan=2 | 9',
        "| [[Birch]] || 2",
        "| colspan=4 | ''Drained since''",
        "| [[Vik]]\n| [[Cedar]]\n| 3\n| 7",
    )
    found = entries(wikitext)[0]
    assert [entry.name.label for entry in found] == ["Alder", "Birch", "Cedar"]
    assert {headings: plain_text(text) for headings, text in found[1].values()} == {
        ("County",): "Umby",
        ("Lake",): "Birch",
        ("Size", "Area"): "2",
        ("Size", "Depth"): "9",
    }


@pytest.mark.parametrize(
    "wikitext",
    [
        table("! Rank !! Name", "! 1\n| [[Alder]]", "! 2\n| Birch", "! Rank !! Name", "! 3\n| Cedar"),
        table("| '''Name''' || '''Area'''", "| Alder || 1", "| Birch || 2", "| Cedar || 3"),
        table("|\n* Alder\n* Birch\n|\n* Cedar", start="{|"),
        "<table><tr><th>Name<th>Area<tr><td>Alder<td>1<tr><td>Birch<td>2<tr><td>Cedar<td>3</table>",
        "".join(f"{{{{Lake row\n|name={name}\n|area=1}}}}\n" for name in ("Alder", "Birch", "Cedar")),
        table("! Lake !! Area", "| [[Alder]] || 1", "| [[Birch]] || 2")
        + table("! Name !! Note", "| Cedar ||"),
        table("! Lake", "| [[Deepest]]", start='{| class="infobox"') + "* Alder\n* Birch\n* Cedar",
        "* [[Alder]], near [[Umby|the town].\n* [[Birch]]\n* [[Cedar]], near Vik]]",
        "== Terminology ==\n* [[Tarn]]\n== Lakes ==\n;Deep\n* Alder\n* Birch\n;Shallow\n* Cedar",
    ],
    ids=["row headers", "bold", "layout", "html", "templates", "two tables", "box", "broken link", "groups"],
)
def test_layouts_give_the_same_members(wikitext):
    assert names(wikitext) == ["Alder", "Birch", "Cedar"]


def test_a_table_of_unlinked_names_follows_the_main_one():
    header = "! Song !! Artist"
    wikitext = table(header, "| [[Ah]] || [[Bo]]", "| [[Eh]] || [[Bo]]") + table(header, "| Oh || [[Cy]]")
    assert names(wikitext, "List of music in Lakeland") == ["Ah", "Eh", "Oh"]


def test_works_of_several_kinds_are_one_list():
    games = table("! Game !! Year", "| Row || 1999")
    books = table("! rowspan=2 | No. !! colspan=2 | Title", "! Swedish !! English", "| 1 || Sjön || The Lake")
    films = table("! Title !! Year", "| [[Ice]] || 2001", "| [[Thaw]] || 2003")
    wikitext = f"== Video games ==\n{games}== Books ==\n{books}== Films ==\n{films}"
    assert names(wikitext, "List of Lakeland media") == ["Row", "The Lake", "Ice", "Thaw"]


def test_a_chronicle_names_only_what_it_links():
    told = "floods [[Umby]] and much of the coast to the north of it for days."
    openings = ("[[Storm Ada]]", "[[Storm Bo]]", "Rain from [[Storm Cy]]", "Heavy rain, unnamed,")
    wikitext = "".join(f"* [[May 3]], [[1950]]- {opening} {told}\n" for opening in openings)
    assert names(wikitext, "List of storms") == ["Storm Ada", "Storm Bo", "Storm Cy"]


def test_characters_have_headings_or_bullets():
    wikitext = "== Main ==\n=== Ada Oak ===\nShe rows.\n== Others ==\n* '''Bo Elm''' is her cousin."
    assert names(wikitext, "List of Lakeland characters") == ["Ada Oak", "Bo Elm"]
    assert names(wikitext, headings=True) == ["Ada Oak"]


def test_what_was_not_taken_is_counted():
    wikitext = table("! Lake !! Area", "| [[Alder]] || 1", "| [[Birch]] || 2") + "* [[Cedar]]"
    assert entries(wikitext)[1] == "column 'Lake'; not taken: 1 bullets (see --preview)"


@pytest.mark.parametrize(("keys", "hint"), [({"column": "Lkae"}, "Lake"), ({"section": "Nort"}, "North")])
def test_a_wrong_choice_names_the_nearest(keys, hint):
    with pytest.raises(UnreadableList, match=f"it has no .*{hint}"):
        entries("== North ==\n" + table("! Lake !! Area", "| Alder || 1"), **keys)


def test_a_table_past_the_limit_is_refused():
    with pytest.raises(UnreadableList, match="over the limit"):
        entries(table(*["| colspan=99999 | a"] * 5000))


def test_any_grid_of_spans_is_read_as_it_was_drawn():
    rng = random.Random(0)
    for _ in range(100):
        height, width = rng.randint(1, 8), rng.randint(2, 5)
        grid, rows = {}, []
        for y in range(height):
            cells = []
            for x in (x for x in range(width) if (y, x) not in grid):
                span = 1 if x == 1 else rng.randint(1, height - y)
                grid |= {(y + down, x): f"C{y}x{x}" for down in range(span)}
                cells.append(f"rowspan={span} | C{y}x{x}")
            rows.append("| " + rng.choice([" || ", "\n| "]).join(cells))
        read = parse_list_page(table("! " + " !! ".join("ABCDE"[:width]), *rows)).tables[0].rows
        assert {(y, x): cell.wikitext for y, row in enumerate(read) for x, cell in enumerate(row)} == grid


PIECES = [
    *(
        "\n{|",
        "\n|}",
        "\n|-",
        "\n|",
        "\n!",
        "||",
        "!!",
        "|",
        "\n*",
        "\n**",
        "\n;",
        "\n:",
        "\n==",
        "==\n",
        "\n",
    ),
    *("[[", "]]", "{{", "}}", "''", "'''", "<br>", "<td>", "<tr>", "<table>", "<ref>", "<!--", "(", ")", '"'),
    *(
        "rowspan=3|",
        "colspan=0|",
        "colspan=4|",
        "{{sortname|",
        "{{flag|",
        "\n{{div col|",
        "\n{{row|a=b|c=d}}",
    ),
    *("Name", "Alder", "[[Birch]]", "[[a,|, ]]", "1950 – ", ", ", " ", "=", "#", "&amp;", "§", "\x01", "湖"),
]


def test_random_markup_gives_names_or_a_clear_refusal():
    rng = random.Random(0)
    for _ in range(1500):
        wikitext = "".join(rng.choices(PIECES, k=rng.randint(1, 60)))
        keys = rng.choice([{}, {}, {"column": "1"}, {"level": 1}, {"headings": True}])
        title = rng.choice([TITLE, "List of characters"])
        assert describe_page(parse_list_page(wikitext), title)
        try:
            found = names(wikitext, title, **keys)
        except UnreadableList as refusal:
            assert "it has no column" in str(refusal)
        else:
            assert all(name.strip() and "\n" not in name for name in found), wikitext
