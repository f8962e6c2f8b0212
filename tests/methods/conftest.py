import pytest

from tests.methods.world import build_release, copy_of, run_in, write_encoder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def released(tmp_path_factory, encoder):
    """Built up to its release. Copy it before changing it."""
    return build_release(tmp_path_factory.mktemp("world"), encoder)


@pytest.fixture(scope="session")
def trained(released, tmp_path_factory):
    """Embedded, trained and evaluated. Copy it before changing it."""
    dataset = copy_of(released, tmp_path_factory.mktemp("trained"))
    run_in(dataset, "embed", "--workers", 1)
    run_in(dataset, "train", "--workers", 1)
    run_in(dataset, "evaluate")
    return dataset
