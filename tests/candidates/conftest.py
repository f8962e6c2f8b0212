import json
import os
from importlib.util import find_spec

import pyarrow.parquet as pq
import pytest

from ned_builder.candidates.stage import DEFAULT_PIPELINE, PIPELINE_VARIABLE


@pytest.fixture(scope="session")
def spacy_pipeline():
    if not (os.environ.get(PIPELINE_VARIABLE) or find_spec(DEFAULT_PIPELINE)):
        pytest.skip(f"needs {DEFAULT_PIPELINE} or {PIPELINE_VARIABLE}")
    return os.environ.get(PIPELINE_VARIABLE) or DEFAULT_PIPELINE


@pytest.fixture(params=["fast", "spacy"])
def extractor(request):
    if request.param == "spacy":
        request.getfixturevalue("spacy_pipeline")
    return request.param


@pytest.fixture
def ingest(ned_build, tmp_path):
    """Ingest each mapping of titles to sentences as a source, and so as a shard, of its own."""

    def run(*sources):
        paths = [tmp_path / f"source{number}.jsonl" for number in range(len(sources))]
        for path, articles in zip(paths, sources, strict=True):
            records = ({"title": title, "text": "\n".join(lines)} for title, lines in articles.items())
            path.write_text("".join(json.dumps(record) + "\n" for record in records))
        ned_build("ingest", *paths, "--workers", 1)

    return run


@pytest.fixture
def rows(project):
    return lambda name: pq.read_table(project.dataset().build / name).to_pylist()


@pytest.fixture
def frequencies(ingest, ned_build, rows):
    """Every phrase of some sentences, with its frequency."""

    def run(sentences, *options, title="Notes"):
        ingest({title: sentences})
        ned_build("extract-candidates", "--min-frequency", 1, "--workers", 1, *options)
        return {row["name"]: row["frequency"] for row in rows("candidates.parquet")}

    return run
