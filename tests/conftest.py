from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from ned_builder.cli import main
from ned_builder.project.starter import init_project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    """A project folder with the dataset `wiki`, and no schema, sheet or source."""
    return init_project(tmp_path / "project", empty=True)


@pytest.fixture
def ned_build(project):
    """Run a command in `project` and return what it printed. A traceback fails the test."""

    def run(*words, exit_code=0):
        result = CliRunner().invoke(main, ["-C", str(project.root), *map(str, words)], catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def shared_data():
    """Third-party data that lies beside the clone and is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder
