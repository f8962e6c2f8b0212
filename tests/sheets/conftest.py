import pytest

from tests.sheets.helpers import write_class


@pytest.fixture
def sheet(project):
    return write_class(project)


@pytest.fixture
def copies(project, sheet, ned_build):
    """Ann's and Ben's CSV copies of the whole sheet."""
    ned_build("sheets", "export", "--format", "csv", "--annotators", "ann,ben", "--overlap", "100%")
    return [project.root / "handouts" / f"cities.{person}.csv" for person in ("ann", "ben")]


@pytest.fixture
def conflicts(project):
    return project.root / "annotations" / "cities.conflicts.csv"
