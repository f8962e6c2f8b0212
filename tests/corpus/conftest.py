import pytest

from ned_builder.corpus.readers import mediawiki


@pytest.fixture
def ingest(project, ned_build):
    """Save a source in the project and ingest it. Returns what was printed, on one line."""

    def run(name, content, *options, exit_code=0):
        (project.root / name).write_bytes(content)
        printed = ned_build("ingest", project.root / name, "--workers", 1, *options, exit_code=exit_code)
        return " ".join(printed.split())

    return run


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr("ned_builder.corpus.streams.BLOCK_BYTES", 1000)
    monkeypatch.setattr(mediawiki, "SHARD_BYTES", 5000)
