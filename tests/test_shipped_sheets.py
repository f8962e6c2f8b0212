"""The sheets in this repository hold at least what the paper's did, and say who labelled them."""

from collections import defaultdict
from pathlib import Path

import pytest

from ned_builder.candidates.matching import loose_key
from ned_builder.project.folder import Project
from ned_builder.sheets.check import check_sheets
from ned_builder.sheets.members import load_classes

ROOT = Path(__file__).resolve().parents[1]
DATASETS = ("wiki", "hp", "oz")
# Each class's size in the paper's Table 8 and attributes in its Table 9.
PAPER = {
    "animals": (155, "is_vertebrate living_environment diet"),
    "books": (204, "time_published language genre"),
    "buildings": (217, "country function time_built in_use"),
    "chemical_elements": (118, "element_group discovery_country is_radioactive symbol_origin"),
    "cities": (379, "country is_capital location"),
    "companies": (341, "business_type country closed once_listed"),
    "consumer_electronics": (56, "company type release_time"),
    "countries_and_dependencies": (234, "region is_un_member economic_outlook"),
    "diseases": (111, "surgical chronic curable infectious part"),
    "institutions": (258, "type religion level"),
    "languages": (190, "language_family is_official_language in_use origin"),
    "locations": (264, "region type climate"),
    "person": (203, "occupation born_place gender birth_time"),
    "provinces_and_states": (179, "country location economic_outlook"),
    "sports_leagues": (141, "country sport closed time_found"),
    "tv_channels": (144, "type country closed language"),
    "universities": (200, "region public_private comprehensive_specialist time_found"),
    "video_games": (234, "publisher platforms time genre"),
    "harry_potter_characters": (111, "gender house occupation species"),
}
CLASSES = (*PAPER, "oz_characters")


@pytest.fixture(scope="module")
def datasets():
    return {name: load_classes(Project.open(ROOT).dataset(name)) for name in DATASETS}


@pytest.fixture(scope="module")
def classes(datasets):
    return {each.name: each for dataset in datasets.values() for each in dataset}


def members_of(dataset):
    return [member for each in dataset for member in each.members]


def cells_of(members):
    return [values for member in members for values in member.values.values()]


def test_every_sheet_is_in_a_dataset(classes):
    assert set(classes) == set(CLASSES) == {path.stem for path in (ROOT / "annotations").glob("*.csv")}


@pytest.mark.parametrize("name", PAPER)
def test_a_class_has_the_papers_size_and_attributes(classes, name):
    size, attributes = PAPER[name]
    assert len(classes[name].members) >= size
    assert set(attributes.split()) <= set(classes[name].schema.attributes)


def test_people_have_no_attribute_beyond_the_papers(classes):
    assert list(classes["person"].schema.attributes) == PAPER["person"][1].split()


@pytest.mark.parametrize(("dataset", "least"), [("wiki", 5000), ("hp", 122), ("oz", 80)])
def test_a_dataset_has_enough_entities(datasets, dataset, least):
    assert len({member.name for member in members_of(datasets[dataset])}) >= least


def test_wiki_has_enough_values(datasets):
    assert sum(map(bool, cells_of(members_of(datasets["wiki"])))) >= 17_000


@pytest.mark.parametrize("name", CLASSES)
def test_nearly_every_cell_is_known(classes, name):
    cells = cells_of(classes[name].members)
    assert cells.count(None) <= 0.05 * len(cells)


@pytest.mark.parametrize("dataset", DATASETS)
def test_check_is_clean(dataset):
    report = check_sheets(Project.open(ROOT).dataset(dataset))
    assert report.errors + report.warnings == []


@pytest.mark.parametrize("dataset", DATASETS)
def test_no_name_or_alias_belongs_to_two_entities(datasets, dataset):
    owners = defaultdict(set)
    for member in members_of(datasets[dataset]):
        for name in (member.name, *member.aliases):
            owners[loose_key(name)].add(member.name)
    assert {name: found for name, found in owners.items() if len(found) > 1} == {}


@pytest.mark.parametrize("name", CLASSES)
def test_every_row_says_that_it_is_model_labelled(classes, name):
    for member in classes[name].members:
        assert "model-labelled" in member.provenance.values(), member.name


@pytest.mark.parametrize("name", CLASSES)
def test_a_schema_names_its_sources_and_defines_each_value(classes, name):
    schema = classes[name].schema
    assert schema.description and schema.members
    for column, attribute in schema.attributes.items():
        assert attribute.description, column
        assert set(attribute.definitions) == set(attribute.values), column


@pytest.mark.parametrize("name", CLASSES)
def test_the_docs_give_a_classs_size_and_attributes(classes, name):
    lines = (ROOT / "docs" / "annotations.md").read_text(encoding="utf-8").splitlines()
    row = next(line for line in lines if line.startswith(f"| `{name}` |"))
    assert row.startswith(f"| `{name}` | {len(classes[name].members):,} |")
    assert all(column in row for column in classes[name].schema.attributes)
