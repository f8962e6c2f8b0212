import pytest

from ned_builder.classes.proposals import propose_attributes
from tests.classes.lakeland import column


def test_a_new_class_goes_from_nothing_to_a_filled_sheet(project, ned_build, either_wiki):
    (project.root / "ned.toml").write_text((project.root / "ned.toml").read_text() + "classes = []\n")
    output = ned_build("sheets", "new", "lakes", "--infobox", "lake", *either_wiki)
    assert "country: in 4 of 4 infoboxes: Norway (2), Peru (2)" in output
    assert 'classes = ["lakes"]' in (project.root / "ned.toml").read_text()
    assert set(project.schema("lakes").attributes) == {"country", "formed", "lake_type"}
    ned_build("import-classes", *either_wiki)
    ned_build("sheets", "prefill", *either_wiki)
    assert column(project, "formed") == {"Alder": "1901", "Birch": "", "Damson": "1990", "Mercury": "1850"}
    assert "0 errors" in ned_build("sheets", "check")


def test_a_schema_is_never_replaced(project, ned_build):
    project.schema_path("lakes").write_text("[attributes.depth]\n")
    assert "exists already" in ned_build("sheets", "new", "lakes", exit_code=1)
    assert project.schema_path("lakes").read_text() == "[attributes.depth]\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [(["../lakes"], "cannot be a name"), (["lakes", "--column", "Lake"], "Give the list with --list")],
)
def test_bad_options_write_nothing(project, ned_build, words, message):
    assert message in ned_build("sheets", "new", *words, exit_code=1)
    assert not list(project.root.rglob("lakes.toml"))


def test_only_fields_that_divide_the_members_are_proposed():
    infoboxes = [
        {
            "frozen": ["yes", "no"][number % 2],
            "uses": ["[[fishing]], [[sailing]]", "fishing", "power"][number % 3],
            "planet": "Earth",
            "area": f"{number % 2} km",
            "image_size": ["small", "large"][number % 2],
            "keeper": f"Keeper {'ABCDEFGH'[number]}",
        }
        for number in range(8)
    ]
    proposed = {proposal.name: proposal.attribute for proposal in propose_attributes(infoboxes)}
    assert set(proposed) == {"frozen", "uses"}
    assert proposed["frozen"].type == "boolean"
    assert proposed["uses"].multiple
