import pytest

import ned_builder
from tests.release.builds import make_dataset, make_release


@pytest.fixture(scope="session")
def ned(tmp_path_factory):
    """A release of towns, in which Oldport is an alias of Town 000."""
    return ned_builder.load(make_release(make_dataset(tmp_path_factory.mktemp("towns"))), protocol="paper")


@pytest.fixture(scope="session")
def perfect(ned):
    return dict(zip(ned.test.sample_id, ned.test.positives.tolist(), strict=True))
