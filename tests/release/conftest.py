import shutil

import pytest

from tests.release.builds import make_dataset, make_release


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A dataset of two open sources, with its release. Do not change it."""
    dataset = make_dataset(tmp_path_factory.mktemp("open"), ("CC BY-SA 4.0", "public domain"))
    make_release(dataset)
    return dataset


@pytest.fixture
def release(built, tmp_path):
    """A copy of that release, far from any project."""
    return shutil.copytree(built.build / "release", tmp_path / "release")


@pytest.fixture(scope="session")
def books(tmp_path_factory):
    """A dataset whose source has no licence, with its release. Do not change it."""
    dataset = make_dataset(tmp_path_factory.mktemp("books"), (None,))
    make_release(dataset)
    return dataset
