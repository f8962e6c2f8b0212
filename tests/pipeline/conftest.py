import pytest

from ned_builder.pipeline.run import build_release
from ned_builder.runner.workers import Workers
from tests.pipeline.towns import output_checksums, towns_project


@pytest.fixture
def project(tmp_path):
    return towns_project(tmp_path / "project").project


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """The checksum of every output, from one worker and no fault."""
    dataset = towns_project(tmp_path_factory.mktemp("undisturbed"))
    list(build_release(dataset, Workers(1)))
    return output_checksums(dataset.project.root)
