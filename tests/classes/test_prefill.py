import bz2
import json

import pytest

from ned_builder.classes.wikidata_dump import DumpEntities
from ned_builder.sheets.history import History
from ned_builder.wiki.wikidata import Site, read_facts
from tests.classes.lakeland import column, write_schema
from tests.sheets.helpers import edit
from tests.wiki.loopback import serving


def statement(value, rank="normal", **more):
    kind = "wikibase-entityid" if "id" in value else "time"
    return {
        "mainsnak": {"snaktype": "value", "datavalue": {"type": kind, "value": value}},
        "rank": rank,
        **more,
    }


def year(number, precision=9):
    return {"time": f"{number:+05}-00-00T00:00:00Z", "precision": precision}


def item(key, title, **claims):
    return {"id": key, "claims": claims, "sitelinks": {"enwiki": {"site": "enwiki", "title": title}}}


ENTITIES = [
    item("Q10", "Alder", P571=[statement(year(1777))]),
    item(
        "Q11",
        "Birch",
        P571=[statement(year(-300)), statement(year(1500), "deprecated")],
        P31=[statement({"id": "Q2"}), statement({"id": "Q3"}, qualifiers={"P582": []})],
    ),
    item("Q12", "Mercury (lake)", P571=[statement(year(1801, precision=7))]),
    {"id": "Q2", "labels": {"mul": {"value": "volcanic lake"}}},
    {"id": "Q3", "labels": {"en": {"value": "reservoir"}}},
]


def wikidata_api(request):
    keys = (request.query.get("ids") or request.query["titles"]).split("|")
    found = [
        e
        for e in ENTITIES
        if e["id"] in keys or e.get("sitelinks", {}).get("enwiki", {}).get("title") in keys
    ]
    return {"entities": {"-1": {"missing": ""}} | {entity["id"]: entity for entity in found}}


@pytest.fixture
def sheet(project, ned_build, corpus):
    write_schema(project)
    ned_build("import-classes")
    return project.sheet_path("lakes")


def test_cells_come_from_columns_and_infoboxes(project, ned_build, either_wiki):
    write_schema(project)
    ned_build("import-classes", *either_wiki)
    output = ned_build("sheets", "prefill", *either_wiki)
    cells = {key: list(column(project, key).values()) for key in project.schema("lakes").attributes}
    # The list does not link Cedar, and the page of that name is about a tree.
    assert cells == {
        "country": ["Norway", "Norway", "Peru", "Peru"],
        "is_salt": ["no", "yes", "", ""],
        "formed": ["1901", "1850", "", ""],
        "origin": ["natural", "artificial", "", ""],
    }
    assert "lakes.origin: filled 2 of 4 blank cells (50%), 2 from infobox; not understood: 'crater'" in output


def test_a_misspelt_column_is_named(project, ned_build, sheet):
    schema = project.schema_path("lakes")
    schema.write_text(schema.read_text().replace('"Country"', '"Contry"'))
    output = ned_build("sheets", "prefill")
    assert "lakes.country: no list or file has a column 'Contry'. Did you mean 'Country'?" in output


def test_origin_and_evidence_are_kept(project, ned_build, sheet):
    ned_build("sheets", "prefill")
    cells = History.read(project, "lakes").rows["Mercury"].cells
    assert cells["origin"][:3] == ("artificial", "infobox", "Mercury (lake): lake type = Reservoir")
    assert cells["country"][:3] == ("Norway", "list", "List of lakes: Country = Norway")


def test_a_cell_that_a_person_wrote_changed_or_cleared_is_theirs(project, ned_build, sheet):
    edit(sheet, "Alder", country="Sweden", formed="?")
    edit(sheet, "Birch", exclude="yes")
    ned_build("sheets", "prefill")
    edit(sheet, "Mercury", country="", formed="1851")
    ned_build("sheets", "prefill")
    assert list(column(project, "country").values()) == ["Sweden", "", "", "Peru"]
    assert list(column(project, "formed").values()) == ["?", "1851", "", ""]


@pytest.mark.parametrize("packed", [False, True], ids=["api", "dump"])
def test_wikidata_fills_what_no_other_source_contradicts(project, ned_build, sheet, use_server, packed):
    dump = project.root / "entities.json.bz2"
    dump.write_bytes(bz2.compress(("[\n" + ",\n".join(map(json.dumps, ENTITIES)) + "\n]\n").encode()))
    with serving(wikidata_api) as server:
        use_server(server)
        output = ned_build("sheets", "prefill", *(["--wikidata-dump", dump] if packed else ["--wikidata"]))
    assert column(project, "formed") == {"Alder": "", "Mercury": "1850", "Birch": "-300", "Cedar": ""}
    assert "1 cells whose sources disagree" in output
    evidence = "Q11: P31 = volcanic lake Q2"
    assert History.read(project, "lakes").rows["Birch"].cells["origin"][:3] == (
        "natural",
        "wikidata",
        evidence,
    )
    assert bool(server.requests) != packed


def test_a_cut_wikidata_dump_is_named_and_fills_nothing(project, ned_build, sheet):
    dump, before = project.root / "entities.json", sheet.read_bytes()
    dump.write_text(f"[\n{json.dumps(ENTITIES[0])},\n{json.dumps(ENTITIES[1])[:60]}")
    assert "line 3" in ned_build("sheets", "prefill", "--wikidata-dump", dump, exit_code=1)
    assert sheet.read_bytes() == before


def test_a_real_wikidata_dump_gives_labels(shared_data):
    entities = DumpEntities(shared_data / "wikidata" / "1000-entities.json.bz2", Site())
    facts = read_facts(entities, ["Belgium"], ["P47", "P571"])
    assert {"Germany", "Netherlands"} <= {fact.value for fact in facts["Belgium", "P47"]}
    assert [fact.value for fact in facts["Belgium", "P571"]] == ["1830 AD"]
